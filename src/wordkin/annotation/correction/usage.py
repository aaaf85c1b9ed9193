"""What a token table shows about its words, as counts that add up over a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import polars.selectors as cs
import xxhash
from numpy.typing import NDArray

from wordkin.annotation.titles import MINOR, capitals_in_titles
from wordkin.core.files import save_table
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
    def of(cls, tokens: pl.DataFrame) -> "Usage":
        forms, lemmas = distinct(tokens["form"]), distinct(tokens["lemma"])
        form, lemma, tag = (codes(tokens[name]) for name in ("form", "lemma", "upos"))
        pair = form.astype(np.uint32) * np.uint32(len(TAGS)) + tag
        lemma_of = np.zeros(len(forms) * len(TAGS), lemma.dtype)
        lemma_of[pair] = lemma
        place = _places(tokens)
        keys, counts = np.unique(pair * np.uint32(len(PLACES)) + place, return_counts=True)
        pairs, rows = np.unique(keys // len(PLACES), return_inverse=True)
        by_place = np.zeros((len(PLACES), len(pairs)), np.int64)
        by_place[keys % len(PLACES), rows] = counts
        uses = {
            "form": forms.gather(pairs // len(TAGS)),
            "lemma": lemmas.gather(lemma_of[pairs]),
            "upos": pl.Series(TAGS, dtype=UPOS).gather(pairs % len(TAGS)),
            "count": by_place.sum(0),
            "alone": by_place[:IN_NAME].sum(0),
            "inside": by_place[:OPENING].sum(0),
            "subject": by_place[SUBJECT],
            "determined": by_place[DETERMINED],
        }
        words = pl.DataFrame(uses).filter(pl.col("form").str.contains(r"\p{L}"))
        return cls(words, _company(tokens, place))

    def save(self, folder: Path) -> None:
        for name, table in self._asdict().items():
            save_table(table, folder / f"{name}.parquet")

    @classmethod
    def sum(cls, folders: Sequence[Path]) -> "Usage":
        """Add up the usage that folders hold, a part at a time."""

        def total(name: str, *keys: str) -> pl.DataFrame:
            stacked = pl.scan_parquet([f / f"{name}.parquet" for f in folders], glob=False)
            # Models of two versions may have given one form two lemmas.
            sums = stacked.group_by(keys).agg(
                cs.by_name("lemma", require_all=False).min(), cs.signed_integer().sum()
            )
            return sums.collect(engine="streaming")

        return cls(total("uses", "form", "upos"), total("company", "context", "is_name", "form"))


def beside(marked: NDArray[np.bool_], tokens: pl.DataFrame) -> NDArray[np.bool_]:
    """Mark the tokens that have a marked one next to them in their sentence."""
    sentence = tokens["sentence"].to_numpy()
    same = sentence[1:] == sentence[:-1]
    before: NDArray[np.bool_] = np.append(marked[1:] & same, False)
    after: NDArray[np.bool_] = np.append(False, marked[:-1] & same)
    return before | after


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
        used, numbers = np.unique(lemma, return_inverse=True)
        # Polars's own hashes change with its version, and these are stored.
        hashes = map(xxhash.xxh3_64_intdigest, lemmas.gather(used).cast(pl.Binary).to_list())
        return np.fromiter(hashes, np.uint64, len(used))[numbers] + kind.astype(np.uint64)

    keys, counts = np.unique((2 * context + is_name)[~acronym], return_counts=True)
    words = {"context": hashed(keys // 2), "is_name": keys % 2 == 1, "count": counts}
    acronyms = pl.DataFrame({"context": hashed(context[acronym]), "form": forms[own[acronym]]})
    counted = acronyms.with_columns(count=pl.lit(1, pl.Int64))
    return pl.concat([pl.DataFrame(words), counted], how="diagonal")
