"""The options of queries."""

from typing import Annotated, TypedDict

from wordkin.core.options import Help
from wordkin.counting.options import Tags


class TermOptions(TypedDict, total=False):
    """Which terms to list. By default they are nouns, and names of several words."""

    pos: Tags
    multiword: Annotated[bool | None, Help("List only terms of several words, or only of one.")]
