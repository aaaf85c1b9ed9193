"""Lemmas from endings: the longest ending known for a word's tag says how to change it.

A model from a small treebank asks the dictionary first, about the words that it has not seen.
"""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.characters import Bytes, packed
from wordkin.annotation.dictionary import plain_lemmas
from wordkin.annotation.language import Language
from wordkin.annotation.lexicon import Lexicon
from wordkin.core.jit import kernel
from wordkin.core.strings import from_codes
from wordkin.core.tokens import TAGS

_NOUN, _NAME, _VERB = map(TAGS.index, ("NOUN", "PROPN", "VERB"))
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
    trusted: pl.Series | None = None  # the kinds of answer in which the dictionary does better

    def kinds(self, lower: pl.Series) -> NDArray[np.int32]:
        """A number for what a dictionary takes each word to be, such as a form of a verb."""
        roots = np.zeros(len(lower), np.int64)
        return self.add[_descend(self.children, self.letter, *packed(lower), roots)]

    def lemmas(
        self,
        spellings: pl.Series,
        word: NDArray[np.uint32],
        tag: Bytes,
        language: Language,
        lexicon: Lexicon,
    ) -> pl.Series:
        """Give tokens their coded lemmas. Only names, and German's nouns, have capitals."""
        pair = word * np.uint32(len(TAGS)) + tag
        used = np.zeros(len(spellings) * len(TAGS), np.bool_)
        used[pair] = True
        pairs = np.flatnonzero(used)
        number = np.empty(len(used), np.uint32)
        number[pairs] = np.arange(len(pairs))
        words, tags = np.divmod(pairs, len(TAGS))

        forms = spellings.gather(words)
        lower = language.lower(forms)
        lemmas = self.edited(lower, tags)
        if self.trusted is not None:
            seen = lexicon.tags[lexicon.rows(pl.concat([forms, lower])).reshape(2, -1)]
            asked = np.array([self.trusted.str.starts_with(tag).any() for tag in TAGS])
            new = np.flatnonzero(((seen[0] | seen[1]) >> tags & 1 == 0) & asked[tags])
            listed, kinds = listed_lemmas(lower[new], tags[new], language, lexicon)
            good = kinds.is_in(self.trusted.implode()).fill_null(False).to_numpy()
            lemmas = lemmas.scatter(new[good], listed.filter(good))
        cased = np.flatnonzero(_has_capital(tags, lexicon))
        lemmas = lemmas.scatter(cased, _cased(lemmas[cased], lower[cased], forms[cased]))
        if lexicon.capitals:
            nouns = np.flatnonzero(tags == _NOUN)
            lemmas = lemmas.scatter(nouns, _capitalised(lemmas[nouns]))
        return from_codes(number[pair], lemmas, ordered=False)

    def edited(self, lower: pl.Series, tags: NDArray[np.int64]) -> pl.Series:
        """Change the endings of words in lower case."""
        node = _descend(self.children, self.letter, *packed(lower), tags)
        kept = lower.str.len_chars().cast(pl.Int64) - pl.Series(self.cut[node])
        edited = lower.str.slice(0, kept) + self.additions.gather(self.add[node])
        return lower.zip_with(edited == "", edited)


def listed_lemmas(
    lower: pl.Series, tags: NDArray[np.int64], language: Language, lexicon: Lexicon
) -> tuple[pl.Series, pl.Series]:
    """Give the dictionary's lemmas in lower case, or null, and the kind of each answer.

    The dictionary has no parts of speech, so a kind is the tag, with how the lemma ends and whether
    it is the word itself. An adjective should not get an infinitive, for one.
    """
    capital = np.flatnonzero(_has_capital(tags, lexicon))
    spelled = lower.clone().scatter(capital, _capitalised(lower[capital]))
    listed = language.lower(plain_lemmas(spelled, lexicon.helped_by))
    same = pl.Series([">", "="]).gather((listed == lower).fill_null(False).cast(pl.UInt8))
    ending = listed.str.tail(pl.Series(1 + (tags == _VERB)))
    return listed, pl.Series(TAGS).gather(tags) + same + ending


def _has_capital(tags: NDArray[np.int64], lexicon: Lexicon) -> NDArray[np.bool_]:
    mask: NDArray[np.bool_] = (tags == _NAME) | ((tags == _NOUN) & lexicon.capitals)
    return mask


def shared_start(first: str, second: str) -> int:
    """Count the letters with which two words both begin."""
    return sum(1 for _ in takewhile(bool, map(str.__eq__, first, second)))


def _capitalised(words: pl.Series) -> pl.Series:
    return words.str.head(1).str.to_uppercase() + words.str.slice(1)


def _cased(lemmas: pl.Series, lower: pl.Series, forms: pl.Series) -> pl.Series:
    """Give lemmas the capitals of their forms. An acronym is not inflected."""
    at = ((lemmas != lower) & forms.str.contains(r"\p{Ll}$")).arg_true()
    shared = pl.Series(map(shared_start, lemmas[at], lower[at]), dtype=pl.Int64)
    return forms.clone().scatter(at, forms[at].str.head(shared) + lemmas[at].str.slice(shared))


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
