"""A review file and its history, kept in memory and in step with the disk."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path

from wordkin.core.errors import InputError
from wordkin.review.contents import PAIRS, Contents, Edit, Layout
from wordkin.review.decisions import STATES, UNDECIDED, Change, Pair, kind_from, state_of
from wordkin.review.disk import FileChanged, WatchedFile, write_lock
from wordkin.review.history import History, Write

_ATTEMPTS = 5


class Tracker:
    """Use the attributes only inside `reading`, or in a plan given to `write`.

    `lost` has the last edit of each pair that the file no longer agrees with.
    """

    contents: Contents

    def __init__(self, path: Path, real_path: Path, layout: Layout) -> None:
        self.history, self._layout = History(real_path, layout), layout
        self.lost: dict[Pair, Edit] = {}
        self._file = WatchedFile(path)
        self._is_loaded = False
        self._lock = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator["Tracker"]:
        """Catch up with the disk, and keep other threads from writing meanwhile."""
        with self._lock:
            try:
                self._refresh()
            except OSError as error:
                raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
            yield self

    def write(self, plan: Callable[["Tracker"], Write]) -> Write:
        """Save the edits that a plan makes for the file as it is now, all of them or none."""
        with write_lock(self._file.path), self._lock:
            for _ in range(_ATTEMPTS):
                self._refresh()
                write = plan(self)
                try:
                    if write.edits:
                        self._save(write)
                    return write
                except FileChanged:
                    continue
        raise InputError(f"Not saved: another program keeps writing {self._file.path}. Try again.")

    def restoring(self, most: int | None = None) -> list[Change]:
        """Make the changes that bring back the lost edits, and the notes of rows that have none."""
        changes = []
        for word, neighbor, _, after, *_ in islice(self.lost.values(), most):
            note, pos = after[0][3:5] if after else ("", "")
            if "note" not in self.contents.sheet.columns or self.contents.note(word, neighbor):
                note = ""
            decision, seen = state_of(after, word), self.contents.state(word, neighbor)
            kind = kind_from(word, after[0].word, after[0].kind) if after else None
            changes.append(Change(word, neighbor, decision, seen, note or None, pos, kind))
        return changes

    def _refresh(self) -> None:
        was_loaded, self._is_loaded = self._is_loaded, False
        changed = self.history.refresh() or not was_loaded
        if changed or self._file.may_have_changed():
            data = self._file.read()
            if not was_loaded or self.contents.sheet.data != data:
                self.contents, changed = Contents(self._file.path, data, self._layout), True
        if changed:
            latest = self.history.latest
            self.lost = {pair: edit for pair, edit in latest.items() if self._is_lost(edit)}
        self._is_loaded = True

    def _is_lost(self, edit: Edit) -> bool:
        recorded, found = state_of(edit.after, edit.word), self.contents.state(*edit[:2])
        if recorded == UNDECIDED:  # a new decision on an open pair replaces nothing
            return recorded != found == state_of(edit.before, edit.word)
        return recorded in STATES and recorded != found

    def _save(self, write: Write) -> None:
        self._is_loaded = False  # after a failure, what is in memory is ahead of the disk
        read = self.contents
        if any(edit.before != edit.after or edit.note is not None for edit in write.edits):
            self.contents = read.editable()
            splice = self.contents.edit(write.edits)
        else:
            splice = None
        with self.history.path.open("ab") as log:
            if splice or self.contents is not read:
                self._file.write(
                    self.contents.sheet.data, splice if self.contents is read else None
                )
            try:
                with log:
                    self.history.append(log, write)
            except OSError as error:
                message = "The decision is saved, but cannot be undone or recovered: %s: %s."
                logging.getLogger("wordkin").warning(message, self.history.path, error.strerror)
        for edit in write.edits:
            self.lost.pop(self._layout.key(edit.word, edit.neighbor), None)
        self._is_loaded = True


def tracker_of(path: Path, layout: Layout = PAIRS) -> Tracker:
    """Find the one tracker that all of this process's `Review`s of a file share."""
    return _trackers(path, path.resolve(), layout)


_trackers = lru_cache(16)(Tracker)
