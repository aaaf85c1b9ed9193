"""Choosing lemmas that the dictionary or the corpus vouches for."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from wordkin.annotation.dictionary import dictionary


class _Inflections(NamedTuple):
    """For each tag, endings and what a lemma has in their place; and how an infinitive ends."""

    endings: dict[str, str]
    infinitive: str = ""


_PLURALS = (
    "s> es> ces>z ones>ón anes>án enes>én eses>és ns>m ões>ão ães>ão ais>al eis>el éis>el óis>ol"
)
_ROMANCE = _Inflections(
    {"NOUN": _PLURALS, "ADJ": f"{_PLURALS} a>o as>o a> as>"}, r"(ar|er|[ií]r|[oô]r)$"
)
_INFLECTIONS = {
    "en": _Inflections(
        {
            "NOUN": "s> es> ies>y ves>f ves>fe men>man ses>sis ae>a i>us a>um a>on ata>a ices>ex"
            " ices>ix",
            "ADJ": "er> er>e ier>y est> est>e iest>y",
            "VERB": "s> es> ies>y ed> ed>e ied>y ing> ing>e",
        }
    ),
    "fr": _Inflections(
        {
            "NOUN": "s> x> aux>al aux>ail",
            "ADJ": "s> x> aux>al e> es> ve>f ves>f se>x ses>x lle>l lles>l nne>n nnes>n ère>er"
            " ères>er",
        },
        r"(er|ir|re)$",
    ),
} | dict.fromkeys(("es", "gl", "pt"), _ROMANCE)
# A base form is attested if it has this share of the uses of the inflected one. It takes more to
# show that a word is inflected at all: "physics" is no plural of a rare "physic".
_ATTESTED, _CONVINCING = 0.01, 0.25
_FEW = 10  # so few uses of a plural show nothing, and the dictionary decides


def checked_lemmas(words: pl.DataFrame, lang: str) -> pl.DataFrame:
    """Replace the doubtful lemmas in a table of lower (the form), upos, lemma and count."""
    tag, lower, lemma = pl.col("upos"), pl.col("lower"), pl.col("lemma")
    inflections = _INFLECTIONS.get(lang, _Inflections({}))
    pairs = (
        words.filter(tag.is_in(["NOUN", "ADJ", "VERB", "ADV"]))
        .group_by(lower, tag.cast(pl.String))
        .agg(lemma.min(), pl.col("count").sum())
    )
    checker = _Checker(pairs, dictionary(lang), inflections)
    may_be_inflected = tag == "VERB"
    for name, changes in checker.changes.items():
        may_be_inflected |= (tag == name) & lower.str.contains(
            "|".join(f"{ending}$" for ending, _ in changes)
        )
    doubtful = pairs.filter(tag != "ADV", (lower != lemma) | may_be_inflected)
    better = pl.Series([checker.lemma(*row) for row in doubtful.iter_rows()], dtype=pl.String)
    found = doubtful.select(lower, tag.cast(words["upos"].dtype), better=better)
    words = words.join(found, ["lower", "upos"], "left")
    return words.with_columns(lemma=pl.coalesce("better", lemma)).drop("better")


class _Checker:
    def __init__(
        self, pairs: pl.DataFrame, lemmas: Mapping[str, str], inflections: _Inflections
    ) -> None:
        self.changes = {
            tag: [tuple(change.split(">")) for change in changes.split()]
            for tag, changes in inflections.endings.items()
        }
        self._infinitive = re.compile(inflections.infinitive)
        self._lemmas = lemmas
        self._counts = {
            tag: dict(zip(part["lower"].to_list(), part["count"].to_list(), strict=True))
            for (tag,), part in pairs.partition_by("upos", as_dict=True).items()
        }
        self._all = Counter[str]()
        for counts in self._counts.values():
            self._all.update(counts)
        self._verb_forms = Counter(pairs.filter(upos="VERB")["lemma"].to_list())

    def lemma(self, form: str, tag: str, guess: str, count: int) -> str:
        """Choose among the tagger's guess, the dictionary's lemma, other stems and the form."""
        listed, seen = self._listed(form, tag), self._counts[tag].get
        if guess == listed:
            return guess
        if guess != form and seen(guess, 0) >= _ATTESTED * count and self._is_base(guess, tag):
            return guess
        if tag == "VERB" and listed and listed != form and self._infinitive.search(listed):
            # "Found" and "lay" are verbs of their own too, which other forms then show.
            if guess == form:
                is_verb = len(form) > 1 and (seen(listed) or not self._all[listed])
                return listed if is_verb and self._verb_forms[form] <= 2 else guess
            is_sound = self._listed(guess, tag) == guess and self._infinitive.search(guess)
            uses = {verb: (seen(verb, 0), self._all[verb] > 0) for verb in (guess, listed)}
            return guess if is_sound and uses[guess] > uses[listed] else listed
        stems = [
            form.removesuffix(ending) + base
            for ending, base in self.changes.get(tag, ())
            if form.endswith(ending) and len(form) > len(ending) + 1 + (tag == "VERB")
        ]
        if guess == form:
            is_rare_plural = form.endswith("s") and count < _FEW
            if listed in stems and (is_rare_plural or seen(listed, 0) >= _CONVINCING * count):
                return listed or form
            # The dictionary lacks it, so only a regular ending and a commoner stem will do.
            stems = [] if listed or not form.endswith(("s", "ed", "ing")) else stems
            best = max(stems, key=lambda stem: seen(stem, 0), default=form)
            return best if seen(best, 0) >= _CONVINCING * count and len(best) > 3 else form
        if listed in stems:
            return listed or form
        if listed != form or tag == "VERB":
            for stem in (guess,) if listed == form else (guess, *stems):
                if self._all[stem] >= _ATTESTED * count or self._listed(stem, tag) == stem:
                    return stem
        # Only a verb can do without its base form, if several others point to it.
        return guess if tag == "VERB" and self._verb_forms[guess] > 1 else form

    def _is_base(self, lemma: str, tag: str) -> bool:
        return tag != "VERB" or bool(self._infinitive.search(lemma))

    def _listed(self, form: str, tag: str) -> str | None:
        """Give the dictionary's lemma, unless that is a name or another spelling."""
        lemma = self._lemmas.get(form)
        if lemma is None and "-" in form and tag != "ADJ":  # there is no "second-large"
            start, _, last = form.rpartition("-")
            lemma = (lemma := self._lemmas.get(last)) and f"{start}-{lemma}"
        return lemma if lemma and lemma.islower() and lemma.count("-") == form.count("-") else None
