"""Learns every part of a model from a treebank's words."""

from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from wordkin.annotation.dictionary import has_dictionary
from wordkin.annotation.language import with_learnt
from wordkin.annotation.model import Header, Model
from wordkin.annotation.tagger import BASIC, FINE_TAGS
from wordkin.core.tokens import NONE
from wordkin.training.endings import (
    lacks_lemmas,
    learn_endings,
    learn_trust,
    treebank_examples,
    with_listed_lemmas,
)
from wordkin.training.perceptron import TaggedWords, learn_lexicon
from wordkin.training.rules import learn_grammar
from wordkin.training.spelling import learn_lower_case, learn_spelling
from wordkin.training.treebank import coded, with_fine_tags, with_hyphenated_whole

VISITS = 2_000_000  # words that the tagger is to see in training, within these numbers of epochs
FEWEST_EPOCHS, MOST_EPOCHS = 5, 20


def learn(words: pl.DataFrame, lang: str, rules: str | None) -> tuple[Model, Header]:
    """Learn a model, and its grammar unless the `rules` are given."""
    learnt: dict[str, Any] = {"lower_case": learn_lower_case(words)}
    language, helped_by = with_learnt(lang, learnt), lang * has_dictionary(lang)
    if helped_by and lacks_lemmas(words):
        words = with_listed_lemmas(words, language)
    lower = (language.lower(words[name]) for name in ("form", "lemma", "surface"))
    learnt |= learn_spelling(words.with_columns(lower), lang)
    examples = treebank_examples(words, language)
    endings = learn_endings(examples)

    # Subtypes that no rule asks for would only cost time.
    needed = rules is None or any(tag in rules for tag in FINE_TAGS[BASIC:])
    width = len(FINE_TAGS) if needed else BASIC
    words = with_fine_tags(with_hyphenated_whole(words), width).with_columns(times=1)
    nouns = words.filter(upos="NOUN")["form"]
    capitals = 2 * nouns.str.contains(r"^\p{Ll}").sum() < nouns.str.contains(r"^\p{Lu}").sum()
    lexicon_of = partial(learn_lexicon, min_count=1, helped_by=helped_by, capitals=capitals)
    tagged = TaggedWords(words, endings, lexicon_of)
    shape = 1 << min(max(words.height.bit_length() + 1, 12), 18), width
    epochs = min(max(VISITS // words.height, FEWEST_EPOCHS), MOST_EPOCHS)
    weights = tagged.weights(shape, epochs)
    if helped_by:
        endings = replace(endings, trusted=learn_trust(examples, language, tagged.lexicon))

    if rules is None and (words["head"] != 0).any():
        guesses = tagged.guesses((shape[0] // 2, width), -(-epochs // 4))
        parsed = (pl.col("relation") != NONE).any().over("sentence")
        has_tree = words.select(parsed).to_series()
        rules = learn_grammar(coded(words.filter(has_tree)), guesses[has_tree.to_numpy()])
    return Model(tagged.lexicon, weights, endings, helped_by), Header(lang, learnt, rules or "")
