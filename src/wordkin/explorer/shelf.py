"""The builds on offer, each kept open until a rebuild replaces it whole.

Stored parts are named by their contents, so an opened build can never read another's. All that a
rebuild can do is delete a part that is not loaded yet, and then the request is answered afresh.
"""

import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from wordkin.core.errors import BuildError, OptionError, unknown
from wordkin.core.executor import Executor
from wordkin.core.store import MANIFEST
from wordkin.evaluation.report import Report
from wordkin.pipeline.folder import open_build
from wordkin.queries.change import changes
from wordkin.queries.sentences.quoter import Quoter
from wordkin.review.queue import Queue
from wordkin.thesaurus.completion import Completer
from wordkin.thesaurus.neighborhood import sample_rows

T = TypeVar("T")


class _Abandoned(Exception):
    """Ends background work that nobody waits for any more."""


class Edition:
    """One version of a build, with everything that is worked out from it."""

    def __init__(self, name: str, folder: Path, background: ThreadPoolExecutor) -> None:
        self.name, self._stamp = name, _stamp(folder)
        self.opened = open_build(folder)
        self.thesaurus = self.opened.thesaurus
        self.quoter = Quoter(self.opened)
        self.completer = Completer(self.thesaurus)
        self.samples = [self.thesaurus.entry(r, 4).to_dict() for r in sample_rows(self.thesaurus)]
        self.queue = lru_cache(4)(partial(Queue, self.thesaurus))
        self.retired = False
        self._background = background
        self._executor = Executor(progress=self._check_wanted)
        self._changes: dict[object, Future[Report]] = {}
        self._lock = threading.Lock()
        self.prepared = background.submit(self._prepare)

    @property
    def outdated(self) -> bool:
        return _stamp(self.opened.folder) != self._stamp

    def changes(self, other: "Edition") -> Future[Report]:
        """The words that changed, which are measured once, in the background."""
        key = (other.name, other._stamp)
        with self._lock:
            if key not in self._changes:
                measure = partial(changes, self.opened, other.opened, threads=self._executor)
                self._changes[key] = self._background.submit(measure)
            return self._changes[key]

    def _prepare(self) -> None:
        try:
            for vectors in self.opened.space.parts.values():
                _ = (vectors.unreduced or vectors).context_table
            self.quoter.make_index(self._executor)
        except Exception as error:
            if not self.retired and not self.outdated:
                message = "Sentences from %s will be slow, as they could not be indexed: %s"
                logging.getLogger("wordkin").warning(message, self.name, error)

    def _check_wanted(self, *_: object) -> None:
        if self.retired:
            raise _Abandoned


class Shelf:
    """Builds by name. A name is the end of the folder's path: as much as tells it apart."""

    def __init__(self, folders: Iterable[str | PathLike[str]]) -> None:
        paths = list(dict.fromkeys(Path(folder).absolute() for folder in folders))
        if not paths:
            raise OptionError("Give at least one build folder.")
        for path in paths:
            open_build(path).verify(thorough=False)
        self._background = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._editions = {
            name: Edition(name, path, self._background) for name, path in _named(paths).items()
        }
        self.names = list(self._editions)

    def __getitem__(self, name: str) -> Edition:
        if name not in self._editions:
            raise unknown("build", name, self.names)
        if self._editions[name].outdated:
            # While a folder holds no finished build, the last one goes on serving.
            with self._lock, suppress(BuildError, OSError):
                if (old := self._editions[name]).outdated:
                    self._editions[name] = Edition(name, old.opened.folder, self._background)
                    old.retired = True
        return self._editions[name]

    def consult(self, view: Callable[..., T], names: dict[str, str], **given: Any) -> T:
        """Call a view with the current editions of some builds, as keyword arguments."""
        while True:
            editions = {role: self[name] for role, name in names.items()}
            try:
                return view(**editions, **given)
            except Exception:
                if all(self[edition.name] is edition for edition in editions.values()):
                    raise

    def close(self) -> None:
        for edition in self._editions.values():
            edition.retired = True
        self._background.shutdown(cancel_futures=True)


def _stamp(folder: Path) -> tuple[int, ...] | None:
    try:
        about = (folder / MANIFEST).stat()
    except OSError:
        return None
    return about.st_ino, about.st_mtime_ns, about.st_size


def _named(paths: list[Path]) -> dict[str, Path]:
    parts = [(path.resolve() if path.name in ("", "..") else path).parts for path in paths]
    for depth in range(1, max(map(len, parts)) + 1):
        named = {"/".join(own[-depth:]): path for own, path in zip(parts, paths, strict=True)}
        if len(named) == len(paths):
            break
    return named
