"""Runs a grammar's rules, in order, over tagged sentences.

A sentence is a set of bits in one machine word, and so is each test's answer for all of its words.
A term then matches everywhere at once, and adding the linked words' bits carries a match over
them to the next word that is still open. Longer sentences are parsed in stretches.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.characters import Bytes
from wordkin.annotation.grammar import BELOW, EDGE, KEPT, ROOT, Grammar, Rule, Test
from wordkin.annotation.tagger import COARSE, FINE_TAGS
from wordkin.core.jit import helper, kernel, leading_zeros
from wordkin.core.strings import codes, distinct
from wordkin.core.tokens import RELATION, RELATIONS, TAGS, among

Rows = NDArray[np.int64]
Indices = NDArray[np.uint32]

_STRETCH = 60  # words; with the two edges and a carry, they fit below the sign bit
_ONCE, _OPTIONAL, _REPEATED = range(3)
_GUARDS = 3
_ROOTED, _KEPT = range(2)  # the first tests
_LINK, _MARK, _REMOVE = range(3)
# For each term: the words that pass it, where a match up to it can end, and the words it took.
_PASSING, _REACHED, _TAKEN = range(3)
_EDGE, _UNLISTED = len(FINE_TAGS), len(FINE_TAGS) + 1
_PUNCTUATION = TAGS.index("PUNCT")
_ROOT, _DEP, _PUNCT, _CONJ = (RELATIONS.index(name) for name in ("root", "dep", "punct", "conj"))
_FUNCTIONAL = among(RELATIONS, "aux", "aux:pass", "case", "cc", "cop", "mark", "punct")
_FIXED = RELATIONS.index("fixed")
_BREAKS = {";": 3, ":": 3, "—": 2, "--": 2, ",": 1}  # where a long sentence is best cut


class _Program(NamedTuple):
    """A grammar as arrays. Each row's parts end where the next row's begin."""

    rules: Rows  # first term, first action, rule to go back to
    guards: Rows  # for each rule, some checks of two of its terms: test, bits to flip
    related: Indices  # for each relation, the test that its head passes
    terms: Indices  # first check, quantity
    checks: Rows  # test, bits to flip in its answer, -1 if it is the last of its alternative
    actions: Indices  # kind, term, test to mark, head's term, relation
    members: Indices  # the tests that each symbol passes, and then those that its head passes
    first_member: Indices  # two for each symbol
    tests: int


class Tagged(NamedTuple):
    """Words as a grammar's symbols, and the stretches of them that are parsed."""

    starts: Rows
    stops: Rows
    symbols: Indices  # a row for each word: its tag, form and lemma


class Cascade:
    """A compiled grammar. Those that quote only the same `words` can share what `read` gives."""

    def __init__(self, grammar: Grammar, words: Iterable[str] = ()) -> None:
        numbers: dict[Test, int] = {ROOT: _ROOTED, KEPT: _KEPT}
        rules, terms, checks, actions = (list[tuple[int, ...]]() for _ in range(4))

        def number(test: Test) -> int:
            return numbers.setdefault(test, len(numbers))

        for rule in grammar.rules:
            rules.append((len(terms), len(actions), rule.back_to))
            for term in rule.terms:
                terms.append((len(checks), ("", "?", "*").index(term.quantity)))
                for tests in term.condition:
                    for i, (test, answer) in enumerate(tests, 1):
                        checks.append((number(test), answer - 1, -(i == len(tests))))
            for name, head, dependent in rule.links:
                actions.append((_LINK, dependent, number(name), head, RELATIONS.index(name)))
            actions += [(_MARK, term, number(name), 0, 0) for name, term in rule.marks]
            actions += [(_REMOVE, term, 0, 0, 0) for term in rule.removed]

        guards = [(number(t), answer - 1) for rule in grammar.rules for t, answer in _guards(rule)]
        passing: dict[str, list[int]] = {f'"{word}"': [] for word in words}
        for test in numbers:
            for member in test if isinstance(test, frozenset) else ():
                passing.setdefault(member, []).append(numbers[test])
        quoted = sorted({member.lstrip(BELOW) for member in passing if member.endswith('"')})
        # The symbols are the tags, the edge, an unlisted word, and the listed words.
        self.symbols = (*FINE_TAGS, EDGE, "", *quoted)
        passed = [passing.get(sign + s, []) for s in self.symbols for sign in ("", BELOW)]
        self._words = {word[1:-1]: i for i, word in enumerate(quoted, _UNLISTED + 1)}
        self._program = _Program(
            np.array([*rules, (len(terms), len(actions), 0)], np.int64),
            np.array(guards, np.int64).reshape(-1, 2, _GUARDS, 2),
            np.array([number(name) for name in RELATIONS], np.uint32),
            np.array([*terms, (len(checks), 0)], np.uint32),
            np.array(checks, np.int64).reshape(-1, 3),
            np.array(actions, np.uint32).reshape(-1, 5),
            np.array([test for tests in passed for test in tests], np.uint32),
            np.cumsum([0, *map(len, passed)]).astype(np.uint32),
            len(numbers),
        )

    def attach(self, tokens: pl.DataFrame, tags: Bytes) -> pl.DataFrame:
        """Set a table's head and relation. `tags` are indices into `FINE_TAGS`."""
        head, relation = np.zeros(len(tags), np.int32), np.zeros(len(tags), np.uint8)
        self.link(self.read(tokens, tags), head, relation)
        _complete(tokens["sentence"].to_numpy(writable=True), tags, head, relation)
        return tokens.with_columns(head=head, relation=pl.Series(relation).cat.to(RELATION))

    def read(self, tokens: pl.DataFrame, tags: Bytes) -> Tagged:
        """Turn a table into symbols, and cut it into stretches."""
        words = [_look_up(tokens[column], self._words, _UNLISTED) for column in ("form", "lemma")]
        sentence = tokens["sentence"].to_numpy(writable=True)
        bounds = _stretches(sentence, _look_up(tokens["form"], _BREAKS, 0))
        return Tagged(bounds[:-1], bounds[1:], np.stack([tags, *words], 1, dtype=np.uint32))

    def link(self, tagged: Tagged, head: NDArray[np.int32], relation: Bytes) -> None:
        """Add the rules' links in place. A word that has a head already counts as kept."""
        _apply(self._program, tagged, head, relation)


