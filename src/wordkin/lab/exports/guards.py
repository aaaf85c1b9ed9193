"""What an export must never replace: work that cannot be made again, and the build itself."""

import os
from pathlib import Path

from wordkin.core.errors import OptionError
from wordkin.core.storage import BUILD_MARK, is_stream
from wordkin.core.store import DATA
from wordkin.lab.manifest import MANIFEST
from wordkin.thesaurus.exports import Export
from wordkin.thesaurus.exports.review import ReviewSheet
from wordkin.thesaurus.review import REVIEW_FILE, Review


def check_target(target: Path, writer: Export, inputs: list[Path], reviews: list[Review]) -> None:
    if problem := _problem(target, writer, inputs, reviews):
        raise OptionError(f"{target} {problem}. Choose another -o.")


def _problem(target: Path, writer: Export, inputs: list[Path], reviews: list[Review]) -> str | None:
    if is_stream(target):
        return "is not a folder" if writer.kind == "folder" else None
    real = Path(os.path.realpath(target))
    inside = {
        real.relative_to(folder).parts[0].lower()
        for folder in real.parents
        if (folder / BUILD_MARK).exists()
    }
    if inside & {DATA, MANIFEST, BUILD_MARK}:
        return "belongs to a build"
    if not real.exists():
        # A review may well begin as the sheet of candidates.
        reserved = REVIEW_FILE in inside or any(real == r.path.resolve() for r in reviews)
        return "is the review file" if reserved and not isinstance(writer, ReviewSheet) else None
    if _among(real, [review.path for review in reviews]):
        return "is the review file"
    if _among(real, inputs):
        return "is one of the inputs"
    if writer.kind == "folder":
        return "is in use" if real.is_file() or any(real.iterdir()) else None
    if real.is_dir():
        return "is a folder"
    return "holds review decisions or notes" if Review(real).is_filled_in() else None


def _among(file: Path, others: list[Path]) -> bool:
    return any(other.exists() and file.samefile(other) for other in others)
