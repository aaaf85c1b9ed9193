"""The options that choose some of a thesaurus's pairs."""

from collections.abc import Iterable
from typing import Annotated, TypedDict

from wordkin.core.options import Help
from wordkin.counting.options import Tags, WordList


class FilterOptions(TypedDict, total=False):
    """The fields of a `Filter`, as a user gives them."""

    k: Annotated[int | None, Help("Keep each word's first neighbors.")]
    mutual: Annotated[bool, Help("Keep pairs of words that list each other.")]
    min_score: Annotated[float | None, Help("Keep pairs that score at least this.")]
    max_score: Annotated[float | None, Help("Keep pairs that score at most this, for distances.")]
    words: Annotated[WordList | None, Help("Keep the entries of the words on this list.", "FILE")]
    pos: Tags
    kind: Annotated[
        str | Iterable[str] | None,
        Help("Keep pairs of these kinds, such as equivalent,opposite.", join=",".join),
    ]
    min_confidence: Annotated[float | None, Help("Keep pairs whose kind is at least so likely.")]
