"""The log of every write to a review file, from which one can be undone or recovered.

It has a line of JSON for each write, and only grows.
"""

import os
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

import msgspec

from wordkin.review.contents import Edit, Layout
from wordkin.review.decisions import Pair

HISTORY_START = b'{"edits":'


class Write(msgspec.Struct, omit_defaults=True):
    """Edits that were saved together. If they took back an earlier write, `undoes` is its id."""

    edits: list[Edit]
    undoes: str = ""
    id: str = msgspec.field(default_factory=lambda: uuid.uuid4().hex)
    time: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC))


class History:
    """`writes` are by id, and `latest` has the last edit of each pair."""

    def __init__(self, review: Path, layout: Layout) -> None:
        self._layout = layout
        self.path = review.with_name(f"{review.name}.history")
        self._forget()

    def _forget(self) -> None:
        self.writes: dict[str, Write] = {}
        self.latest: dict[Pair, Edit] = {}
        self._writers: dict[Pair, list[str]] = {}
        self._size, self._last_line = 0, b""

    def last_writer(self, pair: Pair) -> str | None:
        """Find the id of the pair's last write that has not been undone."""
        writers = self._writers.get(pair)
        return writers[-1] if writers else None

    def refresh(self) -> bool:
        """Read the lines that other processes have added, and tell whether anything changed."""
        try:
            file = self.path.open("rb")
        except (FileNotFoundError, NotADirectoryError):
            had_lines = bool(self._last_line)
            self._forget()
            return had_lines
        with file:
            file.seek(self._size - len(self._last_line))
            if replaced := file.read(len(self._last_line)) != self._last_line:
                self._forget()
                file.seek(0)
            lines = [line for line in file if line.endswith(b"\n")]
        for line in lines:
            self._size, self._last_line = self._size + len(line), line
            with suppress(msgspec.DecodeError, UnicodeDecodeError):  # cut short by a crash
                self._remember(msgspec.json.decode(line, type=Write))
        return replaced or bool(lines)

    def append(self, file: IO[bytes], write: Write) -> None:
        """Add a write to the log, which the caller has refreshed and opened for appending."""
        after_torn_line = b"\n" if file.seek(0, os.SEEK_END) > self._size else b""
        file.write(after_torn_line + msgspec.json.encode(write) + b"\n")
        file.flush()
        os.fsync(file.fileno())
        self.refresh()

    def _remember(self, write: Write) -> None:
        self.writes[write.id] = write
        for edit in write.edits:
            pair = self._layout.key(edit.word, edit.neighbor)
            self.latest[pair] = edit
            writers = self._writers.setdefault(pair, [])
            if write.undoes:
                del writers[-1:]
            else:
                writers.append(write.id)
