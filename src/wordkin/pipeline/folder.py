"""A finished build, opened. Each part is loaded, and its libraries imported, when first used."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from wordkin.core.errors import BuildError
from wordkin.core.store import BLOCK, Store, Thoroughness, fault_in
from wordkin.pipeline.manifest import Manifest, damaged, rebuilt
from wordkin.similarity.scorer import SpaceScorer
from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.lookup import ScanningResolver
from wordkin.thesaurus.storing import load_thesaurus
from wordkin.thesaurus.thesaurus import Origin, Thesaurus

if TYPE_CHECKING:
    from wordkin.corpus.corpus import Corpus
    from wordkin.counting.terms import Terms
    from wordkin.review.review import Review
    from wordkin.space.space import Space


@dataclass(frozen=True, eq=False)
class _StoredParts:
    """The parts that a manifest names, each checked as it is read."""

    folder: Path
    manifest: Manifest

    @cached_property
    def space(self) -> "Space":
        from wordkin.space.storing import load_space

        return load_space(self.checked(self.manifest.parts["space"], thorough=True))

    def checked(self, name: str, *, thorough: Thoroughness) -> Path:
        path = Store(self.folder).path(name)
        if fault := fault_in(path, thorough=thorough):
            if Manifest.read(self.folder) != self.manifest:
                raise rebuilt(self.folder)
            raise damaged(self.folder, fault)
        return path


@dataclass(frozen=True, eq=False)
class Build:
    folder: Path
    manifest: Manifest

    @cached_property
    def thesaurus(self) -> Thesaurus:
        from wordkin.review.review import REVIEW_FILE

        manifest, recipe = self.manifest, self.manifest.recipe
        stored = load_thesaurus(self.part("thesaurus"), manifest.is_distance)
        scorer = SpaceScorer(self._parts, recipe.measure, recipe.rerank, stored.lists.profiles)
        origin = Origin(
            recipe=msgspec.to_builtins(recipe),
            corpus=msgspec.to_builtins(manifest.corpus),
            removed=manifest.removed,
            inputs=manifest.inputs,
            language=manifest.language,
            review=self.folder / REVIEW_FILE,
        )
        return replace(stored, lists=replace(stored.lists, scorer=scorer), origin=origin)

    @property
    def space(self) -> "Space":
        return self._parts.space

    @cached_property
    def corpus(self) -> "Corpus":
        """The corpus as it was read and parsed."""
        from wordkin.corpus.corpus import Stored, stored_corpus

        about = self.manifest.corpus
        if not about.shards:
            raise BuildError(f"{self.folder} was exported for sharing, so it holds no corpus.")
        sources = [Stored(self._parts.checked(name, thorough=True)) for name in about.shards]
        return stored_corpus(sources, about, self.manifest.language, self.manifest.inputs)

    @cached_property
    def terms(self) -> "Terms":
        """The multiword terms that were counted as words."""
        from wordkin.counting.terms import Terms

        return Terms.load(self.part("terms"))

    @property
    def review(self) -> "Review":
        """The decisions in the folder's own review file."""
        from wordkin.review.review import REVIEW_FILE, Review

        return Review(self.folder / REVIEW_FILE)

    def part(self, stage: str) -> Path:
        return self._parts.checked(self.manifest.parts[stage], thorough=True)

    def look_up(self, word: str, pos: str | None = None, k: int = 10) -> list[Entry]:
        """The entries that a query may mean, likeliest first.

        Unlike `thesaurus`, this reads and checks only their own lists.
        """
        name, places = self.manifest.parts["thesaurus"], {0}

        def blocks(file: str) -> Iterable[int] | None:
            if file in ("neighbors.npy", "scores.npy"):
                return places
            return () if file.startswith("profiles/") else None

        thesaurus = load_thesaurus(
            self._parts.checked(name, thorough=blocks), self.manifest.is_distance
        )
        rows = ScanningResolver(thesaurus.lists, thesaurus.corpus_words).meanings(word, pos)
        for start, end in (thesaurus.lists.offsets[row : row + 2].tolist() for row in rows):
            # A value has four bytes, and the header may push the last into a further block.
            places.update(range(4 * start // BLOCK, 4 * end // BLOCK + 2))
        self._parts.checked(name, thorough=lambda file: blocks(file) or ())
        return [thesaurus.lists.entry(row, k) for row in rows]

    def verify(self, *, thorough: bool = True) -> None:
        """Raise `BuildError` if a stored byte, or unless `thorough` a file's size, has changed."""
        for name in (*self.manifest.corpus.shards, *self.manifest.parts.values()):
            self._parts.checked(name, thorough=thorough)

    @cached_property
    def _parts(self) -> _StoredParts:
        return _StoredParts(self.folder, self.manifest)


def open_build(folder: str | PathLike[str]) -> Build:
    """Open a build folder: its `thesaurus`, `space`, `corpus` and `manifest`."""
    return Build(Path(folder).absolute(), Manifest.read(Path(folder)))


def load(folder: str | PathLike[str]) -> Thesaurus:
    """The thesaurus in a build folder."""
    return open_build(folder).thesaurus
