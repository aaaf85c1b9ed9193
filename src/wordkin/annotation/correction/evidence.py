"""What a token table shows about its words, as counts that add up over a corpus."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.titles import MINOR, capitals_in_titles
from wordkin.core.strings import codes, distinct, is_code
from wordkin.core.tokens import RELATIONS, TAGS, UPOS, is_among

# Where a token stands: inside a sentence; there, as a subject or else with a determiner; where any
# word may have a capital; or, outside titles, in a name of several words.
PLACES = INSIDE, SUBJECT, DETERMINED, OPENING, IN_NAME = range(5)


def acronyms_among(words: pl.Series) -> NDArray[np.bool_]:
    """Mark codes, and words with a capital inside, such as "HIV", "mRNA", "pH" and "NF-κB".

    "XIV", "McDonald", "anti-HIV" and "DNA-binding" are none.
    """
    other = r"^[IVX]+$|^\p{Lu}\p{Ll}+\p{Lu}\p{Ll}{2}|^\p{Ll}{2,}-|[-/]\p{L}?\p{Ll}{3}|[^\p{L}&/-]"
    marked = words.str.contains(r".\p{Lu}|[0-9+#]").to_numpy(writable=True)
    few = pl.lit(words.filter(marked))
    inner = few.str.contains(r"\p{L}\p{Lu}") & ~few.str.contains(other)
    marked[marked] = pl.select(inner | is_code(few)).to_series().to_numpy()
    return marked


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


def beside(marked: NDArray[np.bool_], tokens: pl.DataFrame) -> NDArray[np.bool_]:
    """Mark the tokens that have a marked one next to them in their sentence."""
    sentence = tokens["sentence"].to_numpy()
    same = sentence[1:] == sentence[:-1]
    return np.append(marked[1:] & same, False) | np.append(False, marked[:-1] & same)


def _places(tokens: pl.DataFrame) -> NDArray[np.uint8]:
    forms, form, tag = distinct(tokens["form"]), codes(tokens["form"]), codes(tokens["upos"])
    sentence = tokens["sentence"].to_numpy()
    relation = codes(tokens["relation"])
    place = is_among(relation, RELATIONS, "nsubj").view(np.uint8) * np.uint8(SUBJECT)
    determiners = np.flatnonzero(is_among(relation, RELATIONS, "det", "nmod:poss"))
    place[determiners + tokens["head"].to_numpy()[determiners]] = DETERMINED
    opens = forms.is_in(['"', "'", ":", "“", "‘", "«", "•", "¿", "¡", "—"]).to_numpy()
    place[1:][opens.take(form[:-1]) | (sentence[1:] != sentence[:-1])] = OPENING
    place[:1] = OPENING
    name = is_among(tag, TAGS, "PROPN")
    place[name & beside(name, tokens)] = IN_NAME
    place[capitals_in_titles(forms, MINOR.take(tag), form, sentence)] = OPENING
    return place


def _company(tokens: pl.DataFrame, place: NDArray[np.uint8]) -> pl.DataFrame:
    forms, form, tag = distinct(tokens["form"]), codes(tokens["form"]), codes(tokens["upos"])
    head, relation = tokens["head"].to_numpy(), codes(tokens["relation"])
    rows = np.flatnonzero(is_among(tag, TAGS, "NOUN", "PROPN") & (head != 0))
    # The parts of a name say nothing about the company that it keeps.
    rows = rows[(place[rows] != IN_NAME) | (tag[rows + head[rows]] != TAGS.index("PROPN"))]
    lemmas, own = distinct(tokens["lemma"]), form[rows]
    context = codes(tokens["lemma"])[rows + head[rows]].astype(np.uint32) * len(RELATIONS)
    context += relation[rows]
    # The tagger takes many an odd spelling for a name.
    is_name = forms.str.contains(r"^\p{Lu}\p{Ll}{2,}$").to_numpy()[own]
    is_name &= tag[rows] == TAGS.index("PROPN")
    acronym = acronyms_among(forms)[own]

    def hashed(contexts: NDArray[np.integer]) -> NDArray[np.uint64]:
        lemma, kind = np.divmod(contexts, len(RELATIONS))
        return np.asarray(lemmas.hash().to_numpy()[lemma] + kind.astype(np.uint64))

    keys, counts = np.unique((2 * context + is_name)[~acronym], return_counts=True)
    words = {"context": hashed(keys // 2), "is_name": keys % 2 == 1, "count": counts}
    acronyms = pl.DataFrame({"context": hashed(context[acronym]), "form": forms[own[acronym]]})
    counted = acronyms.with_columns(count=pl.lit(1, pl.Int64))
    return pl.concat([pl.DataFrame(words), counted], how="diagonal")


def _summed(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(tables, how="diagonal").group_by(pl.exclude("count")).sum()
