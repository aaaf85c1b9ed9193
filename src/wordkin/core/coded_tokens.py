"""A token table as narrow codes: the form in which shards are stored, and read by every pass.

A *type* is a distinct form, lemma, tag and surface, and an *arc* a distinct head, relation and
space. Each token has a number for both, so string work is done on the types alone.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.files import load_arrays, load_table, save_arrays, save_table
from wordkin.core.packed import Packed
from wordkin.core.strings import codes, distinct, from_codes
from wordkin.core.tokens import COLUMNS, DICTIONARY, RELATION, RELATIONS, TAGS, UPOS

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Tokens:
    """The tokens of some sentences. Its properties decode the token table's columns.

    `types` has form, lemma, upos, surface and count, and `arcs` has head, relation and space. Once
    corrected, two types may be equal, and a count may be 0. `sentence_starts` ends with the number
    of tokens. `dictionary` is as in the token table, or "".

    While there is a dictionary, each name beside another is among the rare types. Its correction
    depends on that neighbor, and so can be made without a copy of the codes.
    """

    types: pl.DataFrame
    type_codes: Packed
    arcs: pl.DataFrame
    arc_codes: Packed
    sentence_starts: Array
    sentence_documents: Array
    dictionary: str = ""

    @classmethod
    def of(cls, table: pl.DataFrame) -> Self:
        """Code a token table."""
        tag, lemma = codes(table["upos"]), codes(table["lemma"])
        forms, lemmas = distinct(table["form"]), distinct(table["lemma"])
        key = codes(table["form"]).astype(np.intp) * len(TAGS) + tag
        # Nearly always, the form and the tag decide the rest.
        usual = np.zeros(len(forms) * len(TAGS), lemma.dtype)
        usual[key] = lemma
        odd = np.flatnonzero((usual.take(key) != lemma) | table["surface"].is_not_null().to_numpy())
        others = {"key": key[odd], "lemma": lemma[odd], "surface": table["surface"].gather(odd)}
        key[odd] = len(usual) + pl.DataFrame(others).to_struct().rank("dense").to_numpy()
        types, rows, counts = _by_frequency(key)
        type_table = {
            "form": forms.gather(codes(table["form"])[rows]),
            "lemma": lemmas.gather(lemma[rows]),
            "upos": table["upos"].gather(rows),
            "surface": table["surface"].gather(rows),
            "count": counts,
        }

        head = table["head"].to_numpy()
        key = (head.astype(np.intp) - head.min(initial=0)) * (2 * len(RELATIONS))
        key += 2 * codes(table["relation"]) + table["space"].to_numpy()
        arcs, rows, _ = _by_frequency(key)

        sentence = table["sentence"].to_numpy()
        starts = np.flatnonzero(np.append(True, sentence[1:] != sentence[:-1])[: len(sentence)])
        dictionary = table[0, DICTIONARY] if DICTIONARY in table and table.height else ""
        return cls(
            pl.DataFrame(type_table),
            _packed_types(types, tag, dictionary),
            table.select("head", "relation", "space")[rows],
            Packed.of(arcs, np.uint8),
            np.append(starts, table.height).astype(np.uint32),
            table["document"].to_numpy()[starts],
            dictionary,
        )

    @classmethod
    def load(cls, folder: Path, dictionary: str) -> Self:
        """Read the tables, and map the arrays into memory."""
        types = load_table(folder / "types.parquet")
        starts, documents = load_arrays(folder, "sentence_starts", "sentence_documents")
        return cls(
            types.with_columns(
                lemma=types["form"].zip_with(types["lemma"].is_null(), types["lemma"])
            ),
            Packed.load(folder, "type"),
            load_table(folder / "arcs.parquet"),
            Packed.load(folder, "arc"),
            starts,
            documents,
            dictionary,
        )

    def save(self, folder: Path) -> None:
        """Save all but the dictionary. Most lemmas equal their form, and are left out."""
        lemma = pl.col("lemma")
        types = self.types.with_columns(pl.when(lemma != pl.col("form")).then(lemma))
        save_table(types, folder / "types.parquet")
        save_table(self.arcs, folder / "arcs.parquet")
        self.type_codes.save(folder, "type")
        self.arc_codes.save(folder, "arc")
        starts, documents = self.sentence_starts, self.sentence_documents
        save_arrays(folder, sentence_starts=starts, sentence_documents=documents)

    def __len__(self) -> int:
        return len(self.type_codes.codes)

    def of_sentences(self, numbers: Array) -> Self:
        """Take some sentences, in a time that depends on their length alone."""
        starts = self.sentence_starts[numbers].astype(np.intp)
        lengths = self.sentence_starts[numbers + 1] - starts
        edges = np.append(0, lengths.cumsum())
        rows = np.repeat(starts - edges[:-1], lengths) + np.arange(edges[-1])
        before = self.type_codes.take(rows)
        types, examples, counts = _by_frequency(before)
        table = self.types[before[examples]].with_columns(count=counts)
        return replace(
            self,
            types=table,
            type_codes=_packed_types(types, codes(table["upos"])[types], self.dictionary),
            arc_codes=Packed.of(self.arc_codes.take(rows), np.uint8),
            sentence_starts=edges.astype(np.uint32),
            sentence_documents=self.sentence_documents[numbers],
        )

    def spread(self, values: pl.Series | Array) -> Array:
        """Give each token the value of its type."""
        return np.asarray(values).take(self.type)

    def strings(self, column: str, rows: Array) -> pl.Series:
        """Give some tokens' form, lemma or surface."""
        return self.types[column][self.type[rows]]  # for a few rows, far quicker than `gather`

    @cached_property
    def type(self) -> NDArray[np.intp]:
        """Each token's row in `types`."""
        return self.type_codes.unpacked()

    @cached_property
    def tag(self) -> NDArray[np.uint8]:
        return self.spread(codes(self.types["upos"]))

    @cached_property
    def head(self) -> NDArray[np.int32]:
        return self.arcs["head"].to_numpy().take(self._arc)

    @cached_property
    def relation(self) -> NDArray[np.uint8]:
        relation: Array = codes(self.arcs["relation"]).take(self._arc)
        return relation

    @cached_property
    def space(self) -> NDArray[np.bool_]:
        return self.arcs["space"].to_numpy().take(self._arc)

    @cached_property
    def sentence(self) -> NDArray[np.uint32]:
        lengths = np.diff(self.sentence_starts)
        return np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)

    @cached_property
    def document(self) -> NDArray[np.uint32]:
        return np.repeat(self.sentence_documents, np.diff(self.sentence_starts))

    @cached_property
    def table(self) -> pl.DataFrame:
        """The token table. For a whole shard it takes several times as long as loading does."""
        table = pl.DataFrame(
            {
                "form": from_codes(self.type, self.types["form"]),
                "lemma": from_codes(self.type, self.types["lemma"]),
                "upos": pl.Series(self.tag).cat.to(UPOS),
                "relation": pl.Series(self.relation).cat.to(RELATION),
                "surface": self.types["surface"].gather(self.type),
                **{name: getattr(self, name) for name in ("head", "sentence", "document", "space")},
            }
        ).select(COLUMNS)
        if not self.dictionary:
            return table
        lang = pl.lit(self.dictionary, pl.Enum([self.dictionary]))
        return table.with_columns(lang.alias(DICTIONARY))

    @cached_property
    def _arc(self) -> NDArray[np.intp]:
        return self.arc_codes.unpacked()


def _by_frequency(keys: NDArray[np.intp]) -> tuple[Array, Array, Array]:
    """Number keys from the commonest down. Also returns a row and the count for each number."""
    if keys.max(initial=0) > 4 * len(keys):  # too sparse to count in an array
        keys = np.unique(keys, return_inverse=True)[1]
    counts = np.bincount(keys)
    seen = np.flatnonzero(counts)
    seen = seen[np.argsort(-counts[seen], kind="stable")]
    number = np.empty(len(counts), np.int32)
    number[seen] = np.arange(len(seen))
    numbers, rows = number.take(keys), np.empty(len(seen), np.int32)
    rows[numbers] = np.arange(len(keys), dtype=np.int32)
    return numbers, rows, counts[seen]


def _packed_types(types: Array, tag: Array, dictionary: str) -> Packed:
    name = (tag == TAGS.index("PROPN")) & bool(dictionary)
    first = np.flatnonzero(name[:-1] & name[1:])
    return Packed.of(types, np.uint16, np.append(first, first + 1))
