"""Reads a grammar file. ``docs/parsing.md`` gives the syntax, and `cascade` runs the result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import NamedTuple

from wordkin.annotation.language import FOLDER
from wordkin.annotation.tagger import FINE_TAGS
from wordkin.core.errors import InputError, OptionError, unknown
from wordkin.core.strings import normalize
from wordkin.core.text import read_text
from wordkin.core.tokens import RELATIONS

# A test is a mark's name, or a set of tags and quoted words; those after `BELOW` are a dependent's.
# A condition holds if all the tests of one of its alternatives give the stated answer.
Test = str | frozenset[str]
Condition = list[tuple[tuple[Test, bool], ...]]

EDGE, ROOT, KEPT, BELOW = "EDGE", "root", "keep", "["

_QUOTED = r'"(?:[^\s"]+|")"'
_NAME = rf"{_QUOTED}|[A-Za-z][\w.:]*"
_CHOICE = rf"(?:{_NAME})(?:\|(?:{_NAME}))*"
_ATOM = rf"{_NAME}|\({_CHOICE}\)|\[{_CHOICE}\]"
_PRODUCT = rf"(?:{_ATOM})(?:[+-](?:{_ATOM}))*"
_TERM = re.compile(rf"(!?)({_PRODUCT}(?:\|{_PRODUCT})*)([?*]?)")
_ACTION = re.compile(r"([a-z][\w:]*)\((\d+)(?:,(\d+))?\)")
_LINKS = RELATIONS[2:]


class RuleTerm(NamedTuple):
    condition: Condition
    quantity: str  # "", "?" or "*"


class Rule(NamedTuple):
    """Terms are counted from 0."""

    terms: list[RuleTerm]
    links: list[tuple[str, int, int]]  # relation, head, dependent
    marks: list[tuple[str, int]]
    removed: list[int]
    back_to: int  # the rule to return to, if any from there to here has applied


@dataclass
class Grammar:
    """The rules in order, and their statements, with those of included files in place."""

    rules: list[Rule] = field(default_factory=list)
    text: list[str] = field(default_factory=list)


def read_grammar(path: Path, text: str | None = None) -> Grammar:
    """Read a file, or the `text` that it holds, and those that it includes.

    A fault is reported with its file and line.
    """
    reader = _Reader()
    reader.read(path, (), text)
    return reader.grammar


class _Reader:
    def __init__(self) -> None:
        self.grammar = Grammar()
        self.marks = {*_LINKS, ROOT, KEPT}
        self.names: dict[str, Condition] = {
            tag: _one_of(*(fine for fine in FINE_TAGS if tag in (fine, fine.split(".")[0])))
            for tag in FINE_TAGS[1:]
        }
        self.names |= {EDGE: _one_of(EDGE), "ANY": _one_of(*FINE_TAGS)}

    def read(self, path: Path, including: tuple[Path, ...], text: str | None = None) -> None:
        block: tuple[int, int] | None = None  # the line and the first rule of an open repeat
        rules = self.grammar.rules
        for number, words in _statements(read_text(path) if text is None else text):
            if words[0] != "include":
                self.grammar.text.append(" ".join(words))
            try:
                match words:
                    case ["include", name] if text is None:
                        self.read(_included(name, path, including), (*including, path))
                    case ["repeat"] if block is None:
                        block = number, len(rules)
                    case ["end"] if block and len(rules) > block[1]:
                        rules[-1] = rules[-1]._replace(back_to=block[1])
                        block = None
                    case ["repeat" | "end"]:
                        raise OptionError("Each repeat needs rules and an end before the next.")
                    case [name, "=", *members] if members:
                        self._define(name, members)
                    case _:
                        rules.append(self._rule(words))
            except OptionError as error:
                raise InputError.at(path, number, str(error)) from None
        if block:
            raise InputError.at(path, block[0], "This repeat has no end.")

    def _define(self, name: str, members: list[str]) -> None:
        if not re.fullmatch(r"[A-Z][a-z]\w*", name):
            raise OptionError(f"A class has a name such as Noun or SayingVerb, not {name!r}.")
        terms = [self._term(member) for member in members]
        if any(term.quantity for term in terms):
            raise OptionError("A class stands for one word, so it cannot have ? or *.")
        self.names[name] = _either([term.condition for term in terms])

    def _rule(self, words: list[str]) -> Rule:
        arrow = next((i for i, word in enumerate(words) if word in ("=>", "->")), 0)
        if not 0 < arrow < len(words) - 1:
            raise OptionError("Write a rule as terms => actions, such as ADJ NOUN => amod(2,1).")
        links, marks = [], []
        for action in re.sub(r",\s+", ",", " ".join(words[arrow + 1 :])).split():
            match = _ACTION.fullmatch(action)
            if not match:
                raise OptionError(f"Write an action as amod(2,1) or mark_name(1), not {action!r}.")
            name, places = match[1], [int(place) - 1 for place in match.groups()[1:] if place]
            if not all(0 <= place < arrow for place in places):
                raise OptionError(f"{action} names a term that is not among the rule's {arrow}.")
            if len(places) == 1:
                marks.append((name, places[0]))
            elif name in _LINKS:
                links.append((name, places[0], places[1]))
            else:
                raise unknown("relation", name, _LINKS)
        self.marks |= {name for name, _ in marks}
        terms = [self._term(word) for word in words[:arrow]]
        if terms[0].quantity:
            raise OptionError("The first term cannot have ? or *.")
        if any(head == dependent or terms[head].quantity for _, head, dependent in links):
            raise OptionError("A head must be another term than its dependent, without ? or *.")
        for dependent in {link[2] for link in links} if words[arrow] == "->" else ():
            unlinked = _all([terms[dependent].condition, _not(self._atom(KEPT))])
            terms[dependent] = terms[dependent]._replace(condition=unlinked)
            marks.append((KEPT, dependent))
        dropped = [place for name, place in marks if name == "drop"]
        removed = [place for _, _, place in links if (KEPT, place) not in marks]
        return Rule(terms, links, marks, removed + dropped, len(self.grammar.rules) + 1)

    def _term(self, text: str) -> RuleTerm:
        match = _TERM.fullmatch(text)
        if not match:
            raise OptionError(f'Write a term such as NOUN, "of" or VERB-obj|AUX, not {text!r}.')
        alternatives = []
        for alternative in re.findall(_PRODUCT, match[2]):
            atoms = re.findall(rf"([+-]?)({_ATOM})", alternative)
            parts = [_not(self._atom(a)) if sign == "-" else self._atom(a) for sign, a in atoms]
            alternatives.append(_all(parts))
        condition = _either(alternatives)
        return RuleTerm(_not(condition) if match[1] else condition, match[3])

    def _atom(self, text: str) -> Condition:
        if text[0] in "([":
            choice = _either([self._atom(name) for name in re.findall(_NAME, text[1:-1])])
            return _of_dependent(choice) if text[0] == BELOW else choice
        if text.startswith('"'):
            return _one_of(text.lower())
        if text in self.marks:
            return [((text, True),)]
        if text in self.names:
            return self.names[text]
        if text[0].islower():
            raise unknown("mark", text, sorted(self.marks))
        raise unknown("tag or class", text, self.names)


def _statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each statement's line and words. A line that starts with ``...`` continues the last."""
    statements: list[tuple[int, list[str]]] = []
    for number, line in enumerate(normalize(text).split("\n"), 1):
        words = re.split(r"(?:^|\s)#", line)[0].split()
        if statements and words[:1] == ["..."]:
            statements[-1][1].extend(words[1:])
        elif words:
            statements.append((number, words))
    return iter(statements)


