"""Saving a long search now and then, so that it can go on from its finished tiles."""

import time
from dataclasses import dataclass, field

import numpy as np

from wordkin.core.arrays import Array
from wordkin.core.files import fingerprint, load_arrays, remove, save_arrays
from wordkin.core.store import Store

SECONDS = 15.0
_ARRAYS = ("keys", "lengths", "thresholds", "jobs", "done")


@dataclass
class Checkpoints:
    """The saved states of one search. `key` changes with anything that would change its result."""

    store: Store
    key: object
    saved_at: float = field(default_factory=time.monotonic)

    def latest(self) -> dict[str, Array] | None:
        for name in reversed(self._names()):
            if self.store.has(name):
                return dict(zip(_ARRAYS, load_arrays(self.store.path(name), *_ARRAYS), strict=True))
        return None

    def save_if_due(self, **state: Array) -> None:
        """Save the state if enough time has passed. A finished search is worth saving sooner."""
        finished = int(np.count_nonzero(state["done"]))
        wait = SECONDS / 3 if finished == len(state["done"]) else SECONDS
        if time.monotonic() - self.saved_at >= wait:
            older = self._names()
            self.store.put(
                f"{self._prefix}{finished:08x}",
                lambda folder: save_arrays(folder, **state),
                intermediate=True,
            )
            for name in older:
                remove(self.store.path(name))
            self.saved_at = time.monotonic()

    @property
    def _prefix(self) -> str:
        return f"tiles-{fingerprint(self.key, _ARRAYS)[:16]}"

    def _names(self) -> list[str]:
        return sorted(path.name for path in self.store.path("").glob(f"{self._prefix}*"))
