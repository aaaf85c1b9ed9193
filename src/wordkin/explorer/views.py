"""What each page shows, as plain data. The docstrings are those of the JSON API."""

from contextlib import suppress
from typing import Annotated, Any

import polars as pl
from fastapi import Query

from wordkin.core.tokens import content_tags
from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.wording import tag
from wordkin.queries.contexts import DEPTH, by_relation, sketch_difference, strongest_contexts
from wordkin.queries.sentences.quoter import Quote
from wordkin.queries.sentences.uses import Use
from wordkin.queries.shift import OnlyInOneError, readings_in_either, shift
from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.marks import by_kind
from wordkin.thesaurus.neighborhood import links_among, rank_of, senses_among
from wordkin.thesaurus.relations import KINDS, Relation

Data = dict[str, Any]
Text = Annotated[str, Query(max_length=300)]
Depth = Annotated[int, Query(ge=1, le=1000)]
# Senses reach no further down a list.
Listed = Annotated[int, Query(ge=1, le=100)]

_GRAPH_WORDS = 20


def complete(build: LoadedBuild, prefix: Text) -> Data:
    """The entries that a half-typed word may become."""
    entries = build.completer.complete(prefix)
    return {"completions": [entry.to_dict() | {"kind": tag(entry.pos)} for entry in entries]}


def word(
    build: LoadedBuild, word: Text, pos: Text = "", k: Listed = 24, quote: bool = True
) -> Data:
    """A word's relations, neighbors, senses and strongest contexts; with `quote`, sentences."""
    thesaurus = build.thesaurus
    row = thesaurus.resolver.find(word, pos or None)
    entry, groups = thesaurus.marked.entry(row, k), senses_among(thesaurus, row, k)
    sense_of = {at: sense for sense, group in enumerate(groups) for at in group}
    contexts = strongest_contexts(build.opened, entry.word, entry.pos)
    rows = dict.fromkeys([*thesaurus.resolver.readings(word), *thesaurus.resolver.rows(entry.word)])
    readings = [thesaurus.lists.entry(other, 1) for other in rows if other != row]
    has_kinds = bool(thesaurus.relation_table)
    related = by_kind(thesaurus.relations(word, entry.pos), entry.word) if has_kinds else {}
    return entry.to_dict() | {
        "typed": word,
        "note": thesaurus.resolver.note(word),
        "readings": [{"word": e.word, "pos": e.pos, "count": e.count} for e in readings],
        "is_distance": thesaurus.is_distance,
        "listed": int(thesaurus.lists.offsets[row + 1] - thesaurus.lists.offsets[row]),
        "neighbors": [
            n._asdict() | {"sense": sense_of[at], "mark": n.mark} for at, n in enumerate(entry)
        ],
        "relations": [_said(r) | {"heading": h} for h, group in related.items() for r in group],
        "senses": groups,
        "graphed": min(k, _GRAPH_WORDS),
        "links": links_among(thesaurus, row, min(k, _GRAPH_WORDS)),
        "sketch": by_relation(contexts),
        **_in_use(build, entry, contexts, quote),
    }


def _said(relation: Relation) -> Data:
    return relation._asdict() | {"link": KINDS[relation.kind]}


def senses(build: LoadedBuild, word: Text, pos: Text = "") -> Data:
    """Each of a word's senses: its neighbors, its typical contexts, and sentences for those."""
    entry, found = build.thesaurus.similar(word, pos or None), []
    for sense in build.thesaurus.senses(entry.word, entry.pos):
        quoted = _in_use(build, entry, sense.contexts)
        found.append(sense.to_dict() | quoted | {"sketch": by_relation(sense.contexts, 6, 5)})
    return {"word": entry.word, "pos": entry.pos, "senses": found}


def _in_use(build: LoadedBuild, entry: Entry, contexts: pl.DataFrame, quote: bool = True) -> Data:
    return _quoted(build, build.quoter.illustrations(entry, contexts) if quote else None)


def _quoted(build: LoadedBuild, quotes: list[Quote] | None) -> Data:
    """Give some sentences, or None if they were not asked for."""
    return {
        "sentences": quotes and [quote.to_dict() for quote in quotes],
        "no_sentences": build.quoter.unavailable_reason,
    }


