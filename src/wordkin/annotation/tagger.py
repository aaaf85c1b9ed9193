"""A greedy perceptron tagger, over features that are computed once for each distinct word.

It decides a word's part of speech, then its subtype, which tells the grammar what a part of speech
leaves open. Each hashed feature has one row of weights, with a column for each of `FINE_TAGS`.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.characters import (
    Bytes,
    character,
    character_classes,
    digest,
    mix,
    packed,
    wrapping,
)
from wordkin.annotation.dictionary import inflection_kinds
from wordkin.annotation.lemmas import Endings
from wordkin.annotation.lexicon import Lexicon
from wordkin.annotation.titles import MINOR, capitals_in_titles
from wordkin.core.jit import helper, kernel, leaf, prefetch, sum_rows
from wordkin.core.strings import codes, distinct, is_code
from wordkin.core.tokens import TAGS

SUBTYPES = (
    "VERB.Fin", "VERB.Inf", "VERB.Part", "VERB.Ger", "VERB.Mod", "AUX.Fin", "ADP.Prt", "ADP.Noun",
    "PRON.Poss", "PRON.Rel", "CCONJ.Clause", "CCONJ.Near", "ADV.Mod", "PART.Poss",
    "NOUN.Nom", "NOUN.Acc", "NOUN.Gen", "NOUN.Dat", "NOUN.Ins", "PROPN.Nom", "PROPN.Acc",
    "PROPN.Gen", "PROPN.Dat", "PROPN.Ins", "PRON.Nom", "PRON.Acc", "PRON.Dat", "ADJ.Mod",
    "NOUN.Mod", "PROPN.Mod",
)  # fmt: skip
FINE_TAGS = (*TAGS, *SUBTYPES)
# A model may have weights for only so many of them. The rest are no part of a word's history.
BASIC = 32
COARSE = np.array([TAGS.index(tag.split(".")[0]) for tag in FINE_TAGS], np.uint8)

# A word's traits: the columns of `Words.traits`.
_TRAITS = ("word", "tags", "end3", "shape", "end1", "end2", "end4", "end5", "start", "lower_tags")
_WORD, _TAGS, _END3, _SHAPE, _END1, _END2, _END4, _END5, _START, _LOWER_TAGS = range(len(_TRAITS))
_NEAR = 4  # how many of the traits are also seen of the words around
_OFFSETS = (-2, -1, 1, 2, 3)
_HISTORY = ("tag-1", "tag-2", "verb", "verb_tag", "noun", "function", "tensed")
_TAG1, _TAG2, _VERB, _VERB_TAG, _NOUN, _FUNCTION, _TENSED = range(len(_HISTORY))
_VIEW = (*_HISTORY, *_TRAITS, *(f"{t}{o:+}" for o in _OFFSETS for t in _TRAITS[:_NEAR]), "nothing")

# Trained weights are valid for exactly these features, in this order.
_FEATURES = """
    word  tags,shape  end1  end2  end3  end4  end5  start  shape,lower_tags,tag-1
    tag-1,tag-2  tags,tag-1,tag-2  word,tag-1  end2,tag-1  word-1  end3-1  word-2  word,word-1
    word+1  end3+1  word,word+1  word,tags+1  word+2  tags,word+1  tags,word-1
    tag-1,tags,tags+1  tags,tags+1,tags+2  tags+1,tags+2,tags+3  shape-1,shape,shape+1
    end2,tag-1,tags+1  word,verb  word,noun  tags,verb_tag,tensed  end2,verb_tag,tag-1
    tags,function,tensed  word,verb_tag,tag-1  word,word+2
