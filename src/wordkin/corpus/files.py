"""From the paths that a user gives to the files that are corpus, and their formats."""

import glob
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from wordkin.core.errors import InputError
from wordkin.core.registry import Variant
from wordkin.core.storage import BUILD_MARK
from wordkin.corpus.formats import FORMATS, Format

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_ABOUT_THE_CORPUS = ("readme", "license", "licence", "copying", "citation", "changelog")


@dataclass
class Listing:
    """The files to read, in an order that does not depend on how they were named."""

    files: dict[str, Variant[Format]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def list_files(inputs: Iterable[str], chosen: Variant[Format] | None) -> Listing:
    listing = Listing()
    found: dict[Path, tuple[str, Variant[Format]]] = {}
    for given in inputs:
        paths = [given] if Path(given).exists() else glob.glob(given, recursive=True)  # noqa: PTH207
        if not paths:
            raise InputError(f"No such file or folder: {given}")
        for path in map(Path, paths):
            for file in _walk(path, listing.skipped) if path.is_dir() else [path]:
                if format_ := chosen or _format_of(file):
                    found.setdefault(file.resolve(), (str(file), format_))
                elif file == Path(given):
                    choices = ", ".join(FORMATS)
                    raise InputError(f"{file}: say what it is with --format, one of: {choices}.")
                else:
                    listing.skipped.append(str(file))
    if not found:
        skipped = f" Skipped: {', '.join(listing.skipped[:5])}." if listing.skipped else ""
        raise InputError(f"Found no corpus files.{skipped} --format names the files' format.")
    listing.files = dict(sorted(found.values(), key=lambda entry: entry[0]))
    return listing


def _walk(folder: Path, skipped: list[str]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        about = path.name.lower().split(".")[0] in _ABOUT_THE_CORPUS
        if about or path.name.startswith(".") or (path.is_dir() and (path / BUILD_MARK).exists()):
            skipped.append(str(path))
        elif path.is_dir():
            yield from _walk(path, skipped)
        else:
            yield path


def _format_of(file: Path) -> Variant[Format] | None:
    plain = file.with_suffix("") if file.suffix.lower() in _COMPRESSED else file
    variants = map(FORMATS.parse, FORMATS)
    return next((v for v in variants if plain.suffix.lower() in v().suffixes), None)
