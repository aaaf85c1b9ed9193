"""Candidate terms: the noun phrases of a shard, in its language's own order."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
import polars as pl

from wordkin.annotation.language import TermShape
from wordkin.core.arrays import Array
from wordkin.core.coded_tokens import Tokens
from wordkin.core.strings import codes
from wordkin.core.tokens import NONE, RELATIONS, TAGS, is_among
from wordkin.terminology.spans import identities, tree_heads, word_hashes

LONGEST = 5
# The letters of a `TermShape`. In untagged text, W is a content word and F another.
_LETTERS = "-NPAVMDLWF"
_UNTAGGED = re.compile("W*(W)(?:FF?W+)?")
_LETTER_OF = {
    "NOUN": "N",
    "PROPN": "P",
    "ADJ": "A",
    "VERB": "V",
    "NUM": "M",
    "DET": "D",
    "ADP": "L",
    NONE: "W",
}
# An ordinal or a decade: "19th", "1980s", "mid-1990s".
_NUMBER = r"^\d+(?:st|nd|rd|th|e|er|ème)\b|\b\d\d+0s$"
_WORD = r"^[\p{L}\p{N}][\p{L}\p{M}\p{N}\p{Cf}'+/·-]*$"


def find_candidates(tokens: Tokens, shape: TermShape, frequent: list[str]) -> pl.DataFrame:
    """List each use of a candidate: the `identities` of its lemmas, and its head's `place`.

    A use is `free` if it is not within a candidate that is one word longer, and `ends` if it is at
    least not the start of one. In untagged text, the `frequent` forms stand in for function words.
    """
    letter, sentence = _letters(tokens, shape, frequent), tokens.sentence
    words, has_tree = word_hashes(tokens, "lemma"), tokens.relation > 0
    first = np.flatnonzero(letter)
    spelled, phrases = letter[first].astype(np.int64), []
    goes_on = np.append((letter[1:] > 0) & (sentence[1:] == sentence[:-1]), False)
    for length in range(2, LONGEST + 2):
        longer = goes_on.take(first + length - 2)
        first = first[longer]
        spelled = spelled[longer] * len(_LETTERS) + letter.take(first + length - 1)
        heads = np.bincount(spelled)
        seen = np.flatnonzero(heads)
        heads[seen] = [_head(shape.pattern, number) for number in seen.tolist()]
        head = heads.take(spelled)
        members, head = first[head >= 0] + np.arange(length)[:, None], head[head >= 0]
        if shape.joined:
            own, joined = tree_heads(tokens, members)
            parsed = has_tree[members[0]]
            kept = joined | ~parsed
            members, head = members[:, kept], np.where(parsed, own, head)[kept]
        phrases.append((members, head))
    found = []
    for (members, head), (around, _) in pairwise(phrases):
        starts, within = np.zeros((2, len(letter)), np.bool_)
        starts[around[0]] = within[around[:2]] = True
        uses = {
            "place": head.astype(np.int8),
            "free": ~within[members[0]],
            "ends": ~starts[members[0]],
        }
        found.append(identities(words.take(members)).with_columns(**uses))
    return pl.concat(found)


@cache
def _head(pattern: str, number: int) -> int:
    """Find the head's place in the letters that a number's digits stand for, or -1."""
    letters = "".join(_LETTERS[int(digit)] for digit in np.base_repr(number, len(_LETTERS)))
    match = re.fullmatch(pattern, letters) or _UNTAGGED.fullmatch(letters)
    return match.start(1) if match else -1


def _letters(tokens: Tokens, shape: TermShape, frequent: list[str]) -> Array:
    """Give each token its place in `_LETTERS`."""
    lemmas = tokens.types["lemma"].str.to_lowercase()

    def among(words: str | list[str]) -> pl.Series:
        return lemmas.is_in(words.split() if isinstance(words, str) else words)

    spelled = lemmas.str.contains(_WORD) & ~among(shape.pointing)
    word = spelled & lemmas.str.contains(r"\p{L}") & ~lemmas.str.contains(_NUMBER)
    # One letter is a variable or an initial, unless it is a capital, as in "T cell".
    long = lemmas.str.contains(r"..|\p{Lo}") | (lemmas != tokens.types["lemma"])
    allowed = {
        **dict.fromkeys("NPAVW", word & long),
        "M": lemmas.str.contains(r"^\d$"),
        "D": among(shape.articles),
        "L": word if shape.links is None else among(shape.links),
    }
    by_tag = np.zeros((len(TAGS), len(lemmas)), np.uint8)
    for name, letter in _LETTER_OF.items():
        by_tag[TAGS.index(name), allowed[letter].to_numpy()] = _LETTERS.index(letter)
    by_tag[TAGS.index(NONE), among(frequent).to_numpy()] = _LETTERS.index("F")
    letters = tokens.spread(by_tag[codes(tokens.types["upos"]), np.arange(len(lemmas))])
    verbs = np.flatnonzero(tokens.tag == TAGS.index("VERB"))
    relation = tokens.relation[verbs]
    follows = is_among(relation, RELATIONS, "acl") & (tokens.head[verbs] == -1)
    letters[verbs[~follows]] = 0
    modifiers = verbs[is_among(relation, RELATIONS, "amod", "compound")]
    letters[modifiers] = by_tag[TAGS.index("ADJ"), tokens.type[modifiers]]
    return letters
