"""A build that can be given away, put together only from what is known to be safe."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import polars as pl

from wordkin.core.files import BUILD_MARK, fingerprint
from wordkin.core.spreadsheets import guarded
from wordkin.core.store import Store
from wordkin.corpus.summary import CorpusSummary
from wordkin.exchange.exports.base import EXPORTS, Export, ExportData
from wordkin.exchange.exports.review import ReviewSheet
from wordkin.exchange.exports.spaces import numbered, space_with_contexts
from wordkin.pipeline.manifest import Manifest
from wordkin.pipeline.saving import manifest_of
from wordkin.review.review import REVIEW_FILE
from wordkin.thesaurus.filters import word_key, word_keys
from wordkin.thesaurus.thesaurus import Thesaurus
from wordkin.thesaurus.thesaurus_files import save_thesaurus

if TYPE_CHECKING:
    from wordkin.space.space import Space


@EXPORTS.register("share")
class Shareable(Export):
    """A build for similar, explain and serve, without sentences, rare words or file names."""

    kind = "folder"

    def write(self, data: ExportData, path: Path) -> None:
        from wordkin.space.space_files import save_space

        thesaurus, least = data.thesaurus, _least_count(data.thesaurus)
        saves = {
            "space": partial(save_space, _without_rare_words(thesaurus, least)),
            "thesaurus": partial(save_thesaurus, _filtered(data, least)),
        }
        if thesaurus.relation_table:
            chosen = replace(thesaurus.relation_table, pairs=data.relations.lazy())
            saves["relations"] = partial(chosen.for_sharing().save)
        # Under the original's names, a later build in this folder would take these for its own.
        parts = {s: f"{s}-{fingerprint('shared', thesaurus.origin.recipe)}" for s in saves}
        for stage, save in saves.items():
            Store(path).put(parts[stage], save)
        # The user's lists and decisions may name rare words, or ones that the corpus lacks.
        entries = set(word_keys(thesaurus.words["word"]))
        _anonymous(manifest_of(thesaurus, parts), entries).write(path)
        (path / BUILD_MARK).touch()
        decisions = [d for d in data.decisions if entries >= {*map(word_key, d[:2])}]
        if decisions:
            decided = pl.DataFrame(decisions, orient="row").drop("note")
            ReviewSheet().write_table(decided.select(guarded(pl.all())), path / REVIEW_FILE)


def _least_count(thesaurus: Thesaurus) -> int:
    """Find how often a word had to be seen to get an entry."""
    recipe = thesaurus.origin.recipe
    rarest = thesaurus.words.group_by("pos").agg(pl.col("count").min())["count"].to_list()
    # A limit on the number of words sets a higher bar, which differs by part of speech.
    return int(max(rarest) if recipe.get("max_words") else recipe.get("min_count", min(rarest)))


def _without_rare_words(thesaurus: Thesaurus, least: int) -> "Space":
    """Number the contexts that may name a rare word. The weights, and so the scores, stay."""
    from wordkin.counting.links import PREPOSITION

    space = space_with_contexts(thesaurus)
    if least <= 1:
        return space
    context, relation = pl.col("context"), pl.col("relation").cast(pl.String)
    common = thesaurus.words["word"]
    if thesaurus.corpus_words:
        others = thesaurus.corpus_words.removed.filter(pl.col("count") >= least)
        common = pl.concat([common, others.select("word").collect()["word"]])
    if thesaurus.origin.corpus.get("annotation") == "triples":
        # These contexts have no counts, but each word that has one is a time that it was seen.
        common = pl.concat([common, _had_by(space, "context", least)])
        rare_relation = ~relation.is_in(_had_by(space, "relation", least).implode())
    else:
        prepositions = (PREPOSITION + common.str.to_lowercase()).implode()
        rare_relation = relation.str.starts_with(PREPOSITION) & ~relation.is_in(prepositions)
    rare = ~context.is_in(common.implode()) & ~context.str.contains(r"^document \d+$")
    space = numbered(space, "context", rare, "rare word")
    return numbered(space, "relation", rare_relation, "rare relation")


def _had_by(space: "Space", column: str, least: int) -> pl.Series:
    """List the contexts' names or relations that at least so many words have."""
    plain = (vectors.unreduced or vectors for vectors in space.parts.values())
    names = pl.col(column).cast(pl.String)
    tables = (v.context_table.select(names, words=pl.Series(v.context_words)) for v in plain)
    totals = pl.concat(tables).group_by(column).sum()
    return totals.filter(pl.col("words") >= least)[column]


def _filtered(data: ExportData, least: int) -> Thesaurus:
    """Keep the chosen pairs, and of the corpus's other words only the entries' common forms."""
    thesaurus, pairs = data.thesaurus, data.pairs
    lists = replace(
        thesaurus.lists,
        offsets=np.searchsorted(pairs["row"].to_numpy(), np.arange(len(thesaurus) + 1)),
        neighbors=pairs["neighbor_row"].to_numpy(),
        scores=pairs["score"].to_numpy(),
    )
    return Thesaurus(lists, thesaurus.corpus_words and thesaurus.corpus_words.for_sharing(least))


def _anonymous(manifest: Manifest, entries: set[str]) -> Manifest:
    lists = {
        name: tuple(word for word in listed if word_key(word) in entries)
        for name in ("words", "terms")
        if isinstance(listed := getattr(manifest.recipe, name), tuple)
    }
    from wordkin.pipeline.blend import without_paths  # which loads SciPy

    read = manifest.corpus
    return Manifest(
        recipe=msgspec.structs.replace(without_paths(manifest.recipe), **lists),
        corpus=CorpusSummary(
            annotation=read.annotation,
            documents=read.documents,
            sentences=read.sentences,
            tokens=read.tokens,
        ),
        parts=manifest.parts,
        entries=manifest.entries,
        removed=manifest.removed,
        is_distance=manifest.is_distance,
        language=manifest.language,
    )
