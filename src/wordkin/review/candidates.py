"""The pairs that a person is offered for review, best first."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from wordkin.review.decisions import Decision, pair_key
from wordkin.thesaurus.filters import Filter, chosen_relations, entry_spelling, word_keys
from wordkin.thesaurus.marks import pair_id
from wordkin.thesaurus.relations import MARKED
from wordkin.thesaurus.thesaurus import Thesaurus

CANDIDATES_PER_WORD = 10
CANDIDATES = pl.Schema(
    dict.fromkeys(["word", "pos", "neighbor", "neighbor_pos"], pl.String())
    | {"score": pl.Float32(), "rank": pl.Int32(), "kind": pl.String(), "confidence": pl.Float64()}
    | dict.fromkeys(["reasons", "sentence", "document"], pl.String())
)


def candidates(thesaurus: Thesaurus, wanted: Filter) -> pl.DataFrame:
    """List the pairs that pass a filter, each once, as `CANDIDATES` and their `key`.

    Those with a kind come by confidence, and then other neighbors, of frequent words first.
    Spellings such as "t-test" and "t test" would crowd out the pairs that need a person, and
    search engines take them for one. They are listed only if the kind "variant" is named.
    """
    tables = [CANDIDATES.to_frame()]
    if thesaurus.relation_table:
        tables.append(with_kinds(thesaurus, wanted, scored=True).select(*CANDIDATES))
    if not (thesaurus.relation_table and (wanted.kind or wanted.min_confidence)):
        pairs = replace(wanted, k=wanted.k or CANDIDATES_PER_WORD).pairs(thesaurus)
        pairs = pairs.with_columns(count=thesaurus.words["count"].gather(pairs["row"]))
        pairs = pairs.sort("count", descending=True, maintain_order=True)
        named = thesaurus.lists.to_frame(pairs).with_columns(pairs["rank"])
        tables.append(named.cast(dict.fromkeys(["pos", "neighbor_pos"], pl.String)))
    pairs = pl.concat(tables, how="diagonal_relaxed").select(*CANDIDATES)
    a, b = word_keys(pairs["word"]), word_keys(pairs["neighbor"])
    pairs = pairs.with_columns(key=pair_keys(a, b))
    if not (wanted.kind and "variant" in str(wanted.kind).lower()):
        a, b = (side.str.replace_all("-", " ", literal=True) for side in (a, b))
    pairs = pairs.filter(a != b)
    return pairs.filter(pl.col("key").is_first_distinct())


def undecided(thesaurus: Thesaurus, wanted: Filter, decisions: Iterable[Decision]) -> pl.DataFrame:
    """List the `candidates` that have no decision."""
    return candidates(thesaurus, wanted).filter(~is_among(pl.col("key"), decisions)).drop("key")


def with_kinds(thesaurus: Thesaurus, wanted: Filter, *, scored: bool) -> pl.DataFrame:
    """List the relations that pass a filter. Any limit on the lists keeps only listed pairs."""
    least = MARKED if wanted.min_confidence is None else wanted.min_confidence
    pairs = chosen_relations(thesaurus, replace(wanted, min_confidence=least))
    limits = replace(wanted, kind=None, min_confidence=None)
    if replace(limits, words=None, pos=None) != Filter():
        pairs = _with_scores(pairs, thesaurus, limits).drop_nulls("score")
    elif scored:
        pairs = _with_scores(pairs, thesaurus, limits)
    return pairs.with_columns(
        entry_spelling("word", "entry"),
        neighbor=entry_spelling("other", "other_entry"),
        neighbor_pos="other_pos",
    )


def _with_scores(pairs: pl.DataFrame, thesaurus: Thesaurus, limits: Filter) -> pl.DataFrame:
    """Add each relation's rank and score in its word's list, or else its score in the other's."""
    entries = thesaurus.words.select("word", pl.col("pos").cast(pl.String)).with_row_index("row")
    for side in ("", "other_"):
        named = entries.rename({"word": "entry"}).select(pl.all().name.prefix(side))
        pairs = pairs.join(named, [f"{side}entry", f"{side}pos"], "left", maintain_order="left")
    pairs = pairs.with_columns(there=pair_id("row", "other_row"), back=pair_id("other_row", "row"))
    listed = limits.pairs(thesaurus).select("score", "rank", there=pair_id("row", "neighbor_row"))
    asked = pl.concat([pairs["there"], pairs["back"]]).drop_nulls().implode()
    listed = listed.filter(pl.col("there").is_in(asked))
    pairs = pairs.join(listed, "there", "left", maintain_order="left")
    pairs = pairs.join(
        listed.select(back="there", other_score="score"), "back", "left", maintain_order="left"
    )
    return pairs.with_columns(pl.coalesce("score", "other_score"))


def pair_keys(words: pl.Series, neighbors: pl.Series) -> pl.Expr:
    """Join two columns of `word_keys` into a key for each pair, as `key_of` does."""
    ends = pl.lit(words), pl.lit(neighbors)
    return pl.concat_str(pl.min_horizontal(ends), pl.max_horizontal(ends), separator="\t")


def key_of(word: str, neighbor: str) -> str:
    return "\t".join(pair_key(word, neighbor))


def is_among(key: pl.Expr, decisions: Iterable[Decision]) -> pl.Expr:
    """Mark the rows whose key is that of a decision."""
    keys = pl.Series([key_of(*decision[:2]) for decision in decisions], dtype=pl.String)
    return key.is_in(keys.implode())
