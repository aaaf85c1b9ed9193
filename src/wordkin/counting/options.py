"""The options that cut words, pairs and contexts from the counts."""

from collections.abc import Iterable
from os import PathLike
from typing import Annotated, Literal, TypedDict

from wordkin.core.options import Help

WordList = Iterable[str] | str | PathLike[str]
Limit = int | Literal["none"] | None
Tags = Annotated[
    str | Iterable[str] | None, Help("Parts of speech, such as NOUN,VERB.", join=",".join)
]


class CutOptions(TypedDict, total=False):
    """The cuts as a user gives them."""

    pos: Tags
    words: Annotated[WordList | None, Help("Only the words on this list get entries.", "FILE")]
    wordlike: Annotated[bool | None, Help("Leave out numbers, marks and fragments.")]
    min_count: Annotated[int | None, Help("Keep words seen so often.")]
    max_words: Annotated[Limit, Help("Keep so many words for each part of speech.", "N|none")]
    min_pair: Annotated[int | None, Help("Keep word-context pairs seen so often.")]
    max_contexts: Annotated[Limit, Help("Keep so many of the most frequent contexts.", "N|none")]
    marginals: Annotated[
        Literal["after", "before"] | None, Help("Take totals after the cuts, or before.")
    ]
