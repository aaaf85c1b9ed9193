"""Learns a grammar from trees, a rule at a time and the surest first.

Each round asks for less precision than the last. A rule starts as every link of one relation to
the nearest word of some kind, and then gains conditions. The parser itself runs it, and it is kept
if its right links outweigh its wrong ones. Linked words stay in the sentence, so that a word may
get its head before its own dependents have theirs.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.cascade import Cascade, Tagged
from wordkin.annotation.characters import Bytes
from wordkin.annotation.grammar import EDGE, KEPT, Grammar, read_grammar
from wordkin.annotation.tagger import COARSE, FINE_TAGS
from wordkin.core.arrays import Array
from wordkin.core.strings import codes
from wordkin.core.tokens import RELATIONS, TAGS, among
from wordkin.training.conditions import (
    BETWEEN,
    LEFT,
    RIGHT,
    UNLINKED,
    Bits,
    Condition,
    Search,
    describe_pairs,
    having,
)
from wordkin.training.notation import CLASSES, DEFINITIONS, names_of, with_classes, write_rule
from wordkin.training.treebank import with_flat_names

_CLOSE = ("amod", "aux", "aux:pass", "clf", "compound", "compound:prt", "fixed", "flat", "nummod")
_MARKERS = (*_CLOSE, "case", "cc", "cop", "det", "mark", "nmod:poss")
_UNLINKED = ("_", "root", "dep", "punct")
# What is learnt in turn, and the precision that each of its rounds asks for. Once phrases are
# whole, a few rules serve for clauses of any length. Punctuation is left unlinked, and so goes on
# showing where clauses end.
STAGES = (
    ("Modifiers and auxiliaries", among(RELATIONS, *_CLOSE), (0.82, 0.6)),
    ("Function words", among(RELATIONS, *_MARKERS), (0.82, 0.6)),
    ("Phrases", among(RELATIONS, *_MARKERS, "nmod"), (0.7, 0.5)),
    ("Clauses", ~among(RELATIONS, *_UNLINKED), (0.82, 0.68, 0.55, 0.45, 0.35, 0.28)),
)
LEAST_GAIN, GAIN_SHARE = 3.0, 4e-5  # what a rule must gain, in links and as a share of all links
USUAL = 0.03  # the share of a relation's dependents that a part of speech must have, to be tried
SAMPLE = (1500, 2500)  # the most right and wrong pairs among which conditions are sought
WORDS, FUNCTION_WORDS = 190, 64  # how many a rule may name, as themselves and as dependents

_HEADING = """# Learnt from a treebank. Rules run from top to bottom, and a word's first link holds.
# After ->, relation(head,dependent) links two of a rule's terms. A word with a head is marked keep.
# [X] is a word with the dependent X. Each comment says how many of the rule's links were right.
"""
_LINKS = RELATIONS[2:]
_FUNCTIONAL = among(TAGS, "ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ")
_CONJ = RELATIONS.index("conj")


class _Reach(NamedTuple):
    """Where a head is sought: in the nearest word of a kind, which may have to be unlinked."""

    head: str
    unlinked: bool
    side: int  # -1 for the left, and 1 for the right
    comma: bool  # whether it is sought beyond a comma that adjoins the word's own phrase


_HEADS = [
    *product(("ANY", "Noun", "VERB", "Predicate"), (True, False)),
    *product(("ADJ", "NOUN", "Tensed"), [True]),
]
_REACHES = [_Reach(*head, *way) for head in _HEADS for way in product((-1, 1), (False, True))]


class _Pairs(NamedTuple):
    """Unlinked words and their possible heads."""

    rows: Array
    heads: Array
    starts: Array  # where the search for each head began: at the word, or at its comma
    right: Array  # the relation, or 0 if that is not the head


class _Seed(NamedTuple):
    reach: _Reach
    relation: int


class _Rule(NamedTuple):
    gain: float
    seed: _Seed
    conditions: list[Condition]


def learn_grammar(gold: pl.DataFrame, tags: Bytes) -> str:
    """Write a grammar that gives the `gold` trees to words with a tagger's guesses as `tags`."""
    state = _State(with_flat_names(gold), tags)
    least = max(LEAST_GAIN, GAIN_SHARE * gold.height)
    lines = []
    for name, relations, precisions in STAGES:
        for precision in precisions:
            if found := list(_sweep(state, relations, precision / (1 - precision), least)):
                lines += ["", f"# {name}: sought to be right in {precision:.0%} of cases", *found]
    return "\n".join([_HEADING, *DEFINITIONS, *lines, "", "VERB|cop => root(1)", ""])


