"""A build that can be given away. It is made of what is known to be safe, not by taking out."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from wordkin.core.storage import BUILD_MARK, fingerprint
from wordkin.core.store import Store
from wordkin.core.tokens import NONE
from wordkin.lab.exports.spaces import build_of
from wordkin.lab.manifest import CorpusSummary, Manifest
from wordkin.thesaurus.exports.base import EXPORTS, Export, Selection
from wordkin.thesaurus.exports.review import ReviewSheet
from wordkin.thesaurus.lookup import Lexicon
from wordkin.thesaurus.review import REVIEW_FILE
from wordkin.thesaurus.spreadsheets import guarded
from wordkin.thesaurus.storing import save_thesaurus
from wordkin.thesaurus.thesaurus import Thesaurus

if TYPE_CHECKING:
    from wordkin.space.space import Space, Vectors


@EXPORTS.register("share")
class Shareable(Export):
    """A build folder for similar, explain and serve, without sentences, counts or file names."""

    kind = "folder"

    def write(self, selection: Selection, path: Path) -> None:
        from wordkin.space.storing import save_space

        build = build_of(selection)
        space = build.space
        if re.search(r"\bdocument\b", build.manifest.recipe.contexts):
            space = _with_numbered_documents(space)
        saves = {
            "space": partial(save_space, space),
            "thesaurus": partial(save_thesaurus, _listed(selection)),
        }
        # Under the original's names, a later build in this folder would take these for its own.
        parts = {s: f"{s}-{fingerprint('shared', build.manifest.parts[s])}" for s in saves}
        for stage, save in saves.items():
            Store(path).put(parts[stage], save)
        manifest = _anonymous(build.manifest, parts)
        manifest.write(path)
        (path / BUILD_MARK).touch()
        if selection.decisions:
            decided = pl.DataFrame(selection.decisions, orient="row").drop("note")
            ReviewSheet().write_table(decided.select(guarded(pl.all())), path / REVIEW_FILE)


def _listed(selection: Selection) -> Thesaurus:
    """Only the selected pairs, and none of the words too rare for an entry, such as addresses."""
    thesaurus, pairs = selection.thesaurus, selection.pairs
    assert thesaurus.lexicon
    lexicon = thesaurus.lexicon()
    return replace(
        thesaurus,
        offsets=np.searchsorted(pairs["row"].to_numpy(), np.arange(len(thesaurus) + 1)),
        neighbors=pairs["neighbor_row"].to_numpy(),
        scores=pairs["score"].to_numpy(),
        lexicon=lambda: Lexicon(lexicon.forms, lexicon.removed.clear()),
    )


def _with_numbered_documents(space: "Space") -> "Space":
    """A document, as a context, is named by its file's path."""
    is_document = (pl.col("relation") == "in") & (pl.col("context_pos") == NONE)
    tables = ((v.unreduced or v).context_table for v in space.parts.values())
    names = pl.concat(table.filter(is_document)["context"] for table in tables).unique().sort()
    numbered = pl.col("context").replace(names, [f"document {n + 1}" for n in range(len(names))])

    def renamed(vectors: "Vectors") -> "Vectors":
        if vectors.unreduced:
            return replace(vectors, unreduced=renamed(vectors.unreduced))
        context = pl.when(is_document).then(numbered).otherwise("context")
        return replace(vectors, contexts=vectors.context_table.lazy().with_columns(context))

    return replace(space, parts={tag: renamed(vectors) for tag, vectors in space.parts.items()})


def _anonymous(manifest: Manifest, parts: dict[str, str]) -> Manifest:
    read = manifest.corpus
    return Manifest(
        recipe=manifest.recipe,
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
    )
