"""Raw text to a token table without tags."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.broken_words import join_broken_words
from wordkin.annotation.contractions import Splitter, Word
from wordkin.annotation.language import Language
from wordkin.annotation.lexicon import Lexicon
from wordkin.annotation.repair import repair_text
from wordkin.annotation.scanner import GLUED, Pieces, scan
from wordkin.annotation.sentences import sentence_numbers
from wordkin.core.strings import (
    NOT_PLAIN,
    codes,
    distinct,
    encode,
    from_codes,
    map_distinct,
    normalized,
    repaired,
)
from wordkin.core.tokens import TAGS, among


def tokenize(documents: Sequence[str], language: Language, lexicon: Lexicon) -> pl.DataFrame:
    """The columns form, sentence, document, space and surface."""
    pieces = scan(repair_text(documents), language)
    pieces = pieces._replace(spellings=standard_spellings(pieces.spellings))
    pieces = join_broken_words(pieces, language, lexicon)
    sentence = sentence_numbers(pieces, language)
    pieces, splits = _split(pieces, language, lexicon)

    # A split spelling's words are listed after all the spellings.
    words = [word for split in splits.values() for word in split]
    forms = pl.concat([pieces.spellings, pl.Series([w.form for w in words], dtype=pl.String)])
    sizes, first = (
        np.ones(len(pieces.spellings), np.uint8),
        np.arange(len(pieces.spellings), dtype=np.int32),
    )
    rows = list(splits)
    sizes[rows] = [len(split) for split in splits.values()]
    first[rows] = len(sizes) + np.cumsum(sizes[rows], dtype=np.int64) - sizes[rows]

    several = np.flatnonzero((sizes > 1).take(pieces.number))
    extra = sizes[pieces.number[several]].astype(np.int64) - 1
    places = np.repeat(several + 1, extra)
    steps = np.arange(len(places)) - np.repeat(np.cumsum(extra) - extra, extra) + 1
    number = first.take(pieces.number)
    added = places + np.arange(len(places))
    unsplit = np.ones(len(number) + len(added), np.bool_)
    unsplit[added] = False

    def widened(column: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
        wide = np.empty(len(unsplit), column.dtype)
        wide[unsplit], wide[added] = column, values
        return wide

    number = widened(number, number[places - 1] + steps)
    glued = widened(pieces.gap == GLUED, np.ones(len(added), np.bool_))
    return pl.DataFrame(
        {
            "form": from_codes(number, forms, ordered=False),
            "sentence": widened(sentence, sentence[places - 1]),
            "document": widened(pieces.document, pieces.document[places - 1]),
            "space": np.append(~glued[1:], True)[: len(number)],
            "surface": _surfaces(number - len(sizes), words),
        }
    )


def tokenized(sentences: Sequence[Sequence[str]], documents: Sequence[int]) -> pl.DataFrame:
    """The same columns for words that are already split. Blank words are left out."""
    columns = {"form": [list(sentence) for sentence in sentences], "document": documents}
    words = (
        pl.DataFrame(columns, {"form": pl.List(pl.String), "document": pl.UInt32})
        .with_row_index("sentence")
        .explode("form")
        .filter(pl.col("form").str.contains(r"\S"))
    )
    return words.with_columns(
        form=map_distinct(encode(words["form"]), standard_spellings),
        sentence=pl.col("sentence").rle_id().cast(pl.UInt32),
        space=True,
        surface=pl.lit(None, pl.String),
    )


def respelled(words: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Apply the language's `respell` to a table's forms. What was written stays as the surface."""
    if not language.respell:
        return words
    before, number = distinct(words["form"]), codes(words["form"])
    after = language.spelled(before)
    after = before.zip_with(after == "", after)
    written = before.clone().scatter((after == before).arg_true(), None).gather(number)
    return words.with_columns(pl.col("surface").fill_null(written), form=from_codes(number, after))


def standard_spellings(spellings: pl.Series) -> pl.Series:
    """Repair and normalise words. One of which nothing is left becomes a dash."""
    at = spellings.str.contains(NOT_PLAIN).arg_true()
    odd = normalized(repaired(spellings.gather(at))).str.strip_chars()
    return spellings.clone().scatter(at, odd.replace("", "-"))


def _split(
    pieces: Pieces, language: Language, lexicon: Lexicon
) -> tuple[Pieces, dict[int, list[Word]]]:
    """Find the spellings to split. Where one stays whole, it gets a number of its own."""
    splits = Splitter(language).split(pieces.spellings, lexicon)
    if not language.whole_after:
        return pieces, splits
    spellings, number = pieces.spellings, pieces.number.copy()
    usual = lexicon.usual[lexicon.rows(spellings)]
    for contraction, tags in language.whole_after.items():
        at = np.flatnonzero((pieces.spellings == contraction).to_numpy()[pieces.number[1:]]) + 1
        follows = among(TAGS, *tags.split())[usual[pieces.number[at - 1]]]
        number[at[follows & (pieces.document[at] == pieces.document[at - 1])]] = len(spellings)
        spellings = pl.concat([spellings, pl.Series([contraction])])
    return pieces._replace(spellings=spellings, number=number), splits


def _surfaces(word: NDArray[np.int32], words: list[Word]) -> pl.Series:
    surfaces, at = pl.Series([w.surface for w in words], dtype=pl.String), np.flatnonzero(word >= 0)
    return surfaces.clear(len(word)).scatter(at, surfaces.gather(word[at]))