def _guards(rule: Rule) -> list[tuple[Test, bool]]:
    """Choose `_GUARDS` tests from each of two terms. Most rules fail them in most sentences."""

    def rarity(check: tuple[Test, bool]) -> int:
        test, answer = check
        is_word = isinstance(test, frozenset) and any(member[-1] == '"' for member in test)
        return 3 if test == KEPT else (1 + is_word) * answer

    needed = [t.condition[0] for t in rule.terms if not t.quantity and len(t.condition) == 1]
    chosen = [sorted(tests, key=rarity, reverse=True)[:_GUARDS] for tests in needed]
    chosen.sort(key=lambda tests: sum(map(rarity, tests)), reverse=True)
    anything: list[tuple[Test, bool]] = [(frozenset(), False)] * _GUARDS
    return [check for tests in [*chosen, [], []][:2] for check in (tests + anything)[:_GUARDS]]


def _look_up(column: pl.Series, values: dict[str, int], default: int) -> Indices:
    lower = distinct(column).str.to_lowercase()
    found = np.full(len(lower), default, np.uint32)
    at = lower.is_in(list(values)).arg_true()
    found[at.to_numpy()] = [values[word] for word in lower.gather(at)]
    return found.take(codes(column))


@kernel
def _stretches(sentence: Indices, breaks: Indices) -> Rows:
    """The bounds of the sentences, with long ones cut after their strongest punctuation."""
    bounds = np.empty(len(sentence) + 1, np.int64)
    bounds[0] = count = 0
    for at in range(1, len(sentence) + 1):
        if at - bounds[count] > _STRETCH:
            cut = bounds[count] + _STRETCH // 4
            for place in range(cut, at - 1):
                cut = place if breaks[place] >= breaks[cut] else cut
            count += 1
            bounds[count] = cut + 1
        if at == len(sentence) or sentence[at] != sentence[at - 1]:
            count += 1
            bounds[count] = at
    return bounds[: count + 1]


@helper
def _last(bits: int) -> int:
    """The position of the highest bit, which must exist."""
    return 63 - leading_zeros(bits)


@kernel
def _apply(program: _Program, tagged: Tagged, head: NDArray[np.int32], relation: Bytes) -> None:
    """Write the links that the rules make. A word marked as root gets that relation for now."""
    rules, guards, related, terms, checks, actions, members, first_member, tests = program
    starts, stops, symbols = tagged
    answers = np.empty(tests, np.int64)
    matches = np.empty((len(terms), 3), np.int64)
    for stretch in range(len(starts)):
        # Bit i is the word at base + i. The bits on either side of the words are the edges.
        base, size = starts[stretch] - 1, stops[stretch] - starts[stretch]
        for test in range(tests):
            answers[test] = 0
        for member in range(first_member[2 * _EDGE], first_member[2 * _EDGE + 1]):
            answers[members[member]] = 1 | 2 << size
        for place in range(1, size + 1):
            row = base + place
            _answer(members, first_member, symbols, row, 0, 1 << place, answers)
            if head[row] != 0:
                governor = 1 << (place + head[row])
                _answer(members, first_member, symbols, row, 1, governor, answers)
                answers[related[relation[row]]] |= governor
                answers[_KEPT] |= 1 << place

        live, rule, spent, last_applied = (4 << size) - 1, 0, 0, -1
        while rule < len(rules) - 1:
            first, stop = rules[rule, 0], rules[rule + 1, 0]
            ends = 0
            if _may_match(guards, rule, answers, live):
                ends = _match(terms, checks, first, stop, answers, live, matches) & ~spent
            if ends == 0:
                back_to = rules[rule, 2]
                rule, spent = rule + 1, 0
                if last_applied >= back_to:
                    rule, last_applied = back_to, -1
                continue
            end, was_live, was_kept = 1 << _last(ends), live, answers[_KEPT]
            _take(terms, first, stop, end, live, matches)
            for action in range(rules[rule, 1], rules[rule + 1, 1]):
                chosen = matches[first + actions[action, 1], _TAKEN] & (2 << size) - 2
                governor = matches[first + actions[action, 3], _TAKEN] & (2 << size) - 2
                if actions[action, 0] == _REMOVE:
                    live &= ~chosen
                elif actions[action, 0] == _MARK:
                    answers[actions[action, 2]] |= chosen
                elif chosen != 0 and governor != 0:
                    answers[actions[action, 2]] |= governor
                    _link(base, governor, chosen, actions[action, 4], head, relation)
                    while chosen != 0:
                        row = base + _last(chosen)
                        _answer(members, first_member, symbols, row, 1, governor, answers)
                        chosen ^= 1 << (row - base)
            if live != was_live:
                last_applied = rule
            elif answers[_KEPT] == was_kept:  # or the rule would match here for ever
                spent |= end
        for place in range(1, size + 1):
            if answers[_ROOTED] >> place & 1 == 1 and head[base + place] == 0:
                relation[base + place] = _ROOT


