"""The pairs that an export may state to be synonyms, opposites, or broader and narrower words.

Neighbors are not synonyms: "hot" and "cold" share their contexts. So these are the pairs that
somebody accepted, whether or not this build lists them, and undecided ones only if the build is
confident of their kind. Each comes in both directions, as `LINKS`, unless it is one-way.
"""

import logging
from collections.abc import Collection
from dataclasses import replace

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.tokens import CONTENT_TAGS, NONE
from wordkin.exchange.exports.base import ExportData, capitalized, printable
from wordkin.review.candidates import CANDIDATES_PER_WORD, is_among, pair_keys, with_kinds
from wordkin.review.decisions import ACCEPT, ONE_WAY
from wordkin.thesaurus.filters import Filter, word_key, word_keys
from wordkin.thesaurus.marks import marks
from wordkin.thesaurus.relations import CONFIDENT, CONVERSES, EQUIVALENTS, KINDS, MARKED

# `kind` is what the neighbor is to the word, or `ONE_WAY`. An accepted pair has no `confidence`.
LINKS = pl.Schema(
    dict.fromkeys(["word", "pos", "neighbor", "neighbor_pos", "kind"], pl.String())
    | {"confidence": pl.Float64()}
)
_NOMINALS = {"NOUN": "PROPN", "PROPN": "NOUN"}
_log = logging.getLogger("wordkin")


def synonym_links(data: ExportData, kinds: Collection[str]) -> pl.DataFrame:
    """List a synonym file's links of the kinds that it can hold: accepted ones, then any others."""
    links = _accepted(data).filter(pl.col("kind").is_in(list(kinds)))
    if links.is_empty() and not data.unreviewed:
        raise OptionError(
            "No pair is accepted yet that this format can hold, and neighbors are not synonyms: "
            "hot is like cold. Either accept pairs in the review file (`--to review` writes the "
            "sheet to fill in), or add --unreviewed to export the confident equivalents."
        )
    if data.unreviewed:
        links = pl.concat([links, _unreviewed(data)])
    links = _chosen(links, data.filter).filter(pl.col("kind").is_in(list(kinds)))
    if links.is_empty():
        _log.warning("No pair passes the filters, so the synonym file is empty.")
    return links


def thesaurus_links(data: ExportData, reviewed: bool) -> pl.DataFrame:
    """List the accepted links, and unless only `reviewed` ones count, the confident ones."""
    # A typed "Sofa" is the entry "sofa", unless it is an entry itself. "NO" is never "no".
    entries = data.thesaurus.words.select("word", typed=capitalized("word"))
    entries = entries.filter(~pl.col("typed").is_in(entries["word"].implode())).unique("typed")
    spelled = pl.col("word", "neighbor").replace(entries["typed"], entries["word"])
    links = _accepted(data).with_columns(spelled)
    if data.thesaurus.relation_table and not reviewed:
        wanted = data.filter
        any_rank = Filter(words=wanted.words, pos=wanted.pos, min_confidence=wanted.min_confidence)
        links = pl.concat([links, _confident(data, any_rank)])
    return _chosen(links, data.filter)


def term(word: pl.Expr) -> pl.Expr:
    """Tidy a word, or give null if it has no letter or digit: an analyser would drop it."""
    plain = printable(word).str.replace_all(r"\s+", " ").str.strip_chars()
    return pl.when(word.str.contains(r"[\p{L}\p{N}]")).then(plain).name.keep()


def _chosen(links: pl.DataFrame, wanted: Filter) -> pl.DataFrame:
    kinds = _both_ways(wanted.kinds) + [ONE_WAY] * ("synonym" in wanted.kinds)
    # The part of speech of a pair that this build lacks may be unknown, so --pos leaves it out.
    links = links.filter(wanted.entries(links), pl.col("kind").is_in(kinds))
    return links.with_columns(term(pl.col("word", "neighbor"))).drop_nulls(["word", "neighbor"])


