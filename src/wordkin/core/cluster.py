"""The same tasks on Dask distributed. This file is all that knows of it."""

import logging
import pickle
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from wordkin.core.code import is_library
from wordkin.core.errors import ClusterError
from wordkin.core.plugins import plugin_packages
from wordkin.core.registry import OUTSIDE_PACKAGES

CONNECT_SECONDS = 10
# A batch system may take this long to start the first worker.
WORKER_SECONDS = 600
# What must agree between this machine and the workers, for tasks to run and results to be equal.
_PACKAGES = ("wordkin", "distributed", "numba", "numpy", "polars", "scipy")


@dataclass(frozen=True)
class Cluster:
    client: Any

    @property
    def threads(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def check_shared(self, folder: Path) -> None:
        probe = folder / f".{uuid.uuid4().hex}.partial"
        probe.touch()
        try:
            seen = self.client.run(Path.exists, probe)
        finally:
            probe.unlink()
        if blind := [worker for worker, sees in seen.items() if not sees]:
            raise ClusterError(
                f"The worker at {blind[0]} cannot see {folder}. "
                "Give -o a folder on storage that every worker has at the same path."
            )

    @contextmanager
    def pool(self, task: Callable[[Any], Any]) -> Iterator[Callable[[Any], "Future[Any]"]]:
        """Submit jobs for one task, which travels to each worker once with all that it holds."""
        import distributed
        from distributed.comm.core import CommClosedError

        pool = self.client.get_executor(pure=False)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                # Unlike scattered data, this is made again if the workers that held it are lost.
                shared = self.client.submit(_Parcel.of(task).itself, pure=False)
                yield lambda job: pool.submit(_Parcel.of(job).run, shared)
        except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
            if isinstance(error, OSError) and not isinstance(error, CommClosedError):
                raise
            raise ClusterError(
                f"The cluster failed: {error or 'its scheduler was lost'}. Finished work is kept, "
                "and the same command goes on from it."
            ) from None
        finally:
            pool.shutdown(wait=False)


@dataclass(frozen=True, eq=False)
class _Parcel:
    """Hides a value from Dask, which would take lists and tuples for parts of its own graph."""

    content: Any
    is_pickled: bool = False

    @classmethod
    def of(cls, value: Any) -> "_Parcel":
        """Wrap a value. Users' variants go as code, so a worker never runs a stale copy."""
        import cloudpickle

        own = {
            name for name in OUTSIDE_PACKAGES if name in plugin_packages() or not is_library(name)
        }
        own -= cloudpickle.list_registry_pickle_by_value()
        modules = [sys.modules[name] for name in own & sys.modules.keys()]
        with ExitStack() as restoring:
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
                restoring.callback(cloudpickle.unregister_pickle_by_value, module)
            return cls(cloudpickle.dumps(value), True) if OUTSIDE_PACKAGES else cls(value)

    @cached_property
    def value(self) -> Any:
        try:
            return pickle.loads(self.content) if self.is_pickled else self.content
        except ImportError as error:
            raise ClusterError(
                f"A variant of yours needs {error.name}, which a worker lacks. Install it there."
            ) from None

    def itself(self) -> "_Parcel":
        return self

    def run(self, task: "_Parcel") -> Any:
        return task.value(self.value)


@contextmanager
def connected(cluster: Any) -> Iterator[Cluster]:
    """Connect to a scheduler's address or use a `distributed.Client`, and check its workers."""
    try:
        import distributed
    except ImportError:
        raise ClusterError("--cluster needs the `cluster` extra: pip install distributed") from None
    if not isinstance(cluster, str):
        yield _checked(cluster)
        return
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):  # versions are checked below
            client = distributed.Client(cluster, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError):
        raise ClusterError(
            f"No Dask scheduler answers at {cluster}. Start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from None
    with client:
        yield _checked(client)


def _checked(client: Any) -> Cluster:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise ClusterError("The scheduler has no workers. Start some with `dask worker`.") from None
    ours = _versions()
    for package in _PACKAGES:
        # This asks through the standard library alone, as a worker may lack wordkin.
        answers = client.run(metadata.version, package, on_error="return")
        for worker, theirs in answers.items():
            if theirs != ours[package]:
                found = f"{package} {theirs}" if isinstance(theirs, str) else f"no {package}"
                raise ClusterError(
                    f"The worker at {worker} has {found}, and this machine has {ours[package]}. "
                    "Install the same versions everywhere."
                )
    return Cluster(client)


def _versions() -> dict[str, str]:
    return {package: metadata.version(package) for package in _PACKAGES}
