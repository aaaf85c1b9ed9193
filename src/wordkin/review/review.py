"""People's decisions on pairs of words, in a CSV file that they own.

A decision names two words, in any letter case and without a part of speech, so it holds for every
build of every corpus. ``accept`` and ``reject`` hold both ways. ``one-way`` accepts the neighbor
for the word, and rejects the word for the neighbor. An accepted pair is of its row's kind, or
without one an equivalent.
"""

import logging
import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from wordkin.core.errors import ConflictError, InputError, OptionError, unknown
from wordkin.core.options import checked
from wordkin.review.candidates import undecided
from wordkin.review.contents import PAIRS, Contents, Edit, Layout
from wordkin.review.decisions import (
    ACCEPT,
    DECISIONS,
    INVERSE,
    UNDECIDED,
    Change,
    Decision,
    Pair,
    describe,
    parse_decision,
    rows_after,
    state_of,
)
from wordkin.review.history import Write
from wordkin.review.tracker import Tracker, tracker_of
from wordkin.thesaurus.filters import Filter, entry_words
from wordkin.thesaurus.options import FilterOptions
from wordkin.thesaurus.relations import KINDS
from wordkin.thesaurus.thesaurus import Thesaurus

REVIEW_FILE = "review.csv"

_PROBLEMS_LOGGED = 10
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_log = logging.getLogger("wordkin")


