"""The options of a build."""

from typing import Annotated, Any, TypedDict

from wordkin.core.options import Help
from wordkin.corpus.options import ReadingOptions
from wordkin.counting.options import CutOptions, WordList


class StageOptions(TypedDict, total=False):
    """The method of each stage."""

    contexts: Annotated[str | None, Help("Such as syntax, or window(size=2).", join=" + ".join)]
    weighting: Annotated[str | None, Help("Such as log-llr, or ppmi(by=relation).")]
    select: Annotated[str | None, Help("Which contexts each word keeps: top(200), say, or none.")]
    reduce: Annotated[str | None, Help("Such as svd(300), or none.")]
    measure: Annotated[str | None, Help("Such as cosine, or lin.")]
    rerank: Annotated[str | None, Help("learnt, neighborhood, or none.")]
    blend: Annotated[
        str | None, Help("Mix in pretrained vectors: encoder, vectors(file=FILE), or none.")
    ]
    k: Annotated[int | None, Help("Neighbors for each word.")]
    terms: Annotated[
        WordList | None, Help("Multiword entries: discover, none, or a file of your own to add.")
    ]


class RecipeOptions(StageOptions, CutOptions, total=False):
    """The choices of a recipe, as a user gives them. None leaves a choice as it is."""


class ResourceOptions(TypedDict, total=False):
    """The limits of a run, and where it runs."""

    memory: Annotated[
        str | int | None, Help("A limit such as 4GB. The default is 3/4 of the machine's.", "SIZE")
    ]
    cluster: Annotated[
        Any, Help("A Dask scheduler to run on; in Python, also a Client.", "ADDRESS")
    ]


class GridOptions(ReadingOptions, ResourceOptions, total=False):
    """The options of `run_grid`, whose recipes come from the grid."""


class BuildOptions(RecipeOptions, GridOptions, total=False):
    """The options of `build`."""
