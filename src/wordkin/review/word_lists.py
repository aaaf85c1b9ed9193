"""People's word lists: which words they accepted for each, and which they rejected.

The file is a review file whose rows pair a word with a list's name, so it has the same safe writes,
history and recovery.
"""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from wordkin.core.errors import OptionError, unknown
from wordkin.review.contents import ROLES, Layout
from wordkin.review.decisions import ACCEPT, REJECT, UNDECIDED, Change, Decision, parse_decision
from wordkin.review.review import Review
from wordkin.review.tracker import tracker_of
from wordkin.thesaurus.filters import word_key

LISTS_FILE = "word-lists.csv"

_COLUMNS = ("word", "list", "decision", "note", "pos")
_LAYOUT = Layout(ROLES | {"neighbor": ["list", "class"]}, _COLUMNS, is_ordered=True)


class SavedList(NamedTuple):
    """A named list's words, in the file's order. `pos` is None unless its rows agree on one."""

    name: str
    accepted: list[str]
    rejected: list[str]
    pos: str | None


class _Rows(Review):
    _layout = _LAYOUT


class WordLists:
    """A file of named word lists, which need not exist until the first decision.

    Every answer comes from the file as it is now, and every change is on the disk when its method
    returns. Letter case does not matter, in names or in words.

    Args:
        path: The CSV file. A build's own is `Build.word_lists`.

    Attributes:
        rows: The file as a `Review` in which a word's `neighbor` is its list's name. It can undo
            a write, and restore what a spreadsheet has overwritten.

    Example:
        >>> wk.WordLists("lists.csv").all()
        []
    """

    rows: Review

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).absolute()
        self.rows = _Rows(self.path)

    def __repr__(self) -> str:
        return f"WordLists({str(self.path)!r})"

    def all(self) -> list[SavedList]:
        """Read every list. Rows whose decision is unclear are left out: see `problems`.

        Returns:
            The lists, in the order of their first rows.

        Example:
            >>> _ = build.word_lists.decide("vehicles", accept=["car", "van"], pos="NOUN")
            >>> build.word_lists.all()
            [SavedList(name='vehicles', accepted=['car', 'van'], rejected=[], pos='NOUN')]
        """
        with tracker_of(self.path, _LAYOUT).reading() as now:
            decisions = now.contents.decisions()
        by_name: dict[str, list[Decision]] = {}
        for row in decisions:
            by_name.setdefault(word_key(row.neighbor), []).append(row)
        return [_word_list(rows) for rows in by_name.values()]

    def get(self, name: str, *, missing_ok: bool = False) -> SavedList:
        """Read one list.

        Args:
            name: Its name. An unknown one raises `OptionError`.
            missing_ok: Give an empty list instead.

        Returns:
            Its accepted and rejected words, which `expand` takes as `saved`.

        Example:
            >>> _ = build.word_lists.decide("vehicles", accept=["car"], reject=["soup"])
            >>> build.word_lists.get("Vehicles").rejected
            ['soup']
        """
        lists = {word_key(each.name): each for each in self.all()}
        if missing_ok or word_key(name) in lists:
            return lists.get(word_key(name), SavedList(name, [], [], None))
        if not lists:
            raise OptionError(f"There is no list named {name!r}: {self.path} holds none yet.")
        raise unknown("list", name, [each.name for each in lists.values()])

    def problems(self) -> list[str]:
        """Say which rows have no clear decision, or contradict each other.

        Returns:
            A message for each, which begins with its line.

        Example:
            >>> build.word_lists.problems()
            []
        """
        with tracker_of(self.path, _LAYOUT).reading() as now:
            return [problem.message for problem in now.contents.problems()]

    def decide(
        self,
        name: str,
        *,
        accept: Iterable[str] = (),
        reject: Iterable[str] = (),
        forget: Iterable[str] = (),
        pos: str = "",
    ) -> str:
        """Change a list, or begin one, in one write.

        Args:
            name: The list's name.
            accept: Words that belong to it.
            reject: Words that do not.
            forget: Words to make undecided again.
            pos: The part of speech of the new words.

        Returns:
            The write's id, for `rows.revert`.

        Example:
            >>> write = build.word_lists.decide("soups", accept=["broth"])
            >>> build.word_lists.rows.revert(write)
            []
        """
        given = {ACCEPT: accept, REJECT: reject, UNDECIDED: forget}
        return self.apply(
            Change(word, name, decision, pos=pos)
            for decision, words in given.items()
            for word in _distinct([words] if isinstance(words, str) else words)
        )

    def apply(self, changes: Iterable[Change]) -> str:
        """Make several changes as one write, unless a word is no longer as it was `seen`.

        Args:
            changes: Each names a word, and as its `neighbor` a list.

        Returns:
            The write's id, for `rows.revert`.

        Example:
            >>> _ = build.word_lists.apply([wk.Change("van", "vehicles", "accept", "undecided")])
        """
        changes = list(changes)
        for word, name, decision, *_ in changes:
            if not (word.strip() and name.strip()):
                raise OptionError("Give the list a name, and a word to decide on.")
            if parse_decision(decision) not in (ACCEPT, REJECT, UNDECIDED):
                raise unknown("decision", decision, (ACCEPT, REJECT, UNDECIDED))
        return self.rows.apply(changes)


def _distinct(words: Iterable[str]) -> Iterable[str]:
    return {word_key(word): word for word in words}.values()


def _word_list(rows: list[Decision]) -> SavedList:
    accepted, rejected = ([r.word for r in rows if r.decision == d] for d in (ACCEPT, REJECT))
    tags = {row.pos for row in rows if row.pos}
    return SavedList(rows[0].neighbor, accepted, rejected, tags.pop() if len(tags) == 1 else None)
