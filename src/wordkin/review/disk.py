"""Reading and writing a file that other programs, such as spreadsheets, also write."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wordkin.core.errors import InputError
from wordkin.core.files import replacing
from wordkin.core.text import open_bytes
from wordkin.review.sheet import Splice

_LOCK_SECONDS = 60
# The coarsest clock of any file system, FAT's. Two writes within one tick have the same time.
_TICK_NS = 2_000_000_000
_LOCK_FILES = {".~lock.{}#": "LibreOffice", "~${}": "Excel"}


class FileChanged(Exception):
    """Another program has written the file since it was read."""


class WatchedFile:
    """A file that is read again only when it may have changed. A missing one counts as empty."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._version: tuple[int, ...] | None = None
        self._version_is_reliable = False

    def may_have_changed(self) -> bool:
        return not self._version_is_reliable or self._present_version() != self._version

    def read(self) -> bytes:
        self._version = self._present_version()
        self._version_is_reliable = (
            not self._version or time.time_ns() - self._version[2] > _TICK_NS
        )
        if not self._version:
            return b""
        with open_bytes(self.path) as stream:
            return stream.read()

    def write(self, data: bytearray, splice: Splice | None) -> None:
        """Put `data` on the disk. It is what was read, after the `splice` if one is given.

        A splice that moves no other byte is written in place. Any other needs a new file.
        """
        size = self._version[1] if self._version else None
        fits = splice and size == len(data) - len(splice.data) + splice.end - splice.start
        if splice and fits and (splice.start == size or len(data) == size):
            self._write_in_place(splice, len(data))
            return
        with replacing(self.path) as draft, draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # first, so that little time passes after the check
            self._check_unchanged()
            self._note_own_write(draft, len(data))

    def _write_in_place(self, splice: Splice, size: int) -> None:
        appending = splice.start == splice.end
        self._check_unchanged()
        with self.path.open("ab" if appending else "r+b", buffering=0) as file:
            start = file.tell() if appending else file.seek(splice.start)
            try:
                unwritten = splice.data
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
                os.fsync(file.fileno())
            except OSError:
                if appending:  # a full disk must not leave half a row
                    file.truncate(start)
                raise
        self._note_own_write(self.path, size)

    def _check_unchanged(self) -> None:
        if self._present_version() != self._version:
            raise FileChanged

    def _note_own_write(self, written: Path, size: int) -> None:
        """Date the file a moment earlier, so that even a write within this tick will show."""
        self._version_is_reliable = False
        with suppress(OSError):  # only the file's owner may
            about = written.stat()
            os.utime(written, ns=(about.st_atime_ns, about.st_mtime_ns - 1000))
            self._version_is_reliable = about.st_size == size
        self._version = _version(written.stat())

    def _present_version(self) -> tuple[int, ...] | None:
        try:
            return _version(self.path.stat())
        except (FileNotFoundError, NotADirectoryError):
            return None


def _version(about: os.stat_result) -> tuple[int, ...]:
    # A pipe has no time of its own, and can be read only once.
    return about.st_ino, about.st_size, about.st_mtime_ns if stat.S_ISREG(about.st_mode) else 0


@contextmanager
def write_lock(path: Path) -> Iterator[None]:
    """Wait for wordkin's other writers, refuse a file open elsewhere, and explain failures."""
    from filelock import FileLock, Timeout

    real = path.resolve()
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        # The lock is a file of its own, as a write may put a new file in this one's place.
        with FileLock(real.with_name(f".{real.name}.lock"), timeout=_LOCK_SECONDS):
            for name in (path, real):
                _check_closed(name)
            yield
    except Timeout:
        raise InputError(
            f"Not saved: another wordkin is still writing {path}. Try again."
        ) from None
    except PermissionError:
        raise InputError(
            f"Not saved: {path} is open in another program, such as Excel, or is read-only. "
            "Close it there, or allow writing to it and its folder, and try again."
        ) from None
    except OSError as error:
        raise InputError(f"Not saved: cannot write {path}: {error.strerror or error}.") from None


def _check_closed(path: Path) -> None:
    """Refuse a file that is open in a spreadsheet, whose next save would replace what we write."""
    for pattern, program in _LOCK_FILES.items():
        if (lock := path.with_name(pattern.format(path.name))).exists():
            raise InputError(
                f"Not saved: {path} is open in {program}. Close it there and try again. "
                f"If it is not open, delete the hidden file {lock.name} beside it."
            )
