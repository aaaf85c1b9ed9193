"""Joining the uses of one word that the tagger has split over several parts of speech.

Each function takes and gives the table `Usage.uses`, with three more columns: the form in
`lower` case, the tag that it `was` given and the lemma that was the tagger's `guess`.
"""

from collections.abc import Callable

import polars as pl

from wordkin.annotation.correction.usage import acronyms_among
from wordkin.annotation.dictionary import look_up
from wordkin.core.strings import is_code
from wordkin.core.tokens import UPOS

# A part of speech is a slip if it has under this share of a spelling's uses, and is seen too seldom
# to show otherwise or is as short as a function word.
SLIP_SHARE, SLIP_COUNT = 0.02, 20
_UNINFLECTED = 2.5  # both limits are so much higher for a word that is never seen inflected
_FEW = 8  # uses of a name, among which another of its cases would be seen
_RARE = 0.1  # the share under which one way of writing a word is the exception
# An acronym is a name if names fill this share of its contexts, and more than they do on average.
# A code needs the second share.
_NAME_SHARE, _CODE_NAME_SHARE = 0.26, 0.5

_FORM, _LOWER, _LEMMA, _TAG, _COUNT = map(pl.col, ("form", "lower", "lemma", "upos", "count"))
_ALONE, _INSIDE, _DETERMINED = map(pl.col, ("alone", "inside", "determined"))
_IS_NAME, _IS_NOUN = _TAG == "PROPN", _TAG == "NOUN"
_IS_COMMON = _TAG.is_in(["NOUN", "ADJ", "VERB", "ADV"])
_NAME, _NOUN = pl.lit("PROPN", UPOS), pl.lit("NOUN", UPOS)


def without_false_inflections(words: pl.DataFrame) -> pl.DataFrame:
    """Let a name be its own lemma if it is common, and no other form has the guessed one."""
    inflected = _IS_NAME & (_LEMMA.str.to_lowercase() != _LOWER)
    if not words.select(inflected.any()).item():
        return words
    others = _COUNT.sum().over("lemma") - _COUNT
    return _changed(words, (inflected & (_COUNT >= _FEW) & (others == 0), _FORM, _NAME))


def without_plain_names(words: pl.DataFrame) -> pl.DataFrame:
    """Leave out the rare names that nothing casts doubt on, which are much of a vocabulary."""
    plain = _IS_NAME & (_FORM != _LOWER) & (_INSIDE >= _RARE * _ALONE) & (_COUNT < SLIP_COUNT)
    plain &= pl.col("guess") == _LEMMA
    return words.filter(~(plain & _LOWER.is_unique()))


def without_case_splits(words: pl.DataFrame, lang: str) -> pl.DataFrame:
    """Join a noun and a name that differ only in case, unless both are words: Turkey, turkey."""
    small = _FORM == _LOWER
    # In German every noun has a capital.
    if _share(words, _INSIDE * (_IS_NOUN & ~small), _INSIDE * _IS_NOUN) > 0.5:
        return _where_any(words, _IS_NAME & (_DETERMINED > 0), _nouns_among_names)
    doubtful = (_IS_NAME & (_ALONE > 0)) | (_IS_NOUN & ~small)
    return _where_any(words, doubtful, lambda some: _one_case(some, lang))


def _nouns_among_names(words: pl.DataFrame) -> pl.DataFrame:
    """Make nouns of the names that are often tagged as nouns, and take determiners as those do."""
    nouns, names, determined, inside = (
        value.sum().over("lower")
        for value in (_COUNT * _IS_NOUN, _ALONE * _IS_NAME, _DETERMINED, _INSIDE)
    )
    is_noun = _IS_NAME & (nouns > _RARE * names) & (determined > 2 * _RARE * inside)
    return _changed(_with_usual(words, _IS_NOUN, "noun"), (is_noun, pl.col("noun"), _NOUN))


