"""Lemmas from endings: the longest ending known for a word's tag says how to change it."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.characters import Bytes, packed
from wordkin.annotation.language import Language
from wordkin.core.jit import kernel
from wordkin.core.strings import from_codes
from wordkin.core.tokens import TAGS

WORD_START = 0  # the letter on a branch that only a whole word takes


@dataclass(frozen=True)
class Endings:
    """A trie over words' bytes from last to first, with an edit at each node.

    The first nodes are the roots, one for each of `TAGS`. Under the root of ``_``, which the
    tagger never gives, a node's addition names a kind of word instead, in models of version 0.1.0.
    """

    children: NDArray[np.int32]  # node i's are the nodes from children[i] to children[i + 1]
    letter: Bytes
    cut: Bytes  # how many characters to take off the end
    add: NDArray[np.int32]  # and which of `additions` to put there
    additions: pl.Series

    def kinds(self, lower: pl.Series) -> NDArray[np.int32]:
        """A number for what a dictionary takes each word to be, such as a form of a verb."""
        roots = np.zeros(len(lower), np.int64)
        return self.add[_descend(self.children, self.letter, *packed(lower), roots)]

    def lemmas(
        self, spellings: pl.Series, word: NDArray[np.uint32], tag: Bytes, language: Language
    ) -> pl.Series:
        """The coded lemmas of tokens. A name keeps its spelling; the rest are in lower case."""
        pair = word * np.uint32(len(TAGS)) + tag
        used = np.zeros(len(spellings) * len(TAGS), np.bool_)
        used[pair] = True
        pairs = np.flatnonzero(used)
        number = np.empty(len(used), np.uint32)
        number[pairs] = np.arange(len(pairs))
        words, tags = np.divmod(pairs, len(TAGS))

        forms = spellings.gather(words)
        lower = language.lower(forms)
        node = _descend(self.children, self.letter, *packed(lower), tags)
        kept = lower.str.len_chars().cast(pl.Int64) - pl.Series(self.cut[node])
        edited = lower.str.slice(0, kept) + self.additions.gather(self.add[node])
        edited = lower.zip_with(edited == "", edited)
        lemmas = forms.zip_with(pl.Series(tags == TAGS.index("PROPN")), edited)
        return from_codes(number[pair], lemmas)


@kernel
def _descend(
    children: NDArray[np.int32],
    letter: Bytes,
    text: Bytes,
    bounds: NDArray[np.int64],
    roots: NDArray[np.int64],
) -> NDArray[np.int64]:
    nodes = roots.copy()
    for word in range(len(nodes)):
        for at in range(bounds[word + 1] - 1, bounds[word] - 2, -1):
            wanted = text[at] if at >= bounds[word] else WORD_START
            child, stop = children[nodes[word]], children[nodes[word] + 1]
            while child < stop and letter[child] != wanted:
                child += 1
            if child == stop:
                break
            nodes[word] = child
    return nodes
