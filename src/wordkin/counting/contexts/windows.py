"""The words near a word, within its sentence."""

from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np

from wordkin.core.arrays import Array
from wordkin.counting.contexts.base import CONTEXTS, Context, Cooccurrences
from wordkin.counting.words import Words


@CONTEXTS.register("window")
@dataclass(frozen=True, kw_only=True)
class Window(Context):
    """Each content word within `size` places, once function words are removed (Gamallo's BOW)."""

    size: Annotated[int, msgspec.Meta(ge=1, le=50)] = 2

    def takes_place(self, words: Words) -> Array:
        """The tokens that take a place in a window."""
        return words.content & ~words.frequent

    def is_context(self, words: Words) -> Array:
        """Those of them that are contexts."""
        return words.content

    def relation(self, offset: int) -> str:
        return "near"

    def cooccurrences(self, words: Words) -> Cooccurrences:
        from wordkin.counting.kernels import find_near  # it loads Numba

        marks = words.content, self.takes_place(words), self.is_context(words)
        tokens, relation, near = find_near(*marks, words.sentence, self.size)
        names = [self.relation(offset) for offset in range(-self.size, self.size + 1) if offset]
        return Cooccurrences(tokens, relation, words.word.take(near), names, other_tokens=near)

    def of_terms(self, words: Words, found: Cooccurrences) -> tuple[Array, Array]:
        """A term has what is before its first content word, and what is after its last."""
        terms, content = words.terms, np.append(np.flatnonzero(words.content), len(words.word))
        firsts = content[np.searchsorted(content, terms.first)]
        lasts = content[np.searchsorted(content, terms.last, "right") - 1]
        use, number = found.of_tokens(np.append(firsts, lasts))
        at_end, use = np.divmod(use, max(len(firsts), 1))
        assert found.other_tokens is not None
        other, first, last = found.other_tokens.take(number), terms.first[use], terms.last[use]
        outside = np.where(at_end, other > last, other < first) & (firsts <= terms.last)[use]
        return use[outside], number[outside]


@CONTEXTS.register("ordered-window")
class OrderedWindow(Window):
    """As `window`, with each word's signed offset (Gamallo's WO)."""

    def relation(self, offset: int) -> str:
        return f"{'followed-by' if offset > 0 else 'preceded-by'}-{abs(offset)}"


@CONTEXTS.register("function-window")
class FunctionWindow(OrderedWindow):
    """The function words within `size` places, with their offsets: a word's grammatical frame."""

    def takes_place(self, words: Words) -> Array:
        return words.lexical

    def is_context(self, words: Words) -> Array:
        return words.frequent | (~words.content & ~words.tagged("NUM", "X"))


@CONTEXTS.register("adjacent-window")
class AdjacentWindow(Window):
    """Every word within `size` places, function words too: the other reading of Gamallo's BOW."""

    def takes_place(self, words: Words) -> Array:
        return words.lexical

    def is_context(self, words: Words) -> Array:
        return words.lexical


@CONTEXTS.register("ordered-adjacent-window")
class OrderedAdjacentWindow(AdjacentWindow, OrderedWindow):
    """As `adjacent-window`, with each word's signed offset: the other reading of Gamallo's WO."""
