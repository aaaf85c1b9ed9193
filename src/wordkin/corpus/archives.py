"""Zip and tar archives, read in order as streams. Damage is an error, never an early end."""

import io
import posixpath
import re
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO, NamedTuple, Self

from wordkin.core.streams import (
    START_BYTES,
    check_expansion,
    expanded,
    public_name,
    seekable_copy,
    wrap_read_errors,
)
from wordkin.corpus.input_file import plain_name

ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
DEEPEST = 3  # archives inside one another
_DOCUMENTS = {
    "epub": rb".{30}mimetypeapplication/epub\+zip",
    "odt": rb".{30}mimetypeapplication/vnd\.oasis\.opendocument\.text",
    "docx": rb"(?=.{30}(?:\[Content_Types]|_rels/|docProps/|word/)).*word/document",
}


class Member(NamedTuple):
    """A file in an archive. `data` is None for a link or a device, and lasts until the next."""

    name: str
    size: int
    checksum: int
    data: IO[bytes] | None


def looks_like_archive(start: bytes) -> bool:
    zipped = start[:4] == b"PK\3\4" and b"xl/" not in start and not zipped_document(start)
    return zipped or _is_tar(start)


def zipped_document(start: bytes) -> str:
    """Name the format of a zip file that is one document, by the names of its first members."""
    if start[:4] == b"PK\3\4":
        for name, mark in _DOCUMENTS.items():
            if re.match(mark, start, re.DOTALL):
                return name
    return ""


def members(raw: IO[bytes], name: str, depth: int = 1) -> Iterator[Member]:
    """Yield an archive's files, and those of the archives in it, under their full names."""
    stream = expanded(raw, name)
    zipped = stream.peek().startswith(b"PK") and not _is_tar(stream.peek())
    with wrap_read_errors(name):
        for member in _zipped(raw, name) if zipped else _tarred(stream):
            inner = public_name(f"{name}/{posixpath.normpath(member.name.lstrip('/'))}")
            path = plain_name(inner)
            nested = path.suffix.lower() in ARCHIVES and not path.name.startswith(".")
            if member.data and nested and depth < DEEPEST:
                with seekable_copy(member.data) as copy:
                    yield from members(copy, inner, depth + 1)
            else:
                yield member._replace(name=inner)


def open_zip(raw: IO[bytes], name: str) -> zipfile.ZipFile:
    """Open a zip file. No member is read past the size that it declares, which is checked here."""
    archive = zipfile.ZipFile(raw)
    listed = archive.infolist()
    # A wrong length makes one entry of the directory swallow the next. And if a zip is cut short,
    # the directory that is found may be that of another zip inside it.
    swallowed = any(b"PK\1\2" in member.comment + member.extra for member in listed)
    if swallowed or min((member.header_offset for member in listed), default=0) > 4:
        raise zipfile.BadZipFile("its directory is damaged")
    check_expansion(name, raw.seek(0, io.SEEK_END), sum(member.file_size for member in listed))
    return archive


def _is_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar"


def _zipped(raw: IO[bytes], name: str) -> Iterator[Member]:
    with open_zip(raw, name) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            with archive.open(member) as data:  # which checks the name against its second copy
                if not member.is_dir():
                    yield Member(member.filename, member.file_size, member.CRC, data)


class _CheckedHeader(tarfile.TarInfo):
    """`tarfile` takes a damaged or missing header for the end of the archive, unless told."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(f"it is damaged or cut short ({error})") from None


def _tarred(stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_CheckedHeader) as archive:
        for member in archive:
            if not member.isdir():
                plain = member.isfile() and not member.issparse()
                data = archive.extractfile(member) if plain else None
                yield Member(member.name, member.size, member.chksum, data)
        # Reading on to the end also has a compressed archive's checksum tested.
        assert archive.fileobj
        while rest := archive.fileobj.read(START_BYTES):
            if rest.strip(b"\0"):
                raise tarfile.ReadError("it is damaged, as data follows its end")
