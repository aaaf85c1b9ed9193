"""The document that a word is in."""

import numpy as np

from wordkin.core.strings import codes, distinct, encode
from wordkin.counting.contexts.base import CONTEXTS, Context, Cooccurrences
from wordkin.counting.words import Words


@CONTEXTS.register("document")
class Document(Context):
    """The document, as in latent semantic analysis."""

    def cooccurrences(self, words: Words) -> Cooccurrences:
        rows = np.flatnonzero(words.content)
        names = encode(words.shard.documents["name"])
        other = codes(names)[words.shard.tokens.document[rows]]
        return Cooccurrences(rows, np.zeros(len(rows), np.uint8), other, ["in"], distinct(names))