"""
TEMPLATES = np.array(
    [
        [_VIEW.index(name) for name in (*feature.split(","), "nothing", "nothing")[:3]]
        for feature in _FEATURES.split()
    ],
    np.uint8,
)
VIEW_SIZE = len(_VIEW)


def _bits(*tags: str) -> int:
    """A bit for each of these tags, and for their subtypes."""
    return sum(1 << i for i, tag in enumerate(FINE_TAGS) if {tag, TAGS[COARSE[i]]} & set(tags))


_VERBS, _NOUNS = _bits("VERB", "AUX"), _bits("NOUN", "PROPN")
_FINITE, _OPENING = _bits("VERB.Fin", "AUX.Fin"), _bits("SCONJ", "PRON.Rel", "CCONJ.Clause")
_FUNCTIONS = _bits("ADP", "SCONJ", "CCONJ", "PUNCT", "PART", "AUX")
_WITHOUT_LETTERS = _bits("PUNCT", "SYM", "NUM", "PART", "CCONJ", "ADP", "X")
_WITH_LETTERS = _bits(*TAGS[1:]) & ~_bits("PUNCT")
_LONGEST_MINOR = 5  # bytes; a title capitalises longer words
_LANES = 4
_PLAIN, _FORBIDDEN = len(TAGS), -(1 << 40)


class Words(NamedTuple):
    """What the tagger knows of each distinct word."""

    traits: NDArray[np.int32]
    allowed: NDArray[np.int64]  # a bit for each tag that it may get
    sure: Bytes  # as in the lexicon


class Spellings(NamedTuple):
    """Distinct words, and each token's index into them.

    A title's words are spelled as in prose, unless they are names or stand beside one. Those come
    last, from `titled` on, for the tagger to decide.
    """

    strings: pl.Series
    titled: int
    word: NDArray[np.uint32]

    @classmethod
    def of(cls, form: pl.Series, sentence: NDArray[np.uint32], lexicon: Lexicon) -> "Spellings":
        forms, word = distinct(form), codes(form).astype(np.uint32)
        short = (forms.str.len_bytes() <= _LONGEST_MINOR).arg_true().to_numpy()
        minor = np.zeros(len(forms), np.bool_)
        minor[short] = MINOR[lexicon.usual[lexicon.rows(forms.gather(short))]]
        rows = capitals_in_titles(forms, minor.take(word), word, sentence)
        rows = rows[:0] if lexicon.capitals else rows  # or every list of nouns would be a title
        used, numbers = np.unique(word[rows], return_inverse=True)
        strings = lexicon.recased(forms)
        written = strings.gather(used)
        prose = lexicon.untitled(written)
        is_name = prose.str.contains(r"^\p{Lu}\p{Ll}").to_numpy()[numbers]
        adjacent = (np.diff(rows) == 1) & (np.diff(sentence[rows]) == 0)
        doubtful = is_name.copy()
        doubtful[1:] |= is_name[:-1] & adjacent
        doubtful[:-1] |= is_name[1:] & adjacent
        word[rows] = len(forms) + numbers + len(used) * doubtful
        return cls(pl.concat([strings, prose, written], rechunk=True), len(forms) + len(used), word)


def describe(spellings: Spellings, lexicon: Lexicon, endings: Endings) -> Words:
    """Find the traits of distinct words."""
    written, titled = spellings.strings[spellings.titled :], slice(spellings.titled, None)
    strings = pl.concat([spellings.strings[: spellings.titled], lexicon.untitled(written)])
    lower = strings.str.to_lowercase()
    row, lower_row = lexicon.rows(pl.concat([strings, lower])).reshape(2, -1)
    traits = _spelling_traits(*packed(strings), *packed(lower), character_classes())
    helped_by = lexicon.helped_by
    kind = inflection_kinds(lower, helped_by) if helped_by else endings.kinds(lower)
    kind = kind << len(TAGS)
    tags = lexicon.tags[np.where(row > 0, row, lower_row)]
    traits[:, _TAGS] = np.where(tags > 0, tags, kind)
    traits[:, _LOWER_TAGS] = lexicon.tags[lower_row] | kind
    traits[(row == 0) & (lower_row == 0), _WORD] = 1
    allowed = np.where(strings.str.contains(r"\p{L}").to_numpy(), _WITH_LETTERS, _WITHOUT_LETTERS)
    allowed[strings.str.contains("^[a-z]$").to_numpy()] &= ~_bits("NOUN", "PROPN", "ADJ")
    mixed = strings.str.contains(r"[0-9+#]").arg_true().to_numpy()
    allowed[mixed[pl.select(is_code(pl.lit(strings[mixed]))).to_series().to_numpy()]] = _NOUNS
    allowed[strings.str.contains(r"://|^www\.|.@.").to_numpy()] = _bits("X")
    sure = lexicon.sure[row]
    # In a title, a word that is ever part of a name may be so again, as "New" is in "New York".
    in_names = lexicon.tags[lexicon.rows(written)] >> TAGS.index("PROPN") & 1
    traits[titled, _LOWER_TAGS] = -1 - in_names - 2 * (lower_row[titled] > 0)
    sure[titled] *= in_names == 0
    return Words(traits, allowed, np.where(allowed >> sure & 1, sure, 0).astype(np.uint8))


@kernel
def _spelling_traits(
    text: Bytes,
    bounds: NDArray[np.int64],
    lower: Bytes,
    lower_bounds: NDArray[np.int64],
    classes: Bytes,
) -> NDArray[np.int32]:
    traits = np.empty((len(bounds) - 1, len(_TRAITS)), np.int32)
    for word in range(len(traits)):
        at, shape, last, run = bounds[word], 0, -1, 0
        while at < bounds[word + 1]:
            kind, at = character(text, at, classes)
            run = run + 1 if kind == last else 0
            shape, last = mix(shape, kind + 1) if run < 2 else shape, kind
        start, stop = lower_bounds[word], lower_bounds[word + 1]
        traits[word, _SHAPE] = shape
        traits[word, _WORD] = digest(lower, start, stop)
        traits[word, _START] = digest(lower, start, min(start + 3, stop))
        at, ending = stop, 0
        for column in (_END1, _END2, _END3, _END4, _END5):
            while at > start:
                at -= 1
                ending = mix(ending, lower[at])
                if lower[at] & 0xC0 != 0x80:
                    break
            traits[word, column] = ending
    return traits


@helper
def find_features(
    view: NDArray[np.int64],
    traits: NDArray[np.int32],
    word: NDArray[np.uint32],
    sentence: NDArray[np.uint32],
    at: int,
    size: int,
    rows: NDArray[np.uint32],
) -> None:
    """Fill `rows` with a token's rows in a table of `size` weights, which is a power of two."""
    for trait in range(len(_TRAITS)):
        view[len(_HISTORY) + trait] = traits[word[at], trait]
    for i in range(len(_OFFSETS)):
        other = at + _OFFSETS[i]
        inside = 0 <= other < len(word) and sentence[other] == sentence[at]
        for trait in range(_NEAR):
            value = traits[word[other], trait] if inside else -1
            view[len(_HISTORY) + len(_TRAITS) + i * _NEAR + trait] = value
    for i in range(len(TEMPLATES)):
        first, second, third = view[TEMPLATES[i, 0]], view[TEMPLATES[i, 1]], view[TEMPLATES[i, 2]]
        key = wrapping(first, 0x9E3779B1, i * 0x165667B19)
        key = wrapping(third, 0xC2B2AE3D27D5, wrapping(second, 0x85EBCA6B05, key))
        rows[i] = (wrapping(key, 0x2545F4914F6CDD1D, 0) >> 40) & (size - 1)


