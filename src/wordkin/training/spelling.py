"""Learns the fields of a `Language` that a treebank shows, such as how its words are split."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

import polars as pl

from wordkin.annotation.dictionary import dictionary, has_dictionary
from wordkin.core.strings import fold

LEAST = 3  # examples make a pattern
SHARE = 0.7  # of the words that fit a pattern must bear it out
ELISIONS = 10  # with so many words such as "l'", any word may be elided
FUNCTION_WORDS = 40
_FUNCTIONAL = ["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"]
_WORD = r"^[\p{L}\p{M}'-]*\p{L}[\p{L}\p{M}'-]*$"
_FORM, _LEMMA, _TAG, _HEAD, _RELATION = map(pl.col, ("form", "lemma", "upos", "head", "relation"))
_ROW = pl.int_range(pl.len())

Splits = dict[str, tuple[str, ...]]  # the words of a spelling, all in lower case


def learn_lower_case(words: pl.DataFrame) -> dict[str, str]:
    """Find the capitals whose lemmas begin with an unusual small letter, as Turkish I's do."""
    capital, small = _FORM.str.head(1), _LEMMA.str.head(1)
    pairs = words.filter(capital.str.contains(r"\p{Lu}"), small.str.contains(r"\p{Ll}")).unique(
        "lemma"
    )
    counts = pairs.group_by(capital, small).len().sort("form")
    usual = counts.filter(pl.col("len") >= SHARE * pl.col("len").sum().over("form"))
    return {
        big: little
        for big, little, count in usual.iter_rows()
        if count >= 2 and little != big.lower() and fold(little.upper()) == fold(big)
    }


def learn_spelling(words: pl.DataFrame, lang: str) -> dict[str, Any]:
    """Learn the fields from words whose forms, lemmas and surfaces are in lower case."""
    functional = words.filter(_TAG.is_in(_FUNCTIONAL), _FORM.str.contains(r"^[\p{L}\p{M}]+$"))
    written = functional.select(pl.coalesce("surface", "form")).to_series()
    return {
        "function_words": " ".join(_commonest(filter(None, written))[:FUNCTION_WORDS]),
        "relative_pronouns": " ".join(_relative_pronouns(words)),
        "abbreviations": " ".join(_abbreviations(words)),
        "ordinal_stop": words["form"].str.contains(r"^\d\d?\.$").sum() >= words.height / 2000,
        "particle_first": _has_particle_first(words, lang),
        **_splitting(words),
        **_terms(words),
    }


def _commonest(words: Iterable[str], least: int = 1) -> list[str]:
    counts = Counter(sorted(words))
    return [word for word, count in counts.most_common() if count >= least]


def _above(value: pl.Expr) -> pl.Expr:
    return value.gather(_ROW + _HEAD)


def _relative_pronouns(words: pl.DataFrame) -> list[str]:
    """List the pronouns that are marked as relative, or that open a relative clause."""
    opens = (_HEAD > 0) & (_above(_RELATION) == "acl:relcl") & (_TAG.shift(1) == "PUNCT")
    marked = pl.col("feats").str.contains("PronType=[^|]*Rel")
    relative = marked if words.select(marked.any()).item() else opens
    return _commonest(words.filter(relative & (_TAG == "PRON"))["lemma"], 2)


def _abbreviations(words: pl.DataFrame) -> list[str]:
    """List the words that have a final full stop or apostrophe more often than not."""
    counts = Counter(words["form"])
    marked = words["form"].filter(words["form"].str.contains(r"^\p{L}[\p{L}.]*[.']$"))
    return sorted(word for word in set(marked) if counts[word] > counts[word[:-1]])


def _has_particle_first(words: pl.DataFrame, lang: str) -> bool:
    """Tell whether most verbs with a separate particle are also words with it as a prefix."""
    joined = words.select((_FORM + _above(_LEMMA)).filter(_RELATION == "compound:prt").unique())
    verbs = set(words.filter(upos="VERB")["lemma"])
    listed = dictionary(lang) if len(joined) and has_dictionary(lang) else {}
    found = sum(verb in verbs or verb in listed for verb in joined.to_series())
    return found >= max(LEAST, len(joined) * (SHARE if listed else SHARE / 3))


