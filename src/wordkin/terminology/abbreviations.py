"""The abbreviations that a corpus defines in brackets, as in "myocardial infarction (MI)"."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.coded_tokens import Tokens
from wordkin.core.files import load_table, save_table
from wordkin.core.store import Store, part_name
from wordkin.core.strings import folded
from wordkin.core.tokens import TAGS, is_among
from wordkin.terminology.long_forms import align

DEFINITIONS = pl.Schema(
    {"short": pl.String, "long": pl.String, "confidence": pl.Float64, "sentence": pl.String}
    | {"start": pl.Int64, "end": pl.Int64}
)

# How many tokens on either side of a bracket are searched, and quoted.
_REACH = 30
# Treebanks spell brackets out.
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "（": "(", "）": ")"}
_FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
_INSIDE = re.compile(r"[(\[]((?:[^()\[\]\n]|\([^()\n]*\)|\[[^\[\]\n]*\])+)[)\]]")
_ITEM = re.compile(r"(?:[^,;:]|[,:](?! ))+")
# A measurement, a reference such as "Figure 2", or a remark that begins "e.g."
_NO_NAME = re.compile(r"[=<>%±]|\d\.\d|^[\d-]+ |^\w[a-z]{2,}\.? \d|^[a-z]\.[a-z]\.")
_PADDING = " \"'«»*_"
_ACRONYM = r"\p{L}.*\p{Lu}|\p{Lu}.*\d|\d.*\p{Lu}"
_LEAST_SCORE = 0.5
# The confidence is a logistic curve of the score, fitted on the development half of Ab3P's records.
# It stays below 1: even where the letters fit perfectly, the long form may be cut wrongly.
_EVEN_SCORE, _SLOPE, _MOST_CONFIDENT = -0.47, 1.09, 0.98
# The most for one definition, which in whole articles may be a slip or a table's row.
_DEFINED_ONCE = 0.95


def stored_definitions(store: Store, shard_key: str, tokens: Tokens) -> pl.DataFrame:
    """Do as `find_definitions`, but only once in a build, as terms and relations both need it."""

    def save(folder: Path) -> None:
        save_table(find_definitions(tokens), folder / "table.parquet")

    folder = store.get_or_create(part_name("definitions", shard_key), save, intermediate=True)
    return load_table(folder / "table.parquet")


def find_definitions(tokens: Tokens) -> pl.DataFrame:
    """Find each definition among some tokens, as `DEFINITIONS`.

    The confidence estimates how likely the pair is to be right. The long form lies in the rows
    from `start` up to `end`.
    """
    forms, form = tokens.types["form"].str.replace_many(_BRACKETS), tokens.type
    brackets = _likely_brackets(forms, form)
    if not len(brackets):
        return pl.DataFrame(schema=DEFINITIONS)
    starts = tokens.sentence_starts.astype(np.int64)
    following = np.searchsorted(starts, brackets, "right")
    firsts = np.maximum(starts[following - 1], brackets - _REACH)
    sizes = np.minimum(starts[following], brackets + _REACH) - firsts
    edges = np.append(0, sizes.cumsum())
    rows = np.repeat(firsts - edges[:-1], sizes) + np.arange(edges[-1])

    # One text holds the passage around each bracket.
    words = tokens.types["surface"].fill_null(forms).gather(form[rows])
    space = tokens.space[rows].view(np.uint8)
    space[edges[1:] - 1] = 2
    spaces = pl.Series(["", " ", "\n"]).gather(space)
    spelled = words + spaces
    lengths = spelled.str.len_chars().to_numpy().astype(np.int64)
    text, offsets = spelled.str.join("").item(), np.append(0, lengths.cumsum())
    places = offsets[edges[:-1]], offsets[edges[:-1] + brackets - firsts]
    candidates = [
        (*candidate, passage)
        for passage, (first, bracket) in enumerate(np.transpose(places).tolist())
        for candidate in _candidates(text, first, bracket)
    ]
    if not candidates:
        return pl.DataFrame(schema=DEFINITIONS)

    tags = tokens.tag[rows]
    minor = is_among(tags, TAGS, *_FUNCTION_TAGS)
    untagged = np.flatnonzero(tags == 0)
    minor[untagged] = words.gather(untagged).str.contains(r"^\p{Ll}{1,3}$").to_numpy()
    spans = np.array([candidate[:4] for candidate in candidates])
    is_minor = np.repeat(minor, lengths)
    scores, begins = align(text, is_minor, spans)
    found, bounds = [], offsets[edges].tolist()
    for at in np.flatnonzero(scores > -1).tolist():
        start, stop, first, end, whole, cost, passage = candidates[at]
        short, long = text[start:stop], _trimmed(text[begins[at] : end])
        score = scores[at] - cost - _doubt(short, long)
        if whole:  # a bracket that holds more than the long form is probably a remark
            score -= 1.5 * len(text[first : begins[at]].split())
        score -= 3.0 * is_minor[end - 1] * long[-1:].islower()
        if score > _LEAST_SCORE:
            ends = rows[np.searchsorted(offsets, [begins[at], end - 1], "right") - 1].tolist()
            quoted = text[bounds[passage] : bounds[passage + 1] - 1]
            confidence = _MOST_CONFIDENT / (1 + np.exp(_SLOPE * (_EVEN_SCORE - score)))
            found.append((short, long, confidence, quoted, ends[0], ends[1] + 1, passage))
    every = pl.DataFrame(found, {**DEFINITIONS, "passage": pl.Int64}, orient="row")
    likeliest = pl.col("confidence").rank("ordinal", descending=True).over("passage") == 1
    return every.filter(likeliest).drop("passage")


def _likely_brackets(forms: pl.Series, form: Array) -> Array:
    """Find the opening brackets that have something like a short form in or before them."""

    def matches(pattern: str, rows: Array) -> Array:
        return forms.gather(form[rows.clip(0, len(form) - 1)]).str.contains(pattern).to_numpy()

    opening, closing = (
        np.flatnonzero(forms.is_in(list(marks)).to_numpy().take(form)) for marks in ("([", ")]")
    )
    ends = np.append(closing, len(form))[np.searchsorted(closing, opening)]
    likely = matches(r"^.{0,3}\p{L}.{0,4}$", opening + 1) & matches(r"^[)\],;(]$", opening + 2)
    for rows in (opening - 1, opening + 1, opening + 2, ends - 2, ends - 1):
        likely |= matches(_ACRONYM, np.minimum(rows, ends))
    return opening[likely]


def _candidates(
    text: str, first: int, bracket: int
) -> Iterator[tuple[int, int, int, int, bool, float]]:
    """Yield each way to read the bracket in a passage that starts at `first`.

    That is the span of a short form, the span that ends in its long form, whether the long form
    should fill that span, and the cost of reading it so.
    """
    if not (inside := _INSIDE.match(text, bracket)):
        return
    items = [_stripped(text, *item.span()) for item in _ITEM.finditer(text, *inside.span(1))]
    if not items:
        return
    before, item = _stripped(text, first, bracket), items[0]
    # "Vitamin(s)" and "benzo[a]pyrene" define nothing, but "infarction(MI)" does.
    cost = 0.0 if text[bracket - 1] == " " else 2.5
    if _is_short(text[slice(*item)]):
        yield *item, *before, False, cost + 0.5 * (len(items) > 1)
    word = _last_word(text, *item)
    if word != item and _is_acronym(text[slice(*word)]):  # "(hereafter MI)"
        yield *word, *before, False, cost + 1 + len(text[item[0] : word[0]].split())
    if _is_acronym(text[slice(*(word := _last_word(text, *before)))]):
        yield *word, *item, True, cost + 1 + (len(items) > 1)
    if len(items) > 1 and _is_acronym(text[slice(*items[-1])]):  # "(heart rate, HR)"
        yield *items[-1], *items[-2], True, 3.0
        yield *items[-1], *before, False, 3.5


def _stripped(text: str, start: int, end: int) -> tuple[int, int]:
    rest = text[start:end].lstrip(_PADDING)
    return end - len(rest), end - len(rest) + len(rest.rstrip(_PADDING))


def _last_word(text: str, start: int, end: int) -> tuple[int, int]:
    """Find a span's last word, without an elided article as in "l'OCDE"."""
    start, end = _stripped(text, max(text.rfind(" ", start, end), start), end)
    elided = text[start].isalpha() and text[start + 1 : start + 2] == "'" and end > start + 2
    return start + 2 * elided, end