@helper
def remember(view: NDArray[np.int64], tag: int, word: int, last_of_sentence: bool) -> None:
    """Add a decision to the history that later tokens see."""
    bit = 1 << tag
    view[_TAG2], view[_TAG1] = view[_TAG1], tag if tag < BASIC else COARSE[tag]
    view[_VERB] = word if bit & _VERBS else view[_VERB]
    view[_VERB_TAG] = tag if bit & _VERBS else view[_VERB_TAG]
    view[_NOUN] = word if bit & _NOUNS else 0 if bit & _VERBS else view[_NOUN]
    view[_FUNCTION] = word if bit & _FUNCTIONS else view[_FUNCTION]
    view[_TENSED] = 1 if bit & _FINITE else 2 if bit & _OPENING else view[_TENSED]
    if last_of_sentence:
        for i in range(len(_HISTORY)):
            view[i] = 0


@helper
def best_tag(scores: NDArray[np.int16], allowed: int) -> int:
    """The allowed part of speech with the highest score."""
    # The tag rides in the score's low bits, which leaves the loop no branch to mispredict.
    best = _FORBIDDEN
    for tag in range(1, _PLAIN):
        best = max(best, scores[tag] * 32 + tag + (~allowed >> tag & 1) * _FORBIDDEN)
    return best & 31


