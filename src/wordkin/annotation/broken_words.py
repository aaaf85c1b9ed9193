"""Joins three pieces that are one: a word broken at a line's end, or one that was split already."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.language import Language
from wordkin.annotation.lexicon import Lexicon
from wordkin.annotation.scanner import GLUED, NEW_LINE, NEW_PARAGRAPH, SPACED, Pieces

# Old print, OCR and PDF converters have their own marks for the hyphen at a line's end.
_HYPHENS = ["-", "¬", "⸗", "\ufffe"]
_PENN = {"lrb": "(", "rrb": ")", "lsb": "[", "rsb": "]", "lcb": "{", "rcb": "}"}
_BRACKETS = _PENN | {name.upper(): bracket for name, bracket in _PENN.items()}


def join_broken_words(pieces: Pieces, language: Language, lexicon: Lexicon) -> Pieces:
    """Join "beau-" + "tiful", "don 't" and "-lrb-"."""
    triples = _triples(pieces, [*_HYPHENS, "'", *_BRACKETS])
    bracket = pl.col("middle").replace_strict(_BRACKETS, default=None)
    found = [
        _broken_words(triples, language, lexicon),
        _split_clitics(triples, language),
        triples.filter(left="-", right="-").select("at", whole=bracket).drop_nulls(),
    ]
    joins = pl.concat(found).sort("at").filter(pl.col("at").diff().fill_null(3) > 2)
    pieces = _joined(pieces, joins["at"].to_numpy(), joins["whole"]) if len(joins) else pieces
    elided = [word for word in language.abbreviations.split() if word.startswith("'")]
    return _with_first_apostrophes(pieces, elided) if elided else pieces


def _with_first_apostrophes(pieces: Pieces, elided: list[str]) -> Pieces:
    """Give words such as the Dutch "'t" and "'s-Gravenhage" their apostrophe back."""
    spellings, number, gap = pieces.spellings, pieces.number.copy(), pieces.gap
    listed = ("'" + spellings.str.to_lowercase().str.replace("-.+", "")).is_in(elided).to_numpy()
    mark = (spellings == "'").to_numpy()[number]
    follows = np.append((listed[number] & (gap == GLUED))[1:], False)
    quoted = np.append((mark & (gap == GLUED))[2:], [False, False])
    at = np.flatnonzero(mark & follows[: len(mark)] & ~quoted[: len(mark)])
    number[at] = len(spellings) + np.arange(len(at))
    spellings = pl.concat([spellings, "'" + spellings.gather(number[at + 1])])
    kept = np.delete(np.arange(len(number)), at + 1)
    return Pieces(spellings, number[kept], gap[kept], pieces.offset[kept], pieces.document[kept])


def _triples(pieces: Pieces, middles: list[str]) -> pl.DataFrame:
    """Tabulate the uses of some spellings, with the pieces and gaps on either side."""
    number, gap, spellings = pieces.number, pieces.gap, pieces.spellings
    at = np.flatnonzero(spellings.is_in(middles).to_numpy().take(number[1:-1])) + 1
    at = at[pieces.document[at - 1] == pieces.document[at + 1]]
    beyond = np.minimum(at + 2, len(number) - 1)
    return pl.DataFrame(
        {
            "at": at,
            "left": spellings.gather(number[at - 1]),
            "middle": spellings.gather(number[at]),
            "right": spellings.gather(number[at + 1]),
            "before": gap[at],
            "after": gap[at + 1],
            "paired": (number[beyond] == number[at]) & (gap[beyond] == GLUED),
        }
    )


def _broken_words(triples: pl.DataFrame, language: Language, lexicon: Lexicon) -> pl.DataFrame:
    broken = triples.filter(pl.col("middle").is_in(_HYPHENS), before=GLUED).filter(
        pl.col("left").str.contains(r"[\p{L}\p{M}\d]$"), pl.col("right").str.contains(r"^[\p{L}\d]")
    )
    at, left, middle, right, _, after, _ = broken.get_columns()
    closed, hyphenated = left + right, left + "-" + right
    asked = pl.concat([closed, closed.str.to_lowercase(), hyphenated, right])
    as_is, in_lower, compound, tail = lexicon.knows(asked).to_numpy().reshape(4, -1)
    known = pl.Series(as_is | in_lower)
    # The hyphen goes unless the word is known with it, or only its parts are known.
    syllables = hyphenated.str.contains(r"[\p{L}\p{M}]{2}-[\p{Ll}\p{Lo}][^-]*$|^[\p{Lu}-]{8,}$")
    stays = pl.Series(compound) | (~known & (pl.Series(tail) | ~syllables))
    # "Pre- and post-war" and a dash before a space are no breaks.
    unbroken = right.is_in(language.function_words.split())
    in_lower_case = right.str.contains(r"^\p{Ll}")
    at_line_end = (after == NEW_LINE) | (middle == "\ufffe") | ((middle != "-") & (after != GLUED))
    is_break = (at_line_end & (known | ~unbroken)) | (known & in_lower_case & ~unbroken)
    is_break &= (after != NEW_PARAGRAPH) | in_lower_case
    return pl.DataFrame({"at": at, "whole": hyphenated.zip_with(stays, closed)}).filter(is_break)


def _split_clitics(triples: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Put clitics back on their words, to be split as any others are. 's' in quotes is none."""
    apart = triples.filter(
        pl.max_horizontal("before", "after") < NEW_LINE, middle="'", paired=False
    )
    apart = apart.filter(
        (pl.col("before") == SPACED) | (pl.col("after") == GLUED),  # not in "the dogs' d"
        ~(pl.col("left") + pl.col("right")).str.contains("'", literal=True),
    )
    wholes = apart.select("at", whole=pl.col("left") + "'" + pl.col("right"))
    patterns = (*language.clitics, language.apostrophe_words)
    clitics = "|".join(pattern for pattern in patterns if "'" in pattern)
    return wholes.filter(pl.col("whole").str.to_lowercase().str.contains(f"^(?:{clitics})$"))


def _joined(pieces: Pieces, at: NDArray[np.int64], wholes: pl.Series) -> Pieces:
    number, gap = pieces.number.copy(), pieces.gap.copy()
    number[at - 1] = len(pieces.spellings) + np.arange(len(at))
    # A line now ends after the mended word, so that its width still shows how it was wrapped.
    ends = at[gap[at + 1] >= NEW_LINE] + 2
    while len(ends := ends[ends < len(gap)]):
        gap[ends[gap[ends] == SPACED]] = NEW_LINE
        ends = ends[gap[ends] == GLUED] + 1
    kept = np.ones(len(number), np.bool_)
    kept[at] = kept[at + 1] = False
    spellings = pl.concat([pieces.spellings, wholes])
    return Pieces(spellings, number[kept], gap[kept], pieces.offset[kept], pieces.document[kept])
