"""Joining the uses of one word that the tagger has split over several parts of speech.

Each function takes and gives a table with a row for each form and the tagger's tag for it, `was`:
form, lower, was, lemma, upos, count, and how many uses are `alone` (not in a longer name), `inside`
a sentence and `determined`.
"""

import polars as pl

from wordkin.annotation.correction.evidence import is_acronym
from wordkin.annotation.dictionary import dictionary
from wordkin.core.strings import is_code
from wordkin.core.tokens import UPOS

# A part of speech is a slip if it has under this share of a spelling's uses, and is seen too seldom
# to show otherwise or is as short as a function word.
SLIP_SHARE, SLIP_COUNT = 0.02, 20
_RARE = 0.1  # the share under which one way of writing a word is the exception
# An acronym is a name if its contexts hold this many times the corpus's share of names, or at any
# rate the second share.
_NAME_RATIO, _NAME_SHARE = 1.5, 0.3

_FORM, _LOWER, _LEMMA, _TAG, _COUNT = map(pl.col, ("form", "lower", "lemma", "upos", "count"))
_ALONE, _INSIDE, _DETERMINED = map(pl.col, ("alone", "inside", "determined"))
_IS_NAME, _IS_NOUN = _TAG == "PROPN", _TAG == "NOUN"
_IS_COMMON = _TAG.is_in(["NOUN", "ADJ", "VERB", "ADV"])
_NAME, _NOUN = pl.lit("PROPN", UPOS), pl.lit("NOUN", UPOS)


def without_case_splits(words: pl.DataFrame, lang: str) -> pl.DataFrame:
    """Join a noun and a name that differ only in case, unless both are words: Turkey, turkey."""
    words = _with_usual(words, ~_IS_NAME, "common")
    words = _with_usual(words, _IS_NAME & (_FORM != _LOWER), "name")
    small = _FORM == _LOWER
    totals = words.group_by("lower").agg(
        small=_COUNT.filter(small).sum(),
        nouns=_COUNT.filter(small & _IS_NOUN).sum(),
        capitals=_COUNT.filter(~small).sum(),
        names=_ALONE.filter(_IS_NAME & ~small).sum(),
        telling=_INSIDE.filter(~small).sum(),
        articles=_DETERMINED.filter(~small).sum(),
    )
    words = words.join(totals, "lower")
    small_uses, nouns, capitals, names, telling, articles = map(pl.col, totals.columns[1:])
    # In German every noun has a capital, and in Portuguese most names take an article.
    if _share(words, _INSIDE.filter(_IS_NOUN & ~small), _INSIDE.filter(_IS_NOUN)) > 0.5:
        return words
    is_plain_name = _IS_NAME & (small_uses == 0)
    usual = _share(words, _DETERMINED.filter(is_plain_name), _INSIDE.filter(is_plain_name))
    least = pl.when((pl.col("common") == _LOWER) & (usual < 0.3)).then(_RARE).otherwise(1)

    lemma_of = dictionary(lang).get
    doubtful = words.filter((_IS_NAME & (_ALONE > 0)) | (_IS_NOUN & (capitals > 0)))
    lower = doubtful["lower"].unique().to_list()
    listed = {
        "lower": lower,
        "listed": [lemma_of(word) for word in lower],
        "listed_name": [lemma_of(word.capitalize()) == word.capitalize() for word in lower],
    }
    schema = {"lower": pl.String, "listed": pl.String, "listed_name": pl.Boolean}
    words = words.join(pl.DataFrame(listed, pl.Schema(schema)), "lower", "left")
    is_word = (pl.col("listed") == pl.col("listed").str.to_lowercase()).fill_null(False)
    is_listed_name = pl.col("listed_name").fill_null(False)

    like_a_noun = 2 * articles > telling  # "the Bishop"
    by_position = telling < _RARE * names
    is_noun = (
        (by_position & ((small_uses >= names) | (~is_listed_name & (is_word | (small_uses > 0)))))
        | (like_a_noun & (nouns >= least * names))
        | (~is_listed_name & (nouns >= names))
    )
    is_name = ~is_noun & (small_uses < _RARE * capitals) & (_LEMMA == _LOWER)
    is_name &= ((telling > 0) & (names >= _RARE * _COUNT)) | (~is_word & is_listed_name)
    is_name &= ~small | ~is_word | (like_a_noun & (usual < 0.3))
    # A name in lower case is a slip, unless the corpus has that name.
    to_name = (_IS_NOUN & is_name) | (_IS_NAME & small & ~is_noun & (names > small_uses))
    to_common = _IS_NAME & (is_noun | small) & _FORM.str.contains(r"^[\p{Lu}\p{Ll}]")
    return _changed(
        words,
        (to_name, pl.coalesce("name", _LOWER.str.to_titlecase()), _NAME),
        (
            to_common,
            pl.coalesce("common", pl.when(is_word).then("listed"), _LOWER),
            pl.coalesce("common_tag", _NOUN),
        ),
        # "LONDON" and "McDonald" are spelled as the name mostly is.
        (_IS_NAME & ~small, pl.col("name"), _NAME),
    )


