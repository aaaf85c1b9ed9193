"""The options of an evaluation and of a comparison."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from wordkin.core.options import Help
from wordkin.counting.options import Tags, WordList

DEPTH = 10
Depths = int | str | Sequence[int | str]


class EvaluateOptions(TypedDict, total=False):
    """The options of `evaluate`."""

    pos: Tags
    k: Annotated[
        int | None, Help(f"How many neighbors of each word count ({DEPTH}), or pairs of each kind.")
    ]
    words: Annotated[
        WordList | None, Help("Only these words count, and one without an entry scores 0.", "FILE")
    ]


class CompareOptions(TypedDict, total=False):
    """The options of `compare`."""

    pos: Tags
    k: Annotated[
        Depths | None,
        Help(f"Depths, such as 10,100,all. The default is {DEPTH}.", join=",".join),
    ]
