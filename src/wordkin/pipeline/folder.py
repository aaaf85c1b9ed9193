"""A finished build, opened. Each part is loaded, and its libraries imported, when first used."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import polars as pl

from wordkin.core.errors import BuildError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.store import BLOCK, Store, Thoroughness, fault_in
from wordkin.counting.origin import Origin
from wordkin.pipeline.manifest import Manifest, damaged, rebuilt
from wordkin.similarity.blend_scorer import with_blend
from wordkin.similarity.scorer import SpaceScorer
from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.relations import Relations, RelationTable
from wordkin.thesaurus.thesaurus import Thesaurus
from wordkin.thesaurus.thesaurus_files import load_thesaurus

if TYPE_CHECKING:
    from wordkin.corpus.corpus import Corpus
    from wordkin.review.review import Review
    from wordkin.review.word_lists import WordLists
    from wordkin.space.space import Space
    from wordkin.terminology.terms import Terms

_LIST_FILES = ("neighbors.npy", "scores.npy")


@dataclass(frozen=True, eq=False)
class _StoredParts:
    """The parts that a manifest names, each checked as it is read."""

    folder: Path
    manifest: Manifest

    @cached_property
    def thesaurus(self) -> Thesaurus:
        """The lists, which have no scorer yet."""
        manifest = self.manifest
        origin = Origin(
            recipe=msgspec.to_builtins(manifest.recipe),
            corpus=msgspec.to_builtins(manifest.corpus),
            removed=manifest.removed,
            inputs=manifest.inputs,
            language=manifest.language,
        )
        stored = load_thesaurus(self.path("thesaurus"), manifest.is_distance)
        return replace(stored, origin=origin, relation_table=self.relations)

    @cached_property
    def relations(self) -> RelationTable | None:
        has_them = "relations" in self.manifest.parts
        return RelationTable.load(self.path("relations")) if has_them else None

    @cached_property
    def space(self) -> "Space":
        from wordkin.space.space_files import load_space

        space, stored = load_space(self.path("space")), self.thesaurus
        origin = stored.origin.with_choices(blend=None)  # a new search of it is the corpus's alone
        return replace(space, origin=origin, corpus_words=stored.corpus_words)

    def path(self, stage: str, thorough: Thoroughness = True) -> Path:
        return self.verified(self.manifest.parts[stage], thorough=thorough)

    def verified(self, name: str, *, thorough: Thoroughness) -> Path:
        path = Store(self.folder).path(name)
        if fault := fault_in(path, thorough=thorough):
            if Manifest.read(self.folder) != self.manifest:
                raise rebuilt(self.folder)
            raise damaged(self.folder, fault)
        return path


@dataclass(frozen=True, eq=False)
class Build:
    """A build folder's stored parts. `open_build` gives one.

    Attributes:
        folder: Its absolute path.
        manifest: How it was made: its recipe, its corpus and what each cut removed.
    """

    folder: Path
    manifest: Manifest

    @cached_property
    def thesaurus(self) -> Thesaurus:
        """The neighbors of every word."""
        from wordkin.review.review import REVIEW_FILE

        stored, recipe = self._parts.thesaurus, self.manifest.recipe
        scorer = SpaceScorer(self._parts, recipe.measure, recipe.rerank, stored.lists.profiles)
        origin = replace(stored.origin, review=self.folder / REVIEW_FILE)
        return replace(
            stored, lists=replace(stored.lists, scorer=with_blend(scorer)), origin=origin
        )

    @property
    def space(self) -> "Space":
        """The vectors of every word."""
        return self._parts.space

    @cached_property
    def corpus(self) -> "Corpus":
        """The corpus as it was read and parsed."""
        from wordkin.annotation.language import language
        from wordkin.corpus.corpus import Stored, stored_corpus

        about = self.manifest.corpus
        if not about.shards:
            raise BuildError(
                f"{self.folder} was saved or shared without its text, so it holds no corpus."
            )
        sources = [Stored(self._parts.verified(name, thorough=True)) for name in about.shards]
        code = self.manifest.language
        stated = language(code, self.manifest.language_data) if code else None
        corpus = stored_corpus(sources, about, stated, self.manifest.inputs)
        if "corrections" not in self.manifest.parts:
            return corpus
        return replace(corpus, corrections=self._parts.path("corrections"))

    @cached_property
    def terms(self) -> "Terms":
        """The multiword terms that were counted, with or without an entry."""
        from wordkin.terminology.discovery import find_terms
        from wordkin.terminology.terms import TERMS, Terms

        if "terms" not in self.manifest.parts:  # without its corpus, it keeps those with entries
            tables = (vectors.terms.select(*TERMS) for vectors in self.space.parts.values())
            return replace(Terms.none(), table=pl.concat(tables))
        folder = self._parts.path("terms")
        if not (folder / "terms.json").exists():
            return Terms.load(folder)
        # Version 0.1.0 stored only their spellings.
        listed = msgspec.json.decode((folder / "terms.json").read_bytes())["spellings"].values()
        return find_terms(self.corpus, list(listed), False, Store.temporary(), Executor())

    @property
    def review(self) -> "Review":
        """The decisions in the folder's own review file."""
        from wordkin.review.review import REVIEW_FILE, Review

        return Review(self.folder / REVIEW_FILE)

    @property
    def word_lists(self) -> "WordLists":
        """The word lists that were saved in the folder."""
        from wordkin.review.word_lists import LISTS_FILE, WordLists

        return WordLists(self.folder / LISTS_FILE)

    @checked
    def look_up(self, word: str, pos: str | None = None, k: int = 10) -> list[Entry]:
        """Find a word's entries without reading the whole thesaurus, as `wordkin similar` does.

        Args:
            word: As typed.
            pos: Only entries of this part of speech.
            k: The most neighbors to give each.

        Returns:
            The same as `Thesaurus.readings`, which is quicker for many words.

        Example:
            >>> build.look_up("Kettles")[0].word
            'kettle'
        """
        lists, blocks = self._unchecked.lists, {0}
        rows = self._unchecked.resolver.readings(word, pos)
        for start, end in (lists.offsets[row : row + 2].tolist() for row in rows):
            # A value has four bytes, and the header may push the last into a further block.
            blocks.update(range(4 * start // BLOCK, 4 * end // BLOCK + 2))
        self._parts.path("thesaurus", lambda file: blocks if file in _LIST_FILES else ())
        return self._unchecked.marked.entries(rows, k)

    @checked
    def relations(
        self,
        word: str | None = None,
        pos: str | None = None,
        *,
        kind: str | Collection[str] | None = None,
        n: int | None = None,
    ) -> Relations:
        """Find relations without reading the whole thesaurus, as `wordkin relations` does.

        Args:
            word: As typed. Without one, every word's relations are given.
            pos: Only those of this part of speech.
            kind: Only these kinds.
            n: The most pairs to give.

        Returns:
            The same as `Thesaurus.relations`, which is quicker for many words.

        Example:
            >>> len(build.relations("kettle", kind="abbreviation"))
            0
        """
        return self._unchecked.relations(word, pos, kind=kind, n=n)

    @checked
    def note_on(self, word: str) -> str:
        """Say if a word is mostly used in a way that has no entry, as the modal "can" is.

        A rare spelling that leads to the common one's entry gets a note too.

        Args:
            word: As typed.

        Returns:
            A sentence, or "" if there is nothing to say.

        Example:
            >>> build.note_on("kettle")
            ''
        """
        return self._unchecked.resolver.note(word)

    def verify(self, *, thorough: bool = True) -> None:
        """Check the stored files against their checksums.

        Args:
            thorough: Whether to read every byte, rather than only each file's size.

        Returns:
            Nothing. A damaged build raises `BuildError`.

        Example:
            >>> build.verify()
        """
        for name in (*self.manifest.corpus.shards, *self.manifest.parts.values()):
            self._parts.verified(name, thorough=thorough)

    @cached_property
    def _unchecked(self) -> Thesaurus:
        """The thesaurus for a few look-ups, each of which must check the lists that it reads."""

        def blocks(file: str) -> Iterable[int] | None:
            return {0} if file in _LIST_FILES else () if file.startswith("profiles/") else None

        stored = load_thesaurus(self._parts.path("thesaurus", blocks), self.manifest.is_distance)
        lists = replace(stored.lists, few_lookups=True)
        return replace(stored, lists=lists, relation_table=self._parts.relations)

    @cached_property
    def _parts(self) -> _StoredParts:
        return _StoredParts(self.folder, self.manifest)


@checked
def open_build(folder: str | PathLike[str]) -> Build:
    """Open a build folder. Nothing but its manifest is read yet.

    Args:
        folder: What `build`, `save` or a shared export wrote.

    Returns:
        The build, with its `thesaurus`, `space`, `corpus`, `manifest` and `review`.

    Example:
        >>> wk.open_build("my-thesaurus").manifest.recipe.measure
        'cosine'
    """
    return Build(Path(folder).absolute(), Manifest.read(Path(folder)))


BuildSource = Build | str | PathLike[str]


def opened(build: BuildSource) -> Build:
    return build if isinstance(build, Build) else open_build(build)


@checked
def load(folder: str | PathLike[str]) -> Thesaurus:
    """Open the thesaurus in a build folder. Its vectors are read when they are first needed.

    Args:
        folder: What `build`, `save` or a shared export wrote.

    Returns:
        The thesaurus. Its exports obey the build's review.

    Example:
        >>> wk.load("my-thesaurus").similar("vans").word
        'van'
    """
    return open_build(folder).thesaurus
