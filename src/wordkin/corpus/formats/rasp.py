"""RASP's grammatical relations: a line of words, and then a line for each relation.

The relations form a graph. It is made a tree in the shape of spaCy's, where a preposition also
heads its object, and so reaches our labels by the same door.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from wordkin.annotation.schemes import to_universal
from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.core.tokens import NONE
from wordkin.corpus.columns import Column, split_columns
from wordkin.corpus.document_table import marked_documents
from wordkin.corpus.formats.base import FORMATS, SKIP_ADVICE, Format, ParseOptions
from wordkin.corpus.formats.rasp_trees import GrammaticalRelations, tree_of
from wordkin.corpus.input_file import InputFile
from wordkin.corpus.missing_annotation import lowered, tagged_table
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import JoinedPieces, Piece, Shard

_WORDS = r"^\((.*)\) -?\d+ ; \(.*\)$"
# A word in a relation: its lemma and any affix, its place in the sentence, and its tag.
_WORD = r"^(?<lemma>.+?)(?<affix>\+[a-z]*)?:(?<place>\d+)_(?<tag>[^_]+)$"
_LAST_PLACE = 1 << 20
# These relations have a slot for their subtype before the head.
_SUBTYPED = ["ncmod", "xmod", "cmod", "xcomp", "ccomp", "ta", "arg_mod", "mod", "arg"]


@FORMATS.register("rasp")
class Rasp(Format):
    """RASP's grammatical relations. Of several parses, the first is read."""

    suffixes = (".rasp",)
    shard_bytes = 48 << 20
    boundaries = (rb"\n\n(?=\(.*\) -?\d+ ; \()",)

    def check(self, file: InputFile) -> None:
        if re.search(r"(?m)^[a-z-]+: 1$", file.start) and "gr-list: 1" not in file.start:
            raise InputError(f"{file.name} has no gr-list. Run RASP with the option -og.")

    def read(self, pieces: Sequence[Piece], options: ParseOptions) -> Shard:
        lines = JoinedPieces(pieces)
        text = pl.Series([piece.text().removesuffix("\n") for piece in pieces])
        text = text.str.split("\n").explode().str.strip_chars_end()
        tabbed = [replace(piece, data=piece.data.replace(b" ", b"\t")) for piece in pieces]
        fields, widths = split_columns(JoinedPieces(tabbed), range(4))
        opens, rows, faulty = _sorted_lines(text, widths, lines.first_rows)
        sentence = np.cumsum(opens) - 1
        listed = text.filter(opens).str.replace(r"\) -?\d+ ; \(.*$", "").str.slice(1).str.split(" ")
        sizes = listed.list.len().to_numpy().astype(np.int64)
        written = _Slot(Column.of(listed.explode().drop_nulls()))
        form = written.text.replaced(written.place > 0, written.part("lemma"))
        slots = [_Slot(field[rows].compact()) for field in fields]
        faulty[rows] |= _align(slots[1:], sentence[rows], form, sizes)
        if faulty.any() and not options.skip_bad:
            problem = f"this is not a RASP sentence, or a relation between its words. {SKIP_ADVICE}"
            raise lines.error(int(faulty.argmax()), problem)
        sound = ~np.isin(np.arange(len(sizes)), sentence[faulty])
        words, kept = np.flatnonzero(np.repeat(sound, sizes)), np.flatnonzero(sound[sentence[rows]])
        rows, sizes = rows[kept], sizes * sound
        notes = Notes()
        notes.count("bad sentences skipped", len(np.unique(sentence[faulty])))
        notes.count("sentences without a parse", int(sound.sum()) - len(np.unique(sentence[rows])))
        for slot in slots:
            slot.keep(kept, (np.cumsum(sizes) - sizes)[sentence[rows]])
        word_lines = np.repeat(np.flatnonzero(opens), sizes)
        documents, document = marked_documents(lines, {}, word_lines, lambda _: {})
        about = {
            "sentence": np.repeat(np.cumsum(sound, dtype=np.uint32) - np.uint32(1), sizes),
            "document": document,
            "space": np.ones(len(document), np.bool_),
        }
        table = _words(form[words], written.part("tag")[words], slots[1:], about, notes)
        head, labels = tree_of(_relations(*slots), table)
        offsets = (head - np.arange(len(head))).astype(np.int32)
        table = to_universal(table.with_columns(head=offsets, relation=labels))
        return Shard(table, documents, notes)


def _sorted_lines(text: pl.Series, widths: Array, first_rows: list[int]) -> tuple[Array, ...]:
    """Find the lines that open a sentence, the first parses' relations, and the faulty lines."""
    opens = text.str.contains(_WORDS).to_numpy()
    is_relation = text.str.contains(r"^\(\|?[a-z_2]+\|? \S.*\)$").to_numpy() & ~opens
    is_list = text.str.contains(r"^[a-z-]+: \d+$").to_numpy()
    # A line belongs to the last one above it that opens a sentence or a list.
    marks = opens | is_list
    marks[first_rows] = True
    mark = np.flatnonzero(marks)[np.cumsum(marks) - 1]
    faulty = ~(opens | is_list | is_relation) & (text != "").to_numpy()
    faulty |= is_relation & ((widths > 5) | ~(opens | is_list)[mark] | (np.cumsum(opens) == 0))
    first = (opens | (text == "gr-list: 1").to_numpy())[mark]
    faulty &= first | ~is_list[mark]  # other lists, such as trees and weights, are not read
    return opens, np.flatnonzero(is_relation & first & ~faulty), faulty


