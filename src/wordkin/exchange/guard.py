"""What no output may replace: a build, the files that were read, and people's decisions."""

import os
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from wordkin.core.errors import OptionError
from wordkin.core.files import BUILD_MARK, is_stream
from wordkin.core.store import DATA, MANIFEST
from wordkin.corpus.names import real_name
from wordkin.review.recognition import holds_review
from wordkin.review.review import REVIEW_FILE
from wordkin.review.word_lists import LISTS_FILE

File = str | PathLike[str]


def check_target(
    target: Path,
    inputs: Sequence[File],
    *,
    reviews: Sequence[Path] = (),
    is_folder: bool = False,
    is_sheet: bool = False,
) -> None:
    """Refuse a name for an output if writing there would destroy something.

    One of the `reviews` may be named only for a sheet of candidates, and only if it is new.
    """
    if is_stream(target):
        problem = "is not a folder" if is_folder else None
    else:
        real = Path(os.path.realpath(target))
        problem = _reserved(real, reviews, is_sheet) or _taken(real, inputs, is_folder)
    if problem:
        raise OptionError(f"{target} {problem}. Write to another name.")


def _reserved(real: Path, reviews: Sequence[Path], is_sheet: bool) -> str | None:
    inside = {
        real.relative_to(folder).parts[0].lower()
        for folder in real.parents
        if (folder / BUILD_MARK).exists()
    }
    if inside & {DATA, MANIFEST, BUILD_MARK}:
        return "belongs to a build"
    if LISTS_FILE in inside:
        return "is the build's file of word lists"
    is_review = REVIEW_FILE in inside or _among(real, reviews)
    return "is the review file" if is_review and (real.exists() or not is_sheet) else None


def _taken(real: Path, inputs: Sequence[File], is_folder: bool) -> str | None:
    if not real.exists():
        return None
    if _among(real, inputs):
        return "is one of the inputs"
    if is_folder:
        return "is in use" if real.is_file() or any(real.iterdir()) else None
    if real.is_dir():
        return "is a folder"
    return "holds review decisions or notes" if holds_review(real) else None


def _among(real: Path, others: Sequence[File]) -> bool:
    if not real.exists():
        return any(real == Path(other).resolve() for other in others)
    return real_name(real) in others or any(map(real.samefile, filter(os.path.isfile, others)))
