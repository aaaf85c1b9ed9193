"""A stored range of contexts, seen through the cuts. Only one need be in memory at a time."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from wordkin.core.arrays import Array, by_row, masked
from wordkin.counting.count_shard import Postings


@dataclass(frozen=True, eq=False)
class Slice:
    """The folder of a range of contexts, and the cuts to apply when it is read.

    `row_of` gives each word of the vocabulary its row among `words`, or -1 if it is cut.
    `kept` masks the contexts.
    """

    folder: Path
    row_of: Array
    words: int
    min_pair: int = 1
    kept: Array | None = None

    @property
    def postings(self) -> Postings:
        return Postings.load(self.folder)

    def counts(self) -> sparse.csr_array:
        """Read the counts: a row for each context, cut or not, and a column for each word."""
        postings = self.postings
        rows = self.row_of.take(postings.word)
        shape = (len(postings.other), self.words)
        whole = sparse.csr_array((postings.count, rows, postings.offsets), shape)
        kept = rows >= 0
        if self.min_pair > 1:
            kept &= postings.count >= self.min_pair
        if self.kept is not None:
            kept &= by_row(whole, self.kept)
        return masked(whole, kept)


def cut_slices(
    slices: list[Slice], single: Array, min_pair: int, max_contexts: int | None
) -> tuple[list[Slice], Counter[str]]:
    """Apply the cuts on pairs and contexts, and say what each removed.

    A context's frequency is that with the words that are `single`, and not terms.
    """
    removed, cut = Counter[str](), [replace(piece, min_pair=min_pair) for piece in slices]
    if min_pair > 1:
        rare = sum(int(np.count_nonzero(piece.counts().data < min_pair)) for piece in slices)
        removed[f"pairs seen under {min_pair} times"] = rare
    if max_contexts:
        sums = [piece.counts() @ single.astype(np.int64) for piece in cut]
        totals = np.concatenate(sums)
        rarest = np.argsort(-totals, kind="stable")[max_contexts:]
        lost = int(np.count_nonzero(totals[rarest]))
        removed[f"contexts outside the {max_contexts:,} most frequent"] = lost
        totals[rarest] = 0
        masks = np.split(totals > 0, np.cumsum(list(map(len, sums)))[:-1])
        cut = [replace(piece, kept=mask) for piece, mask in zip(cut, masks, strict=True)]
    return cut, removed
