"""Synonyms, opposites, broader words and siblings, as rows of the relation table."""

from functools import partial

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.executor import Executor
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.relations.candidates import pair_rows
from wordkin.relations.cycles import acyclic
from wordkin.relations.mentions import SAME_SENTENCE, quote
from wordkin.relations.network import OUTPUTS, Network, weights_file
from wordkin.relations.patterns import PATTERNS
from wordkin.relations.reasons import FACTS, SHOWN_BY, reasons
from wordkin.relations.survey import Survey
from wordkin.similarity.evidence import Evidence
from wordkin.thesaurus.relations import MARKED

# For each of `OUTPUTS`: the least chance at which a pair is kept, and what its chance is multiplied
# by to choose among kinds. WordNet files many synonyms as siblings or under each other.
LEAST = np.array([0.1, 0.1, 0.2, 0.2, 0.2])
_PREFERENCE = np.array([2.0, 4.0, 1.0, 1.0, 0.7])
_SAME_START = 4  # letters
_SYNONYM, _OPPOSITE, _BROADER, _NARROWER, _ = range(len(OUTPUTS))


def kind_rows(
    survey: Survey, corpus: Corpus, spelled: pl.DataFrame, executor: Executor
) -> pl.DataFrame:
    """Judge the candidates, but for the pairs that are `spelled` as variants or abbreviations."""
    network = Network.load(weights_file(survey.is_blended))
    judged = list(survey.map(partial(judge, network), executor))
    if not judged:
        return pl.DataFrame()
    pairs, words = pl.concat(judged), survey.words.cast({"pos": pl.String})
    own, other = words[pairs["row"]], words[pairs["other_row"]]
    pairs = pairs.with_columns(
        word=own["word"], pos=own["pos"], other=other["word"], other_pos=other["pos"]
    )
    pairs = consistent(pairs, spelled).with_columns(entry="word", other_entry="other")
    return pairs.join(_quoted(pairs, survey.mentions, corpus, executor), "pair", "left")


def choose(chances: Array, evidence: Evidence) -> tuple[Array, Array]:
    """Give each pair's place in `OUTPUTS`, or -1 for no kind, and that kind's chance."""

    def has(*names: str) -> Array:
        found: Array = np.any([evidence[name] > 0 for name in names], axis=0)
        return found

    chances, is_phrase = chances.copy(), has("gaps", "other_gaps")
    # WordNet has the phrasal verbs, and "clear out" may well mean "clear".
    synonym, plain = chances[_SYNONYM], ~(has("is_VERB") & is_phrase)
    # It has only set phrases and famous names, which have synonyms far more often than others.
    synonym[plain & (is_phrase | has("capitals", "other_capitals"))] /= 2
    # Where it denies that two words with one start are synonyms, it is right ("moral", "morale").
    # Where it denies that others are, it often just lacks the pair.
    one_start = (evidence["prefix"] >= _SAME_START) | has("starts_with", "other_starts_with")
    synonym[plain & one_start] /= 3
    # "IL-6" is not "IL-8", nor "GFP-myosin" "myosin", however alike their uses are.
    synonym[has("negated", "opposed", "labels_differ") | (plain & has("has_part"))] = 0
    synonym[3 * chances[_OPPOSITE] > synonym] = 0
    merit = np.where(chances >= LEAST[:, None], chances * _PREFERENCE[:, None], 0)
    for kind, name in ((_BROADER, "has_head"), (_NARROWER, "other_has_head")):
        merit[kind, has(name)] = np.inf
        chances[kind, has(name)] = chances[kind, has(name)].clip(min=MARKED)
    kinds = merit.argmax(axis=0)
    return np.where(merit.any(axis=0), kinds, -1), chances[kinds, np.arange(len(kinds))]


def judge(network: Network, pairs: Array, evidence: Evidence) -> pl.DataFrame:
    """List the pairs that have a kind, each with its narrower word first, and their reasons."""
    kinds, confidence = choose(network.chances(evidence), evidence)
    kept = np.flatnonzero(kinds >= 0)
    (rows, others), turned = pair_rows(pairs[kept]), kinds[kept] == _NARROWER

    def facing(name: str) -> pl.Series:
        """Give a fact as it is once the pair is turned, or nulls if the build lacks it."""
        if name not in evidence:
            return pl.Series(name, dtype=pl.Float32).extend_constant(None, len(kept))
        other = name.removeprefix("other_") if name.startswith("other_") else f"other_{name}"
        own, opposite = evidence[name][kept], evidence.get(other, evidence[name])[kept]
        return pl.Series(name, np.where(turned, opposite, own), pl.Float32, nan_to_null=True)

    table = pl.DataFrame(list(map(facing, FACTS))).with_columns(
        kind=pl.Series(OUTPUTS).gather(np.where(turned, _BROADER, kinds[kept]))
    )
    return table.select(
        "kind",
        "has_head",
        pair=pairs[kept],
        row=np.where(turned, others, rows),
        other_row=np.where(turned, rows, others),
        confidence=confidence[kept].astype(np.float64),
        count=pl.col("shared_sentences").fill_null(0).cast(pl.Int64),
        reasons=reasons(),
    )


