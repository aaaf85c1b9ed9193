"""What a token table shows about its words, as counts that add up over a corpus."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.titles import MINOR, capitals_in_titles
from wordkin.core.strings import codes, distinct, is_code
from wordkin.core.tokens import RELATIONS, TAGS, UPOS, is_among

# Where a token stands: inside a sentence; there, after a determiner; where any word may have a
# capital; or in a name of several words.
PLACES = INSIDE, DETERMINED, OPENING, IN_NAME = range(4)


def is_acronym(words: pl.Expr) -> pl.Expr:
    """Mark codes, and words with the capitals of "HIV", "mRNA" or "SNPs"."""
    capitals = r"^\p{Ll}{0,3}\p{Lu}\p{Ll}?\p{Lu}+\p{Ll}?([/&-]\p{Lu}+s?)*$"
    return (words.str.contains(capitals) & ~words.str.contains("^[IVX]+$")) | is_code(words)


class Evidence(NamedTuple):
    """Two tables with a `count`.

    `uses` has form, lemma, upos and place. `company` has the dependencies that nouns and names
    stand in, as a hashed `context`, with `is_name`, or else with the `form` of an acronym.
    """

    uses: pl.DataFrame
    company: pl.DataFrame

    @classmethod
    def of(cls, tokens: pl.DataFrame) -> "Evidence":
        forms, lemmas = distinct(tokens["form"]), distinct(tokens["lemma"])
        form, lemma, tag = (codes(tokens[name]) for name in ("form", "lemma", "upos"))
        pair = form.astype(np.uint32) * np.uint32(len(TAGS)) + tag
        lemma_of = np.zeros(len(forms) * len(TAGS), lemma.dtype)
        lemma_of[pair] = lemma
        place = _places(tokens)
        keys, counts = np.unique(pair * np.uint32(len(PLACES)) + place, return_counts=True)
        pairs, places = np.divmod(keys, len(PLACES))
        uses = {
            "form": forms.gather(pairs // len(TAGS)),
            "lemma": lemmas.gather(lemma_of[pairs]),
            "upos": pl.Series(TAGS, dtype=UPOS).gather(pairs % len(TAGS)),
            "place": places.astype(np.uint8),
            "count": counts,
        }
        return cls(pl.DataFrame(uses), _company(tokens, place))

    @classmethod
    def sum(cls, parts: Iterable["Evidence"]) -> "Evidence":
        return cls(*(_summed(tables) for tables in zip(*parts, strict=True)))


def in_names(tokens: pl.DataFrame) -> NDArray[np.bool_]:
    """Mark the names that stand beside another in their sentence."""
    name, sentence = is_among(codes(tokens["upos"]), TAGS, "PROPN"), tokens["sentence"].to_numpy()
    pair = name[1:] & name[:-1] & (sentence[1:] == sentence[:-1])
    return np.append(pair, False) | np.append(False, pair)


def _places(tokens: pl.DataFrame) -> NDArray[np.uint8]:
    forms, form, tag = distinct(tokens["form"]), codes(tokens["form"]), codes(tokens["upos"])
    sentence = tokens["sentence"].to_numpy()
    place = np.full(len(form), INSIDE, np.uint8)
    determiners = np.flatnonzero(is_among(codes(tokens["relation"]), RELATIONS, "det", "nmod:poss"))
    place[determiners + tokens["head"].to_numpy()[determiners]] = DETERMINED
    opens = forms.is_in(['"', "'", ":", "“", "‘", "«", "•", "¿", "¡", "—"]).to_numpy()
    place[1:][opens.take(form[:-1]) | (sentence[1:] != sentence[:-1])] = OPENING
    place[:1] = OPENING
    place[capitals_in_titles(forms, MINOR.take(tag), form, sentence)] = OPENING
    place[in_names(tokens)] = IN_NAME
    return place


def _company(tokens: pl.DataFrame, place: NDArray[np.uint8]) -> pl.DataFrame:
    forms, form, tag = distinct(tokens["form"]), codes(tokens["form"]), codes(tokens["upos"])
    head, relation = tokens["head"].to_numpy(), codes(tokens["relation"])
    rows = np.flatnonzero(is_among(tag, TAGS, "NOUN", "PROPN") & (head != 0))
    # The parts of a name say nothing about the company that it keeps.
    rows = rows[(place[rows] != IN_NAME) | (tag[rows + head[rows]] != TAGS.index("PROPN"))]
    lemmas = distinct(tokens["lemma"]).hash().to_numpy()
    context = lemmas[codes(tokens["lemma"])[rows + head[rows]]] + relation[rows]
    acronym = forms.to_frame("form").select(is_acronym(pl.col("form")))["form"].to_numpy()
    is_name, own = tag[rows] == TAGS.index("PROPN"), acronym[form[rows]]
    words = pl.DataFrame({"context": context[~own], "is_name": is_name[~own]})
    acronyms = pl.DataFrame({"context": context[own], "form": forms.gather(form[rows[own]])})
    counted = (t.group_by(t.columns).agg(count=pl.len().cast(int)) for t in (words, acronyms))
    return pl.concat(counted, how="diagonal")


def _summed(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(tables).group_by(pl.exclude("count")).sum()
