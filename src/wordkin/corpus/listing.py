"""From the paths that a user gives to the files that may be corpus, also inside archives."""

import glob
import io
import os
import re
import shutil
import sys
import tarfile
import tempfile
import weakref
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO

from wordkin.core.errors import InputError
from wordkin.core.storage import BUILD_MARK
from wordkin.core.store import DATA
from wordkin.core.streams import check_expansion, expanded, is_remote, open_raw, wrap_read_errors
from wordkin.corpus.input_file import plain_name
from wordkin.corpus.names import download_name, public_name, real_name, redact_credentials

STANDARD_INPUT = "-"
_ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
_USUAL_BYTES = 1 << 20
_HIDDEN = re.compile(r"\.|~\$|__MACOSX$")
_ABOUT_THE_CORPUS = re.compile(
    r"(read_?me|metadata)([-_.]|$)|(makefile|dockerfile|version|authors)$"
    r"|(licen[cs]e|copying|citation|changelog|contributing|manifest)(\.|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Location:
    """A file, and where its bytes are. It was `found` if a folder or a pattern led to it."""

    name: str
    location: "str | _Spooled"
    found: bool = False

    @property
    def suffix(self) -> str:
        return plain_name(self.name).suffix.lower()

    @classmethod
    def at(cls, location: object, *, found: bool = False) -> "Location":
        return cls(public_name(location), str(location), found)

    @cached_property
    def identity(self) -> str:
        """The same however the file was named."""
        if isinstance(self.location, str) and not is_remote(self.location):
            return real_name(self.location)
        return self.name

    @property
    def _path(self) -> str:
        return self.location if isinstance(self.location, str) else str(self.location.path)

    def size(self) -> int:
        """A guess for a remote file, where asking would cost a request."""
        return _USUAL_BYTES if is_remote(self._path) else Path(self._path).stat().st_size

    def open(self) -> IO[bytes]:
        with redact_credentials():
            return open_raw(self._path)

    def is_archive(self) -> bool:
        if self.suffix or isinstance(self.location, str):
            return self.suffix in _ARCHIVES
        with self.open() as raw:
            start = expanded(raw, self.name).peek()
        return start[257:262] == b"ustar" or (start[:4] == b"PK\3\4" and b"xl/" not in start)


class _Spooled:
    """A copy of a pipe or a download, which a corpus may need to read more than once."""

    def __init__(self, pipe: IO[bytes]) -> None:
        with tempfile.NamedTemporaryFile(prefix="wordkin-", delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(pipe, copy)


def list_entries(inputs: Iterable[str], skipped: list[str]) -> list[Location]:
    """Each file once, in an order that does not depend on how the files were named."""
    entries: dict[str, Location] = {}
    passed: list[str] = []
    with redact_credentials():
        for given in dict.fromkeys(inputs):
            for entry in _remote(given, passed) if is_remote(given) else _local(given, passed):
                rivals = (entry, entries.get(entry.identity, entry))
                entries[entry.identity] = min(rivals, key=lambda rival: (rival.found, rival.name))
    skipped += map(public_name, passed)
    return sorted(entries.values(), key=lambda entry: entry.name)


def _local(given: str, skipped: list[str]) -> Iterator[Location]:
    if given == STANDARD_INPUT:
        yield Location("<stdin>", _Spooled(sys.stdin.buffer))
        return
    path = Path(given)
    try:
        exists = bool(given) and path.exists()
        matches = [] if exists else glob.glob(given, recursive=True)  # noqa: PTH207
    except (OSError, ValueError):  # too long for a name, or with a null character
        exists, matches = False, []
    if not exists and not matches:
        prose = " Pass the texts themselves as texts=[...]." if len(given.split()) > 2 else ""
        raise InputError(f"No such file or folder: {given[:200]!r}.{prose}")
    if not exists:
        built = set(filter(_build_of, matches))
        skipped += sorted(built)
        yield from _walk(map(Path, set(matches) - built), skipped, set())
    elif build := _build_of(given):
        raise InputError(
            f"{given} holds a build's own files, not text. For the corpus that it was built from, "
            f"use wk.open_build({str(build)!r}).corpus, or give that folder to wordkin build."
        )
    elif path.is_dir():
        with wrap_read_errors(path):
            yield from _walk(path.iterdir(), skipped, {path.resolve()})
    elif path.is_file():
        yield Location.at(path)
    else:
        with open_raw(path) as pipe:
            yield Location(public_name(given), _Spooled(pipe))


def _build_of(name: str) -> Path | None:
    """The build folder that a path is, or in whose data it lies."""
    path = Path(os.path.realpath(name))
    folders = [path, *(above.parent for above in (path, *path.parents) if above.name == DATA)]
    return next((folder for folder in folders if os.path.lexists(folder / BUILD_MARK)), None)


def _walk(paths: Iterable[Path], skipped: list[str], seen: set[Path]) -> Iterator[Location]:
    for path in sorted(paths):
        with wrap_read_errors(path):
            folder = path.is_dir()
            aside = (path / BUILD_MARK).exists() if folder else _ABOUT_THE_CORPUS.match(path.name)
            if aside or _HIDDEN.match(path.name):
                skipped.append(str(path))
            elif folder and path.resolve() not in seen:
                seen.add(path.resolve())
                yield from _walk(path.iterdir(), skipped, seen)
            elif path.is_file():
                yield Location.at(path, found=True)
            elif not folder:  # a broken link, a pipe or a device
                skipped.append(str(path))


def _remote(url: str, skipped: list[str]) -> Iterator[Location]:
    from fsspec.core import url_to_fs

    with wrap_read_errors(url):
        system, root = url_to_fs(url)
        # To fsspec, a page with links would be a folder; and not every server lets a reader seek.
        if url.startswith("http"):
            with system.open(root, block_size=0) as download:
                yield Location(download_name(url), _Spooled(download))
            return
        if "::" in url or system.isfile(root):
            yield Location.at(url)
            return
        paths = [p for p in system.glob(root) if system.isfile(p)] or system.find(root)
    if not paths:
        raise InputError(f"No such file or folder: {url}")
    builds = tuple(path.removesuffix(BUILD_MARK) for path in paths if path.endswith(BUILD_MARK))
    for path in paths:
        name, inside = system.unstrip_protocol(path), path.removeprefix(root.split("*")[0])
        if _is_aside(inside) or path.startswith(builds):
            skipped.append(name)
        else:
            yield Location.at(name, found=True)


def _is_aside(member: str) -> bool:
    path = PurePosixPath(member)
    return any(map(_HIDDEN.match, path.parts)) or bool(_ABOUT_THE_CORPUS.match(path.name))


def streams(entry: Location, skipped: list[str]) -> Iterator[tuple[str, io.BufferedReader]]:
    """The entry's name and bytes or, for an archive, each member's. Nothing is unpacked to disk."""
    with entry.open() as raw:
        if not entry.is_archive():
            yield entry.name, expanded(raw, entry.name)
            return
        stream = expanded(raw, entry.name)
        zipped = stream.peek().startswith(b"PK") and stream.peek()[257:262] != b"ustar"
        seen: set[str] = set()
        with wrap_read_errors(entry.name):
            for member, data in _zipped(raw, entry.name) if zipped else _tarred(stream):
                name = public_name(f"{entry.name}/{PurePosixPath(member.lstrip('/'))}")
                if data is None or _is_aside(member) or name in seen:
                    skipped.append(name)
                else:
                    seen.add(name)
                    yield name, expanded(data, name)


def open_zip(raw: IO[bytes], name: str) -> zipfile.ZipFile:
    """A member is never read past the size that it declares, so the sizes can be trusted."""
    archive = zipfile.ZipFile(raw)
    unpacked = sum(member.file_size for member in archive.infolist())
    check_expansion(name, raw.seek(0, io.SEEK_END), unpacked)
    return archive


def _zipped(raw: IO[bytes], name: str) -> Iterator[tuple[str, IO[bytes] | None]]:
    with open_zip(raw, name) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir():
                with archive.open(member) as data:
                    yield member.filename, data


def _tarred(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes] | None]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if not member.isdir():
                plain = member.isfile() and not member.issparse()
                yield member.name, archive.extractfile(member) if plain else None