def consistent(pairs: pl.DataFrame, spelled: pl.DataFrame) -> pl.DataFrame:
    """Drop what contradicts a surer pair, whatever their parts of speech, and break cycles."""

    def unordered(first: str, second: str) -> list[pl.Expr]:
        sides = pl.col(first, second).str.to_lowercase()
        return [pl.min_horizontal(sides).alias("a"), pl.max_horizontal(sides).alias("b")]

    kind = pl.col("kind")
    same = pl.concat(
        spelled.select(unordered(*sides)) for sides in (("word", "other"), ("entry", "other_entry"))
    )
    pairs = pairs.with_columns(unordered("word", "other")).filter(pl.col("a") != pl.col("b"))
    pairs = pairs.join(same, ["a", "b"], "anti")
    opposed = pairs.filter(kind == "opposite").select("a", "b", kind=pl.lit("synonym"))
    pairs = pairs.join(opposed, ["a", "b", "kind"], "anti")
    pairs = pairs.filter(~pl.col("pair").is_in(_across_opposites(pairs).implode()))
    links = pairs.filter(kind == "broader").sort("has_head", "confidence", "pair", descending=True)
    links = links.filter(acyclic(links["row"].to_numpy(), links["other_row"].to_numpy()))
    return pl.concat([pairs.filter(kind != "broader"), links])


def _across_opposites(pairs: pl.DataFrame) -> pl.Series:
    """Find the synonyms and broader links that join a word to a likely synonym of its opposite.

    "Reduce" is used much as "increase" is, but it is also a synonym of "decrease". Of two such
    links, one stays only if it is over twice as sure as the other.
    """
    one_way = pairs.select("pair", "kind", "confidence", a="row", b="other_row").filter(
        pairs["has_head"] == 0
    )
    both = pl.concat([one_way, one_way.with_columns(a="b", b="a")])
    opposite = both.filter(pl.col("confidence") >= MARKED, kind="opposite").select("a", via="b")
    synonym = both.filter(kind="synonym").select("b", via="a", sure="confidence")
    found = both.filter(pl.col("kind").is_in(["synonym", "broader"])).join(
        opposite.join(synonym, "via"), ["a", "b"]
    )
    return found.filter(2 * pl.col("sure") >= pl.col("confidence"))["pair"]


def _quoted(
    pairs: pl.DataFrame, mentions: pl.DataFrame, corpus: Corpus, executor: Executor
) -> pl.DataFrame:
    """Find a sentence for each pair that has one, in a pattern that shows its kind if possible."""
    shows = [
        (kind, PATTERNS.index(name) if name else SAME_SENTENCE, rank)
        for kind, names in SHOWN_BY.items()
        for rank, name in enumerate([*names, None])
    ]
    ranks = pl.DataFrame(
        shows, {"kind": pl.String, "pattern": pl.Int8, "rank": pl.Int8}, orient="row"
    )
    wanted = pairs.select("pair", "kind", backwards=pl.col("row") < pl.col("other_row"))
    found = mentions.join(wanted, "pair").join(ranks, ["kind", "pattern"], "left")
    rank = pl.when(pl.col("turned") <= pl.col("backwards")).then("rank").fill_null(len(PATTERNS))
    best = found.sort(rank, "awkwardness").unique("pair", keep="first")
    by_shard = best.select("shard", "pair", "first", "last").partition_by("shard", as_dict=True)
    sources = enumerate(shard_sources(corpus))
    jobs = ((source, by_shard[number,]) for number, source in sources if (number,) in by_shard)
    none = pl.Schema({"pair": pl.Int64(), "sentence": pl.String(), "document": pl.String()})
    quoted = executor.map(quote, jobs, "Quoting sentences", len(by_shard))
    return pl.concat([none.to_frame(), *(some.select(*none) for some in quoted)])
