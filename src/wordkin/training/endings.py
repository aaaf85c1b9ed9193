"""Learns lemma rules: for each tag, the shortest endings that give every known word its lemma."""

from collections import Counter, defaultdict
from itertools import compress

import numpy as np
import polars as pl

from wordkin.annotation.dictionary import guess_lemmas
from wordkin.annotation.language import Language
from wordkin.annotation.lemmas import WORD_START, Endings, listed_lemmas, shared_start
from wordkin.annotation.lexicon import Lexicon
from wordkin.core.strings import codes, encode, map_distinct
from wordkin.core.tokens import NONE, TAGS, UPOS

Edit = tuple[int, str]  # characters to cut, and what to add
Examples = dict[tuple[str, str], str]  # (tag, form) to lemma

NO_EDIT = (0, "")
OPEN_TAGS = ("NOUN", "ADJ", "VERB")
INFLECTED_NAMES = 0.05  # the share of names that must differ from their lemmas
_LISTED_TAGS = (*OPEN_TAGS, "ADV", "AUX", "DET", "PRON", "PROPN")
_PARTS = 4
_TIE = 10  # with so many answers of a kind, the dictionary need only do as well


def edit(form: str, lemma: str) -> Edit:
    shared = shared_start(form, lemma)
    return len(form) - shared, lemma[shared:]


def lacks_lemmas(words: pl.DataFrame) -> bool:
    return 2 * int((words["lemma"] == NONE).sum()) > words.height


def with_listed_lemmas(words: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Take the missing lemmas, other than those of names, from the dictionary."""
    listed = map_distinct(encode(words["form"]), lambda forms: guess_lemmas(forms, language))
    missing = (words["lemma"] == NONE) & (words["upos"] != "PROPN")
    return words.with_columns(lemma=listed.cast(pl.String).zip_with(missing, words["lemma"]))


def treebank_examples(words: pl.DataFrame, language: Language) -> Examples:
    """Find the most frequent lemma of each form and tag. Corrected misspellings are left out.

    So are names, unless the language inflects them.
    """
    tag, typo = pl.col("upos"), pl.col("feats").str.contains("Typo=Yes|Abbr=Yes")
    words = words.filter(pl.col("lemma") != NONE, ~(typo & tag.is_in(OPEN_TAGS)))
    words = words.with_columns(language.lower(words[name]) for name in ("form", "lemma"))
    names = words.filter(tag == "PROPN")
    # Plurals do not count: English does not inflect its names, and "United States" is no "State".
    differs = (names["form"] != names["lemma"]) & ~names["feats"].str.contains("Number=Plur")
    inflected = differs.sum() > INFLECTED_NAMES * names.height
    counts = (
        words.filter(~tag.is_in(["PUNCT", "NUM", "SYM", "X"]), (tag != "PROPN") | inflected)
        .group_by("upos", "form", "lemma")
        .len()
        .sort("len", "lemma", "form", "upos")
    )
    return {(tag, form): lemma for tag, form, lemma, _ in counts.iter_rows() if len(form) < 60}


def learn_trust(examples: Examples, language: Language, lexicon: Lexicon) -> pl.Series:
    """List the kinds of answer in which the dictionary beats endings learnt from other words."""
    rows = [(*key, lemma) for key, lemma in sorted(examples.items()) if key[0] in _LISTED_TAGS]
    table = pl.DataFrame(rows, dict.fromkeys(("tag", "form", "lemma"), pl.String), orient="row")
    tags = codes(table["tag"].cast(UPOS)).astype(np.int64)
    listed, kind = listed_lemmas(table["form"], tags, language, lexicon)
    guess, part = listed.clone(), np.arange(len(rows)) % _PARTS
    for own in range(_PARTS):
        others = {(tag, form): lemma for tag, form, lemma in compress(rows, part != own)}
        at = np.flatnonzero(part == own)
        guess = guess.scatter(at, learn_endings(others).edited(table["form"][at], tags[at]))
    right = listed == table["lemma"]
    lead = right.cast(pl.Int8) - (guess == table["lemma"]).cast(pl.Int8)
    sums = pl.DataFrame({"kind": kind, "lead": lead, "right": right}).drop_nulls().group_by("kind")
    good = sums.agg(pl.col("lead").sum() + (pl.len() >= _TIE), pl.col("right").mean())
    return good.filter(pl.col("lead") > 0, pl.col("right") >= 0.5)["kind"].sort()


def learn_endings(examples: Examples) -> Endings:
    """Grow the trie breadth first, until the words under each node agree with its edit."""
    by_tag = defaultdict(list)
    for (tag, form), lemma in sorted(examples.items()):
        cut, added = edit(form, lemma)
        # An edit applies only where the ending has shown all that it cuts.
        reach = len(form[len(form) - cut :].encode()) + (cut == len(form))
        by_tag[tag].append((form.encode()[::-1] + bytes([WORD_START]), (cut, added), reach))
    nodes = [(0, 0, NO_EDIT, by_tag[tag]) for tag in TAGS]  # letter, depth, edit, words
    children = []
    for _, depth, inherited, words in nodes:
        children.append(len(nodes))
        branches = defaultdict(list)
        for word in words:
            if depth < len(word[0]):
                branches[word[0][depth]].append(word)
        for letter, branch in sorted(branches.items()):
            if all(change == inherited for _, change, _ in branch):
                continue
            votes = Counter(change for _, change, reach in branch if reach <= depth + 1)
            best = max(votes, key=votes.__getitem__, default=inherited)
            # One word's irregularity is no rule for others.
            general = votes[best] > max(votes[inherited], 1) and votes[best] * 3 > len(branch)
            nodes.append(
                (letter, depth + 1, best if general or letter == WORD_START else inherited, branch)
            )
    additions = {added: i for i, added in enumerate(sorted({node[2][1] for node in nodes}))}
    return Endings(
        np.array([*children, len(nodes)], np.int32),
        np.array([node[0] for node in nodes], np.uint8),
        np.array([node[2][0] for node in nodes], np.uint8),
        np.array([additions[node[2][1]] for node in nodes], np.int32),
        pl.Series(list(additions)),
    )
