"""CoNLL-U, with Universal Dependencies' labels or spaCy's."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.schemes import to_universal
from wordkin.core.errors import InputError
from wordkin.core.tokens import COLUMNS, NONE, TAGS, UPOS
from wordkin.corpus.columns import Column, split_columns
from wordkin.corpus.formats.base import FORMATS, Format, Reading
from wordkin.corpus.repairs import completed, lemmas_or_forms
from wordkin.corpus.shard import JoinedPieces, Piece, Shard

Array = NDArray[Any]
WIDTH = 10
NO_HEAD, BAD_NUMBER = -1, -2


@FORMATS.register("conllu")
class Conllu(Format):
    """Ten columns a word, with Universal Dependencies' labels or spaCy's."""

    suffixes = (".conllu", ".conll")
    shard_bytes = 60 << 20
    boundaries = (b"\n\n", b"\n \n", b"\n\t\t\t\t\t\t\t\t\t\n")
    document_mark = b"# newdoc"

    def read(self, pieces: Sequence[Piece], reading: Reading) -> Shard:
        lines = JoinedPieces(pieces)
        (ids, *fields), widths = split_columns(lines, [0, 1, 2, 3, 6, 7, 9])
        words = _Words(lines, ids, widths, fields, reading.skip_bad)
        rows = words.rows
        form, lemma, tag, _, relation, misc = (field[rows] for field in fields)
        if len(rows) > 1 and form.each(lambda s: s == NONE).all():
            raise InputError(f"{pieces[0].file}: this file has annotation but no words.")
        upos = _tags(tag.strings).cast(UPOS, strict=False).gather(tag.codes)
        names, documents = _documents(lines, ids, rows)
        notes = Counter({"bad sentences skipped": words.skipped})
        table = pl.DataFrame(
            {
                "form": form.coded(),
                "lemma": lemmas_or_forms(lemma, form, upos, notes),
                "upos": upos,
                "head": np.where(words.head > 0, words.head - words.number, 0).astype(np.int32),
                "relation": _without(relation, words.head == NO_HEAD).coded(),
                "sentence": words.sentence,
                "document": documents,
                **_spelling(ids, fields[0], fields[-1], rows, misc),
            }
        )
        try:
            table = to_universal(table.select(COLUMNS))
        except InputError as error:
            raise InputError(f"{pieces[0].file}: {error}") from None
        return Shard(completed(table, reading), pl.DataFrame({"name": names}), +notes)


class _Words:
    """The lines that are words, in the sentences that are sound."""

    def __init__(
        self, lines: JoinedPieces, ids: Column, widths: Array, fields: list[Column], skip: bool
    ) -> None:
        self._lines, self._skip = lines, skip
        blank = ids.each(lambda s: s.str.strip_chars() == "") & (widths <= 1)
        aside = ids.each(lambda s: s.str.contains(r"^(#|\d+[-.]\d+$)"))
        self.rows = rows = np.flatnonzero(~blank & ~aside)
        self.number: Array = ids[rows].each(_numbers)
        self.head: Array = fields[3][rows].each(_numbers)
        # Numbering starts again where files without a last blank line were joined.
        breaks = blank.copy()
        breaks[lines.first_rows] = True
        first = np.diff(np.cumsum(breaks, dtype=np.int32)[rows], prepend=-1) > 0
        first |= self.number == 1
        self.sentence = np.cumsum(first, dtype=np.uint32) - np.uint32(1)
        self._bad = np.zeros(np.count_nonzero(first), np.bool_)
        self._check_fields(ids[rows], widths[rows], fields[2][rows], fields[3][rows])
        self._check_trees(np.flatnonzero(first))
        self.skipped = int(self._bad.sum())
        if self.skipped:
            kept = ~self._bad[self.sentence]
            self.rows, self.number, self.head = rows[kept], self.number[kept], self.head[kept]
            self.sentence = np.cumsum(first[kept], dtype=np.uint32) - np.uint32(1)

    def _refuse(self, faulty: Array, problem: Callable[[int], str]) -> None:
        if faulty.any() and not self._skip:
            word = int(faulty.argmax())
            advice = "--skip-bad skips and counts such sentences."
            raise self._lines.error(self.rows[word], f"{problem(word)}. {advice}")
        self._bad[self.sentence[faulty]] = True

    def _check_fields(self, ids: Column, widths: Array, tags: Column, heads: Column) -> None:
        self._refuse(
            widths != WIDTH, lambda i: f"expected {WIDTH} tab-separated columns, found {widths[i]}"
        )
        self._refuse(self.number < 1, lambda i: f"{ids.at(i)!r} is not a word's number")
        self._refuse(self.head == BAD_NUMBER, lambda i: f"the head {heads.at(i)!r} is not a number")
        self._refuse(
            ~tags.each(lambda s: _tags(s).is_in(TAGS)),
            lambda i: f"{tags.at(i)!r} is not a universal part-of-speech tag",
        )

    def _check_trees(self, starts: Array) -> None:
        number, head, sentence = self.number, self.head, self.sentence
        index = np.arange(len(number), dtype=np.int32)
        due = index - starts.astype(np.int32).take(sentence) + 1
        self._refuse(number != due, lambda i: f"expected word {due[i]}, found word {number[i]}")
        length = np.diff(starts, append=len(number)).astype(np.int32).take(sentence)
        self._refuse(
            head > length, lambda i: f"the head {head[i]} is past the sentence's {length[i]} words"
        )
        roots = np.flatnonzero(head == 0)
        second = np.zeros(len(number), np.bool_)
        second[roots[1:][np.diff(sentence[roots]) == 0]] = True
        self._refuse(second, lambda _: "this is the sentence's second root")
        # Each round doubles the steps taken. A word that never reaches a root is on a cycle.
        linked = (head > 0) & ~self._bad.take(sentence)
        ancestor = np.where(linked, index + head - number, index)
        for _ in range(int(length.max(initial=0)).bit_length()):
            ancestor = ancestor.take(ancestor)
        self._refuse(linked.take(ancestor), lambda _: "this word's heads form a cycle")


def _numbers(strings: pl.Series) -> pl.Series:
    number = strings.str.strip_chars().cast(pl.Int32, strict=False)
    number = number.set(number < 0, BAD_NUMBER).fill_null(BAD_NUMBER)
    return number.set(strings == NONE, NO_HEAD)


def _tags(strings: pl.Series) -> pl.Series:
    # CONJ is from the first version of Universal Dependencies, and SPACE is spaCy's.
    return strings.str.strip_chars().str.to_uppercase().replace({"CONJ": "CCONJ", "SPACE": "PUNCT"})


def _without(relation: Column, headless: Array) -> Column:
    strings = pl.concat([relation.strings, pl.Series([NONE])])
    return Column(np.where(headless, len(relation.strings), relation.codes), strings)


def _spelling(
    ids: Column, forms: Column, miscs: Column, rows: Array, misc: Column
) -> dict[str, Any]:
    """The columns that display a sentence: spaces, and contractions from their range lines."""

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


def _documents(lines: JoinedPieces, ids: Column, rows: Array) -> tuple[list[str], Array]:
    """The documents' names, and each word's document."""

    def name(file: str, line: int, comment: str) -> str:
        return f"{file}#{comment.partition('=')[2].strip() or line}"

    names = {
        row: name(piece.file, *piece.opening) if piece.opening else piece.file
        for row, piece in zip(lines.first_rows, lines.pieces, strict=True)
    }
    for row in np.flatnonzero(ids.each(lambda s: s.str.starts_with("# newdoc"))).tolist():
        names[row] = name(*lines.locate(row), ids.at(row))
    starts = sorted(names)
    sizes = np.diff(np.searchsorted(rows, starts), append=len(rows))
    filled = [names[start] for start, size in zip(starts, sizes, strict=True) if size]
    return filled, np.repeat(np.arange(len(filled), dtype=np.uint32), sizes[sizes > 0])