def _is_short(text: str) -> bool:
    if not 0 < len(text) <= 15 or text.count(" ") > (0 if text.islower() else 1):
        return False
    return text[0].isalnum() and any(map(str.isalpha, text)) and not _NO_NAME.search(text)


def _is_acronym(text: str) -> bool:
    capitals = 0 if text[1:].islower() else sum(map(str.isupper, text))
    return capitals > 1 and " " not in text and _is_short(text)


def _trimmed(long: str) -> str:
    """Drop the marks around a long form that pair with none within it."""
    long = long.rstrip(",:;- ").lstrip(_PADDING)
    if long.count("(") + long.count("[") > long.count(")") + long.count("]"):
        long = long.lstrip("([")
    return long


def _doubt(short: str, long: str) -> float:
    """Give the cost of what speaks against a pair, beyond the alignment of its letters."""
    letters, words = sum(map(str.isalnum, short)), long.split()
    unpaired = long.count("(") != long.count(")") or long.count("[") != long.count("]")
    unpaired |= bool(re.search(r"^[(\[].*[)\]],? |, \d+\b(?![-,])", long))
    repeated = short in long and (
        _is_acronym(short) or (letters > 1 and f" {short} " in f" {long} ")
    )
    if unpaired or repeated or sum(map(str.isalnum, long)) < letters + 3:
        return np.inf
    if len(words) > min(letters + 5, 2 * letters + 1):
        return np.inf
    if letters == 1:  # most mark a list's items or a figure's panels
        return 1.0 if len(words) == 1 and short.isupper() else np.inf
    # An ordinary word or name in brackets is a remark, some of whose letters match by chance.
    ordinary = [w for w in re.findall(r"[^\W\d]{3,}", short) if w[1:].islower()]
    return sum(0.8 * (len(w) - 2) for w in ordinary if w.lower() not in long.lower().split()) + (
        1.5 * short.islower()
    )


