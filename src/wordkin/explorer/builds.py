"""Keep the served builds open, and reopen one when a rebuild replaces it.

Stored parts are named by their contents, so an opened build can never read another's. All that a
rebuild can do is delete a part that is not loaded yet, and then the request is answered afresh.
"""

import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from wordkin.core.errors import BuildError, OptionError, unknown
from wordkin.core.executor import Executor
from wordkin.core.store import MANIFEST
from wordkin.evaluation.report import Report
from wordkin.pipeline.folder import open_build
from wordkin.queries.change import changes
from wordkin.queries.options import TermOptions
from wordkin.queries.periods import useful_columns
from wordkin.queries.sentences.index import index_of, why_no_text
from wordkin.queries.sentences.quoter import Quoter
from wordkin.queries.terms import chosen_terms, ranked_terms
from wordkin.queries.timeline import why_no_timeline
from wordkin.review.queue import Queue
from wordkin.thesaurus.completion import Completer

T = TypeVar("T")
_RESULTS_KEPT = 200
_TOPIC_WORDS = 14
_TOPICS: dict[str, TermOptions] = {
    "words": {"pos": ["NOUN", "_"], "multiword": False},
    "terms": {"pos": ["NOUN", "_"], "multiword": True},
    "names": {"pos": ["PROPN"], "multiword": None},
    "verbs": {"pos": ["VERB"], "multiword": None},
}


class _Cancelled(Exception):
    """Ends background work that nobody waits for any more."""


class LoadedBuild:
    """One version of a build, with the indexes and results that pages reuse."""

    def __init__(self, name: str, folder: Path, background: ThreadPoolExecutor) -> None:
        self.name, self._version = name, _manifest_version(folder)
        self.opened = open_build(folder)
        self.thesaurus = self.opened.thesaurus
        self.quoter = Quoter(self.opened)
        self.completer = Completer(self.thesaurus)
        lists = self.thesaurus.lists
        lists.stop_scanning()
        self.samples = [lists.entry(row, 4).to_dict() for row in lists.sample_rows()]
        self.queue = lru_cache(4)(partial(Queue, self.thesaurus))
        self.closed = False
        self._background = background
        self._executor = Executor(progress=self._stop_if_closed)
        self._work: dict[object, Future[Any]] = {}
        self._terms: dict[object, pl.DataFrame] = {}
        self._lock = threading.Lock()
        background.submit(self._prepare)

    @property
    def outdated(self) -> bool:
        return _manifest_version(self.opened.folder) != self._version

    def changes(self, other: "LoadedBuild") -> Future[Report]:
        """The words that changed, which are measured once, in the background."""
        measure = partial(changes, self.opened, other.opened)
        return self.in_background(("changes", other.name, other._version), measure)

    def in_background(self, key: object, work: Callable[..., T]) -> Future[T]:
        """Start some work that takes `threads`, unless it is among the latest with this key."""
        with self._lock:
            started = self._work.pop(key, None)
            self._work[key] = started or self._background.submit(work, threads=self._executor)
            if len(self._work) > _RESULTS_KEPT:
                self._work.pop(next(iter(self._work))).cancel()
            return self._work[key]

    @cached_property
    def columns(self) -> list[str]:
        """The columns of metadata that a timeline can go by."""
        if why_no_timeline(self.opened):
            return []
        return useful_columns(self.opened.corpus.documents())

    @cached_property
    def topics(self) -> dict[str, list[dict[str, Any]]]:
        """The most typical entries of each kind that the build has."""
        ranked = self.ranked_terms(None).filter("has_entry")
        chosen = {name: chosen_terms(ranked, **choice) for name, choice in _TOPICS.items()}
        return {
            name: words.head(_TOPIC_WORDS).select("word", "pos", "count").to_dicts()
            for name, words in chosen.items()
            if words.height
        }

    def ranked_terms(self, other: "LoadedBuild | None") -> pl.DataFrame:
        """Every term, ranked against another build or against general language."""
        key = other and (other.name, other._version)
        if key not in self._terms:
            against = other.opened if other else None
            self._terms[key] = ranked_terms(self.opened, against, self._executor)
        return self._terms[key]

    def _prepare(self) -> None:
        try:
            for vectors in self.opened.space.parts.values():
                _ = (vectors.unreduced or vectors).context_table
            for word in self.thesaurus.words["word"].head(1):  # look-ups make the indexes
                self.thesaurus.similar(word)
                if self.thesaurus.relation_table:
                    self.thesaurus.relations(word)
            if not why_no_text(self.opened):
                index_of(self.opened)
        except Exception as error:
            if not self.closed and not self.outdated:
                message = "The text of %s cannot be opened: %s"
                logging.getLogger("wordkin").warning(message, self.name, error)

    def _stop_if_closed(self, *_: object) -> None:
        if self.closed:
            raise _Cancelled


class BuildCache:
    """The current version of each build, named by the shortest unique end of its path."""

    def __init__(self, folders: Iterable[str | PathLike[str]]) -> None:
        paths = list(dict.fromkeys(Path(folder).absolute() for folder in folders))
        if not paths:
            raise OptionError("Give at least one build folder.")
        for path in paths:
            open_build(path).verify(thorough=False)
        self._background = ThreadPoolExecutor(2)  # so that a timeline need not wait for Changes
        self._lock = threading.Lock()
        self._loaded = {
            name: LoadedBuild(name, path, self._background)
            for name, path in _short_names(paths).items()
        }
        self.names = list(self._loaded)

    def __getitem__(self, name: str) -> LoadedBuild:
        if name not in self._loaded:
            raise unknown("build", name, self.names)
        if self._loaded[name].outdated:
            # While a folder holds no finished build, the last one goes on serving.
            with self._lock, suppress(BuildError, OSError):
                if (old := self._loaded[name]).outdated:
                    self._loaded[name] = LoadedBuild(name, old.opened.folder, self._background)
                    old.closed = True
        return self._loaded[name]

    def call(self, view: Callable[..., T], names: dict[str, str], **given: Any) -> T:
        """Call a view with the named builds, and again if one was rebuilt and the view failed."""
        while True:
            loaded = {role: self[name] for role, name in names.items()}
            try:
                return view(**loaded, **given)
            except Exception:
                if all(self[build.name] is build for build in loaded.values()):
                    raise

    def close(self) -> None:
        for build in self._loaded.values():
            build.closed = True
        self._background.shutdown(cancel_futures=True)


def _manifest_version(folder: Path) -> tuple[int, ...] | None:
    try:
        about = (folder / MANIFEST).stat()
    except OSError:
        return None
    return about.st_ino, about.st_mtime_ns, about.st_size


def _short_names(paths: list[Path]) -> dict[str, Path]:
    parts = [(path.resolve() if path.name in ("", "..") else path).parts for path in paths]
    for depth in range(1, max(map(len, parts)) + 1):
        named = {"/".join(own[-depth:]): path for own, path in zip(parts, paths, strict=True)}
        if len(named) == len(paths):
            break
    return named