def _sweep(state: "_State", relations: Array, odds: float, least: float) -> Iterator[str]:
    """Apply the best rule, again and again. A seed's last gain stands for it until it is next."""
    queue = [(-np.inf, seed) for seed in state.seeds(relations, least)]
    heapq.heapify(queue)
    rules: dict[_Seed, _Rule] = {}
    while queue:
        _, seed = heapq.heappop(queue)
        rule = rules[seed] = rules.get(seed) or state.best_rule(seed, odds, least)
        if rule.gain < least:
            continue
        if queue and rule.gain < -0.8 * queue[0][0]:
            heapq.heappush(queue, (-rule.gain, seed))
        elif line := state.apply(rule, odds, least):
            rules.clear()
            heapq.heappush(queue, (-rule.gain, seed))
            yield line


class _State:
    """The treebank as the rules so far have parsed it.

    Its arrays have a row for each word, and for an edge on either side of each stretch. The
    features in `_bits` are what a rule can ask of a word, and `_names` is how it asks.
    """

    def __init__(self, gold: pl.DataFrame, tags: Bytes) -> None:
        lemmas = gold["lemma"].cast(pl.String).str.to_lowercase()
        self._words = sorted({",", *_commonest(lemmas, WORDS)})
        function_words = _commonest(lemmas.filter(_FUNCTIONAL[COARSE[tags]]), FUNCTION_WORDS)
        function_words = [word for word in function_words if word in self._words]
        cascade = Cascade(Grammar(), self._words)
        starts, stops, symbols = cascade.read(gold, tags)
        edges, shift = np.append(starts, gold.height), np.arange(1, len(starts) + 1)
        symbols = np.insert(symbols, edges, cascade.symbols.index(EDGE), axis=0)
        self._tagged = Tagged(starts + shift, stops + shift, symbols)
        self._is_edge = np.insert(np.zeros(gold.height, np.bool_), edges, True)
        heads = np.flatnonzero(~self._is_edge)[np.arange(gold.height) + gold["head"].to_numpy()]
        self._gold_head = np.insert(heads, edges, 0)
        self._gold_relation = np.insert(codes(gold["relation"]).astype(np.uint8), edges, 0)
        self._conjunct = self._gold_relation == _CONJ
        self._coarse = np.insert(COARSE[tags], edges, 0)
        self._comma = np.insert((gold["form"] == ",").to_numpy(), edges, False)
        self._wanted = ~self._is_edge & (self._coarse != TAGS.index("PUNCT"))
        self._head = np.zeros(len(symbols), np.int32)
        self._relation = np.zeros(len(symbols), np.uint8)
        self._linked = self._head != 0
        self._pairs: dict[_Reach, _Pairs] = {}

        self._list_features(cascade.symbols, function_words)

    def _list_features(self, known: Sequence[str], function_words: list[str]) -> None:
        """Name the features, and find those of each word and those that it gives its head."""
        kinds, symbols = [*CLASSES, *FINE_TAGS[1:]], self._tagged.symbols
        plain = [kind for kind in kinds if "[" not in CLASSES.get(kind, "")]
        below = [*plain, *(f'"{word}"' for word in function_words)]
        # On a tie the earlier feature is chosen, so the more general come first.
        self._names = ["ANY", EDGE, *kinds, KEPT, *_LINKS, *(f"[{name}]" for name in below)]
        self._names += [f'"{word}"' for word in self._words]
        self._sorts = np.array([_sort(name) for name in self._names])
        self._number = {name: i for i, name in enumerate(self._names)}
        named = [names_of(symbol) for symbol in known]
        self._bits = np.bitwise_or.reduce(self._packed(named)[symbols], axis=1)
        as_dependent = self._packed([with_classes([f"[{n}]" for n in names]) for names in named])
        self._for_head = np.bitwise_or.reduce(as_dependent[symbols], axis=1)
        self._for_relation = self._packed([[name] for name in RELATIONS])

    def _packed(self, named: list[list[str]]) -> Bits:
        table = np.zeros((len(named), -(-len(self._names) // 64) * 64), np.bool_)
        for row, names in enumerate(named):
            table[row, [self._number[name] for name in names if name in self._number]] = True
        return np.packbits(table, axis=1, bitorder="little").view("<u8").astype(np.uint64)

    def _pairs_of(self, reach: _Reach) -> _Pairs:
        if reach not in self._pairs:
            rows = starts = np.flatnonzero(~self._linked & self._wanted)
            if reach.comma:
                starts = self._nearest(~self._linked, rows, reach.side)
                rows, starts = rows[self._comma[starts]], starts[self._comma[starts]]
            fitting = having(self._bits, [self._number[reach.head]])
            heads = self._nearest(fitting & ~(self._linked & reach.unlinked), starts, reach.side)
            inside = ~self._is_edge[heads]
            rows, heads, starts = rows[inside], heads[inside], starts[inside]
            right = self._gold_relation[rows] * self._is_head(heads, rows)
            self._pairs[reach] = _Pairs(rows, heads, starts, right)
        return self._pairs[reach]

    def _nearest(self, marked: NDArray[np.bool_], rows: Array, side: int) -> Array:
        """Find the next marked word or edge on one side of each row."""
        stops = np.flatnonzero(marked | self._is_edge)
        found: Array = stops[np.searchsorted(stops, rows + (side > 0)) - (side < 0)]
        return found

    def _is_head(self, heads: Array, rows: Array) -> NDArray[np.bool_]:
        """Mark the right heads. The parser hangs a conjunct's conjunct from the first one."""
        due = self._gold_head[rows]
        chained = self._conjunct[rows] & self._conjunct[heads] & (self._gold_head[heads] == due)
        found: NDArray[np.bool_] = (heads == due) | (chained & (heads < rows))
        return found

    def seeds(self, relations: Array, least: float) -> Iterator[_Seed]:
        for reach in _REACHES:
            right = np.bincount(self._pairs_of(reach).right, minlength=len(RELATIONS))
            yield from (_Seed(reach, int(r)) for r in np.flatnonzero(right * relations > 2 * least))

    def best_rule(self, seed: _Seed, odds: float, least: float) -> _Rule:
        rows, heads, starts, right = self._pairs_of(seed.reach)
        good, tag = right == seed.relation, self._coarse[rows]
        usual = np.bincount(tag[good], minlength=len(TAGS)) > USUAL * good.sum()
        # A sample of the right pairs, and one of the wrong, stand for the rest.
        parts = [np.flatnonzero(usual[tag] & part) for part in (good, ~good)]
        steps = [len(part) // most + 1 for part, most in zip(parts, SAMPLE, strict=True)]
        some = np.concatenate([part[::step] for part, step in zip(parts, steps, strict=True)])
        gains, costs = (float(steps[i]) * (good[some] != i) for i in (0, 1))
        pairs = describe_pairs(self._bits, self._linked, rows[some], starts[some], heads[some])
        gain, conditions = Search(pairs, gains, costs, odds, least, self._sorts).best()
        dependent, head = (LEFT, RIGHT)[:: seed.reach.side]
        tags = tuple(self._number[TAGS[tag]] for tag in np.flatnonzero(usual))
        kind = (self._number[seed.reach.head],)
        given = [Condition(dependent, tags), Condition(head, kind)]
        given.append(Condition(UNLINKED if seed.reach.unlinked else BETWEEN, kind, False))
        unlinked = [Condition(head, (self._number[KEPT],), False)] * seed.reach.unlinked
        return _Rule(gain, seed, given + conditions + unlinked)

    def apply(self, rule: _Rule, odds: float, least: float) -> str:
        """Run a rule. If it gains enough, keep its links and give its line of the grammar."""
        reach, name = rule.seed.reach, RELATIONS[rule.seed.relation]
        text = write_rule(rule.conditions, self._names, name, reach.side, reach.comma)
        head, relation = self._head.copy(), self._relation.copy()
        grammar = read_grammar(Path(), "\n".join([*DEFINITIONS, text]))
        Cascade(grammar, self._words).link(self._tagged, head, relation)
        rows = np.flatnonzero(head != self._head)
        heads, labels = rows + head[rows], relation[rows]
        right = np.count_nonzero(self._is_head(heads, rows) & (labels == self._gold_relation[rows]))
        if right - odds * (len(rows) - right) < least / 2:
            return ""
        self._head, self._relation, self._linked = head, relation, head != 0
        self._bits[rows] |= self._packed([[KEPT]])
        np.bitwise_or.at(self._bits, heads, self._for_head[rows] | self._for_relation[labels])
        self._pairs.clear()
        return f"{text:<76}  # {right} of {len(rows)}"


def _commonest(words: pl.Series, most: int) -> list[str]:
    """List the commonest words that a grammar can quote."""
    counts = words.filter(words.str.contains(r'^([^\s"]+|")$')).alias("word").value_counts()
    counts = counts.filter(pl.col("count") >= 5).sort("count", "word", descending=True)
    return counts["word"].head(most).to_list()


def _sort(name: str) -> int:
    """Give tags, words, and each of those in a dependent, a number. A mark has 0."""
    return 0 if name in (KEPT, *_LINKS) else 1 + ('"' in name) + 2 * name.startswith("[")
