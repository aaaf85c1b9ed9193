"""The documents and sentences of a corpus, without its words: enough to select from it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.coded_tokens import Tokens
from wordkin.core.errors import InputError
from wordkin.corpus.notes import Notes

_SENTENCE = {"document": pl.UInt32, "length": pl.UInt32, "digest": pl.UInt64}
MOST_COLUMNS = 2000
# Tokens. A shorter run, such as "Yes." or "Thank you very much.", recurs by nature.
SHORTEST_PASSAGE = 10
# What the steps of a selection hold at their peak, as `benchmarks/choosing.py` measures it.
_CELL_BYTES, _COPIES, _SENTENCE_BYTES = 16, 3, 150


@dataclass(frozen=True, eq=False)
class DocumentIndex:
    """A table of documents, and a table of their sentences.

    `sentences` has each one's row in `documents`, its length, and a digest of its forms. `notes`
    are those of the shard or the step of selection that the index came from.
    """

    documents: pl.DataFrame
    sentences: pl.DataFrame
    notes: Notes = field(default_factory=Notes, kw_only=True)

    @classmethod
    def of(cls, tokens: Tokens | None, documents: pl.DataFrame) -> "DocumentIndex":
        if not tokens:
            return cls(documents, pl.DataFrame(schema=_SENTENCE))
        starts, lengths = tokens.sentence_starts[:-1], np.diff(tokens.sentence_starts)
        # Digests are stored, so they cannot come from a hash that changes with Polars' version.
        spellings = tokens.types["form"].cast(pl.Binary).to_list()
        checksums = np.fromiter(map(zlib.crc32, spellings), np.uint64, len(spellings))
        mixed = np.arange(len(tokens), dtype=np.uint64)
        mixed -= np.repeat(starts.astype(np.uint64), lengths)
        mixed += tokens.spread((checksums + np.uint64(1)) << np.uint64(20))
        for _ in range(2):
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(32)
        columns = [tokens.sentence_documents, lengths, np.add.reduceat(mixed, starts)]
        return cls(documents, pl.DataFrame(dict(zip(_SENTENCE, columns, strict=True)), _SENTENCE))

    @classmethod
    def concat(cls, parts: Sequence["DocumentIndex"]) -> "DocumentIndex":
        """Join shards' indexes. Each sentence also gets its `shard`, and its `number` in that."""
        offsets = np.cumsum([0, *(part.documents.height for part in parts)]).tolist()
        sentences = (
            part.sentences.with_row_index("number").with_columns(
                pl.col("document") + offsets[shard], shard=pl.lit(shard, pl.UInt32)
            )
            for shard, part in enumerate(parts)
        )
        return cls(joined_documents([part.documents for part in parts]), pl.concat(sentences))

    def by_document(self) -> tuple["DocumentIndex", NDArray[np.uint32]]:
        """Let one row stand for all of a document's sentences. Also returns how many those are."""
        rows = self.sentences.group_by("document", maintain_order=True)
        whole = rows.agg(pl.col("length").sum(), pl.col("digest").first(), pl.len())
        return replace(self, sentences=whole.drop("len")), whole["len"].to_numpy()

    @property
    def working_size(self) -> int:
        """Estimate the bytes that choosing from it takes at the peak."""
        documents = self.documents
        cells = int(documents.estimated_size()) + _CELL_BYTES * documents.height * documents.width
        return _COPIES * cells + _SENTENCE_BYTES * self.sentences.height

    def with_metadata(self, added: pl.DataFrame, notes: Notes) -> "DocumentIndex":
        """Add columns that have a row for each document. Their values win over its own."""
        own = self.documents
        merged = (c.fill_null(own[c.name]) if c.name in own else c for c in added)
        return DocumentIndex(own.with_columns(merged), self.sentences, notes=notes)

    def keep_documents(self, mask: pl.Series) -> "DocumentIndex":
        """Remove the sentences of the other documents. All documents keep their rows."""
        kept = mask.fill_null(False).gather(self.sentences["document"])
        return DocumentIndex(self.documents, self.sentences.filter(kept))

    def count_tokens(self) -> int:
        return int(self.sentences["length"].cast(pl.Int64).sum())

    def count_documents(self, mask: pl.Series) -> int:
        """Count the selected documents that the mask marks. A long one has several rows."""
        rows = self.keep_documents(mask).sentences["document"].unique()
        return self.documents["name"].gather(rows).n_unique()


def joined_documents(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Join several shards' documents. Each gets a cell in every column that any has."""
    if (width := len({name for table in tables for name in table.columns})) > MOST_COLUMNS:
        raise InputError(
            f"The documents have {width:,} columns of metadata, and can be listed or chosen from "
            f"with up to {MOST_COLUMNS:,}. Remove the keys that you do not need from the files."
        )
    return pl.concat(tables, how="diagonal")


def without_duplicates(index: DocumentIndex) -> DocumentIndex:
    """Keep the first copy of each document and paragraph, with documents in the order of names.

    Most formats do not mark paragraphs, so a repeated paragraph is a run of sentences that have
    all been seen before.
    """
    digest, name = pl.col("digest"), pl.col("name")
    names = index.documents["name"].rank("dense").gather(index.sentences["document"])
    sentences = index.sentences.with_columns(names).sort("name", maintain_order=True)
    documents = sentences.group_by("name", maintain_order=True).agg(digest)
    originals = documents.filter(digest.is_first_distinct())["name"]
    sentences = sentences.filter(name.is_in(originals.implode()))
    runs = sentences.with_columns(new=digest.is_first_distinct()).with_columns(
        run=((name != name.shift()) | (pl.col("new") != pl.col("new").shift())).cum_sum()
    )
    kept = runs.filter(pl.col("new") | (pl.col("length").sum().over("run") < SHORTEST_PASSAGE))
    return DocumentIndex(index.documents, kept.select(index.sentences.columns))
