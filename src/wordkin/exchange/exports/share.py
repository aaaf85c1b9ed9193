"""A build that can be given away. It is made of what is known to be safe, not by taking out."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from wordkin.core.spreadsheets import guarded
from wordkin.core.storage import BUILD_MARK, fingerprint
from wordkin.core.store import Store
from wordkin.corpus.summary import CorpusSummary
from wordkin.exchange.exports.base import EXPORTS, Export, ExportData
from wordkin.exchange.exports.review import ReviewSheet
from wordkin.exchange.exports.spaces import anonymous_space
from wordkin.pipeline.manifest import Manifest
from wordkin.pipeline.saving import manifest_of
from wordkin.review.review import REVIEW_FILE
from wordkin.thesaurus.filters import word_key, word_keys
from wordkin.thesaurus.storing import save_thesaurus
from wordkin.thesaurus.thesaurus import Thesaurus


@EXPORTS.register("share")
class Shareable(Export):
    """A build folder for similar, explain and serve, without sentences, counts or file names."""

    kind = "folder"

    def write(self, data: ExportData, path: Path) -> None:
        from wordkin.space.storing import save_space

        thesaurus = data.thesaurus
        saves = {
            "space": partial(save_space, anonymous_space(thesaurus)),
            "thesaurus": partial(save_thesaurus, _listed(data)),
        }
        # Under the original's names, a later build in this folder would take these for its own.
        parts = {s: f"{s}-{fingerprint('shared', thesaurus.origin.recipe)}" for s in saves}
        for stage, save in saves.items():
            Store(path).put(parts[stage], save)
        manifest = _anonymous(manifest_of(thesaurus, parts), parts, thesaurus)
        manifest.write(path)
        (path / BUILD_MARK).touch()
        if data.decisions:
            decided = pl.DataFrame(data.decisions, orient="row").drop("note")
            ReviewSheet().write_table(decided.select(guarded(pl.all())), path / REVIEW_FILE)


def _listed(data: ExportData) -> Thesaurus:
    """Only the selected pairs, and none of the words too rare for an entry, such as addresses."""
    thesaurus, pairs = data.thesaurus, data.pairs
    lists = replace(
        thesaurus.lists,
        offsets=np.searchsorted(pairs["row"].to_numpy(), np.arange(len(thesaurus) + 1)),
        neighbors=pairs["neighbor_row"].to_numpy(),
        scores=pairs["score"].to_numpy(),
    )
    return Thesaurus(lists, thesaurus.corpus_words and thesaurus.corpus_words.for_sharing())


def _anonymous(manifest: Manifest, parts: dict[str, str], thesaurus: Thesaurus) -> Manifest:
    # The user's lists may name things that the corpus never mentions.
    entries = set(word_keys(thesaurus.words["word"]))
    lists = {
        name: tuple(word for word in listed if word_key(word) in entries)
        for name in ("words", "terms")
        if isinstance(listed := getattr(manifest.recipe, name), tuple)
    }
    read = manifest.corpus
    return Manifest(
        recipe=msgspec.structs.replace(manifest.recipe, **lists),
        corpus=CorpusSummary(
            files=[],
            skipped=[],
            encodings={},
            annotation=read.annotation,
            documents=read.documents,
            sentences=read.sentences,
            tokens=read.tokens,
            notes={},
            shards=[],
        ),
        parts=parts,
        entries=manifest.entries,
        removed=manifest.removed,
        is_distance=manifest.is_distance,
        language=manifest.language,
    )
