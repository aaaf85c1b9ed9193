"""A word in a context, and the tokens of a shard where each occurs."""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.strings import codes, distinct, encode
from wordkin.core.tokens import NONE
from wordkin.counting.mix import parse_mix
from wordkin.counting.words import Words

# A context's key is the sum of its three checksums times these, in 32 bits.
# Of a word's 100,000 contexts, about two share a key, and one of them goes without a sentence.
_FACTORS = {"relation": 0x9E3779B1, "context": 0x85EBCA6B, "context_pos": 0xC2B2AE35}


class Use(NamedTuple):
    """A word in a context. The last three fields are a row of `strongest_contexts`.

    Example:
        >>> wk.Use("soup", "NOUN", "object-of", "stir", "VERB").context
        'stir'
    """

    word: str
    pos: str
    relation: str
    context: str
    context_pos: str


class LocatedUses(NamedTuple):
    """Words of the vocabulary, their tokens, the key of the context that each has, and how far on
    that context's token is.

    A term's token is its head. The distance is 0 for a context that is no token, as a document is.
    """

    words: Array
    tokens: Array
    keys: Array
    distances: Array


def checksums(strings: Iterable[str]) -> Array:
    """Number strings in a way that is the same in every shard, process and version."""
    return np.array([zlib.crc32(string.encode()) for string in strings], np.uint32)


def key_of(use: Use) -> int:
    terms = (zlib.crc32(getattr(use, name).encode()) * by for name, by in _FACTORS.items())
    return sum(terms) & 0xFFFFFFFF


def keys_of(contexts: pl.DataFrame) -> Array:
    """Compute `key_of` for each row. Keys of some of the three columns add up to the whole key."""
    keys = np.zeros(contexts.height, np.uint32)
    for column in contexts:
        coded = column if isinstance(column.dtype, pl.Enum) else encode(column)
        keys += (checksums(distinct(coded)) * np.uint32(_FACTORS[column.name]))[codes(coded)]
    return keys


def locate_uses(words: Words, contexts: str) -> Iterator[LocatedUses]:
    """Find what the build counted in a shard, for each kind of context in its recipe."""
    vocabulary = keys_of(words.vocabulary.select(context="word", context_pos="pos"))
    for variant in parse_mix(contexts):
        contexts_of = variant()
        found = contexts_of.cooccurrences(words)
        others = vocabulary
        if found.labels is not None:
            labels = found.labels.to_frame("context")
            others = keys_of(labels.with_columns(context_pos=pl.lit(NONE)))
        relations = keys_of(pl.DataFrame({"relation": list(found.relations)}))
        keys = relations[found.relation] + others[found.other]
        use, number = contexts_of.of_terms(words, found)
        for own, tokens, chosen in (
            (words.word[found.tokens], found.tokens, np.s_[:]),
            (words.terms.word[use], words.terms.head[use], number),
        ):
            other_tokens = tokens if found.other_tokens is None else found.other_tokens[chosen]
            yield LocatedUses(own, tokens, keys[chosen], (other_tokens - tokens).astype(np.int32))
