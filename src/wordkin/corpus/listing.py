"""From the paths that a user gives to the files that may be corpus, also inside archives."""

import glob
import io
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from wordkin.core.errors import InputError
from wordkin.core.files import BUILD_MARK
from wordkin.core.store import DATA
from wordkin.core.streams import (
    check_expansion,
    download,
    expanded,
    is_http,
    is_remote,
    open_raw,
    public_name,
    wrap_read_errors,
)
from wordkin.corpus.archives import ARCHIVES, looks_like_archive, members
from wordkin.corpus.input_file import plain_name
from wordkin.corpus.names import download_name, real_name
from wordkin.corpus.notes import Notes, skipping

STANDARD_INPUT = "-"
_USUAL_BYTES = 1 << 20
_HIDDEN = re.compile(r"\.|~\$|__MACOSX$")
_ABOUT_THE_CORPUS = re.compile(
    r"(read_?me|metadata)([-_.]|$)|(makefile|dockerfile|version|authors)$"
    r"|(licen[cs]e|copying|citation|changelog|contributing|manifest)(\.|$)",
    re.IGNORECASE,
)
_MAIL_FOLDER = re.compile(r"\.(?!.*(?:trash|junk|spam|drafts|deleted))", re.IGNORECASE)
_MAIL_INDEX = re.compile(
    r"dovecot[-.](?:uid|index|key|list|mailbox)|maildir(?:folder|size)$|courier(?:imap|pop)"
)
_BUILD, _NO_FILE = "part of a build", "not a regular file"


@dataclass(frozen=True)
class Location:
    """A file's name, and where its bytes are.

    It was `found` if a folder, an archive or a pattern led to it. In an archive, it is the member
    with that `number`, and the archive gives it a `stamp` that changes with it.
    """

    name: str
    place: "str | _TemporaryCopy"
    found: bool = False
    archive: "Location | None" = None
    number: int = 0
    stamp: tuple[int, ...] = ()

    @classmethod
    def at(cls, place: object, *, found: bool = False) -> "Location":
        return cls(public_name(place), str(place), found)

    @cached_property
    def suffix(self) -> str:
        return plain_name(self.name).suffix.lower()

    @cached_property
    def identity(self) -> str:
        """The name that stays the same however the file, or its archive, was named."""
        if self.archive:
            return self.archive.identity
        if isinstance(self.place, str) and not is_remote(self.place):
            return real_name(self.place)
        return self.name

    @property
    def _path(self) -> str:
        return self.place if isinstance(self.place, str) else str(self.place.path)

    def size(self) -> int:
        """Give the stored size, or a guess for a remote file, where asking costs a request."""
        return _USUAL_BYTES if is_remote(self._path) else Path(self._path).stat().st_size

    def open(self) -> IO[bytes]:
        """Open the stored bytes: for a member, those of its archive."""
        return open_raw(self._path)

    def is_archive(self) -> bool:
        if self.suffix or isinstance(self.place, str):
            return self.suffix in ARCHIVES
        with self.open() as raw:
            return looks_like_archive(expanded(raw, self.name).peek())


