"""Learns lemma rules: for each tag, the shortest endings that give every known word its lemma."""

from collections import Counter, defaultdict
from itertools import takewhile

import numpy as np
import polars as pl

from wordkin.annotation.lemmas import WORD_START, Endings
from wordkin.core.tokens import TAGS

Edit = tuple[int, str]  # characters to cut, and what to add
Examples = dict[tuple[str, str], str]  # (tag, form) to lemma

NO_EDIT = (0, "")
OPEN_TAGS = ("NOUN", "ADJ", "VERB")


def edit(form: str, lemma: str) -> Edit:
    shared = sum(1 for _ in takewhile(bool, map(str.__eq__, form, lemma)))
    return len(form) - shared, lemma[shared:]


def treebank_examples(words: pl.DataFrame) -> Examples:
    """The most frequent lemma of each form and tag. Corrected misspellings are left out."""
    typo = pl.col("feats").str.contains("Typo=Yes|Abbr=Yes") & pl.col("upos").is_in(OPEN_TAGS)
    counts = (
        words.filter(
            pl.col("lemma") != "_",
            ~typo,
            ~pl.col("upos").is_in(["PROPN", "PUNCT", "NUM", "SYM", "X"]),
        )
        .group_by("upos", pl.col("form", "lemma").str.to_lowercase())
        .len()
        .sort("len", "lemma", "form", "upos")
    )
    return {(tag, form): lemma for tag, form, lemma, _ in counts.iter_rows() if len(form) < 60}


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
