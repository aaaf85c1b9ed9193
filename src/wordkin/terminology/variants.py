"""Spelling variants: hyphen, space or neither; regional spellings; accents.

Spelling only proposes a pair, since "papa" is not "papá". The pair is kept if the rarer spelling
stands beside the same words as the commoner one.
"""

import numpy as np
import polars as pl

from wordkin.annotation.language import VariantPatterns
from wordkin.core.arrays import Array
from wordkin.core.coded_tokens import Tokens
from wordkin.core.strings import folded
from wordkin.core.tokens import CONTENT_TAGS

_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Contexts are hashed to so many numbers, which bounds the memory for each spelling.
_CONTEXTS = 1 << 16
# Between two digits, a hyphen or a space always matters.
_SEPARATOR = r"(\p{L})[- ]([\p{L}\d])|(\d)[- ](\p{L})"
# The log-odds that a pair which differs so is one word, before its uses are compared.
_ODDS = {"hyphen": 4.0, "regional": 3.0, "optional accent": 2.0, "space": 0.5, "accent": -1.0}
# What speaks against a pair: see `judge`.
_TELLING_HYPHEN, _ONE_ACRONYM, _ONE_NAME = 5.0, 3.5, 2.0
_OTHER_TAG, _SHORT, _NO_SLIP = 2.0, 2.0, 2.0
_REASONS = {
    "hyphen": "differs by a hyphen",
    "space": "differs by a space",
    "regional": "a regional spelling",
    "accent": "differs by an accent",
    "optional accent": "differs by an accent",
}


def propose(words: pl.DataFrame, patterns: VariantPatterns) -> pl.DataFrame:
    """Pair each entry with the other spellings that may be the same word.

    `words` has word, pos, count and listed (whether it has an entry). The result has a row for
    each spelling (in lower case) of a group, with its commonest word and pos, and its `group`.
    """
    words = words.with_columns(spelling=pl.col("word").str.to_lowercase())
    # Grey and Gray are different people, and a phrase's words are paired by themselves.
    plain = ((words["pos"] != "PROPN") & ~words["word"].str.contains(" ", literal=True)).arg_true()
    regional = words["spelling"].gather(plain)
    for pattern, replacement in patterns.regional:
        regional = _replaced(regional, pattern, replacement)
    regional = _closed(words["spelling"].clone().scatter(plain, regional))
    group = regional.clone()
    accented = (group.str.len_bytes() > group.str.len_chars()).arg_true()
    group.scatter(accented, pl.select(folded(pl.lit(group.gather(accented)))).to_series())
    words = words.with_columns(group=group, regional=regional).filter(
        pl.col("group").str.len_chars() > 2
    )
    words = words.join(words.filter("listed"), "group", "semi")
    words = words.filter(~pl.col("word").str.contains("^-|-$"))  # "CD4-" is not "CD4"
    # "Wild type" may be written without ever being counted as a word.
    spaced = words.filter(pl.col("word").str.contains("-", literal=True)).with_columns(
        pl.col("spelling", "word").str.replace_all(_SEPARATOR, "${1}${3} ${2}${4}"), listed=False
    )
    words = pl.concat([words, spaced]).filter(pl.col("spelling").n_unique().over("group") > 1)
    ordered = words.sort("listed", "count", "word", "pos", descending=[True, True, False, False])
    spellings = ordered.group_by("spelling").agg(
        pl.col("word", "pos", "listed", "group", "regional").first(),
        content=(pl.col("count") * pl.col("pos").is_in(CONTENT_TAGS)).sum() / pl.col("count").sum(),
    )
    spellings = spellings.filter(pl.col("content") > 0.5).drop("content")
    return spellings.filter(pl.len().over("group") > 1).sort("spelling")


def _replaced(strings: pl.Series, pattern: str, replacement: str) -> pl.Series:
    """Replace a pattern. Finding the few strings that have it is far quicker than its groups."""
    rows = strings.str.contains(pattern).arg_true()
    return strings.clone().scatter(rows, strings.gather(rows).str.replace_all(pattern, replacement))


def _closed(spellings: pl.Series) -> pl.Series:
    """Take out the hyphens and spaces, except between two digits."""
    return _replaced(spellings, r"(\d)[- ](\d)", "${1}_${2}").str.replace_many(["-", " "], [""])


