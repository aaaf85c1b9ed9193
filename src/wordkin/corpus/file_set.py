"""A corpus's files, checked before the long work starts and then split into pieces."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from io import BufferedReader
from itertools import groupby

from wordkin.core.errors import InputError, OptionError
from wordkin.core.files import fingerprint
from wordkin.core.registry import Variant
from wordkin.core.streams import expanded
from wordkin.core.text import check_encoding
from wordkin.corpus.batches import SplitFile
from wordkin.corpus.formats import FORMATS, Format
from wordkin.corpus.input_file import InputFile, NotCorpus, plain_name
from wordkin.corpus.listing import Listing, Location, open_all
from wordkin.corpus.notes import Notes, skipping
from wordkin.corpus.options import FileOptions
from wordkin.corpus.recognition import formats_by_suffix, recognize
from wordkin.corpus.sampling import sample
from wordkin.corpus.shard import Piece

_ANNOTATED = (".conllu", ".conll", ".conllx", ".vert", ".vrt", ".rasp")
_DOCUMENTS = (".docx", ".odt", ".epub", ".srt", ".vtt", ".eml", ".pdf")
_COPIES = (*_ANNOTATED, ".txt", ".md", ".html", *_DOCUMENTS)
_DIGESTED_BYTES = 1 << 12


class FileSet:
    """The files that some paths lead to, without those that are not corpus.

    `side_table` is the real name of a table of metadata, which may lie among them.
    """

    def __init__(self, paths: Iterable[str], options: FileOptions, side_table: str = "") -> None:
        format, encoding = options.get("format"), options.get("encoding")
        self._chosen = FORMATS.parse(format) if format else None
        self._by_suffix = formats_by_suffix()
        self._encoding = check_encoding(encoding) if encoding else None
        settings = {"column": options.get("column"), "layout": options.get("layout")}
        self._settings = {name: value for name, value in settings.items() if value}
        self._size, self._skip_bad = options.get("shard_bytes"), bool(options.get("skip_bad"))
        listing = Listing(paths, skip_bad=self._skip_bad)
        self._notes = listing.notes
        # Without its only file, there would be no corpus.
        self._faults = (InputError,) if self._skip_bad and len(listing.files) > 1 else ()
        self._stems = frozenset(plain_name(file.name).stem for file in listing.files)
        self._formats: dict[str, Variant[Format]] = {}
        # What tells each file from another of the same name, wherever it is moved.
        self.digests: dict[str, str] = {}
        self.files: list[Location] = []
        for file in self._wanted(listing.files, side_table):
            with self._skipping(file, self._notes):
                # An archive can be read only in order, so its members are checked when reached.
                stamp = file.stamp or self._check(file)
                self.digests[file.name] = fingerprint(file.name, stamp)[:16] if stamp[0] else ""
                self.files.append(file)
        self._check_anything_read(self._notes)
        for option in self._settings if len(self._formats) == len(self.files) else ():
            if not any(option in variant.settings for variant in self._formats.values()):
                name = next(iter(self._formats.values())).name
                raise OptionError(f"--{option} does not apply to {name} files. Is --format needed?")

    def split(self, notes: Notes, only: Collection[str] | None = None) -> Iterator[SplitFile]:
        """Yield each file's format and pieces, or those of the files named in `only`."""
        notes = notes if only is None else Notes()  # those files have been noted already
        notes.update(self._notes)
        for group in _groups(file for file in self.files if only is None or file.name in only):
            with skipping(notes, (group[0].archive or group[0]).name, self._faults):
                for location, opened in open_all(group):
                    with self._skipping(location, notes):
                        yield from self._split(self._file(location, opened), notes)
        self._check_anything_read(notes)

    def sample(self) -> str:
        """Take some of the raw text. Only an archive's members have no format yet."""
        known = self._formats
        raw = _groups(f for f in self.files if f.name not in known or known[f.name]().raw)
        sizes = [group[0].size() for group in raw]
        return sample(sizes, lambda part, size: self._texts(raw[part], size))

    def _wanted(self, files: Sequence[Location], side_table: str) -> Iterator[Location]:
        """Skip the files that were only found, and that others beside them show to be no corpus."""
        # Where --format names some of a folder's files by their suffix, it means only those.
        suffixes = set(self._chosen().suffixes) - {""} if self._chosen else set()
        only = suffixes if any(file.found and file.suffix in suffixes for file in files) else None
        # A treebank's folder, or one that was parsed in place, has each text twice.
        annotated = {_stem(f) for f in files if f.suffix in _ANNOTATED and not self._chosen}
        # So has a folder whose documents were converted. The plainest copy is read.
        copies = {(_stem(f), f.suffix) for f in files if f.suffix in _COPIES and not self._chosen}
        for file in files:
            plainer = _COPIES[: _COPIES.index(file.suffix)] if file.suffix in _DOCUMENTS else ()
            copy = next((end for end in plainer if (_stem(file), end) in copies), "")
            if file.found and only and file.suffix not in only:
                self._notes.skip(file.name, "not named like the files of --format")
            elif file.found and file.suffix == ".txt" and annotated and _stem(file) in annotated:
                self._notes.skip(file.name, "an annotated file has the same name")
            elif file.found and copy:
                self._notes.skip(file.name, f"a {copy} file has the same name")
            elif file.found and file.identity == side_table:
                self._notes.skip(file.name, "the table of metadata")
            else:
                yield file

    def _skipping(self, file: Location, notes: Notes) -> AbstractContextManager[None]:
        """Skip a file that proves not to be corpus or, with --skip-bad, to be unreadable."""
        return skipping(notes, file.name, self._faults or ((NotCorpus,) if file.found else ()))

    def _check(self, location: Location) -> tuple[int, str]:
        """Find a file's format and check its start. Return its size, and a digest of the start."""
        with location.open() as raw:
            file = self._file(location, partial(expanded, raw, location.name))
            start = fingerprint(file.stream.peek()[:_DIGESTED_BYTES])
            variant = self._format_of(file)
            variant().check(file)
        self._formats[file.name] = variant
        self._notes.update(Notes(choices=file.notes.choices))
        return location.size(), start

    def _split(self, file: InputFile, notes: Notes) -> Iterator[SplitFile]:
        variant = self._format_of(file)
        format = variant()
        size = self._size or format.shard_bytes
        split = SplitFile.of(format.parsed_as() or variant, format.split(file, size), size)

        def pieces() -> Iterator[Piece]:
            # By the time of a later fault, the first pieces are being parsed.
            with skipping(notes, f"{file.name} (the rest)", self._faults):
                yield from split.pieces

        yield replace(split, pieces=pieces())
        notes.update(file.notes)

    def _texts(self, group: Sequence[Location], size: int) -> list[str]:
        """Read about the first `size` bytes of raw text, as streams can be read only in order."""
        texts: list[str] = []
        with suppress(InputError):  # the reading itself reports a fault
            for location, opened in open_all(group):
                with suppress(InputError):
                    format = self._format_of(file := self._file(location, opened))()
                    if format.raw and (piece := next(format.split(file, size), None)):
                        texts += format.texts(piece)
                        size -= len(piece.data)
                    if size <= 0 or not format.raw:
                        break
        return texts

    def _file(self, location: Location, opened: Callable[[], BufferedReader]) -> InputFile:
        name, found = location.name, location.found
        return InputFile(name, opened(), self._encoding, found, self._stems, self._skip_bad)

    def _format_of(self, file: InputFile) -> Variant[Format]:
        """Find a file's format with all its settings, and note what of that was a guess."""
        if known := self._formats.get(file.name):
            return known
        given = recognize(file, self._chosen, self._by_suffix)
        for name, value in self._settings.items():
            if name in inspect.signature(given.definition).parameters:
                given = given.with_settings(**{name: value})
        format = given()
        found = {k: v for k, v in format.settings(file).items() if v != getattr(format, k)}
        variant = given.with_settings(**found)
        if found or not (self._chosen or plain_name(file.name).suffix.lower() in format.suffixes):
            file.chose("format", variant)
        return variant

    def _check_anything_read(self, notes: Notes) -> None:
        if all(file.name in notes.skipped for file in self.files):
            skipped = [f"{name} ({reason})" for name, reason in notes.skipped.items()]
            listed = f" Skipped: {', '.join(skipped[:5])}." if skipped else ""
            raise InputError(
                f"Found no corpus files.{listed} --format names the files' format, as in "
                "--format text for plain text with any ending, and --column a table's text."
            )


def _groups(files: Iterable[Location]) -> list[list[Location]]:
    """Put each archive's members together, and each other file by itself."""
    return [list(group) for _, group in groupby(files, lambda file: (file.archive or file).name)]


def _stem(file: Location) -> str:
    return str(plain_name(file.name).with_suffix(""))