@helper
def _answer(
    members: Indices,
    first: Indices,
    symbols: Indices,
    row: int,
    below: int,
    bit: int,
    answers: Rows,
) -> None:
    """Set a bit in the tests that a word passes or, if it is `below`, that its head passes."""
    for column in range(3):
        at = np.uint64(2 * symbols[np.uint64(row), column] + below)
        for member in range(first[at], first[at + np.uint64(1)]):
            answers[members[member]] |= bit


@helper
def _may_match(guards: Rows, rule: int, answers: Rows, live: int) -> bool:
    one = other = live
    at = np.uint64(rule)
    for i in range(_GUARDS):
        one &= answers[np.uint64(guards[at, 0, i, 0])] ^ guards[at, 0, i, 1]
        other &= answers[np.uint64(guards[at, 1, i, 0])] ^ guards[at, 1, i, 1]
    return (one != 0) & (other != 0)


@helper
def _match(
    terms: Indices, checks: Rows, first: int, stop: int, answers: Rows, live: int, matches: Rows
) -> int:
    """The words at which a rule's matches end."""
    ends = 0
    for term in range(np.uint32(first), np.uint32(stop)):
        either, both = 0, -1
        for check in range(terms[term, 0], terms[term + 1, 0]):
            both &= answers[np.uint64(checks[check, 0])] ^ checks[check, 1]
            either |= both & checks[check, 2]
            both |= checks[check, 2]
        either &= live
        step = either if term == first else ((ends << 1) + ~live) & either
        if terms[term, 1] == _REPEATED:  # a carry runs on over the words that pass
            run = either | ~live
            step |= ((step + run) ^ run) & either
        ends = step if terms[term, 1] == _ONCE else ends | step
        matches[term, _PASSING], matches[term, _REACHED] = either, ends
        if ends == 0:
            break
    return ends


@helper
def _take(terms: Indices, first: int, stop: int, bit: int, live: int, matches: Rows) -> None:
    """Walk back from the end of a match, with each term taking as many words as it can."""
    for term in range(stop - 1, first - 1, -1):
        quantity, taken = terms[term, 1], 0
        while bit & matches[term, _PASSING] != 0 and (taken == 0 or quantity == _REPEATED):
            before = 1 << _last(live & (bit - 1) | 1)
            if quantity != _ONCE:
                reached = matches[term if quantity == _REPEATED else term - 1, _REACHED]
                if before & reached == 0 or before == bit:
                    break
            taken, bit = taken | bit, before
        matches[term, _TAKEN] = taken


@helper
def _link(
    base: int, governor: int, chosen: int, label: int, head: NDArray[np.int32], relation: Bytes
) -> None:
    """A word's first link holds, and a link that would close a loop is not made."""
    above = top = base + _last(governor)
    while head[top] != 0:
        top += head[top]
    while chosen != 0:
        row = base + _last(chosen)
        chosen ^= 1 << (row - base)
        if head[row] == 0 and row != top:
            head[row], relation[row] = above - row, label


@kernel
def _complete(sentence: Indices, tags: Bytes, head: NDArray[np.int32], relation: Bytes) -> None:
    """Make each sentence one tree, in the shape of Universal Dependencies."""
    start = 0
    for stop in range(1, len(sentence) + 1):
        if stop < len(sentence) and sentence[stop] == sentence[start]:
            continue
        root, best = start, -1
        for row in range(start, stop):
            merit = 2 if relation[row] == _ROOT else 1 if COARSE[tags[row]] != _PUNCTUATION else 0
            if not head[row] and merit > best:
                root, best = row, merit
        for row in range(start, stop):
            if not head[row]:
                head[row] = root - row
                relation[row] = _PUNCT if COARSE[tags[row]] == _PUNCTUATION else _DEP
        relation[root] = _ROOT
        for row in range(start, stop):
            # Function words have no dependents, and every conjunct hangs from the first.
            above, label = row + head[row], relation[row]
            while (_FUNCTIONAL[relation[above]] and label != _FIXED) or (
                label == _CONJ and relation[above] == _CONJ
            ):
                above += head[above]
            head[row] = above - row
        start = stop