def _one_case(words: pl.DataFrame, lang: str) -> pl.DataFrame:
    small = _FORM == _LOWER
    sums = {
        "small": _COUNT * small,
        "capitals": _COUNT * ~small,
        "nouns": _COUNT * (small & _IS_NOUN),
        "any_nouns": _COUNT * _IS_NOUN,
        "names": _ALONE * (_IS_NAME & ~small),
        "telling": _INSIDE * ~small,
        "subjects": pl.col("subject") * ~small,
        "articles": _DETERMINED * ~small,
    }
    totals = words.select("lower", **sums).group_by("lower").sum()
    small_uses, capitals, nouns, any_nouns, names, telling, subjects, articles = map(pl.col, sums)
    capitalised = totals["lower"].str.to_titlecase()
    totals = totals.with_columns(
        listed=look_up(totals["lower"], lang),
        listed_name=look_up(capitalised, lang).eq_missing(capitalised),
    )
    words = _with_usual(words.join(totals, "lower"), ~_IS_NAME, "common")
    words = _with_usual(_with_usual(words, _IS_NOUN, "noun"), _IS_NAME & ~small, "name")
    listed, is_listed_name = pl.col("listed"), pl.col("listed_name")
    is_word = (listed == listed.str.to_lowercase()).fill_null(False)
    # In Portuguese most names take an article, which is then no sign of a noun.
    is_plain_name = _IS_NAME & (small_uses == 0)
    articles_tell = _share(words, _DETERMINED * is_plain_name, _INSIDE * is_plain_name) < 0.3
    least = pl.when((pl.col("noun") == _LOWER) & articles_tell).then(_RARE).otherwise(1)

    like_a_noun = 2 * articles > telling  # "the Bishop"
    by_position = telling < _RARE * names
    is_attested = (small_uses >= names) | (is_word & (any_nouns >= _RARE * names))
    by_position &= is_attested | (~is_listed_name & (is_word | (small_uses > 0)))
    like_a_person = (subjects >= 3) & (subjects >= 2 * _RARE * telling)  # "Will said"
    outnumbered = pl.when(is_word).then(any_nouns).otherwise(nouns) >= names
    is_noun = like_a_noun & (nouns >= least * names)
    is_noun |= outnumbered & ~is_listed_name & ~like_a_person
    is_common = is_noun | by_position
    is_name = ~is_common & (small_uses < _RARE * capitals) & ((_LEMMA == _LOWER) | ~outnumbered)
    is_name &= ((telling > 0) & (names >= _RARE * _COUNT)) | (~is_word & is_listed_name)
    is_name &= ~small | ~is_word | (like_a_noun & articles_tell & (_LEMMA == _LOWER))
    # A name in lower case is a slip, unless the corpus has that name.
    to_name = (_IS_NOUN & is_name) | (
        _IS_NAME & small & ~is_common & (names > small_uses) & ~(is_word & (nouns > 0))
    )
    to_common = _IS_NAME & (is_common | small) & _FORM.str.contains(r"^[\p{Lu}\p{Ll}]")
    common = pl.coalesce("common", pl.when(is_word).then(listed), _LOWER)
    return _changed(
        words,
        (to_name, pl.coalesce("name", _LOWER.str.to_titlecase()), _NAME),
        (to_common & ~small & ~by_position, pl.coalesce("noun", _LOWER), _NOUN),
        (to_common, common, pl.coalesce("common_tag", _NOUN)),
        # "LONDON" and "Mcdonald" are spelled as the name mostly is.
        (_IS_NAME & ~small, pl.col("name"), _NAME),
    )


def without_slips(words: pl.DataFrame) -> pl.DataFrame:
    """Give a form's rare part of speech up for its usual one, unless other forms bear it out."""
    own = pl.col("own")
    words = words.with_columns(
        own=_COUNT.sum().over("lemma", "upos"),
        inflected=(_LEMMA != _LOWER).any().over("lemma", "upos"),
    )
    leeway = pl.when("inflected").then(1).otherwise(_UNINFLECTED)
    rare = (own < leeway * SLIP_COUNT) | (_LOWER.str.len_chars() <= 2)
    rare &= _IS_COMMON | (_TAG == "X")

    def join(some: pl.DataFrame) -> pl.DataFrame:
        some = _with_usual(_with_usual(some, pl.lit(True), "any"), ~_IS_NAME, "common")
        # A word in lower case is no slip for a name.
        lemma, tag, count = (
            pl.when(_FORM == _LOWER).then(f"common{end}").otherwise(f"any{end}")
            for end in ("", "_tag", "_count")
        )
        return _changed(some, (rare & (own < leeway * SLIP_SHARE * count), lemma, tag))

    return _where_any(words, _COUNT * _UNINFLECTED * SLIP_SHARE > 0.5, join)


def without_false_verbs(words: pl.DataFrame, participle: str) -> pl.DataFrame:
    """Retag the words that only end like a verb's forms, such as "sibling" and "undisturbed"."""
    false = (_TAG == "VERB") & (_LEMMA == _LOWER) & (pl.col("guess") != _LOWER)
    false &= ~_LOWER.is_in(words.filter(_TAG == "VERB", _LEMMA != _LOWER)["lemma"].implode())

    def retag(some: pl.DataFrame) -> pl.DataFrame:
        return _changed(
            _with_usual(some, _IS_COMMON & (_TAG != "VERB"), "other"),
            (false, pl.col("other"), pl.col("other_tag")),
            (
                false & _LOWER.str.ends_with(participle) & bool(participle),
                _LOWER,
                pl.lit("ADJ", UPOS),
            ),
        )

    return _where_any(words, false, retag)


