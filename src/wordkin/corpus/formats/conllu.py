"""CoNLL-U and CoNLL-X, with Universal Dependencies' labels or spaCy's."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import polars as pl

from wordkin.annotation.foreign_tags import KNOWN_TAGSETS
from wordkin.annotation.schemes import check_scheme, to_universal
from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.core.tokens import COLUMNS, NONE, TAGS, UPOS
from wordkin.corpus.columns import Column, split_columns
from wordkin.corpus.document_table import marked_documents
from wordkin.corpus.formats.base import FORMATS, SKIP_ADVICE, Format, ParseOptions, last_line
from wordkin.corpus.input_file import InputFile
from wordkin.corpus.missing_annotation import completed, lemmas_or_forms, single_rooted
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import JoinedPieces, Piece, Shard
from wordkin.corpus.tagsets import universal_tags, unknown_tags

_NEW_DOCUMENT = "# newdoc"
_STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
NO_HEAD, BAD_NUMBER = -1, -2
_JUDGED = ("FORM", "HEAD", "DEPREL")
_SAMPLED_CHARACTERS = 1 << 14


@FORMATS.register("conllu")
class Conllu(Format):
    """Ten columns a word, with Universal Dependencies' labels or spaCy's."""

    suffixes: ClassVar[tuple[str, ...]] = (".conllu",)
    shard_bytes = 60 << 20
    boundaries = (rb"\n[ \t]*\n",)
    # Whether a sentence has one root, and a word a universal tag.
    universal: ClassVar[bool] = True

    def check(self, file: InputFile) -> None:
        names = self._names()
        if names[0] != "ID" or "FORM" not in names or len(set(names)) < len(names):
            problem = "its columns must begin with ID, include FORM, and differ."
            raise InputError(f"{file.name}: {problem}")
        first = max(file.start.find("\n1\t"), 0) if file.start.startswith("#") else 0
        cells = (rf"\t(?P<{n}>[^\t\n]*)" if n in _JUDGED else r"\t[^\t\n]*" for n in names[1:])
        line = re.compile(rf"(?m)^\d+{''.join(cells)}$")
        words = list(line.finditer(file.start, first, first + _SAMPLED_CHARACTERS))
        if len(words) > 1 and all(word["FORM"] == NONE for word in words):
            raise InputError(f"{file.name}: this file has annotation but no words.")
        parsed = words if set(_JUDGED) <= set(names) else []
        links = (word.group("HEAD", "DEPREL") for word in parsed if word["HEAD"].isdigit())
        try:
            check_scheme(Counter("root" if head == "0" else label for head, label in links))
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from None

    def split(self, file: InputFile, size: int) -> Iterator[Piece]:
        self.check(file)
        return super().split(file, size)

    def last_opening(self, data: bytes) -> int:
        return last_line(data, _NEW_DOCUMENT.encode())

    def read(self, pieces: Sequence[Piece], options: ParseOptions) -> Shard:
        table, documents, notes = self.words(pieces, options.skip_bad)
        return Shard(completed(table, options), documents, notes)

    def words(
        self, pieces: Sequence[Piece], skip_bad: bool, *extra: str
    ) -> tuple[pl.DataFrame, pl.DataFrame, Notes]:
        """Give the token table as the file has it, with any `extra` columns, and the documents."""
        lines = JoinedPieces(pieces)
        names = self._names()
        wanted = ("ID", "FORM", "LEMMA", "UPOS", "HEAD", "DEPREL", "MISC")
        (ids, *fields), widths = _named_columns(lines, names, wanted)
        words = _Words(lines, ids, widths, fields, skip_bad, self.universal, len(names))
        rows = words.rows
        form, lemma, tag, _, relation, misc = (field[rows] for field in fields)
        marks = np.flatnonzero(ids.each(lambda s: s.str.starts_with(_NEW_DOCUMENT))).tolist()
        openings = {row: ids.at(row) for row in marks}
        documents, document = marked_documents(lines, openings, rows, _metadata)
        notes = Notes()
        notes.count("bad sentences skipped", words.skipped)
        upos = _parts_of_speech(lines, names, words, form, tag, notes)
        head = np.where(words.head > 0, words.head - words.number, 0).astype(np.int32)
        relation = relation.filled(words.head == NO_HEAD, NONE)
        if not self.universal:
            index = np.arange(len(head), dtype=np.int32)
            rooted, loose = single_rooted(index + head, words.sentence)
            loose = loose[words.head[loose] == 0]
            head[loose] = (rooted - index)[loose]
            relation = relation.filled(words.head == 0, "root").filled(loose, "dep")
        table = pl.DataFrame(
            {
                "form": form.coded(),
                "lemma": lemmas_or_forms(lemma, form, upos, notes),
                "upos": upos,
                "head": head,
                "relation": relation.coded(),
                "sentence": words.sentence,
                "document": document,
                **_spelling(ids, fields[0], fields[-1], rows, misc),
            }
        )
        table = to_universal(table.select(COLUMNS), notes.counts)
        for name in extra:
            (column,), _ = _named_columns(lines, names, [name])
            table = table.with_columns(column[rows].coded().alias(name))
        return table, documents, notes

    def _names(self) -> Sequence[str]:
        return _STANDARD


@FORMATS.register("conllup")
@dataclass(frozen=True, kw_only=True)
class ConlluPlus(Conllu):
    """CoNLL-U Plus, whose first line names its columns."""

    columns: str = ""

    suffixes = (".conllup", ".cupt")

    def settings(self, file: InputFile) -> dict[str, Any]:
        return {"columns": self.columns or declared_columns(file)}

    def _names(self) -> Sequence[str]:
        return self.columns.upper().split() or _STANDARD


def declared_columns(file: InputFile) -> str:
    """Read the names of the columns from the first line of CoNLL-U Plus, if it is that."""
    declared = re.match(r"\s*# *global\.columns *=(.*)", file.start)
    names = tuple(declared[1].split()) if declared else _STANDARD
    return "" if names == _STANDARD else " ".join(names)


def _named_columns(
    lines: JoinedPieces, names: Sequence[str], wanted: Sequence[str]
) -> tuple[list[Column], Array]:
    """Extract columns by their names. One that the file lacks is blank."""
    present = [name for name in wanted if name in names] or ["ID"]
    found, widths = split_columns(lines, [names.index(name) for name in present])
    columns = dict(zip(present, found, strict=True))
    blank = Column(np.zeros(len(widths), np.uint32), pl.Series([NONE]))
    return [columns.get(name, blank) for name in wanted], widths


@FORMATS.register("conllx")
class Conllx(Conllu):
    """CoNLL-X: the same columns, with any known tagset and perhaps several roots."""

    suffixes = (".conll", ".conllx")
    universal = False


class _Words:
    """The lines that are words, in the sentences that are sound."""

    def __init__(
        self,
        lines: JoinedPieces,
        ids: Column,
        widths: Array,
        fields: list[Column],
        skip: bool,
        universal: bool,
        width: int,
    ) -> None:
        self._lines, self._skip, self._universal, self._width = lines, skip, universal, width
        blank = ids.each(lambda s: s.str.strip_chars() == "") & (widths <= 1)
        aside = ids.each(lambda s: s.str.contains(r"^(#|\d+[-.]\d+$)"))
        self.rows = rows = np.flatnonzero(~blank & ~aside)
        ids, heads = ids[rows], fields[3][rows]
        self.number: Array = ids.each(_numbers)
        self.head: Array = heads.each(_numbers)
        # Numbering starts again where files without a last blank line were joined.
        breaks = blank.copy()
        breaks[lines.first_rows] = True
        first = np.diff(np.cumsum(breaks, dtype=np.int32)[rows], prepend=-1) > 0
        first |= self.number == 1
        self.sentence = np.cumsum(first, dtype=np.uint32) - np.uint32(1)
        self._bad = np.zeros(np.count_nonzero(first), np.bool_)
        self._check_fields(ids, widths[rows], fields[2][rows], heads)
        self._check_trees(np.flatnonzero(first))
        self.skipped = int(self._bad.sum())
        if self.skipped:
            kept = ~self._bad[self.sentence]
            self.rows, self.number, self.head = rows[kept], self.number[kept], self.head[kept]
            self.sentence = np.cumsum(first[kept], dtype=np.uint32) - np.uint32(1)

    def _refuse(self, faulty: Array, problem: Callable[[int], str]) -> None:
        if not faulty.any():
            return
        if not self._skip:
            word = int(faulty.argmax())
            raise self._lines.error(self.rows[word], f"{problem(word)}. {SKIP_ADVICE}")
        self._bad[self.sentence[faulty]] = True

    def _check_fields(self, ids: Column, widths: Array, tags: Column, heads: Column) -> None:
        self._refuse(
            widths != self._width,
            lambda i: f"expected {self._width} tab-separated columns, found {widths[i]}",
        )
        self._refuse(self.number < 1, lambda i: f"{ids.at(i)!r} is not a word's number")
        self._refuse(self.head == BAD_NUMBER, lambda i: f"the head {heads.at(i)!r} is not a number")
        self._refuse(
            tags.each(lambda s: ~_tags(s).is_in(TAGS) & self._universal),
            lambda i: f"{tags.at(i)!r} is not a universal part-of-speech tag",
        )

    def _check_trees(self, starts: Array) -> None:
        number, head, sentence = self.number, self.head, self.sentence
        sizes = np.diff(starts, append=len(number))
        # The row before each word's sentence, from which its number and its head's count.
        origin = np.repeat((starts - 1).astype(np.int32), sizes)
        due = np.arange(len(number), dtype=np.int32) - origin
        self._refuse(number != due, lambda i: f"expected word {due[i]}, found word {number[i]}")
        length = np.repeat(sizes.astype(np.int32), sizes)
        self._refuse(
            head > length, lambda i: f"the head {head[i]} is past the sentence's {length[i]} words"
        )
        roots = np.flatnonzero(head == 0)
        second = np.zeros(len(number), np.bool_)
        second[roots[1:][np.diff(sentence[roots]) == 0]] = self._universal
        self._refuse(second, lambda _: "this is the sentence's second root")
        linked = (head > 0) & ~np.repeat(self._bad, sizes) if self._bad.any() else head > 0
        cyclic = _rootless(origin + head, linked, int(sizes.max(initial=0)))
        self._refuse(cyclic, lambda _: "this word's heads form a cycle")


def _rootless(heads: Array, linked: Array, longest: int) -> Array:
    """Mark the words that reach no root. Each round doubles the steps taken towards it."""
    # Rows count from 1 here, so that 0 can stand above every root.
    ancestor = np.zeros(len(heads) + 1, np.intp)
    np.multiply(heads + 1, linked, out=ancestor[1:])
    for _ in range(3):  # few words are deeper than eight steps
        ancestor = ancestor.take(ancestor)
    deep = np.flatnonzero(ancestor != 0)
    for _ in range(longest.bit_length()):
        ancestor[deep] = above = ancestor[ancestor[deep]]
        deep = deep[above != 0]
    rootless: Array = ancestor[1:] != 0
    return rootless


def _numbers(strings: pl.Series) -> pl.Series:
    number = strings.str.strip_chars().cast(pl.Int32, strict=False)
    number = number.set(number < 0, BAD_NUMBER).fill_null(BAD_NUMBER)
    return number.set(strings == NONE, NO_HEAD)


def _tags(strings: pl.Series) -> pl.Series:
    # CONJ is from the first version of Universal Dependencies, and SPACE is spaCy's.
    return strings.str.strip_chars().str.to_uppercase().replace({"CONJ": "CCONJ", "SPACE": "PUNCT"})


def _parts_of_speech(
    lines: JoinedPieces,
    names: Sequence[str],
    words: _Words,
    form: Column,
    tag: Column,
    notes: Notes,
) -> pl.Series:
    """Read UPOS from the fourth column or, where that is not universal, from the finer fifth."""
    upos = _tags(tag.strings).cast(UPOS, strict=False).fill_null(NONE).gather(tag.codes)
    lacking = (upos == NONE).to_numpy()
    if not lacking.any():
        return upos
    (fine,), _ = _named_columns(lines, names, ["XPOS"])
    fine = fine[words.rows].compact()
    # In a tagset where NUM or SYM happens to look universal, it means the same.
    tag = tag.compact().replaced(~unknown_tags(fine) & fine.each(lambda s: s != NONE), fine)
    unknown = lacking & unknown_tags(tag)
    if 4 * unknown.sum() > len(unknown):
        word = int(unknown.argmax())
        problem = f"tags such as {tag.at(word)!r} are not {KNOWN_TAGSETS}."
        raise lines.error(words.rows[word], problem)
    notes.count("unknown tags read as X", int(unknown.sum()))
    return universal_tags(tag, form, words.sentence).zip_with(pl.Series(lacking), upos)


def _spelling(
    ids: Column, forms: Column, miscs: Column, rows: Array, misc: Column
) -> dict[str, Any]:
    """Make the columns that display a sentence: spaces, and contractions from range lines."""

    def spaced(strings: pl.Series) -> pl.Series:
        return ~strings.str.contains("SpaceAfter=No", literal=True)

    def span(strings: pl.Series) -> pl.Series:
        ends = strings.str.extract_groups(r"^(\d+)-(\d+)$").struct.unnest()
        ends = ends.cast(pl.Int32, strict=False)
        return (ends["2"] - ends["1"]).fill_null(0)

    space: Array = misc.each(spaced)
    surface = pl.repeat(None, len(rows), dtype=pl.String, eager=True)
    spans: Array = ids.each(span)
    ranges = np.flatnonzero(spans > 0)
    firsts = np.searchsorted(rows, ranges)
    lasts = firsts + spans[ranges]
    # A range counts only if its words follow it, which those of a skipped sentence do not.
    whole = lasts < len(rows)
    whole[whole] = rows[lasts[whole]] == (ranges + spans[ranges] + 1)[whole]
    ranges, firsts, lasts = ranges[whole], firsts[whole], lasts[whole]
    if len(ranges):
        inside = np.zeros(len(rows) + 1, np.int8)
        inside[firsts] += 1
        inside[lasts + 1] -= 1
        members = np.flatnonzero(np.cumsum(inside))
        surface = surface.scatter(members, "").scatter(
            firsts, forms[ranges].coded().cast(pl.String)
        )
        space[members] = False
        space[lasts] = miscs[ranges].each(spaced)
    return {"space": space, "surface": surface}


def _metadata(comment: str) -> dict[str, str]:
    return {"id": comment.partition("=")[2].strip()}