def _terms(words: pl.DataFrame) -> dict[str, Any]:
    """Find on which side of a noun its adjectives, nouns and prepositional phrases stand."""
    has_case = _ROW.is_in((_ROW + _HEAD).filter(_RELATION == "case").implode())
    by_noun = _TAG.is_in(["NOUN", "PROPN"]) & _RELATION.is_in(["compound", "nmod", "nmod:poss"])
    kind = pl.when(_RELATION == "amod").then(pl.lit("A")).when(by_noun & has_case).then(pl.lit("L"))
    kind = kind.when(by_noun).then(pl.lit("N"))
    side = pl.when(_HEAD > 0).then(pl.lit("<")).otherwise(pl.lit(">"))
    found = words.select((side + kind).filter(_above(_TAG) == "NOUN")).to_series().drop_nulls()
    usual = set(_commonest(found, max(LEAST, len(found) // 16)))
    before = "A" * ("<A" in usual) + "NP" * ("<N" in usual)
    modifiers, after = f"[{before}]*" * bool(before), "A*" * (">A" in usual)
    link = {(True, True): "L?", (True, False): "L", (False, True): ""}.get(
        (">L" in usual, ">N" in usual)
    )
    complement = "" if link is None else f"(?:{link}{modifiers}N{after})?"
    terms = {"pattern": f"{modifiers}(N){after}{complement}", "joined": True}
    return {"terms": terms} if usual else {}


def _splitting(words: pl.DataFrame) -> dict[str, Any]:
    """Learn clitics, enclitics and contractions from the words that no space parts."""
    is_word = _FORM.str.contains(_WORD)
    glued = (
        ~pl.col("space") & is_word & pl.col("sentence").eq(pl.col("sentence").shift(-1))
    ).shift(1)
    glued = (glued & is_word).fill_null(False)
    if words.select(glued.mean()).item() > 0.5:  # a language without spaces has a segmenter
        return {}
    parts = words.with_columns(whole=(~glued).cum_sum(), written=pl.coalesce("surface", "form"))
    contracted = _majority(
        parts.group_by((pl.col("written") != "").cum_sum().alias("token")), "form"
    )
    spellings = parts.group_by("whole")
    splits, apart = _majority(spellings, "form"), _majority(spellings, "written")
    unsplit = set(parts["written"]) - splits.keys()

    # "L'" stands before any word, and "n't" after any.
    prefixes = Counter(p[0] for p in apart.values() if p[0].endswith("'"))
    starts = [start for start, n in prefixes.items() if _holds(n, unsplit, start=start)]
    suffixes = Counter(p[-1] for whole, p in splits.items() if whole == "".join(p))
    marked = (end for end, n in suffixes.items() if n > 1 and {"'", "-"} & set(end[:-1]))
    ends = [end for end in marked if _holds(suffixes[end], unsplit, end=end)]
    start = r"[^\W\d_]+'" if len(starts) >= ELISIONS else _any_of(starts)
    clitics = [f"({start})(.+)"] * bool(starts) + [f"(.+)({_any_of(ends)})"] * bool(ends)
    rest = {w: p for w, p in contracted.items() if not (p[-1] in ends and w == "".join(p))}

    hosts = set(words.filter(_TAG.is_in(_FUNCTIONAL).mean().over("form") < 0.5)["form"])
    attached = {
        whole: p
        for whole, p in rest.items()
        if p[0] in hosts
        and whole.endswith(tail := "".join(p[1:]))
        and fold(whole) == fold(p[0] + tail)
    }
    hyphenated = (p[1] for whole, p in rest.items() if whole == "-".join(p) and len(p) == 2)
    enclitics = _enclitics(attached, unsplit)
    if pronouns := _commonest(hyphenated, LEAST):
        enclitics.append((f"([^-]+)-({_any_of(pronouns)})", r"\1 \2"))
    # A spelling that is listed is split even where the tagger knows it as one word.
    contractions = {whole: " ".join(p) for whole, p in sorted(rest.items())}
    return {"clitics": clitics, "enclitics": enclitics, "contractions": contractions}


def _majority(groups: Any, column: str) -> Splits:
    """Give the usual parts of those spellings that mostly have several."""
    found = groups.agg(
        pl.col("written").str.join("").alias("spelling"), pl.col(column).alias("parts")
    )
    found = found.filter(pl.col("spelling").str.contains(_WORD)).select("spelling", "parts")
    counts = found.group_by("spelling", "parts").len()
    usual = counts.filter(2 * pl.col("len") > pl.col("len").sum().over("spelling"))
    parts = {
        whole: tuple(filter(None, each)) for whole, each, _ in usual.sort("spelling").iter_rows()
    }
    return {whole: each for whole, each in parts.items() if len(each) > 1}


def _holds(count: int, unsplit: set[str], start: str = "", end: str = "") -> bool:
    """Tell whether enough spellings are split at an affix, beside those that are not."""
    longer = (word for word in unsplit if len(word) > len(start + end))
    against = sum(word.startswith(start) and word.endswith(end) for word in longer)
    return count >= SHARE * (count + against)


def _enclitics(splits: Splits, unsplit: set[str]) -> list[tuple[str, str]]:
    """Write patterns for words with pronouns after them: each ending with each pronoun."""
    tails = _commonest(("".join(words[1:]) for words in splits.values()), 2)
    if not tails:
        return []
    # For each ending of a host, how many spellings are split after it, and how many are not.
    counts = defaultdict[str, list[int]](lambda: [0, 0])
    for whole in [*splits, *unsplit]:
        own = ["".join(splits[whole][1:])] if whole in splits else filter(whole.endswith, tails)
        for tail in own:
            host = whole.removesuffix(tail)
            for ending in accumulate(host[:0:-1][:4], lambda end, letter: letter + end):
                counts[ending][whole not in splits] += 1
    # Half will do, since a word that the tagger or the dictionary knows stays whole.
    good = {end for end, (yes, no) in counts.items() if yes >= max(2 * LEAST, no)}
    endings = [end for end in good if not any(end[i:] in good for i in range(1, len(end)))]
    patterns = []
    for size in (3, 2) if endings else ():
        pronouns = [words[1:] for words in splits.values() if len(words) == size]
        if len(pronouns) >= 2:
            choices = (_commonest(each, 1 + (size == 2)) for each in zip(*pronouns, strict=True))
            groups = "".join(f"({_any_of(words)})" for words in choices)
            numbers = " ".join(f"\\{i + 1}" for i in range(size))
            patterns.append((f"(.+(?:{_any_of(endings)})){groups}", numbers))
    return patterns


def _any_of(words: Iterable[str]) -> str:
    """Write a pattern for words of letters, hyphens and apostrophes, which need no escape."""
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))
