"""The words near a word, within its sentence."""

from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np

from wordkin.counting.contexts.base import CONTEXTS, Contexts, Meetings
from wordkin.counting.words import Words


@CONTEXTS.register("window")
@dataclass(frozen=True, kw_only=True)
class Window(Contexts):
    """Each content word within `size` places, once function words are removed (Gamallo's BOW)."""

    size: Annotated[int, msgspec.Meta(ge=1, le=50)] = 2
    function_words: bool = False

    def relation(self, offset: int) -> str:
        return "near"

    def meetings(self, words: Words) -> Meetings:
        placed = np.flatnonzero(words.lexical if self.function_words else words.content)
        sentence, word = words.sentence[placed], words.word[placed]
        # In untagged text, the frequent forms that stand in for function words are no entries.
        entry = words.content[placed]
        offsets = [offset for offset in range(-self.size, self.size + 1) if offset]
        rows, others = [], []
        for offset in offsets:
            own, other = slice(None, -abs(offset)), slice(abs(offset), None)
            if offset < 0:
                own, other = other, own
            met = np.flatnonzero((sentence[own] == sentence[other]) & entry[own])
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
