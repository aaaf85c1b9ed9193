"""Telling words from what a tokenizer or a tagger has only taken for words."""

import polars as pl

from wordkin.annotation.correction.entries import SLIP_COUNT, SLIP_SHARE
from wordkin.core.strings import is_code

# A letter or digit first, but for ".NET", and no marks but those that real words hold.
_SPELLING = r"^(\.\p{Lu}|[\p{L}\p{N}])[\p{L}\p{M}\p{N}\p{Cf}'.&+#_·/ -]*$"
# Two letters, or one of a script in which that is a word.
_LETTERS = r"\p{L}.*[\p{L}\p{M}]|\p{Lo}"
# "15th" and "mid-1990s"; a placeholder such as "formula_1"; "co-"; "n't".
_PIECE = r"^[\d.]+\p{Ll}{1,3}$|-\d+s$|_\d+$|-$|^n't$"
_ROMAN_NUMBER = r"^[IVX]+\.?$"


def junk_tests(least: int) -> dict[str, pl.Expr]:
    """Make the tests on a whole vocabulary's word, pos and count, by their reasons.

    They need hold only for the words that are seen at `least` so often, which are few.
    """
    word, count, is_name = pl.col("word"), pl.col("count"), pl.col("pos") == "PROPN"
    seen = pl.when(count >= least).then(word).otherwise(pl.lit(""))
    spelled = seen.str.contains(_SPELLING) & seen.str.contains(_LETTERS)
    clipped = ~is_name & seen.str.contains(r"['.]$")
    fragment = ~spelled | clipped | seen.str.contains(f"{_PIECE}|{_ROMAN_NUMBER}")
    fragment &= ~is_code(seen)

    lower = word.str.to_lowercase()
    rare = count < SLIP_SHARE * count.sum().over(lower)
    mistagged = rare & ((count < SLIP_COUNT) | (word.str.len_chars() <= 2))
    # Some corpora write every lemma in lower case, and some scripts have none.
    capitals_mark_names = (word != lower).filter(is_name).mean() > 0.8
    mistagged |= is_name & (word == lower) & ~is_code(seen) & capitals_mark_names.fill_null(False)
    return {
        "taken for a number, a mark or a fragment": fragment,
        "taken for a slip of the tagger": mistagged,
    }
