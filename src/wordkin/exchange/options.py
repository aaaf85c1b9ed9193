"""The options of an export."""

from os import PathLike
from typing import TYPE_CHECKING, Annotated

from wordkin.core.options import Help
from wordkin.thesaurus.options import FilterOptions

if TYPE_CHECKING:
    from wordkin.review.review import Review

Format = Annotated[str | None, Help("The format, if the file's name does not say.")]


class ExportOptions(FilterOptions, total=False):
    """The options of `export`."""

    review: Annotated[
        "Review | str | PathLike[str] | None",
        Help("The review to obey, in place of the build's own review.csv.", "FILE"),
    ]
    unreviewed: Annotated[bool, Help("Put confident equivalents in a synonym file too.")]