def pair(build: LoadedBuild, word: Text, other: Text, pos: Text = "", quote: bool = True) -> Data:
    """Two words' kind, score, and shared and own contexts by relation; with `quote`, sentences."""
    thesaurus = build.thesaurus
    why = thesaurus.explain(word, other, pos or None, most=DEPTH)
    row, other_row = thesaurus.resolver.find_pair(why.word, why.other, why.pos)
    counts = thesaurus.lists.columns[2]
    return {
        "word": why.word,
        "other": why.other,
        "pos": why.pos,
        "counts": [counts[row], counts[other_row]],
        "ranks": [rank_of(thesaurus, row, other_row), rank_of(thesaurus, other_row, row)],
        "measure": why.measure,
        "score": why.score,
        "relation": why.relation and _said(why.relation),
        "is_distance": thesaurus.is_distance,
        "steps": [step._asdict() for step in why.steps],
        "shared_contexts": why.shared.height,
        "shared": why.shared.head(8).to_dicts(),
        "relations": sketch_difference(why),
        **_quoted(build, build.quoter.evidence(why, 4) if quote else None),
    }


def sentences(
    build: LoadedBuild,
    word: Text,
    relation: Text,
    context: Annotated[str, Query(max_length=2000)],
    context_pos: Text,
    other: Text = "",
    pos: Text = "",
    most: Annotated[int, Query(ge=1, le=200)] = 10,
) -> Data:
    """Sentences with a word, and perhaps another, in one context."""
    index = build.thesaurus.resolver
    rows = index.find_pair(word, other, pos or None) if other else [index.find(word, pos or None)]
    words, tags, _ = build.thesaurus.lists.columns
    uses = [Use(words[row], tags[row], relation, context, context_pos) for row in rows]
    found = build.quoter.concordance(uses, most)
    return uses[0]._asdict() | {
        "other": uses[1].word if other else None,
        "most": most,
        **_quoted(build, [quote for quotes in found.values() for quote in quotes]),
    }


def compare(
    build: LoadedBuild, against: LoadedBuild, word: Text, pos: Text = "", k: Depth = 20
) -> Data:
    """A word in two builds: the neighbors that it kept, lost and gained, and its contexts.

    If one build has no entry, the answer is 404, with the other's as the only one of `sides`.
    """
    thesauri = build.thesaurus, against.thesaurus
    try:
        moved = shift(*thesauri, word, pos or None, k)
    except OnlyInOneError as lone:
        entries = [(build if lone.side == "first" else against, lone.entry)]
        outcome: Data = {"only_in": lone.side, "error": str(lone)}
    else:
        entries = [(build, moved.first), (against, moved.second)]
        outcome = {"only_in": None, "kept": moved.kept, "lost": moved.lost, "gained": moved.gained}
    sides = []
    for side, entry in entries:
        contexts = strongest_contexts(side.opened, entry.word, entry.pos)
        about = {"build": side.name, "sketch": by_relation(contexts, 6, 5)}
        sides.append(entry.to_dict() | about | _in_use(side, entry, contexts))
    readings = [{"word": w, "pos": tag} for w, tag in readings_in_either(*thesauri, word)]
    shown = {"word": sides[0]["word"], "pos": sides[0]["pos"]}
    return shown | outcome | {"sides": sides, "readings": [r for r in readings if r != shown]}


def changes(
    build: LoadedBuild,
    against: LoadedBuild,
    pos: Text = "",
    most: Depth = 50,
    start: Annotated[int, Query(ge=0, le=1 << 31)] = 0,
) -> Data:
    """The words that changed most, after the first `start` of their `total`.

    Until they are measured, the answer is 202 and `pending`.
    """
    tags = content_tags(pos)
    with suppress(TimeoutError):
        report = build.changes(against).result(timeout=0.5)
        listed = report.items.filter(pl.col("pos").is_in(tags)) if tags else report.items
        return report.summary | {
            "pos": pos,
            "tags": report.items["pos"].unique().sort().to_list(),
            "start": start,
            "most": most,
            "total": listed.height,
            "largest": listed["change"].max(),
            "words": listed.slice(start, most).to_dicts(),
        }
    return {"pending": True}


def about(build: LoadedBuild) -> Data:
    """How a build was made: its recipe, its corpus and what each cut removed."""
    manifest = build.opened.manifest
    return {"summary": manifest.describe(), "manifest": manifest.to_dict()}
