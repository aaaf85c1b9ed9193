"""Exporting a thesaurus: choosing the format, and applying the filters and the review."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Unpack

from wordkin.core.errors import InputError, OptionError
from wordkin.core.options import checked, pick
from wordkin.corpus.names import local_files
from wordkin.exchange.exports import EXPORTS, ExportData
from wordkin.exchange.exports.review import ReviewSheet
from wordkin.exchange.guard import File, check_target
from wordkin.exchange.imports.opening import ThesaurusSource, open_thesaurus
from wordkin.exchange.options import ExportOptions, Format
from wordkin.exchange.output import open_output, target_of
from wordkin.review.review import Review
from wordkin.thesaurus.filters import Filter, entry_words
from wordkin.thesaurus.options import FilterOptions


@checked
def export(
    thesaurus: ThesaurusSource,
    path: File = "-",
    to: Format = None,
    **options: Unpack[ExportOptions],
) -> None:
    """Write a thesaurus for another tool, without the pairs rejected in its review.

    Args:
        thesaurus: A thesaurus, or anything that `open_thesaurus` opens, such as a build folder.
        path: The file or folder to write, or "-" for standard output.
        to: The format, such as "skos(lang=en)". Without it, the file's ending decides.

    Returns:
        None.

    Example:
        >>> wk.export(thesaurus, "nouns.csv", pos="NOUN", k=5, mutual=True)
        >>> wk.export("my-thesaurus", "synonyms.txt", "solr", unreviewed=True)
    """
    target, review, words = target_of(path), options.get("review"), options.get("words")
    variant = EXPORTS.parse(to or _format_of(target))
    writer = variant()
    if target is None and writer.kind != "text":
        raise OptionError(f"--to {variant.name} is not text, so it needs -o and a name.")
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
    filters: dict[str, Any] = dict(pick(FilterOptions, options))
    if words is not None:
        filters["words"] = entry_words(thesaurus, words, filters.get("pos"))
    decisions, unclear = (reviews[0].decisions(), reviews[0].unclear()) if reviews else ([], [])
    name, unreviewed = target.name if target else "", bool(options.get("unreviewed"))
    data = ExportData(thesaurus, Filter(**filters), decisions, unreviewed, name, unclear)
    with open_output(target) as draft:
        writer.write(data, draft)


def _format_of(target: Path | None) -> str:
    suffix = target.suffix.lower() if target else ""
    for name in EXPORTS:
        with suppress(OptionError):  # a format that needs a setting must be named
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