@helper
def best_subtype(scores: NDArray[np.int16], tag: int) -> int:
    """The subtype of a part of speech that scores above zero, or else the part of speech."""
    best = 0
    for subtype in range(_PLAIN, len(FINE_TAGS)):
        best = max(best, (scores[subtype] * 64 + subtype) * (COARSE[subtype] == tag))
    return best & 63 if best >= 64 else tag


def tag(
    words: Words,
    weights: NDArray[np.int8],
    word: NDArray[np.uint32],
    sentence: NDArray[np.uint32],
    given: Bytes,
) -> Bytes:
    """Give each token's index into `FINE_TAGS`. A `given` part of speech is only refined."""
    tags, scores = np.empty(len(word), np.uint8), np.zeros(len(FINE_TAGS), np.int16)
    starts = np.append(0, np.flatnonzero(sentence[1:] != sentence[:-1]) + 1)
    starts = starts[:: len(starts) // _LANES + 1].copy()
    lanes = _Lanes(
        starts,
        np.append(starts[1:], len(word)),
        np.zeros((len(starts), VIEW_SIZE), np.int64),
        np.empty((len(starts), len(TEMPLATES)), np.uint32),
        np.zeros(len(starts), np.bool_),
    )
    _tag(words, weights, word, sentence, given, lanes, scores, tags)
    return tags


class _Lanes(NamedTuple):
    """Runs of sentences that are tagged in turns, each while the others' weights are fetched."""

    places: NDArray[np.int64]
    ends: NDArray[np.int64]
    views: NDArray[np.int64]
    rows: NDArray[np.uint32]
    waiting: NDArray[np.bool_]  # whether the rows are those of the token at the lane's place


@leaf
def _tag(
    words: Words,
    weights: NDArray[np.int8],
    word: NDArray[np.uint32],
    sentence: NDArray[np.uint32],
    given: Bytes,
    lanes: _Lanes,
    scores: NDArray[np.int16],
    tags: Bytes,
) -> None:
    traits, allowed, sure = words
    left, (size, width) = len(word), weights.shape
    while left:
        for lane in range(len(lanes.places)):
            at, view, rows = lanes.places[lane], lanes.views[lane], lanes.rows[lane]
            while at < lanes.ends[lane]:
                choice = sure[word[at]]
                if lanes.waiting[lane]:
                    for column in range(0, width, 16):
                        sum_rows(weights, rows, column, scores)
                    coarse = given[at] if given[at] else best_tag(scores, allowed[word[at]])
                    choice, lanes.waiting[lane] = best_subtype(scores, coarse), False
                elif not choice or (given[at] and COARSE[choice] != given[at]):
                    find_features(view, traits, word, sentence, at, size, rows)
                    for i in range(len(TEMPLATES)):
                        prefetch(weights, rows[i] * width)
                        prefetch(weights, rows[i] * width + width - 1)
                    lanes.waiting[lane] = True
                    break
                tags[at] = choice
                last = at + 1 == len(word) or sentence[at + 1] != sentence[at]
                remember(view, choice, traits[word[at], _WORD], last)
                at, left = at + 1, left - 1
            lanes.places[lane] = at
