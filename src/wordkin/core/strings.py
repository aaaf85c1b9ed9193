"""Coded strings: a Polars Enum column, so that string work is done once per distinct string."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

# What a keyboard may lack: accents, and the letters and marks that have no decomposition.
_PLAIN = {chr(accent): "" for accent in range(0x300, 0x370)} | {
    "œ": "oe", "æ": "ae", "ß": "ss", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ", "’": "'",
}  # fmt: skip
_TO_PLAIN = str.maketrans(_PLAIN)

LONGEST_REPAIRED = 2000  # characters; ftfy's time can grow with the square of the length
NOT_PLAIN = r"[^ -~]|[&\\`]"  # a character that `repair` or `normalize` may change
# Scripts whose spelling depends on joiners, or whose words a zero-width space may part.
_JOINING = "\u0600-\u109f\u1780-\u18af\u3040-\u9fff"
# Letters and digits that differ from plain ones only in how they are drawn.
_STYLED = "ſµ₀-₉\ufb1d-\ufdff\ufe70-\ufefc\U0001d400-\U0001d7ff"
_INVISIBLE = "\xad\u034f\u061c\u200e\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f"
_APOSTROPHES = r"(?:[´`′]|\\')"
# What ftfy leaves alone, as it would change the look of a text but not its words.
_RESPELLINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"[\u2010\u2011]|(?<=\w)\xad$": "-",
    f"[{_INVISIBLE}]": "",
    rf"(?<![{_JOINING}])[\u200b-\u200d]+|\u200c(?![{_JOINING}])": "",
    rf"(?<=[^\W\d]){_APOSTROPHES}(?=[^\W\d])": "'",
    f"[{_STYLED}]+": lambda styled: unicodedata.normalize("NFKC", styled[0]),
}
# The strings worth the time of `repair`. Most that are not ASCII are just words with accents.
_REPAIRABLE = "|".join(
    [
        r"&#?[0-9A-Za-z]+;",
        r"[Â-ô][^\x00-\x7fÀ-ÿ]",  # UTF-8 that was read as Latin-1 or Windows-1252
        rf"[\p{{Cc}}\p{{Cf}}{_INVISIBLE}{_STYLED}\u2010\u2011ʼĲĳŉǄ-ǌǱ-ǳﬀ-ﬆ\uff01-\uffee]",
        rf"[^ -@](?:{_APOSTROPHES}|‘)[A-Za-zÀ-ӿ]|^[‘‚-‟]$",
    ]
)


def normalize(text: str) -> str:
    """Spell text as corpora and queries do: NFC, with straight apostrophes."""
    return unicodedata.normalize("NFC", text).replace("’", "'")


def repair(text: str) -> str:
    """Undo mojibake, entities, ligatures and curly quotes, and remove what cannot be seen."""
    if len(text) > LONGEST_REPAIRED or not re.search(NOT_PLAIN, text):
        return text
    import ftfy

    text = ftfy.fix_text(text, unescape_html=True)
    for pattern, plain in _RESPELLINGS.items():
        text = re.sub(pattern, plain, text)
    return text


def repaired(strings: pl.Series) -> pl.Series:
    """Apply `repair` to a column of distinct words."""
    at = strings.str.contains(_REPAIRABLE).arg_true()
    return strings.clone().scatter(at, pl.Series(map(repair, strings.gather(at)), dtype=pl.String))


def valid_text(value: object) -> str:
    """Spell a value as text that can be saved: half of a surrogate pair becomes a question mark."""
    return str(value).encode(errors="replace").decode()


def normalized(strings: pl.Series) -> pl.Series:
    """Apply `normalize` to a column."""
    odd = (strings.str.len_bytes() != strings.str.len_chars()).arg_true()
    plain = strings.gather(odd).str.normalize("NFC").str.replace_all("’", "'", literal=True)
    return strings.clone().scatter(odd, plain) if len(odd) else strings


def fold(text: str) -> str:
    """Spell text as a look-up matches it: without case, accents, ligatures or extra spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).lower().translate(_TO_PLAIN)
    return " ".join(text.lower().split())


def folded(strings: pl.Expr) -> pl.Expr:
    """Apply `fold` to a column."""
    return strings.map_batches(_folded, pl.String, is_elementwise=True)


def _folded(strings: pl.Series) -> pl.Series:
    at = strings.str.contains(r"[^ -@\[-~]|^ | $|  ").arg_true()  # most are folded already
    plain = strings.gather(at).str.normalize("NFKD").str.to_lowercase().str.replace_many(_PLAIN)
    plain = plain.str.replace_all(r"[\s\x1c-\x1f]+", " ").str.strip_chars(" ")
    return strings.clone().scatter(at, plain)


def is_code(words: pl.Expr) -> pl.Expr:
    """Mark the words that are codes, such as "p53", "IL-6", "4K" and "C++".

    Numbers with a unit or an ending are none ("15th", "10mg", "mid-1990s", "2.5M"), nor are
    placeholders ("formula_1") or words made from a code ("p53-dependent").
    """
    mixed = words.str.contains(r"^[\p{L}\d][\p{L}\d./-]*[\p{L}\d][+#]*$|^\p{L}[+#]+$")
    mixed &= words.str.contains(r"[\d+#]") & words.str.contains(r"[\p{Lu}\p{Ll}]")
    other = r"^[\d./-]+\p{Ll}+[\d./-]*$|\d{2}0s$|^\p{Ll}+-\d{4}$|[-/]\p{L}?\p{Ll}{3}"
    other += r"|-\d+(st|nd|rd|th)$|^[\d.]+M$|^\d+\.\d+\p{L}+$"
    return mixed & ~words.str.contains(other)


def encode(strings: pl.Series) -> pl.Series:
    """Code a String or Categorical column that has no nulls."""
    if not isinstance(strings.dtype, pl.Categorical):
        strings = strings.cast(pl.Categorical(pl.Categories.random()))
    assert isinstance(strings.dtype, pl.Categorical)
    # Categorical codes depend on thread timing and may have gaps, so only those in use count.
    physical = strings.to_physical().to_numpy()
    row_of = np.full(int(physical.max(initial=0)) + 1, -1)
    row_of[physical] = np.arange(len(physical))
    used = row_of >= 0
    return from_codes((np.cumsum(used) - 1)[physical], strings.gather(row_of[used]).cast(pl.String))


def from_codes(
    numbers: NDArray[np.integer], strings: pl.Series, *, ordered: bool = True
) -> pl.Series:
    """Make the coded column ``strings[numbers]``. `strings` may repeat itself.

    If `ordered`, the distinct strings are sorted, so codes compare as their strings do.
    """
    kinds = strings.unique().sort() if ordered else strings.unique(maintain_order=True)
    return strings.cast(pl.Enum(kinds)).gather(numbers)


def codes(column: pl.Series) -> NDArray[np.unsignedinteger]:
    """Give each row's index into `distinct`."""
    return column.to_physical().to_numpy()


def distinct(column: pl.Series) -> pl.Series:
    """List a coded column's strings. Some may be in no row."""
    dtype = column.dtype  # Polars copies the strings each time that it is asked
    assert isinstance(dtype, pl.Enum)
    return dtype.categories


def map_distinct(column: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Apply a change of strings to a coded column."""
    before = distinct(column)
    after = change(before)
    return column if after.equals(before) else from_codes(codes(column), after).alias(column.name)
