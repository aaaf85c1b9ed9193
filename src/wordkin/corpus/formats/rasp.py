"""RASP's grammatical relations: a line of words, and then a line for each relation.

The relations form a graph. It is made a tree in the shape of spaCy's, where a preposition also
heads its object, and so reaches our labels by the same door.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from wordkin.annotation.schemes import to_universal
from wordkin.core.strings import codes, encode
from wordkin.core.tokens import NONE, TAGS
from wordkin.corpus.columns import Column, split_columns
from wordkin.corpus.documents import marked_documents
from wordkin.corpus.formats.base import FORMATS, SKIP_ADVICE, Format, Reading
from wordkin.corpus.formats.relations import Relations, tree_of
from wordkin.corpus.repairs import Array, lowered, tagged_table
from wordkin.corpus.shard import JoinedPieces, Piece, Shard

_WORDS = r"^\((.*)\) -?\d+ ; \(.*\)$"
# A word in a relation: its lemma and any affix, its place in the sentence, and its tag.
_WORD = r"^(?<lemma>.+?)(?:\+[a-z]*)?:(?<place>\d+)_(?<tag>[^_]+)$"
# These relations have a slot for their subtype before the head.
_SUBTYPED = ["ncmod", "xmod", "cmod", "xcomp", "ccomp", "ta", "arg_mod", "mod", "arg"]


@FORMATS.register("rasp")
class Rasp(Format):
    """RASP's grammatical relations. Of several parses, the first is read."""

    suffixes = (".rasp",)
    shard_bytes = 48 << 20
    boundaries = (rb"\n\n(?=\(.*\) -?\d+ ; \()",)

    def read(self, pieces: Sequence[Piece], reading: Reading) -> Shard:
        lines = JoinedPieces(pieces)
        text = pl.Series([piece.text().removesuffix("\n") for piece in pieces])
        text = text.str.split("\n").explode().str.strip_chars_end()
        opens = text.str.contains(_WORDS).to_numpy()
        sentence = np.cumsum(opens) - 1
        written = text.filter(opens).str.extract(_WORDS).str.split(" ")
        sizes = written.list.len().to_numpy().astype(np.int64)
        tabbed = [replace(piece, data=piece.data.replace(b" ", b"\t")) for piece in pieces]
        fields, widths = split_columns(JoinedPieces(tabbed), range(5))
        is_relation = text.str.contains(r"^\(\|?[a-z_2]+\|? \S.*\)$").to_numpy() & ~opens
        is_list = text.str.contains(r"^gr-list: \d+$").to_numpy()
        # A relation belongs to the last line above it that opens a sentence or a list.
        marks = opens | is_list
        marks[lines.first_rows] = True
        mark = np.flatnonzero(marks)[np.cumsum(marks) - 1]
        rows = np.flatnonzero(is_relation & (opens | (text == "gr-list: 1").to_numpy())[mark])
        faulty = ~(opens | is_list | is_relation) & (text != "").to_numpy()
        faulty |= is_relation & ((widths > 5) | ~(opens | is_list)[mark] | (sentence < 0))
        rows = rows[~faulty[rows]]
        slots = [_Slot(field[rows].compact()) for field in fields]
        faulty[rows] |= np.any([slot.place > sizes[sentence[rows]] for slot in slots], axis=0)
        if faulty.any() and not reading.skip_bad:
            problem = f"this is not a RASP sentence, or a relation between its words. {SKIP_ADVICE}"
            raise lines.error(faulty.argmax(), problem)
        sound = ~np.isin(np.arange(len(sizes)), sentence[faulty])
        notes = Counter({"bad sentences skipped": len(np.unique(sentence[faulty]))})
        sizes = sizes * sound
        kept = sound[sentence[rows]]
        rows, slots = rows[kept], [slot.only(kept) for slot in slots]
        notes["sentences without a parse"] = int(sound.sum()) - len(np.unique(sentence[rows]))
        before = (np.cumsum(sizes) - sizes - 1)[sentence[rows]]
        word_lines = np.repeat(np.flatnonzero(opens), sizes)
        documents, document = marked_documents(lines, {}, word_lines, lambda _: {})
        about = {
            "sentence": np.repeat(np.cumsum(sound, dtype=np.uint32) - np.uint32(1), sizes),
            "document": document,
            "space": np.ones(len(document), np.bool_),
        }
        words = written.filter(sound).explode().drop_nulls()
        table = _words(_Slot(Column.of(words)), slots, before, about, notes)
        head, labels = tree_of(_relations(slots, before), table)
        offsets = (head - np.arange(len(head))).astype(np.int32)
        table = to_universal(table.with_columns(head=offsets, relation=encode(labels)))
        return Shard(table, documents, +notes)


class _Slot:
    """One position in each relation. `place` counts from 1, and is 0 where no word stands."""

    def __init__(self, field: Column) -> None:
        self.text = field.mapped(_bare)
        self._parts = self.text.strings.str.extract_groups(_WORD).struct.unnest()
        places = self._parts["place"].cast(pl.Float64).clip(0, 1 << 30).cast(pl.Int64)
        self.place = places.fill_null(0).to_numpy().take(field.codes)

    def part(self, name: str) -> Column:
        return Column(self.text.codes, self._parts[name].fill_null(""))

    def only(self, mask: Array) -> "_Slot":
        self.text, self.place = self.text[np.flatnonzero(mask)], self.place[mask]
        return self


def _bare(items: pl.Series) -> pl.Series:
    """Without Lisp's brackets, bars and backslashes."""
    inner = items.str.strip_prefix("(").str.replace(r"([^\\])\)$", "$1")
    return inner.str.replace(r"^\|(.+)\|$", "$1").str.replace_all(r"\\(.)", "$1")


def _words(
    written: _Slot, slots: list[_Slot], before: Array, about: dict[str, Array], notes: Counter[str]
) -> pl.DataFrame:
    """Only its relations give a word its lemma and tag. A word in none is a mark, or unknown."""
    form = written.text.replaced(written.place > 0, written.part("lemma"))
    form = form.mapped(lambda s: s.replace("", NONE))
    lemma = form
    tag = form.mapped(
        lambda s: s.str.contains(r"[\p{L}\p{N}]").replace_strict({True: "X", False: "PUNCT"})
    ).replaced(written.place > 0, written.part("tag"))
    for slot in slots[1:]:
        named = np.flatnonzero(slot.place)
        rows = before[named] + slot.place[named]
        lemma = lemma.scattered(rows, slot.part("lemma")[named])
        tag = tag.scattered(rows, slot.part("tag")[named])
    table = tagged_table(form, tag, lemma, about, notes)
    unknown = codes(table["upos"]) == TAGS.index("X")
    return table.with_columns(lemma=lowered(lemma.replaced(unknown, form), table["upos"]).coded())


def _relations(slots: list[_Slot], before: Array) -> Relations:
    kind, first, second, third = slots[:4]
    subtyped = kind.text.each(lambda s: s.is_in(_SUBTYPED))

    def row(slot: _Slot) -> Array:
        return np.where(slot.place > 0, before + slot.place, -1)

    return Relations(
        kind=kind.text,
        detail=third.text.replaced(subtyped, first.text),
        introducer=np.where(subtyped, row(first), -1),
        head=np.where(subtyped, row(second), row(first)),
        dependent=np.where(subtyped, row(third), row(second)),
    )
