"""A word to a line, between structure tags: Sketch Engine, CWB and TreeTagger."""

import html
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wordkin.annotation.foreign_tags import KNOWN_TAGSETS, universal_tag
from wordkin.core.arrays import Array
from wordkin.core.errors import InputError, OptionError
from wordkin.core.tokens import DICTIONARY
from wordkin.corpus.columns import Column, parse_layout, split_columns, unescaped
from wordkin.corpus.document_table import marked_documents
from wordkin.corpus.formats.base import FORMATS, SKIP_ADVICE, Format, ParseOptions, last_line
from wordkin.corpus.input_file import InputFile
from wordkin.corpus.missing_annotation import (
    completed,
    lemmas_or_forms,
    sentence_numbers,
    tagged_table,
)
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import JoinedPieces, Piece, Shard
from wordkin.corpus.tagsets import LEMPOS

_ROLES = ("word", "tag", "lemma", "lempos")
_NAME = r"[A-Za-z_][\w:.-]*"
_STRUCTURE = rf"^\s*<(?:/?{_NAME}(?:\s.*)?/?|[!?].*)>\s*$"
_BREAKING = "s|p|head|u|sp|div|item|doc|text|sentence|paragraph"
_DOCUMENTS = ("doc", "text", "document", "article", "file")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")
_NO_LEMMA = ["<unknown>", "<UNKNOWN>", "@card@", "@ord@", "[number]", "-", "--"]
_SAMPLED_LINES = 2000


@FORMATS.register("vertical")
@dataclass(frozen=True, kw_only=True)
class Vertical(Format):
    """A word to a line, with its tag and lemma: Sketch Engine, CWB or TreeTagger.

    `document` names the structure that is a document. With `stops`, a full stop ends a sentence.
    """

    layout: str = ""
    document: str = ""
    stops: bool = False

    suffixes = (".vert", ".vrt", ".vertical", ".tt", ".tagged")
    shard_bytes = 28 << 20

    @property
    def boundaries(self) -> tuple[bytes, ...]:  # type: ignore[override]
        stop = rb"|\n[.!?](?:\t.*)?\n(?!<g ?/>)" * self.stops
        return (rb"\n</(?:s|p|doc|text)>\n|\n\n" + stop, rb"\n")

    def settings(self, file: InputFile) -> dict[str, Any]:
        if self.document and not re.fullmatch(_NAME, self.document):
            raise OptionError(f"document={self.document!r} is not a tag's name, such as chapter.")
        lines = file.start.split("\n")
        rows = [n.rstrip().split("\t") for n in lines[:_SAMPLED_LINES] if n.strip()]
        rows = [row for row in rows if len(row) > 1 or not re.match(_STRUCTURE, row[0])]
        layout = parse_layout(self.layout, _ROLES) if self.layout else _layout(file.name, rows)
        if "word" not in layout:
            raise OptionError(f"--layout {self.layout} has no word.")
        _check_columns(file.name, rows, layout)
        opened = set(re.findall(r"(?m)^<(\w+)(?: [^\t\n]*)?>\s*$", file.start))
        return {
            "layout": ",".join(layout),
            "document": self.document or next((d for d in _DOCUMENTS if d in opened), "doc"),
            "stops": self.stops or not {"s", "sentence"} & opened,
        }

    def last_opening(self, data: bytes) -> int:
        return last_line(data, f"<{self.document} ".encode(), f"<{self.document}>\n".encode())

    def read(self, pieces: Sequence[Piece], options: ParseOptions) -> Shard:
        lines, layout = JoinedPieces(pieces), self.layout.split(",")
        places = sorted({0, *(layout.index(role) for role in _ROLES if role in layout)})
        found, widths = split_columns(lines, places)
        first, columns = found[0], {layout[i]: c for i, c in zip(places, found, strict=True)}
        alone, structure = widths <= 1, pl.escape_regex(self.document)

        def marks(pattern: str) -> Any:
            return alone & first.each(lambda s: s.str.contains(pattern))

        blank, aside = marks(r"^\s*$"), marks(_STRUCTURE)
        breaks = blank | marks(rf"^\s*</?(?:{_BREAKING}|{structure})(?:\s.*)?>\s*$")
        breaks[lines.first_rows] = True
        if self.stops:
            stops = columns["word"].each(lambda s: s.is_in([".", "!", "?"]))
            if "tag" in columns:
                stops |= columns["tag"].each(lambda s: s == "SENT")
            breaks[1:] |= stops[:-1]
        rows = np.flatnonzero(~aside & columns["word"].each(lambda s: s.str.contains(r"\S")))
        notes = Notes()
        # A lemma may be missing from a line's end, but not everything after the word.
        short = widths[rows] <= min(places[-1], max(1, layout.index("word")))
        if short.any() and places[-1]:
            if not options.skip_bad:
                problem = f"expected the tab-separated columns {self.layout}. {SKIP_ADVICE}"
                raise lines.error(rows[short.argmax()], problem)
            sentence = sentence_numbers(breaks, rows)
            notes.count("bad sentences skipped", len(bad := np.unique(sentence[short])))
            rows = rows[~np.isin(sentence, bad)]
        opened = np.flatnonzero(marks(rf"^<{structure}(?:\s.*)?>\s*$")).tolist()
        openings = {row: first.at(row) for row in opened}
        documents, document = marked_documents(lines, openings, rows, _attributes, notes)
        glued = np.append(marks(r"^<g\s*/?>")[1:], False)
        about = {
            "sentence": sentence_numbers(breaks, rows),
            "document": document,
            "space": ~glued[rows],
        }
        words = {role: column[rows] for role, column in columns.items() if role in _ROLES}
        return Shard(_table(words, about, options, notes), documents, notes)


