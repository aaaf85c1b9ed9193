"""Finding again where words met their contexts, with a number for each context."""

import zlib
from collections.abc import Iterator

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.strings import codes, distinct, encode
from wordkin.core.tokens import NONE
from wordkin.counting.mix import parse_mix
from wordkin.counting.words import Words
from wordkin.queries.sentences.passages import Use, checksums

# A context's key is the sum of its three checksums times these, in 32 bits.
# Of a word's 100,000 contexts, about two share a key, and one of them goes without a sentence.
_FACTORS = {"relation": 0x9E3779B1, "context": 0x85EBCA6B, "context_pos": 0xC2B2AE35}


def key_of(use: Use) -> int:
    terms = (zlib.crc32(getattr(use, name).encode()) * by for name, by in _FACTORS.items())
    return sum(terms) & 0xFFFFFFFF


def keys_of(contexts: pl.DataFrame) -> Array:
    """`key_of` for each row. Keys of some of the three columns add up to the whole key."""
    keys = np.zeros(contexts.height, np.uint32)
    for column in contexts:
        coded = column if isinstance(column.dtype, pl.Enum) else encode(column)
        keys += (checksums(distinct(coded)) * np.uint32(_FACTORS[column.name]))[codes(coded)]
    return keys


def meetings(words: Words, contexts: str) -> Iterator[tuple[Array, Array]]:
    """For each kind of context in a recipe: tokens, and the keys of the contexts that they met."""
    vocabulary = keys_of(words.vocabulary.select(context="word", context_pos="pos"))
    for variant in parse_mix(contexts):
        met = variant().cooccurrences(words)
        others = vocabulary
        if met.labels is not None:
            labels = met.labels.to_frame("context")
            others = keys_of(labels.with_columns(context_pos=pl.lit(NONE)))
        relations = keys_of(pl.DataFrame({"relation": list(met.relations)}))
        yield met.tokens, relations[met.relation] + others[met.other]
