"""The document that a word is in."""

import numpy as np

from wordkin.core.strings import codes, distinct, encode
from wordkin.counting.contexts.base import CONTEXTS, Contexts, Meetings
from wordkin.counting.words import Words


@CONTEXTS.register("document")
class Document(Contexts):
    """The document, as in latent semantic analysis."""

    def meetings(self, words: Words) -> Meetings:
        rows = np.flatnonzero(words.content)
        names = encode(words.shard.documents["name"])
        other = codes(names)[words.shard.table["document"].to_numpy()[rows]]
        return Meetings(rows, np.zeros(len(rows), np.uint8), other, ["in"], distinct(names))