def _table(
    words: dict[str, Column], about: dict[str, Array], options: ParseOptions, notes: Notes
) -> pl.DataFrame:
    form = words["word"].compact().mapped(lambda s: unescaped(s).str.strip_chars(" "))
    tag, lemma = words.get("tag"), words.get("lemma")
    if lempos := words.get("lempos"):
        lemma = lemma or lempos.mapped(lambda s: s.str.replace(r"-[a-z]$", ""))
        tag = tag or lempos.mapped(lambda s: s.str.slice(-1).replace_strict(LEMPOS, default="X"))
    if lemma:
        lemma = lemma.mapped(_plain_lemmas)
    if tag and lemma:
        return completed(tagged_table(form, tag, lemma, about, notes), options)
    # What the file lacks comes from the parser, run on the file's own words and sentences.
    frame = pl.DataFrame({"form": form.strings.gather(form.codes), **about})
    sentences = frame.group_by("sentence", maintain_order=True).agg("form", pl.first("document"))
    table = options.parser.annotate_tokens(
        sentences["form"].to_list(), sentences["document"].to_list()
    )
    if table.height != frame.height:
        raise InputError("The parser split the file's words. Use --parser rules.")
    if tag:
        own = tagged_table(form, tag, form, about, notes)
        return completed(own.with_columns(table["lemma"]), options)
    if lemma:
        lemmas = lemmas_or_forms(lemma, form, table["upos"], notes)
        table = table.with_columns(lemma=lemmas).drop(DICTIONARY, strict=False)
    return table.with_columns(frame["space"])


def _plain_lemmas(lemmas: pl.Series) -> pl.Series:
    """Clean the lemmas. TreeTagger writes "lie|lay" where it cannot choose."""
    known = unescaped(lemmas).str.strip_chars(" ").replace(_NO_LEMMA, "")
    return known.str.replace(r"^([^|]+)\|.+$", "$1")


def _attributes(tag: str) -> dict[str, str]:
    return {name: html.unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(tag)}


def _layout(name: str, rows: list[list[str]]) -> list[str]:
    """Detect the columns' roles, where the first lines leave no doubt."""
    numbered = 2 * sum(row[0].isdigit() for row in rows) > len(rows)
    rows = [row for row in rows if re.search(r"[^\W\d_]", row[0])] or rows
    width = max(map(len, rows), default=1)

    def fitting(test: Callable[[str, str], object]) -> list[int]:
        shares = {
            i: sum(bool(test(row[0].lower(), row[i])) for row in rows if i < len(row)) / len(rows)
            for i in range(1, width)
        }
        return sorted((i for i in shares if shares[i] >= 0.6), key=lambda i: -shares[i])

    # A word such as "x" or "part" spells a tag too, in lower case.
    tags = fitting(lambda _, cell: re.match(r"[A-Z]|[a-z]+\d", cell) and universal_tag(cell))
    alike = fitting(lambda word, cell: cell.lower()[:1] == word[:1] or cell == "<unknown>")
    lempos = [i for i in fitting(lambda _, cell: re.fullmatch(".+-[a-z]", cell)) if i in alike]
    lemmas = [i for i in alike if i not in tags[:1] + lempos]
    spellings = {i: [row[i].lower() if i < len(row) else "" for row in rows] for i in lemmas}
    # Beside a lemma there may be the word in lower case.
    lemmas = [i for i in lemmas if spellings[i] != [row[0].lower() for row in rows]] or lemmas[:1]
    several = any(spellings[i] != spellings[lemmas[0]] for i in lemmas)
    spaced = width == 1 and 2 * sum(" " in row[0].strip() for row in rows) > len(rows)
    unexplained = width > 1 and not tags and (width > 2 or not lemmas + lempos)
    if numbered or several or spaced or unexplained:
        raise InputError(
            f"{name}: cannot tell the tab-separated columns of {'  '.join(rows[0])[:80]!r} apart. "
            "State them, as in --layout word,tag,lemma, with _ for any to ignore. Tags that are "
            f"not {KNOWN_TAGSETS} must be ignored."
        )
    roles = {"word": [0], "tag": tags, "lemma": lemmas, "lempos": lempos}
    named = {places[0]: role for role, places in roles.items() if places}
    return [named.get(i, "_") for i in range(max(named) + 1)]


def _check_columns(name: str, rows: list[list[str]], layout: list[str]) -> None:
    if "tag" not in layout:
        return
    place = layout.index("tag")
    tags = Counter(row[place] for row in rows if place < len(row))
    unknown = Counter({tag: n for tag, n in tags.items() if universal_tag(tag) is None})
    if 4 * unknown.total() > tags.total():
        examples = ", ".join(tag[:20] for tag, _ in unknown.most_common(5))
        ignored = ",".join(layout).replace("tag", "_")
        raise InputError(
            f"{name}: the tags in column {place + 1} ({examples}) are not {KNOWN_TAGSETS}. "
            f"Check the order in --layout, or ignore them: --layout {ignored}."
        )
