"""A corpus's files, checked before the long work starts and then cut into pieces."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, replace

from wordkin.core.errors import InputError, OptionError
from wordkin.core.registry import Variant
from wordkin.corpus.batches import SplitFile
from wordkin.corpus.formats import Format
from wordkin.corpus.input_file import InputFile, NotCorpus, plain_name
from wordkin.corpus.listing import Location, list_entries, streams
from wordkin.corpus.notes import Notes
from wordkin.corpus.recognition import recognize
from wordkin.corpus.sampling import sample

_ANNOTATED = (".conllu", ".conll", ".conllx", ".vert", ".vrt", ".rasp")


class FileSet:
    """`options` are settings such as `column`, for the formats that have them.

    `side_table` is the real name of a file that is no part of the corpus.
    """

    def __init__(
        self,
        paths: Iterable[str],
        chosen: Variant[Format] | None,
        encoding: str | None,
        options: Mapping[str, str],
        side_table: str | None = None,
    ) -> None:
        self._chosen, self._encoding, self._options = chosen, encoding, options
        self.skipped: list[str] = []
        entries = list_entries(paths, self.skipped)
        self._stems = frozenset(plain_name(entry.name).stem for entry in entries)
        # Where --format names some of a folder's files by their suffix, it means only those.
        suffixes = set(chosen().suffixes) - {""} if chosen else set()
        only = suffixes if any(e.found and e.suffix in suffixes for e in entries) else None
        # A treebank's folder, or one that was parsed in place, has each text twice.
        annotated = {_stem(e) for e in entries if e.suffix in _ANNOTATED and not chosen}
        self._formats: dict[str, Variant[Format]] = {}
        self._entries: list[Location] = []
        for entry in entries:
            other = only and entry.suffix not in only and not entry.is_archive()
            twin = entry.suffix == ".txt" and _stem(entry) in annotated
            aside = entry.found and (other or twin or entry.identity == side_table)
            if not aside and self._is_corpus(entry):
                self._entries.append(entry)
            else:
                self.skipped.append(entry.name)
        self.files = [entry.name for entry in self._entries]
        self.identities = [entry.identity for entry in self._entries]
        self._check_anything_read(self.files)
        for option in options if len(self._formats) == len(self.files) else ():
            if not any(option in variant.settings for variant in self._formats.values()):
                name = next(iter(self._formats.values())).name
                raise OptionError(f"--{option} does not apply to {name} files. Is --format needed?")

    def split_files(
        self, size: int | None, notes: Notes, only: Collection[str] | None = None
    ) -> Iterator[SplitFile]:
        """Each file's format and pieces, or those of the files named in `only`."""
        passed, read = list[str](), list[str]()
        for entry in self._entries:
            if only is not None and entry.name in self._formats and entry.name not in only:
                continue
            for file in self._open(entry, passed):
                if only is not None and file.name not in only:
                    continue
                try:
                    variant = self._formats.get(file.name) or self._format_of(file)
                    cut = SplitFile.of(
                        variant, variant().split(file, size or variant().shard_bytes), size
                    )
                except NotCorpus:
                    passed.append(file.name)
                    continue
                yield cut
                read.append(file.name)
                if "decoding" in vars(file) and file.decoding.encoding != "utf-8":
                    file.chose("encoding", file.decoding.encoding)
                if only is None:
                    notes.update(file.notes)
        for name in (*self.skipped, *passed):
            notes.skip(name, "not corpus")
        self._check_anything_read(read)

    def sample(self) -> str:
        """Some of the raw text. Only an archive has no format yet."""
        known = self._formats
        raw = [e for e in self._entries if e.name not in known or known[e.name]().raw]
        return sample([e.size() for e in raw], lambda part, size: self._texts(raw[part], size))

    def _texts(self, entry: Location, size: int) -> list[str]:
        """About the first `size` bytes of raw text, as streams can be read only in order."""
        texts: list[str] = []
        with suppress(InputError):  # the reading itself reports a fault
            for file in self._open(entry, []):
                with suppress(NotCorpus):
                    format = (self._formats.get(file.name) or self._format_of(file))()
                    if format.raw and (piece := next(format.split(file, size), None)):
                        texts += format.texts(piece)
                        size -= len(piece.data)
                    if size <= 0 or not format.raw:
                        break
        return texts

    def _open(self, entry: Location, skipped: list[str]) -> Iterator[InputFile]:
        for name, stream in streams(entry, skipped):
            yield InputFile(
                name, stream, self._encoding, entry.found or name != entry.name, self._stems
            )

    def _is_corpus(self, entry: Location) -> bool:
        """Of an archive, which can be read only in order, no more than the start is checked."""
        for file in self._open(entry, []):
            if file.name != entry.name:
                break
            try:
                variant = self._format_of(file)
                variant().check(file)
            except NotCorpus:
                if entry.found:
                    return False
                raise
            self._formats[file.name] = variant
        return True

    def _format_of(self, file: InputFile) -> Variant[Format]:
        variant = recognize(file, self._chosen)
        own = {field.name for field in fields(variant())}
        given = {option: value for option, value in self._options.items() if option in own}
        variant = replace(variant, settings=variant.settings | given)
        return replace(variant, settings=variant.settings | variant().settings(file))

    def _check_anything_read(self, files: list[str]) -> None:
        if not files:
            skipped = f" Skipped: {', '.join(self.skipped[:5])}." if self.skipped else ""
            raise InputError(
                f"Found no corpus files.{skipped} --format names the files' format, as in "
                "--format text for plain text with any ending, and --column a table's text."
            )


def _stem(entry: Location) -> str:
    return str(plain_name(entry.name).with_suffix(""))