class Review:
    """A review file, which need not exist until the first decision.

    Every answer comes from the file as it is now, and every change is on the disk when its method
    returns. A change touches only the cells concerned.

    Args:
        path: The CSV file. A build's own is `Build.review`.

    Example:
        >>> wk.Review("mine.csv").decisions()
        []
    """

    _layout = PAIRS

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).absolute()

    def __repr__(self) -> str:
        return f"Review({str(self.path)!r})"

    def decisions(self) -> list[Decision]:
        """List the decisions. A cell that is not one is named in a warning, and left out.

        Returns:
            One for each decided pair, in the file's order.

        Raises:
            InputError: Two rows contradict each other.

        Example:
            >>> build.review.decide("car", "van", "yes")
            >>> build.review.decisions()
            [Decision(word='car', neighbor='van', decision='accept', note='', pos='', kind='')]
        """
        with self._tracker.reading() as now:
            decisions, problems = now.contents.decisions(), now.contents.problems()
            missing = sum(not now.contents.rows(pair) for pair in now.lost)
        for problem in problems:
            if problem.is_contradiction:
                raise InputError(f"{self.path}, {problem.message}")
        for problem in problems[:_PROBLEMS_LOGGED]:
            _log.warning("%s, %s", self.path, problem.message)
        if more := problems[_PROBLEMS_LOGGED:]:
            _log.warning("%s has %d more rows without a clear decision.", self.path, len(more))
        if missing:
            _log.warning(
                "%s no longer has %d of the decisions that wordkin saved in it. Restore or dismiss "
                "them on the Review page of `wordkin serve`, or see Review.lost().",
                self.path,
                missing,
            )
        return decisions

    def unclear(self) -> list[Decision]:
        """List the rows whose decision cannot be understood. No export holds their pairs.

        Returns:
            The rows, each with its decision as it was typed.

        Example:
            >>> _ = build.review.path.write_text("car,van,maybe")
            >>> [row.decision for row in build.review.unclear()]
            ['maybe']
        """
        with self._tracker.reading() as now:
            rows = (row for pair in now.contents.unclear for row in now.contents.rows(pair))
            return [row for row in rows if row.decision not in DECISIONS]

    def state(self, word: str, neighbor: str) -> str:
        """Tell how a pair is decided now.

        Args:
            word: One word, in any letter case.
            neighbor: The other.

        Returns:
            One of the decisions of `Change`, or what the file says if that is unclear. An accepted
            pair gives its kind, as seen from `word`, or "accept" if it is an equivalent.

        Example:
            >>> build.review.decide("car", "van", "one-way")
            >>> build.review.state("van", "car")
            'inverse'
        """
        with self._tracker.reading() as now:
            return now.contents.state(word, neighbor)

    def decide(
        self,
        word: str,
        neighbor: str,
        decision: str,
        note: str | None = None,
        *,
        pos: str = "",
        kind: str | None = None,
    ) -> None:
        """Record a decision in place of any earlier one.

        Args:
            word: One word, in any letter case.
            neighbor: The other.
            decision: "accept", "reject" or "one-way", in any spelling that the file may have.
            note: Replaces the row's note.
            pos: The part of speech, for a pair that has no row yet.
            kind: What the neighbor is to the word, such as "broader". None keeps the row's kind.

        Returns:
            None.

        Example:
            >>> build.review.decide("car", "van", "accept", note="vehicles")
            >>> build.review.decide("broth", "soup", "accept", kind="broader")
        """
        self.apply([Change(word, neighbor, decision, note=note, pos=pos, kind=kind)])

    def decide_all(self, pairs: pl.DataFrame, decision: str = ACCEPT) -> str:
        """Give many undecided pairs one decision, each with its own kind, as one write.

        Args:
            pairs: Rows of `candidates`, or any frame with word, neighbor and perhaps pos and kind.
            decision: As in `decide`.

        Returns:
            The write's id, for `revert`.

        Raises:
            ConflictError: One of the pairs has another decision. Nothing is saved.

        Example:
            >>> write = build.review.decide_all(build.review.candidates(thesaurus).head(3))
            >>> len(build.review.decisions())
            3
        """
        if missing := [name for name in ("word", "neighbor") if name not in pairs.columns]:
            raise OptionError(f"The pairs need a column named {missing[0]}.")
        return self.apply(
            Change(
                *(row["word"], row["neighbor"], decision, UNDECIDED),
                pos=row.get("pos") or "",
                kind=row.get("kind"),
            )
            for row in pairs.iter_rows(named=True)
        )

    def undo(self, word: str, neighbor: str) -> None:
        """Make a pair undecided again. Its row stays, with any notes.

        Args:
            word: One word, in any letter case.
            neighbor: The other.

        Returns:
            None.

        Example:
            >>> build.review.undo("car", "van")
        """
        if self.state(word, neighbor) != UNDECIDED:
            self.apply([Change(word, neighbor, UNDECIDED)])

    def apply(self, changes: Iterable[Change]) -> str:
        """Make several changes as one write: all of them, or none.

        Args:
            changes: The changes, each for a different pair.

        Returns:
            The write's id, for `revert`.

        Raises:
            ConflictError: A pair is neither as its change had `seen` it, nor as it would leave it.

        Example:
            >>> seen = build.review.state("car", "van")
            >>> write = build.review.apply([wk.Change("car", "van", "accept", seen)])
        """
        checked = _by_pair(changes, self._layout)

        def plan(now: Tracker) -> Write:
            edits, contents = [], now.contents.editable()
            for pair, change in checked.items():
                self._check_seen(change, contents)
                shown = contents.kind(*change[:2])
                before, after = contents.rows(pair), rows_after(change, shown)
                edits.append(Edit(*change[:2], before, after, change.note, shown))
            return Write(edits)

        return self._tracker.write(plan).id if checked else ""

    def revert(self, write: str) -> list[tuple[str, str]]:
        """Take back a write, except for the pairs that anyone has decided since. Notes stay.

        Args:
            write: The id that `apply` returned.

        Returns:
            The words of the pairs that were left as they are.

        Example:
            >>> write = build.review.apply([wk.Change("car", "van", "accept")])
            >>> build.review.revert(write), build.review.state("car", "van")
            ([], 'undecided')
        """
        left: list[tuple[str, str]] = []

        def plan(now: Tracker) -> Write:
            if write not in now.history.writes:
                raise ConflictError(f"Nothing is undone: {now.history.path} lacks that decision.")
            edits, left[:] = [], []
            for word, neighbor, before, after, _, kind in now.history.writes[write].edits:
                rows = now.contents.rows(pair := self._layout.key(word, neighbor))
                is_unchanged = state_of(rows, word) == state_of(after, word)
                if is_unchanged and now.history.last_writer(pair) == write:
                    edits.append(Edit(word, neighbor, rows, before, kind=kind))
                else:
                    left.append((word, neighbor))
            return Write(edits, undoes=write)

        if write:  # no changes make no write
            self._tracker.write(plan)
        return left

    def lost(self) -> list[Change]:
        """List what wordkin saved and the file no longer says, as after an older copy was saved.

        Returns:
            Changes for `apply`, which restores them, or for `dismiss`. Each has the saved
            `decision`, and the file's present one as `seen`.

        Example:
            >>> build.review.decide("car", "van", "accept")
            >>> build.review.path.unlink()
            >>> write = build.review.apply(build.review.lost())
            >>> build.review.state("car", "van")
            'accept'
        """
        with self._tracker.reading() as now:
            return now.restoring()

    def dismiss(self, changes: Iterable[Change]) -> None:
        """Keep the file as it is for some pairs, so that `lost` no longer lists them.

        Args:
            changes: Some of those that `lost` gave.

        Returns:
            None.

        Example:
            >>> build.review.dismiss(build.review.lost())
        """
        checked = _by_pair(changes, self._layout)

        def plan(now: Tracker) -> Write:
            edits = []
            for pair, change in checked.items():
                if pair in now.lost:
                    self._check_seen(change, now.contents)
                    edits.append(
                        Edit(*change[:2], now.contents.rows(pair), now.contents.rows(pair))
                    )
            return Write(edits)

        self._tracker.write(plan)

    @checked
    def candidates(self, thesaurus: Thesaurus, **filters: Unpack[FilterOptions]) -> pl.DataFrame:
        """List a thesaurus's undecided pairs, most confident first.

        Each pair comes once, whichever way round and in whatever part of speech. Neighbors that
        have no kind come last, those of the most frequent words first.

        Args:
            thesaurus: Whose pairs to review. Without `k`, its relations and each word's first 10.

        Returns:
            The columns word, pos, neighbor, neighbor_pos, score, rank, kind, confidence, reasons,
            sentence and document.

        Example:
            >>> build.review.candidates(thesaurus, k=1, words=["car"])["word"].to_list()
            ['car']
        """
        wanted: dict[str, Any] = dict(filters)
        if (words := filters.get("words")) is not None:
            wanted["words"] = entry_words(thesaurus, words, wanted.get("pos"))
        return undecided(thesaurus, Filter(**wanted), self.decisions())

    @property
    def _tracker(self) -> Tracker:
        return tracker_of(self.path, self._layout)

    def _check_seen(self, change: Change, contents: Contents) -> None:
        word, neighbor = change[:2]
        state = contents.state(word, neighbor)
        wanted = state_of(rows_after(change, contents.kind(word, neighbor)), word)
        if change.seen is not None and state not in (change.seen, wanted):
            raise ConflictError(
                f"Not saved: the pair {word} and {neighbor} was changed meanwhile, and is now "
                f"{describe(state, word, neighbor)} in {self.path.name}."
            )