class _TemporaryCopy:
    """A copy of a pipe or a download, which a corpus may need to read more than once."""

    def __init__(self, write: Callable[[IO[bytes]], object]) -> None:
        with tempfile.NamedTemporaryFile(prefix="wordkin-", delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            write(copy.file)


def open_all(
    group: Sequence[Location],
) -> Iterator[tuple[Location, Callable[[], io.BufferedReader]]]:
    """Go through one file, or some members of one archive, with a way to open each in its turn."""
    if not (archive := group[0].archive):
        with group[0].open() as raw:
            yield group[0], partial(expanded, raw, group[0].name)
        return
    wanted = {location.number: location for location in group}
    with archive.open() as raw:
        for number, member in enumerate(members(raw, archive.name)):
            if member.data and (location := wanted.pop(number, None)):
                yield location, partial(expanded, member.data, location.name)
            if not wanted:
                return


class Listing:
    """The `files` that some paths lead to, each once, and `notes` on those that were passed over.

    Their order does not depend on how they were named. With `skip_bad`, a folder or an archive
    that cannot be read is passed over too.
    """

    def __init__(self, paths: Iterable[str], *, skip_bad: bool) -> None:
        self.notes, self._faults = Notes(), (InputError,) if skip_bad else ()
        unique: dict[str, Location] = {}
        for given in dict.fromkeys(paths):
            for file in self._remote(given) if is_remote(given) else self._local(given):
                rivals = (file, unique.get(file.identity, file))
                unique[file.identity] = min(rivals, key=lambda rival: (rival.found, rival.name))
        self.files: list[Location] = []
        for file in sorted(unique.values(), key=lambda file: file.name):
            with skipping(self.notes, file.name, self._faults):
                self.files += self._members(file) if file.is_archive() else [file]

    def _skip(self, path: object, reason: str) -> None:
        self.notes.skip(public_name(path), reason)

    def _local(self, given: str) -> Iterator[Location]:
        if given == STANDARD_INPUT:
            yield Location("<stdin>", _TemporaryCopy(partial(shutil.copyfileobj, sys.stdin.buffer)))
            return
        path = Path(given)
        try:
            exists = bool(given) and path.exists()
            matches = [] if exists else glob.glob(given, recursive=True)  # noqa: PTH207
        except (OSError, ValueError):  # too long for a name, or with a null character
            exists, matches = False, []
        if not exists and not matches:
            prose = " Pass the texts themselves as texts=[...]." if len(given.split()) > 2 else ""
            raise InputError(f"No such file or folder: {public_name(given)[:200]!r}.{prose}")
        if not exists:
            for built in (builds := set(filter(_build_of, matches))):
                self._skip(built, _BUILD)
            yield from self._walk(map(Path, set(matches) - builds), set())
        elif build := _build_of(given):
            raise InputError(
                f"{given} holds a build's own files, not text. For the corpus that it was built "
                f"from, use wk.open_build({str(build)!r}).corpus, or give that folder to wordkin "
                "build."
            )
        elif path.is_dir():
            with wrap_read_errors(path):
                yield from self._walk(path.iterdir(), {path.resolve()})
        elif path.is_file():
            yield Location.at(path)
        else:
            with open_raw(path) as pipe:
                yield Location(
                    public_name(given), _TemporaryCopy(partial(shutil.copyfileobj, pipe))
                )

    def _walk(self, paths: Iterable[Path], seen: set[Path]) -> Iterator[Location]:
        for path in sorted(paths):
            with skipping(self.notes, public_name(path), self._faults), wrap_read_errors(path):
                folder = path.is_dir()
                mail = folder and path.name.startswith(".") and os.path.isdir(path / "cur")  # noqa: PTH112
                if reason := _reason_to_skip(path.name, folder=folder, mail=mail):
                    self._skip(path, reason)
                elif folder and (path / BUILD_MARK).exists():
                    self._skip(path, _BUILD)
                elif folder and path.resolve() not in seen:
                    seen.add(path.resolve())
                    yield from self._walk(path.iterdir(), seen)
                elif path.is_file():
                    yield Location.at(path, found=True)
                elif not folder:  # a broken link, a pipe or a device
                    self._skip(path, _NO_FILE)

    def _remote(self, url: str) -> Iterable[Location]:
        from fsspec.core import url_to_fs

        # To fsspec, a page with links would be a folder; and not every server lets a reader seek.
        if is_http(url):
            return [Location(download_name(url), _TemporaryCopy(partial(download, url)))]
        with wrap_read_errors(url):
            system, root = url_to_fs(url)
            if "::" in url or system.isfile(root):
                return [Location.at(url)]
            paths = [p for p in system.glob(root) if system.isfile(p)] or system.find(root)
        if not paths:
            raise InputError(f"No such file or folder: {public_name(url)}")
        return self._as_in_a_folder(
            {
                path.removeprefix(root.split("*")[0]): Location.at(
                    system.unstrip_protocol(path), found=True
                )
                for path in paths
            }
        )

    def _members(self, archive: Location) -> list[Location]:
        """List an archive. A tar is read through, which finds damage before any parsing."""
        files: dict[str, Location] = {}
        with archive.open() as raw:
            packed, unpacked = raw.seek(0, io.SEEK_END), 0
            raw.seek(0)
            for number, (name, size, checksum, data) in enumerate(members(raw, archive.name)):
                # Archives inside one another could each stay within the limit.
                check_expansion(archive.name, packed, unpacked := unpacked + size * bool(data))
                if data:  # of two with one name, the later counts, as when unpacking
                    file = Location(name, archive.place, True, archive, number, (size, checksum))
                    files[name.removeprefix(archive.name)] = file
                else:
                    self._skip(name, _NO_FILE)
        return self._as_in_a_folder(files)

    def _as_in_a_folder(self, files: dict[str, Location]) -> list[Location]:
        """Pass over what `_walk` would, among files that are listed by their inner paths."""
        builds = tuple(path.removesuffix(BUILD_MARK) for path in files if path.endswith(BUILD_MARK))
        kept = []
        for path, file in files.items():
            *folders, last = PurePosixPath(path).parts or [""]
            mail = folders[-1:] in (["cur"], ["new"])
            reasons = [_reason_to_skip(folder, folder=True, mail=mail) for folder in folders]
            reasons += _BUILD * path.startswith(builds), _reason_to_skip(last, folder=False)
            if reason := next(filter(None, reasons), ""):
                self._skip(file.name, reason)
            else:
                kept.append(file)
        return kept


def _reason_to_skip(name: str, *, folder: bool, mail: bool = False) -> str:
    """Say why a file is skipped. Folders of `mail` are not, though a Maildir hides them."""
    if _HIDDEN.match(name) and not (mail and _MAIL_FOLDER.match(name)):
        return "hidden"
    if not folder and _MAIL_INDEX.match(name):
        return "a mail server's index"
    return "about the corpus" if not folder and _ABOUT_THE_CORPUS.match(name) else ""


def _build_of(name: str) -> Path | None:
    """Find the build folder that a path is, or in whose data it lies."""
    path = Path(os.path.realpath(name))
    folders = [path, *(above.parent for above in (path, *path.parents) if above.name == DATA)]
    return next((folder for folder in folders if os.path.lexists(folder / BUILD_MARK)), None)
