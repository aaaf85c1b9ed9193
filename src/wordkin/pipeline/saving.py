"""Saving a thesaurus that was made a stage at a time as a build folder."""

import uuid
from functools import partial
from os import PathLike
from pathlib import Path

import msgspec

from wordkin.core.errors import BuildError, OptionError
from wordkin.core.files import fingerprint
from wordkin.core.options import checked
from wordkin.core.store import MANIFEST, writing
from wordkin.pipeline.folder import Build, open_build
from wordkin.pipeline.manifest import Manifest, holds_grid
from wordkin.thesaurus.thesaurus import Thesaurus
from wordkin.thesaurus.thesaurus_files import save_thesaurus

# What is said of a matrix that came from outside, in place of a recipe's defaults.
_GIVEN_MATRIX = {"contexts": "as given", "weighting": "as given", "min_count": 1}
_NO_CORPUS = {
    "files": [],
    "skipped": [],
    "encodings": {},
    "annotation": "not kept",
    "documents": 0,
    "sentences": 0,
    "tokens": 0,
    "notes": {},
}


@checked
def save(thesaurus: Thesaurus, folder: str | PathLike[str]) -> Build:
    """Save a thesaurus and its space as a build, which every command opens.

    The build holds no corpus, so it quotes no sentences.

    Args:
        thesaurus: The result of `search`, `build` or `load`.
        folder: A new or empty folder, or one that an earlier `save` made.

    Returns:
        The saved build, opened.

    Example:
        >>> lin = wk.search(build.space, measure="lin", k=20)
        >>> wk.save(lin, "lin-thesaurus").manifest.recipe.measure
        'lin'
    """
    from wordkin.space.space_files import save_space

    space, path = thesaurus.space, Path(folder).absolute()
    if not space or any((v.unreduced or v).contexts is None for v in space.parts.values()):
        raise OptionError("A build needs contexts, and this thesaurus has none. Use wk.export.")
    with writing(path) as store:
        if holds_grid(path) or ((path / MANIFEST).exists() and Manifest.read(path).corpus.shards):
            raise BuildError(f"{path} holds work that saving would delete. Choose another folder.")
        saves = {
            "space": partial(save_space, space),
            "thesaurus": partial(save_thesaurus, thesaurus),
        }
        if thesaurus.relation_table:
            saves["relations"] = partial(thesaurus.relation_table.save)
        parts = {stage: f"{stage}-{fingerprint(uuid.uuid4().bytes)}" for stage in saves}
        for stage, name in parts.items():
            store.put(name, saves[stage])
        manifest_of(thesaurus, parts).write(path)
        store.keep_only(parts.values())
    return open_build(path)


def manifest_of(thesaurus: Thesaurus, parts: dict[str, str]) -> Manifest:
    """Describe a build of these `parts`, which holds the thesaurus and none of its corpus."""
    origin, tags = thesaurus.origin, thesaurus.words["pos"].unique(maintain_order=True)
    described = {
        "recipe": {**_GIVEN_MATRIX, **origin.recipe},
        "corpus": {**_NO_CORPUS, **origin.corpus, "shards": [], "spare_shards": []},
        "parts": parts,
        "entries": {tag: int((thesaurus.words["pos"] == tag).sum()) for tag in tags},
        "removed": origin.removed,
        "is_distance": thesaurus.is_distance,
        "inputs": origin.inputs,
        "language": origin.language,
    }
    return msgspec.convert(described, Manifest)