def split_acronyms(words: pl.DataFrame, lang: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Part the acronyms and codes from the other words, such as those that are only shouted."""
    shaped, nominal = pl.col("shaped"), _IS_NAME | _IS_NOUN
    words = words.with_row_index().with_columns(shaped=acronyms_among(words["form"]))
    alike = words.filter(_LOWER.is_in(_LOWER.filter(shaped).implode()))
    lower = alike["lower"]
    alike = alike.with_columns(
        is_word=look_up(lower, lang).is_not_null()
        | look_up(lower.str.to_titlecase(), lang).is_not_null(),
        telling=((_INSIDE + _COUNT - _ALONE) * (shaped & nominal)).sum().over("lower"),
        others=(_COUNT * ~shaped).sum().over("lower"),
        nominal=(_COUNT * nominal).sum().over("form") >= _RARE * _COUNT.sum().over("form"),
    )
    is_word, telling, others = map(pl.col, ("is_word", "telling", "others"))
    is_short = _FORM.str.len_chars() <= 4
    stands_out = (telling > 0) & (telling >= pl.when(is_short).then(_RARE).otherwise(2) * others)
    stands_out &= pl.col("nominal") & (is_short | ~is_word | (telling >= SLIP_COUNT))
    own = shaped & (is_code(_FORM) | stands_out | ((others == 0) & ~is_word))
    # "Dna" is a rare way to write "DNA", but "who" is not "WHO".
    stray = ~shaped & ~is_word & (others < _RARE * telling) & (nominal | _IS_COMMON)
    acronyms = alike.with_columns(own=own).filter(
        pl.col("own") | (stray & _LOWER.is_in(_LOWER.filter("own").implode()))
    )
    return acronyms, words.join(acronyms, "index", "anti")


def joined_acronyms(acronyms: pl.DataFrame, company: pl.DataFrame) -> pl.DataFrame:
    """Make each acronym one word: a noun, or a name if it stands where the corpus's names do."""
    shaped, total = pl.col("shaped"), pl.col("total")
    spelled = acronyms.with_columns(total=_COUNT.sum().over("form") * shaped).sort(total, _FORM)
    usual = _FORM.last().over("lower")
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
    usual_share = _share(words, _COUNT * is_name, _COUNT)
    contexts = words.group_by("context").agg(names=(_COUNT * is_name).sum(), all=_COUNT.sum())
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
    least = pl.when(is_code(_LEMMA)).then(_CODE_NAME_SHARE).otherwise(_NAME_SHARE)
    among_names = pl.col("share") > least.clip(usual_share)
    return spelled.with_columns(upos=pl.when(among_names).then(_NAME).otherwise(_NOUN))


def _where_any(
    words: pl.DataFrame, holds: pl.Expr, change: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """Change only the rows of those lower-case forms that have a row for which a test holds."""
    chosen = words["lower"].is_in(words.filter(holds)["lower"].implode())
    return pl.concat([words.filter(~chosen), change(words.filter(chosen)).select(words.columns)])


def _with_usual(words: pl.DataFrame, among: pl.Expr, name: str) -> pl.DataFrame:
    """Add the commonest lemma of each lower-case form `among` some rows, its tag and its count."""
    readings = words.filter(among).group_by("lower", "lemma", "upos").agg(_COUNT.sum())
    best = readings.sort("count", "upos", "lemma")
    names = {"lemma": name, "upos": f"{name}_tag", "count": f"{name}_count"}
    usual = best.unique("lower", keep="last").rename(names)
    return words.join(usual, "lower", "left")


def _changed(words: pl.DataFrame, *changes: tuple[pl.Expr, pl.Expr, pl.Expr]) -> pl.DataFrame:
    """Apply to each row the first condition, lemma and tag whose condition holds."""
    lemma = pl.coalesce(*(pl.when(holds).then(new) for holds, new, _ in changes), _LEMMA)
    tag = pl.coalesce(*(pl.when(holds).then(new) for holds, _, new in changes), _TAG)
    return words.with_columns(lemma=lemma, upos=tag)


def _share(table: pl.DataFrame, part: pl.Expr, whole: pl.Expr) -> float:
    return float(table.select(part.sum() / whole.sum().clip(1)).item())