def count_contexts(tokens: Tokens, spellings: pl.Series) -> pl.DataFrame:
    """Count the words just before and after each spelling, as spelling (its row), context, count.

    A word is matched as a lemma. A phrase is matched as written, or with its last word as a lemma.
    """
    types, sentence = tokens.type, tokens.sentence
    forms, lemmas = (tokens.types[name].str.to_lowercase().hash() for name in ("form", "lemma"))
    form_hash, lemma_hash = forms.to_numpy(), lemmas.to_numpy()
    phrases = spellings.str.split(" ")
    sizes = phrases.list.len().to_numpy()

    def has(hashes: pl.Series, place: int, chosen: Array) -> Array:
        """Mark the types that are the word at some place in any of the chosen spellings."""
        wanted = phrases.filter(chosen).list.get(place).hash().implode()
        return hashes.is_in(wanted).to_numpy()

    second = tokens.spread(has(forms, 1, sizes > 1) | has(lemmas, 1, sizes == 2))
    starts = np.flatnonzero(tokens.spread(has(forms, 0, sizes > 1))[:-1] & second[1:])
    # Few of those begin with the first two words of one phrase.
    openings = _keys([phrases.filter(sizes > 1).list.get(at).hash().to_numpy() for at in (0, 1)])
    first, begun = form_hash[types[starts]], np.zeros(len(starts), np.bool_)
    for following in (form_hash[types[starts + 1]], lemma_hash[types[starts + 1]]):
        begun |= (
            pl.Series(_keys([first, following])).is_in(pl.Series(openings).implode()).to_numpy()
        )
    starts = starts[begun]
    found = [pl.DataFrame(schema={"spelling": pl.UInt32, "first": pl.Int64, "last": pl.Int64})]
    for size in np.unique(sizes).tolist():
        numbers = np.flatnonzero(sizes == size)
        known = phrases.gather(numbers).explode().hash().to_numpy().reshape(-1, size)
        wanted = pl.DataFrame({"key": _keys(list(known.T)), "spelling": numbers.astype(np.uint32)})
        rows = starts if size > 1 else np.flatnonzero(tokens.spread(has(lemmas, 0, sizes == 1)))
        rows = rows[rows + size <= len(types)]
        rows = rows[sentence[rows] == sentence[rows + size - 1]]
        leading = [form_hash[types[rows + step]] for step in range(size - 1)]
        as_lemma, as_written = lemma_hash[types[rows + size - 1]], form_hash[types[rows + size - 1]]
        inflected = np.flatnonzero((as_lemma != as_written) & (size > 1))
        keys = np.append(_keys([*leading, as_lemma]), _keys([*leading, as_written])[inflected])
        uses = pl.DataFrame({"key": keys, "first": np.append(rows, rows[inflected])})
        uses = uses.join(wanted, "key")
        found.append(uses.select("spelling", "first", last=pl.col("first") + size - 1))
    uses, contexts = pl.concat(found), []
    for side, (edge, step) in enumerate([("first", -1), ("last", 1)]):
        rows = uses[edge].to_numpy()
        beside = (rows + step).clip(0, len(types) - 1)
        inside = (beside != rows) & (sentence[beside] == sentence[rows])
        context = form_hash[types[beside]] * inside % (_CONTEXTS // 2) * 2 + side
        contexts.append(uses["spelling"].to_numpy() * np.uint64(_CONTEXTS) + context)
    keys, counts = np.unique(np.concatenate(contexts), return_counts=True)
    spelling, context = np.divmod(keys, _CONTEXTS)
    columns = {"spelling": spelling.astype(np.uint32), "context": context.astype(np.uint16)}
    return pl.DataFrame({**columns, "count": counts})


def _keys(words: list[Array]) -> Array:
    keys = words[0]
    for word in words[1:]:
        keys = keys * _MIXER + word
    return keys


def judge(
    spellings: pl.DataFrame, contexts: pl.DataFrame, patterns: VariantPatterns
) -> pl.DataFrame:
    """Find the variants among proposed spellings, given the whole corpus's `count_contexts`.

    Gives word, pos, listed and count for the rarer spelling, other and other_pos for the entry that
    it is a variant of, and the pair's confidence and reasons.
    """
    counts = contexts.group_by("spelling").agg(pl.col("count").sum() // 2, types=pl.len() / 2)
    seen = spellings.with_row_index("number").join(counts, left_on="number", right_on="spelling")
    seen = seen.sort("listed", "count", "spelling", descending=[True, True, False])
    seen = seen.with_row_index("place")
    pairs = seen.join(seen.filter("listed"), "group", suffix="_other")
    pairs = pairs.filter(pl.col("place_other") < pl.col("place"))
    pairs = pairs.join(_evidence(pairs, seen, contexts), ["number", "number_other"])

    a, b = pl.col("spelling"), pl.col("spelling_other")
    closed, other_closed = (pl.lit(_closed(pairs[side])) for side in ("spelling", "spelling_other"))
    accent = "optional accent" if patterns.accents_optional else "accent"
    by_patterns = (closed != other_closed) & (pl.col("regional") == pl.col("regional_other"))
    difference = (
        pl.when((folded(closed) != folded(other_closed)) | by_patterns)
        .then(pl.lit("regional"))
        .when(closed != other_closed)
        .then(pl.lit(accent))
        .when(a.str.contains("-") | b.str.contains("-"))
        .then(pl.lit("hyphen"))
        .otherwise(pl.lit("space"))
    )
    pairs = pairs.with_columns(difference=difference)
    telling = a.str.contains(patterns.telling_hyphen) != b.str.contains(patterns.telling_hyphen)
    letters = pl.col("difference").is_in(["regional", accent])
    tag, other_tag = (pl.col(name).replace("PROPN", "NOUN") for name in ("pos", "pos_other"))
    acronym, other_acronym = (pl.col(w).str.contains(r"\p{Lu}{2}") for w in ("word", "word_other"))
    one_name = (pl.col("pos") == "PROPN") != (pl.col("pos_other") == "PROPN")
    # Where accents are required, a slip is rare, and it loses an accent rather than gains one.
    gained = (a.str.len_bytes() > b.str.len_bytes()) | (a.str.tail(1) > b.str.tail(1))
    no_slip = pl.col("listed") | gained
    odds = (
        pl.col("difference").replace_strict(_ODDS, return_dtype=pl.Float64)
        + pl.col("evidence")
        - _TELLING_HYPHEN * telling
        - _ONE_ACRONYM * ((acronym != other_acronym) & ~a.str.contains(r"\d|\w{5}"))
        - _ONE_NAME * (one_name & (pl.col("difference") != "hyphen"))
        - _OTHER_TAG * (letters & (tag != other_tag))
        - _SHORT * ((pl.col("group").str.len_chars() <= 4) & ~a.str.contains(r"\d"))
        - _NO_SLIP * ((pl.col("difference") == "accent") & no_slip)
    )
    pairs = pairs.with_columns(confidence=(1 / (1 + (-odds).exp())).round(3))
    alike = pl.when(pl.col("evidence") > 1).then(pl.lit("; used beside the same words"))
    best = pairs.filter(pl.col("confidence") > 0.5).sort("place", "place_other")
    return best.unique("place", keep="first", maintain_order=True).select(
        *("word", "pos", "listed", "count", "confidence"),
        other="word_other",
        other_pos="pos_other",
        reasons=pl.col("difference").replace(_REASONS) + alike.otherwise(pl.lit("")),
    )


def _evidence(pairs: pl.DataFrame, seen: pl.DataFrame, contexts: pl.DataFrame) -> pl.DataFrame:
    """Weigh whether the rarer spelling's contexts are the commoner's, or any such word's.

    That is a log-likelihood ratio. The commoner spelling's counts are smoothed as by Witten and
    Bell, and the sum is damped because a word's uses are far from independent.
    """
    contexts = contexts.rename({"spelling": "number"})
    tagged = contexts.join(seen.select("number", "pos"), "number")
    usual = tagged.group_by("context", pos_other="pos").agg(pl.col("count").sum())
    usual = usual.select(
        "context", "pos_other", usual=2 * pl.col("count") / pl.col("count").sum().over("pos_other")
    )
    key = ["number", "number_other"]
    uses = pairs.select(*key, "pos_other", "types_other", total="count_other").join(
        contexts, "number"
    )
    others = contexts.select("context", number_other="number", shared="count")
    uses = uses.join(others, ["number_other", "context"], "left")
    uses = uses.join(usual, ["pos_other", "context"], "left")
    ratio = (pl.col("shared") / pl.col("usual")).fill_null(0) + pl.col("types_other")
    ratio = (ratio / (pl.col("total") + pl.col("types_other"))).log()
    # Whole numbers sum to the same in any order.
    total = ((ratio * 1e6).cast(pl.Int64) * pl.col("count")).sum() / 1e6
    return uses.group_by(key).agg(evidence=total / pl.col("count").sum().sqrt())