def _included(name: str, path: Path, including: tuple[Path, ...]) -> Path:
    """The file beside this one, or else the built-in one."""
    reading = {file.resolve() for file in (*including, path)}
    for file in (path.parent / name, FOLDER / name):
        if file.is_file() and file.resolve() not in reading:
            return file
    raise OptionError(f"Cannot include {name}: there is no such file, or it includes this one.")


def _one_of(*members: str) -> Condition:
    return [((frozenset(members), True),)]


def _of_dependent(condition: Condition) -> Condition:
    match condition:
        case [[(frozenset() as members, True)]] if not any(m[0] == BELOW for m in members):
            return _one_of(*(BELOW + member for member in members))
    raise OptionError("Only tags, words and classes of them can stand between [ and ].")


def _all(conditions: list[Condition]) -> Condition:
    return [tuple(dict.fromkeys(sum(choice, ()))) for choice in product(*conditions)]


def _not(condition: Condition) -> Condition:
    return _all([[((test, not answer),) for test, answer in tests] for tests in condition])


def _either(conditions: list[Condition]) -> Condition:
    """Plain sets are united, since one large set costs no more to test than a small one."""
    members: set[str] = set()
    others: Condition = []
    for tests in (tests for condition in conditions for tests in condition):
        if len(tests) == 1 and isinstance(tests[0][0], frozenset) and tests[0][1]:
            members |= tests[0][0]
        else:
            others.append(tests)
    return (_one_of(*members) if members else []) + others