class _Slot:
    """One position in each relation.

    `place` is the number that RASP gives the word there, or 0 for none. `row` is where that word
    is in its sentence and, after `keep`, in the shard; or -1.
    """

    def __init__(self, field: Column) -> None:
        self.text = field.mapped(_bare)
        self._parts = self.text.strings.str.extract_groups(_WORD).struct.unnest()
        places = self._parts["place"].cast(pl.Float64, strict=False).clip(0, _LAST_PLACE)
        self.place: Array = places.fill_null(0).cast(pl.Int64).to_numpy().take(field.codes)
        self.row = self.place - 1

    def part(self, name: str) -> Column:
        return Column(self.text.codes, self._parts[name].fill_null(""))

    def keep(self, relations: Array, offsets: Array) -> None:
        self.text, row = self.text[relations], self.row[relations]
        self.row = np.where(row >= 0, row + offsets, -1)


def _align(slots: list[_Slot], sentence: Array, form: Column, sizes: Array) -> Array:
    """Correct the slots' rows, and return the relations with a word that has none.

    RASP leaves quotation marks out of a sentence's line, yet counts them in its words' places.
    """
    starts = np.cumsum(sizes) - sizes
    spelled = form.strings.str.to_lowercase().gather(form.codes)
    parts = []
    for slot in slots:
        named = np.flatnonzero(slot.place)
        lemma, affix = (slot.part(name)[named] for name in ("lemma", "affix"))
        columns = {
            "sentence": sentence[named],
            "row": slot.row[named],
            "lemma": lemma.strings.str.to_lowercase().gather(lemma.codes),
            "inflected": affix.each(lambda s: s != ""),
        }
        parts.append(pl.DataFrame(columns))
    words = pl.concat(parts)
    number, row = words["sentence"].to_numpy(), words["row"].to_numpy()
    there = spelled.gather(starts[number] + np.minimum(row, sizes[number] - 1))
    fits = (words["inflected"] | (there == words["lemma"])).to_numpy() & (row < sizes[number])
    shifted = words.filter(np.isin(number, number[~fits])).unique(["sentence", "row"], keep="first")
    shifted = shifted.sort("sentence", "row")
    found: list[int] = []
    by_sentence = shifted.group_by("sentence", maintain_order=True).agg(pl.all())
    for at, rows, lemmas, inflected in by_sentence.iter_rows():
        found += _rows_of(rows, lemmas, inflected, spelled.slice(starts[at], sizes[at]).to_list())
    keys = shifted["sentence"].to_numpy() * _LAST_PLACE + shifted["row"].to_numpy()
    lost = np.zeros(len(sentence), np.bool_)
    for slot in slots:
        moved = np.flatnonzero(np.isin(sentence, number[~fits]) & (slot.row >= 0))
        at = np.searchsorted(keys, sentence[moved] * _LAST_PLACE + slot.row[moved])
        slot.row[moved] = np.array(found, np.int64)[at]
        lost[moved] |= slot.row[moved] < 0
    return lost


def _rows_of(
    rows: list[int], lemmas: list[str], inflected: list[bool], forms: list[str]
) -> list[int]:
    """Find one sentence's linked words among its forms. One that is absent gets a negative row."""
    found: list[int] = []
    hidden = floor = 0
    for row, lemma, changed in zip(rows, lemmas, inflected, strict=True):
        places = range(min(row - hidden, len(forms) - 1), floor - 1, -1)
        alike = (p for p in places if forms[p] == lemma or (changed and forms[p][:2] == lemma[:2]))
        if (place := next(alike, None)) is not None:
            hidden, floor = row - place, place + 1
        elif not changed and row - hidden >= len(forms):
            return [*found, *[-1] * (len(rows) - len(found))]
        found.append(row - hidden)
    # An irregular form, such as "was" for be, takes the last place that is left for it.
    ceiling = len(forms)
    for word in reversed(range(len(found))):
        found[word] = ceiling = min(found[word], ceiling - 1)
    return found


def _bare(items: pl.Series) -> pl.Series:
    """Remove Lisp's brackets, bars and backslashes."""
    inner = items.str.strip_prefix("(").str.replace(r"([^\\])\)$", "$1")
    return inner.str.replace(r"^\|(.+)\|$", "$1").str.replace_all(r"\\(.)", "$1")


def _words(
    form: Column, tag: Column, slots: list[_Slot], about: dict[str, Array], notes: Notes
) -> pl.DataFrame:
    """Make the token table. A word gets its lemma and tag from its relations, if it is in any."""
    lemma = form = form.mapped(lambda s: s.replace("", NONE))
    untagged = tag.each(lambda s: s == "")
    marks = form.each(lambda s: ~s.str.contains(r"[\p{L}\p{N}]"))
    tag = tag.filled(untagged, "X").filled(untagged & marks, "PUNCT")
    for slot in slots:
        named = np.flatnonzero(slot.row >= 0)
        lemma = lemma.scattered(slot.row[named], slot.part("lemma")[named])
        tag = tag.scattered(slot.row[named], slot.part("tag")[named])
    lemma = lemma.compact()
    table = tagged_table(form, tag, form, about, notes)
    return table.with_columns(lemma=lowered(lemma, table["upos"]).coded())


def _relations(kind: _Slot, first: _Slot, second: _Slot, third: _Slot) -> GrammaticalRelations:
    subtyped = kind.text.each(lambda s: s.is_in(_SUBTYPED))
    return GrammaticalRelations(
        kind=kind.text,
        detail=third.text.replaced(subtyped, first.text).compact(),
        introducer=np.where(subtyped, first.row, -1),
        head=np.where(subtyped, second.row, first.row),
        dependent=np.where(subtyped, third.row, second.row),
    )
