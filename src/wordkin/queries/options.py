"""The options of queries."""

from typing import Annotated, Literal, TypedDict

from wordkin.core.options import Help
from wordkin.counting.options import Tags


class TermOptions(TypedDict, total=False):
    """Which terms to list. By default they are nouns, and names of several words."""

    pos: Tags
    multiword: Annotated[bool | None, Help("List only terms of several words, or only of one.")]


class SearchOptions(TypedDict, total=False):
    """Which uses a concordance has."""

    pos: Annotated[str | None, Help("Only as this part of speech, such as NOUN or PRON.")]
    where: Annotated[str | None, Help("Only in documents whose metadata meets this.", "EXPR")]
    document: Annotated[str | None, Help("Only in the document of this name.", "NAME")]
    match_case: Annotated[bool, Help("Tell capitals from small letters.")]
    entry: Annotated[bool, Help("Only the uses that the word's entry and sketch count.")]
    relation: Annotated[str | None, Help("Only in this relation of the word's sketch.")]
    collocate: Annotated[str | None, Help("Only with this word of its sketch.", "WORD")]
    collocate_pos: Annotated[str | None, Help("The collocate's part of speech.", "POS")]


class ConcordanceOptions(SearchOptions, total=False):
    """Which of those uses to show, and how."""

    sort: Annotated[
        Literal["corpus", "left", "match", "right"] | None,
        Help("Sort by the words to the left or right, or by the match.", "left|match|right"),
    ]
    sample: Annotated[int | None, Help("Take so many lines at random.", "N")]
    seed: Annotated[int | None, Help("Draw another sample. The default is 0.", "N")]
    start: Annotated[int | None, Help("Skip so many lines, to page through them.", "N")]
    width: Annotated[int | None, Help("Tokens of context on each side. The default is 10.", "N")]
