"""What a token table shows about its words, as counts that add up over a corpus."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
import polars.selectors as cs
from numpy.typing import NDArray

from wordkin.annotation.titles import MINOR, capitals_in_titles
from wordkin.core.coded_tokens import Tokens
from wordkin.core.strings import codes, is_code
from wordkin.core.sums import summed_in_turn
from wordkin.core.tokens import RELATIONS, TAGS, is_among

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


class Usage(NamedTuple):
    """Two tables of counts.

    `uses` has each form, lemma and upos, its `count`, and how many of those uses are `alone` (not
    in a longer name), `inside` a sentence, and there a `subject` or `determined`. `company` has the
    dependencies that nouns and names stand in, as a hashed `context`, with `is_name`, or else with
    the `form` of an acronym.
    """

    uses: pl.DataFrame
    company: pl.DataFrame

    @classmethod
    def of(cls, tokens: Tokens) -> "Usage":
        place, types = _places(tokens), tokens.types
        counts = np.bincount(tokens.type * len(PLACES) + place, None, types.height * len(PLACES))
        by_place = counts.reshape(-1, len(PLACES)).T
        uses = types.select("form", "lemma", "upos", "count").with_columns(
            alone=by_place[:IN_NAME].sum(0),
            inside=by_place[:OPENING].sum(0),
            subject=by_place[SUBJECT],
            determined=by_place[DETERMINED],
        )
        return cls(uses.filter(pl.col("form").str.contains(r"\p{L}")), _company(tokens, place))

    @classmethod
    def sum(cls, shards: Iterable["Usage"]) -> "Usage":
        """Add up the usage of shards, with few of them in memory at once."""

        def total(some: list[Usage]) -> Usage:
            uses, company = (pl.concat(tables).lazy() for tables in zip(*some, strict=True))
            # Models of two versions may have given one form two lemmas.
            sums = pl.col("lemma").min(), cs.signed_integer().sum()
            by_context = company.group_by("context", "is_name", "form").sum()
            added = pl.collect_all([uses.group_by("form", "upos").agg(sums), by_context])
            # A sum may be added to in its turn, so its columns keep their order.
            return cls(*(new.select(old.columns) for new, old in zip(added, some[0], strict=True)))

        return summed_in_turn(shards, total, lambda usage: usage.uses.height)


def _places(tokens: Tokens) -> NDArray[np.uint8]:
    forms, tag, relation = tokens.types["form"], tokens.tag, tokens.relation
    place = is_among(relation, RELATIONS, "nsubj").view(np.uint8) * np.uint8(SUBJECT)
    determiners = np.flatnonzero(is_among(relation, RELATIONS, "det", "nmod:poss"))
    place[determiners + tokens.head[determiners]] = DETERMINED
    opens = forms.is_in(['"', "'", ":", "“", "‘", "«", "•", "¿", "¡", "—"])
    place[1:][tokens.spread(opens)[:-1]] = OPENING
    place[tokens.sentence_starts[:-1]] = OPENING
    names = np.flatnonzero(tag == TAGS.index("PROPN"))
    place[names[beside(np.ones(len(names), np.bool_), names, tokens)]] = IN_NAME
    minor = tokens.spread(MINOR[codes(tokens.types["upos"])])
    place[capitals_in_titles(forms, minor, tokens.type, tokens.sentence)] = OPENING
    return place


def beside(marked: NDArray[np.bool_], rows: NDArray[np.intp], tokens: Tokens) -> NDArray[np.bool_]:
    """Mark those of some rising rows that have a `marked` one next to them in their sentence."""
    opens = np.zeros(len(tokens) + 1, np.bool_)
    opens[tokens.sentence_starts] = True
    adjacent = (np.diff(rows) == 1) & ~opens[rows[1:]]
    found = np.zeros(len(rows), np.bool_)
    found[:-1] = marked[1:] & adjacent
    found[1:] |= marked[:-1] & adjacent
    return found


def _company(tokens: Tokens, place: NDArray[np.uint8]) -> pl.DataFrame:
    forms, tag, head = tokens.types["form"], tokens.tag, tokens.head
    rows = np.flatnonzero(is_among(tag, TAGS, "NOUN", "PROPN") & (head != 0))
    # The parts of a name say nothing about the company that it keeps.
    rows = rows[(place[rows] != IN_NAME) | (tag[rows + head[rows]] != TAGS.index("PROPN"))]
    own, lemmas = tokens.type[rows], tokens.types["lemma"].hash().to_numpy()
    context = lemmas[tokens.type[rows + head[rows]]] + tokens.relation[rows]
    # The tagger takes many an odd spelling for a name.
    is_name = forms.str.contains(r"^\p{Lu}\p{Ll}{2,}$") & (tokens.types["upos"] == "PROPN")
    acronym, name = acronyms_among(forms)[own], is_name.to_numpy()[own]
    tables = []
    for chosen, value in ((name & ~acronym, True), (~name & ~acronym, False)):
        keys, counts = np.unique(context[chosen], return_counts=True)
        tables.append(pl.DataFrame({"context": keys, "count": counts}).with_columns(is_name=value))
    acronyms = pl.DataFrame({"context": context[acronym], "form": forms[own[acronym]]})
    return pl.concat([*tables, acronyms.with_columns(count=pl.lit(1, pl.Int64))], how="diagonal")