def without_slips(words: pl.DataFrame) -> pl.DataFrame:
    """Give a form's rare part of speech up for its usual one, unless other forms bear it out."""
    # A word in lower case is no slip for a name.
    small = _FORM == _LOWER
    words = _with_usual(_with_usual(words, pl.lit(True), "any"), ~_IS_NAME, "common")
    lemma, tag, count = (
        pl.when(small).then(f"common{end}").otherwise(f"any{end}") for end in ("", "_tag", "_count")
    )
    own = _COUNT.sum().over("lemma", "upos")
    rare = (own < SLIP_SHARE * count) & ((own < SLIP_COUNT) | (_LOWER.str.len_chars() <= 2))
    return _changed(words, (rare & (_IS_COMMON | (_TAG == "X")), lemma, tag))


def split_acronyms(words: pl.DataFrame, lang: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Part the acronyms and codes from the other words, such as those that are only shouted."""
    words = words.with_columns(shaped=is_acronym(_FORM))
    shaped = pl.col("shaped")
    alike = words.filter(_LOWER.is_in(_LOWER.filter(shaped).implode()))
    lemma_of = dictionary(lang).get
    known = [word for word in alike["lower"].unique() if lemma_of(word) or lemma_of(word.title())]
    is_word = _LOWER.is_in(pl.Series(known, dtype=pl.String).implode())
    nominal = _IS_NAME | _IS_NOUN
    telling = (_INSIDE + _COUNT - _ALONE).filter(shaped & nominal).sum().over("lower")
    others = _COUNT.filter(~shaped).sum().over("lower")
    is_short = _FORM.str.len_chars() <= 4
    stands_out = (telling > 0) & (telling >= pl.when(is_short).then(_RARE).otherwise(2) * others)
    stands_out &= is_short | ~is_word | (telling >= SLIP_COUNT)
    stands_out &= _COUNT.filter(nominal).sum().over("form") >= _RARE * _COUNT.sum().over("form")
    own = shaped & (is_code(_FORM) | stands_out | ((others == 0) & ~is_word))
    # "Dna" is a rare way to write "DNA", but "who" is not "WHO".
    stray = ~shaped & ~is_word & (others < _RARE * telling) & (nominal | _IS_COMMON)
    acronyms = alike.filter(own | (stray & own.any().over("lower")))
    return acronyms, words.join(acronyms, ["form", "was"], "anti").drop("shaped")


def joined_acronyms(acronyms: pl.DataFrame, company: pl.DataFrame) -> pl.DataFrame:
    """Make each acronym one word: a noun, or a name if it stands where the corpus's names do."""
    shaped, total = pl.col("shaped"), pl.col("total")
    spelled = acronyms.with_columns(total=_COUNT.sum().over("form") * shaped)
    usual = _FORM.sort_by(total, _FORM).last().over("lower")
    # Case tells "mM" from "MM", but not "p53" from "P53".
    spelled = spelled.with_columns(
        lemma=pl.when(shaped & ~is_code(_FORM)).then(_FORM).otherwise(usual)
    )
    stem = _LEMMA.str.strip_suffix("s")
    spelled = spelled.with_columns(
        lemma=pl.when(stem.is_in(_LEMMA.implode())).then(stem).otherwise(_LEMMA)
    )

    is_name = pl.col("is_name")
    words = company.filter(is_name.is_not_null())
    usual_share = _share(words, _COUNT.filter(is_name), _COUNT)
    contexts = words.group_by("context").agg(names=_COUNT.filter(is_name).sum(), all=_COUNT.sum())
    # One more use, at the corpus's rate, steadies a rare context. Whole numbers add up alike in
    # any order.
    share = ((pl.col("names") + usual_share) / (pl.col("all") + 1) * 1000).cast(pl.Int64)
    shares = (
        company.join(spelled.select("form", "lemma").unique(), "form")
        .join(contexts, "context")
        .group_by("lemma")
        .agg(share=(share * _COUNT).sum() / _COUNT.sum() / 1000)
    )
    spelled = spelled.join(shares, "lemma", "left")
    among_names = pl.col("share") > min(_NAME_RATIO * usual_share, _NAME_SHARE)
    return spelled.with_columns(upos=pl.when(among_names).then(_NAME).otherwise(_NOUN))


def _with_usual(words: pl.DataFrame, among: pl.Expr, name: str) -> pl.DataFrame:
    """Add the commonest lemma of each lower-case form `among` some rows, its tag and its count."""
    readings = words.filter(among).group_by("lower", "lemma", "upos").agg(_COUNT.sum())
    best = readings.filter(_COUNT == _COUNT.max().over("lower")).sort("upos", "lemma")
    names = {"lemma": name, "upos": f"{name}_tag", "count": f"{name}_count"}
    usual = best.unique("lower", keep="last").rename(names)
    return words.drop(names.values(), strict=False).join(usual, "lower", "left")


def _changed(words: pl.DataFrame, *changes: tuple[pl.Expr, pl.Expr, pl.Expr]) -> pl.DataFrame:
    """Apply to each row the first condition, lemma and tag whose condition holds."""
    lemma = pl.coalesce(*(pl.when(holds).then(new) for holds, new, _ in changes), _LEMMA)
    tag = pl.coalesce(*(pl.when(holds).then(new) for holds, _, new in changes), _TAG)
    return words.with_columns(lemma=lemma, upos=tag)


def _share(table: pl.DataFrame, part: pl.Expr, whole: pl.Expr) -> float:
    return float(table.select(part.sum() / whole.sum().clip(1)).item())