def summarize(definitions: pl.DataFrame) -> pl.DataFrame:
    """Reduce definitions to a row for each way in which a pair is written.

    They have short, long, count, confidence, sentence and document, and so has the result, which
    may be reduced again with others. Its sentence is the shortest of the most convincing.
    """
    length = pl.col("sentence").str.len_chars()
    ordered = definitions.sort(-pl.col("confidence"), length, "sentence", "document")
    best = pl.col("confidence", "sentence", "document").first()
    return ordered.group_by("short", "long").agg(pl.col("count").sum(), best)


def meanings(written: pl.DataFrame) -> pl.DataFrame:
    """Unite the rows of `summarize` that differ only in number, case, hyphens or full stops.

    Each meaning is spelled in its commonest way, and lists all its `shorts` and `longs`. Each
    further definition lessens the doubt about it.
    """
    short = pl.col("short").str.replace(r"([\p{Lu}\d]|\p{Lu}\p{Ll})'?s$", "$1")
    long = folded(pl.col("long")).str.replace_all(r"(\w{3})(?:ies|es|[esy]|'s)\b", "$1")
    keys = [key.str.replace_all(r"[\W_]", "") for key in (short, long)]
    ordered = written.sort(
        -pl.col("count"), pl.col("short").str.len_chars(), "short", "long",
        descending=[False, False, False, True],  # lower case before a sentence's capital
    )  # fmt: skip
    doubt = _MOST_CONFIDENT - pl.max("confidence").clip(upper_bound=_DEFINED_ONCE)
    united = ordered.group_by(a=keys[0], b=keys[1], maintain_order=True).agg(
        pl.col("short", "long", "sentence", "document").first(),
        pl.col("count").sum(),
        confidence=_MOST_CONFIDENT - doubt / pl.sum("count"),
        shorts=pl.col("short").unique(maintain_order=True),
        longs=pl.col("long").unique(maintain_order=True),
    )
    return united.drop("a", "b")
