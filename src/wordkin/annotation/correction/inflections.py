"""Choosing lemmas that the dictionary or the corpus confirms."""

import re
from collections import Counter
from collections.abc import Mapping

import polars as pl

from wordkin.annotation.dictionary import dictionary
from wordkin.annotation.language import Inflections, Language
from wordkin.core.strings import fold

# A base form is attested if it has this share of the uses of the inflected one. It takes more to
# show that a word is inflected at all: "physics" is no plural of a rare "physic".
_ATTESTED, _CONVINCING = 0.01, 0.25
_FEW = 10  # so few uses of a plural show nothing, and the dictionary decides


def checked_lemmas(words: pl.DataFrame, language: Language) -> pl.DataFrame:
    """Replace the doubtful lemmas in a table of lower (the form), upos, lemma and count."""
    tag, lower, lemma = pl.col("upos"), pl.col("lower"), pl.col("lemma")
    pairs = (
        words.filter(tag.is_in(["NOUN", "ADJ", "VERB", "ADV"]))
        .group_by(lower, tag.cast(pl.String))
        .agg(lemma.min(), pl.col("count").sum())
    )
    checker = _Checker(pairs, dictionary(language.code), language.inflections)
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
        self, pairs: pl.DataFrame, lemmas: Mapping[str, str], inflections: Inflections
    ) -> None:
        self.changes = {
            tag: [tuple(change.split(">")) for change in changes.split()]
            for tag, changes in inflections.endings.items()
        }
        self._regular = tuple(inflections.regular.split())
        self._plural = tuple(inflections.plural.split())
        self._infinitive = re.compile(inflections.infinitive)
        self._lemmas, self._lists_inflected = lemmas, inflections.lists_inflected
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
        if tag == "VERB" and listed and listed != form and self._infinitive.search(listed):
            return self._verb(form, guess, listed)
        if guess != form and seen(guess, 0) >= _ATTESTED * count:
            return guess
        stems = [
            form.removesuffix(ending) + base
            for ending, base in self.changes.get(tag, ())
            if form.endswith(ending) and len(form) > len(ending) + 1 + (tag == "VERB")
        ]
        # An ending may move the stress, as in "imagen" and "imágenes".
        if not listed or fold(listed) not in map(fold, stems):
            return self._stem(form, tag, guess, count, stems)
        if guess != form:
            return guess if self._listed(guess, tag) == guess and not seen(listed) else listed
        is_rare_plural = form.endswith(self._plural) and count < _FEW
        return listed if is_rare_plural or seen(listed, 0) >= _CONVINCING * count else form

    def _verb(self, form: str, guess: str, listed: str) -> str:
        """Choose between the tagger's infinitive and the dictionary's."""
        seen = self._counts["VERB"].get
        if guess == form:
            # "Found" and "lay" are verbs of their own too, which other forms then show.
            is_verb = len(form) > 1 and (seen(listed) or not self._all[listed])
            is_own = self._verb_forms[form] > 2 and self._infinitive.search(form)
            return listed if is_verb and not is_own else guess
        # "Stared" is not from "star", which gives "starred".
        doubled = guess + guess[-1] + form.removeprefix(guess)
        is_sound = self._listed(guess, "VERB") == guess != self._lemmas.get(doubled)
        uses = seen(guess, 0), seen(listed, 0)
        is_likely = uses[0] > uses[1] or (is_sound and uses[0] == uses[1])
        return guess if is_likely and self._infinitive.search(guess) else listed

    def _stem(self, form: str, tag: str, guess: str, count: int, stems: list[str]) -> str:
        """Find a lemma for a form to which the dictionary gives none of the right kind."""
        listed, seen = self._listed(form, tag), self._counts[tag].get
        if guess == form:
            # Only a regular ending and a common stem will do.
            stems = [] if listed or not form.endswith(self._regular) else stems
            best = max(stems, key=lambda stem: seen(stem, 0), default=form)
            return best if seen(best, 0) >= _CONVINCING * count and len(best) > 3 else form
        if listed != form:
            stems = [guess, *stems]
        else:
            stems = [guess] if tag == "VERB" or self._lists_inflected else []
        for stem in stems:
            # A participle's lemma as an adjective has the same verb as its own.
            is_word = self._listed(stem, tag) in (stem, listed or stem)
            if is_word or self._all[stem] >= _ATTESTED * count:
                return stem
        # Only a verb can do without its base form, if several others point to it.
        return guess if tag == "VERB" and self._verb_forms[guess] > 1 else form

    def _listed(self, form: str, tag: str) -> str | None:
        """Give the dictionary's lemma, unless that is a name or another spelling."""
        lemma = self._lemmas.get(form)
        if lemma is None and "-" in form and tag == "NOUN":  # there is no "second-large"
            start, _, last = form.rpartition("-")
            lemma = (lemma := self._lemmas.get(last)) and f"{start}-{lemma}"
        return lemma if lemma and lemma.islower() and lemma.count("-") == form.count("-") else None