def _both_ways(kinds: list[str]) -> list[str]:
    return [kind for kind in KINDS if kind in kinds or CONVERSES.get(kind) in kinds]


def _unreviewed(data: ExportData) -> pl.DataFrame:
    """List the undecided pairs of a synonym file: confident equivalents, unless told otherwise."""
    wanted = data.filter
    if not data.thesaurus.relation_table:
        _log.warning("This thesaurus has no kinds, so its neighbors stand in for synonyms.")
        return _neighbors(data)
    kinds = _both_ways(wanted.kinds) if wanted.kind else EQUIVALENTS
    links = _confident(data, replace(wanted, kind=kinds))
    return pl.concat([links, _neighbors(data)]) if wanted.min_confidence == 0 else links


def _confident(data: ExportData, wanted: Filter) -> pl.DataFrame:
    least = CONFIDENT if wanted.min_confidence is None else wanted.min_confidence
    pairs = with_kinds(data.thesaurus, replace(wanted, min_confidence=least), scored=False)
    pairs = _undecided(data, pairs.select(*LINKS))
    back = pairs.with_columns(
        pl.col("kind").replace(CONVERSES),
        word="neighbor",
        pos="neighbor_pos",
        neighbor="word",
        neighbor_pos="pos",
    )
    links = pl.concat([pairs, back])
    return links.sort("confidence", descending=True, maintain_order=True)


def _neighbors(data: ExportData) -> pl.DataFrame:
    """List each word's first neighbors as its synonyms, except those marked with a kind."""
    thesaurus, wanted = data.thesaurus, data.filter
    pairs = replace(wanted, k=wanted.k or CANDIDATES_PER_WORD).pairs(thesaurus)
    marked = marks(thesaurus.relation_table, thesaurus.words, MARKED)
    pairs = pairs.join(marked, ["row", "neighbor_row"], "anti", maintain_order="left")
    links = thesaurus.lists.to_frame(pairs).with_columns(kind=pl.lit("synonym"), confidence=0)
    return _undecided(data, links.select(*LINKS).cast(LINKS))


def _undecided(data: ExportData, pairs: pl.DataFrame) -> pl.DataFrame:
    if not (rows := [*data.decisions, *data.unclear]):
        return pairs
    key = pair_keys(word_keys(pairs["word"]), word_keys(pairs["neighbor"]))
    return pairs.filter(~is_among(key, rows))


def _accepted(data: ExportData) -> pl.DataFrame:
    """List the accepted pairs as typed, in the row's part of speech or each that both have."""
    tags_of: dict[str, list[str]] = {}
    by_count = data.thesaurus.words.sort("count", descending=True, maintain_order=True)
    for word, tag in by_count.select("word", "pos").rows() if data.decisions else ():
        tags_of.setdefault(word_key(word), []).append(tag)

    def tags(word: str, other: str, reviewed: str) -> list[str]:
        if reviewed in CONTENT_TAGS:
            return [reviewed]
        own, others = (tags_of.get(word_key(each), []) for each in (word, other))
        return [tag for tag in dict.fromkeys(own) if tag in others] or [*own, *others, NONE][:1]

    def own_tag(word: str, tag: str) -> str:
        """A row has one part of speech, but a name may be paired with a noun: Paris, city."""
        known, other = tags_of.get(word_key(word), []), _NOMINALS.get(tag, tag)
        return other if other in known and tag not in known else tag

    rows = []
    for row in (d for d in data.decisions if d.decision in (ACCEPT, ONE_WAY)):
        kind = ONE_WAY if row.decision == ONE_WAY else row.kind or "synonym"
        ways = [(row.word, row.neighbor, kind), (row.neighbor, row.word, CONVERSES.get(kind, kind))]
        for word, neighbor, seen in ways[:1] if kind == ONE_WAY else ways:
            for tag in tags(word, neighbor, row.pos.upper()):
                rows.append(
                    (word, own_tag(word, tag), neighbor, own_tag(neighbor, tag), seen, None)
                )
    return pl.DataFrame(rows, schema=LINKS, orient="row")
