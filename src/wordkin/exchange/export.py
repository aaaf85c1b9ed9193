"""From a thesaurus, its review and the user's filters to a file."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

from wordkin.core.errors import InputError, OptionError, WordkinError
from wordkin.core.storage import replacing, spooling
from wordkin.core.tables import word_list
from wordkin.corpus.names import local_files
from wordkin.exchange.exports import EXPORTS, Selection
from wordkin.exchange.exports.review import ReviewSheet
from wordkin.exchange.guard import File, check_target
from wordkin.exchange.imports.opening import open_thesaurus
from wordkin.review.review import Review
from wordkin.thesaurus.filters import Filter, entry_words
from wordkin.thesaurus.thesaurus import Thesaurus


def export(
    thesaurus: Thesaurus | File,
    path: File = "-",
    to: str | None = None,
    *,
    review: Review | File | None = None,
    unreviewed: bool = False,
    words: Iterable[str] | File | None = None,
    **filters: Any,
) -> None:
    """Write a thesaurus, or the one in a build folder, for another tool. "-" is standard output.

    Without `to`, the file's name gives the format: tsv if no ending. `words` (a list, or its file)
    and `filters` are the fields of `Filter`. No format holds a pair that is rejected in `review`,
    which is by default the build's own; a synonym file holds undecided pairs only if `unreviewed`.
    """
    target = None if path == "-" else Path(path)
    variant = EXPORTS.parse(to or _format_of(target))
    writer = variant()
    if target is None and writer.kind != "text":
        raise OptionError(f"--to {variant.name} is not text, so it needs -o and a name.")
    if not isinstance(thesaurus, Thesaurus):
        thesaurus = open_thesaurus(thesaurus)
    own = thesaurus.origin.review
    reviews = ([] if review is None else [_chosen(review)]) + ([Review(own)] if own else [])
    if target:
        check_target(
            target,
            [*thesaurus.origin.inputs, *local_files(words)],
            reviews=[each.path for each in reviews],
            is_folder=writer.kind == "folder",
            is_sheet=isinstance(writer, ReviewSheet),
        )
    if words is not None:
        listed = word_list(Path(words) if isinstance(words, str | PathLike) else words)
        filters["words"] = entry_words(thesaurus, listed, filters.get("pos"))
    decisions = reviews[0].decisions() if reviews else []
    name = target.name if target else ""
    selection = Selection(thesaurus, Filter(**filters), decisions, unreviewed, name)
    try:
        output = replacing(target) if target else spooling(_standard_output)
        with output as draft:
            writer.write(selection, draft)
    except BrokenPipeError:  # a reader such as `head` has had enough, which needs no message
        raise
    except OSError as error:
        where = target or "standard output"
        raise WordkinError(f"Cannot write {where}: {error.strerror or error}.") from None


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        yield sys.stdout.buffer
    else:  # a notebook's takes only text
        written = io.BytesIO()
        yield written
        sys.stdout.write(written.getvalue().decode())


def _format_of(target: Path | None) -> str:
    suffix = target.suffix.lower() if target else ""
    for name in EXPORTS:
        if suffix in EXPORTS.parse(name)().suffixes:
            return name
    raise OptionError(
        f"No format has the ending {suffix}. Choose one with --to: {', '.join(sorted(EXPORTS))}."
    )


def _chosen(review: Review | File) -> Review:
    if isinstance(review, Review):
        return review
    if not Path(review).exists():  # a slip in the name must not bring rejected pairs back
        raise InputError(f"The review file {review} does not exist.")
    return Review(review)