def _by_pair(changes: Iterable[Change], layout: Layout) -> dict[Pair, Change]:
    """Check some changes, and give their decisions the standard spellings."""
    found: dict[Pair, Change] = {}
    for change in changes:
        word, neighbor = change[:2]
        pair, decision = layout.key(word, neighbor), parse_decision(change.decision)
        kind = change.kind and parse_decision(change.kind)
        if decision in KINDS:
            decision, kind = ACCEPT, decision
        if decision not in (*DECISIONS, INVERSE, UNDECIDED):
            raise unknown("decision", decision, [*DECISIONS, *KINDS])
        if kind and kind not in KINDS:
            raise unknown("kind", kind, KINDS)
        is_one_word = pair[0] == pair[1] and not layout.is_ordered
        if not all(pair) or (is_one_word and decision != UNDECIDED):
            raise OptionError(f"A decision needs two different words, not {word!r}, {neighbor!r}.")
        if _SURROGATE.search(f"{word}{neighbor}{change.note}{change.pos}"):
            raise OptionError(f"The change to {word!r} and {neighbor!r} is not valid Unicode.")
        if pair in found:
            raise OptionError(f"The pair {word} and {neighbor} is given twice. Give it once.")
        found[pair] = change._replace(decision=decision, kind=kind)
    return found
