"""The British National Corpus, XML edition.

lxml checks the file as it is cut. The pieces then need no XML parser: with a line for each tag, a
word's line, such as ``w c5="NN1" hw="dog">dog``, recurs so often that each is taken apart once.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.corpus.columns import Column, split_columns, unescaped
from wordkin.corpus.document_table import marked_documents
from wordkin.corpus.formats.base import FORMATS, LONGEST_STRETCH, Format, ParseOptions
from wordkin.corpus.formats.markup import DEEPEST, parsing, year_in
from wordkin.corpus.input_file import InputFile
from wordkin.corpus.missing_annotation import completed, sentence_numbers, tagged_table
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import JoinedPieces, Piece, Shard

_A_LINE_FOR_EACH_TAG = bytes.maketrans(b"<\n\t", b"\n  ")
_HIDING_TAGS = re.compile(rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)\]\]>", re.DOTALL)
_TAG = r"""^[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>"""
_METADATA = {
    "id": r"""<bncDoc[^>]*\bxml:id=["']([^"']*)""",
    "title": r"<title\b[^>]*>([^<]*)",
    "year": r"""<creation[^>]*\bdate=["']([^"']*)""",
    "genre": r"<classCode\b[^>]*>([^<]*)",
    "type": r"""<[ws]text[^>]*\btype=["']([^"']*)""",
    "mode": r"<([ws])text\b",
}


class _Nothing:
    """An lxml target that asks for no events, so that checking runs at the parser's speed."""

    def close(self) -> None: ...


@FORMATS.register("bnc")
class Bnc(Format):
    """The British National Corpus in XML, a document to a file."""

    suffixes = ()
    shard_bytes = 64 << 20
    boundaries = (rb"</s>",)

    def split(self, file: InputFile, size: int) -> Iterator[Piece]:
        blocks = _shallow(file.name, parsing(file, _Nothing()))
        start, body = b"", None
        while not body and len(start) < LONGEST_STRETCH and (block := next(blocks, None)):
            start += block
            body = re.search(rb"(?:</teiHeader\s*>.*?)?<[ws]text\b[^>]*>", start, re.DOTALL)
        if not body:
            raise InputError(f"{file.name} is not BNC XML: it has no wtext or stext.")
        if b"<!ENTITY" in start:
            raise InputError(f"{file.name} declares entities, which BNC XML does not.")
        metadata = _metadata(start[: body.end()].decode())
        rest = (data for part in ([start[body.end() :]], blocks) for data in part)
        for _, data in self.segments(file.name, rest, size):
            if b"<!" in data:
                data = _HIDING_TAGS.sub(_plain_text, data)
            yield Piece(file.name, data, metadata=metadata)

    def read(self, pieces: Sequence[Piece], options: ParseOptions) -> Shard:
        lines = JoinedPieces(
            [replace(p, data=p.data.translate(_A_LINE_FOR_EACH_TAG) + b"\n") for p in pieces]
        )
        (tags,), _ = split_columns(lines, [0])

        def named(pattern: str) -> Array:
            return tags.each(lambda s: s.str.contains(pattern))

        rows = np.flatnonzero(named(r"^[wc][ >]") & ~named(rf"{_TAG.removesuffix('>')}/>"))
        texts = tags.mapped(lambda s: unescaped(s.str.replace(_TAG, "")))
        written = _whole_words(texts, rows, np.flatnonzero(named(r"^/[wc]\s*>")))
        filled = written.each(lambda s: s.str.contains(r"\S"))
        rows, written = rows[filled], written[np.flatnonzero(filled)].compact()
        breaks = named(r"^/?s[ >]")
        breaks[lines.first_rows] = True
        documents, document = marked_documents(lines, {}, rows, lambda _: {})
        about = {
            "sentence": sentence_numbers(breaks, rows),
            "document": document,
            "space": written.each(lambda s: s.str.contains(r"\s$")),
        }
        words = tags[rows].compact()
        form = written.mapped(lambda s: s.str.strip_chars().str.replace_all(" +", " "))
        tag, lemma = _attribute(words, "c5"), _attribute(words, "hw")
        # Headwords are in lower case even for names, and punctuation has none.
        as_written = tag.each(lambda s: s.str.contains("^(NP0|PU)"))
        notes = Notes()
        table = tagged_table(form, tag, lemma.replaced(as_written, form), about, notes)
        return Shard(completed(table, options), documents, notes)


def _shallow(name: str, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Refuse deep nesting, checked after each block. Without events, lxml has no such limit."""
    depth, last = 0, b" "
    for block in blocks:
        data, last = np.frombuffer(last + block, np.uint8), block[-1:]
        after = data[1:][data[:-1] == ord("<")]
        slashes = np.flatnonzero(data[:-1] == ord("/"))
        closed = np.count_nonzero(after == ord("/")) + np.count_nonzero(
            data[slashes + 1] == ord(">")
        )
        depth += int(np.count_nonzero(after > ord("?")) - closed)
        if depth > DEEPEST:
            raise InputError(f"{name}: elements are nested over {DEEPEST} deep.")
        yield block


def _plain_text(hidden: re.Match[bytes]) -> bytes:
    if not hidden[0].endswith((b"-->", b"]]>")):
        raise InputError("A comment in BNC XML holds whole sentences. Remove it.")
    return (hidden[1] or b"").replace(b"&", b"&amp;").replace(b"<", b"&lt;")


def _attribute(tags: Column, name: str) -> Column:
    quoted = tags.strings.str.extract(rf""" {name} *= *("[^"]*"|'[^']*')""")
    values = unescaped(quoted.str.slice(1).str.head(-1).fill_null(""))
    return Column(tags.codes, values)


def _whole_words(texts: Column, rows: Array, closings: Array) -> Column:
    """Join each word's text with that of any element inside it."""
    ends = np.append(closings, 0)[np.searchsorted(closings, rows)]
    words, broken = texts[rows], np.flatnonzero(ends > rows + 1)
    joined = ["".join(map(texts.at, range(rows[word], ends[word]))) for word in broken]
    return words.scattered(broken, Column.of(pl.Series(joined, dtype=pl.String)))


def _metadata(header: str) -> dict[str, str]:
    found = {key: re.search(pattern, header) for key, pattern in _METADATA.items()}
    metadata = {key: " ".join(html.unescape(m[1]).split()) for key, m in found.items() if m}
    mode = {"w": "written", "s": "spoken"}[metadata["mode"]]
    return metadata | {"year": year_in(metadata.get("year", "")), "mode": mode}
