"""The words near a word, within its sentence."""

from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np

from wordkin.core.arrays import Array
from wordkin.counting.contexts.base import CONTEXTS, Contexts, Meetings
from wordkin.counting.words import Words


@CONTEXTS.register("window")
@dataclass(frozen=True, kw_only=True)
class Window(Contexts):
    """Each content word within `size` places, once function words are removed (Gamallo's BOW)."""

    size: Annotated[int, msgspec.Meta(ge=1, le=50)] = 2

    def placed(self, words: Words) -> Array:
        """The tokens that take a place in a window."""
        return words.content

    def heard(self, words: Words) -> Array:
        """Those of them that are contexts."""
        return words.content

    def relation(self, offset: int) -> str:
        return "near"

    def meetings(self, words: Words) -> Meetings:
        placed = np.flatnonzero(self.placed(words))
        sentence, word = words.sentence[placed], words.word[placed]
        entry, heard = words.content[placed], self.heard(words)[placed]
        offsets = [offset for offset in range(-self.size, self.size + 1) if offset]
        rows, others = [], []
        for offset in offsets:
            own, other = slice(None, -abs(offset)), slice(abs(offset), None)
            if offset < 0:
                own, other = other, own
            met = np.flatnonzero((sentence[own] == sentence[other]) & entry[own] & heard[other])
            rows.append(placed[own].take(met))
            others.append(word[other].take(met))
        relation = np.repeat(np.arange(len(offsets), dtype=np.uint8), list(map(len, rows)))
        names = [self.relation(offset) for offset in offsets]
        return Meetings(np.concatenate(rows), relation, np.concatenate(others), names)


@CONTEXTS.register("ordered-window")
class OrderedWindow(Window):
    """As `window`, with each word's signed offset (Gamallo's WO)."""

    def relation(self, offset: int) -> str:
        return f"{'followed-by' if offset > 0 else 'preceded-by'}-{abs(offset)}"


@CONTEXTS.register("function-window")
class FunctionWindow(OrderedWindow):
    """The function words within `size` places, with their offsets: a word's grammatical frame."""

    def placed(self, words: Words) -> Array:
        return words.lexical

    def heard(self, words: Words) -> Array:
        return ~words.content & ~words.tagged("NUM", "X")
