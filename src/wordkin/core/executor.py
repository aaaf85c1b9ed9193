"""Runs a stage's tasks side by side, on threads or on a cluster, and reports their progress."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from threadpoolctl import threadpool_limits

from wordkin.core.errors import OptionError
from wordkin.core.forks import check_not_forked
from wordkin.core.machine import (
    parse_size,
    release_freed_memory,
    spell_size,
    usable_cores,
    usable_memory,
)

if TYPE_CHECKING:
    from wordkin.core.cluster import Cluster

Job = TypeVar("Job")
Result = TypeVar("Result")

# Told a stage's name, how many of its tasks are done, and their number if that is known.
Progress = Callable[[str, int, int | None], None]
Submit = Callable[[Any], "Future[Any]"]

# Bytes for the interpreter, its libraries and the vocabulary, and for a task on one shard.
OWN_MEMORY = 600_000_000
TASK_MEMORY = 500_000_000


@dataclass(frozen=True)
class Executor:
    """Runs tasks side by side, within a number of threads and an amount of memory.

    By default that is every core and three quarters of the memory that this process may use. On a
    `cluster`, the workers' own threads and memory count instead.

    Args:
        threads: How many tasks may run at once.
        progress: A function that is told a stage's name, its finished tasks and their total.
        memory: A limit, such as "4GB".

    Example:
        >>> stages = set()
        >>> executor = wk.Executor(1, lambda stage, done, total: stages.add(stage), "4GB")
        >>> _ = wk.build("my-texts/", threads=executor)
        >>> "Counting" in stages
        True
    """

    threads: int | None = None
    progress: Progress | None = None
    memory: str | int | None = None
    cluster: "Cluster | None" = None

    def __post_init__(self) -> None:
        if self.threads is not None and not (
            isinstance(self.threads, Integral) and self.threads > 0
        ):
            raise OptionError(f"--threads must be at least 1, not {self.threads!r}.")
        if self.memory is not None and self.budget < OWN_MEMORY + TASK_MEMORY:
            least = spell_size(OWN_MEMORY + TASK_MEMORY)
            raise OptionError(f"--memory must be at least {least}, not {self.memory}.")

    @classmethod
    def of(cls, threads: "int | Executor | None") -> "Executor":
        """Make an executor from a stage's `threads`: their number, or an executor to share."""
        return threads if isinstance(threads, Executor) else cls(threads)

    @contextmanager
    def within(self, memory: str | int | None, cluster: Any) -> Iterator["Executor"]:
        """Add a memory limit, or connect to a cluster: an address or a Dask client."""
        from wordkin.core.cluster import connected

        limited = self if memory is None else replace(self, memory=memory)
        with nullcontext(self.cluster) if cluster is None else connected(cluster) as chosen:
            yield replace(limited, cluster=chosen)

    @property
    def workers(self) -> int:
        return self.cluster.threads if self.cluster else self.threads or usable_cores()

    @property
    def budget(self) -> int:
        return usable_memory() if self.memory is None else parse_size(self.memory)

    def require(self, size: int, what: str, advice: str) -> None:
        """Refuse work that cannot be split and would not fit, rather than be killed during it."""
        if size > TASK_MEMORY and OWN_MEMORY + size > self.budget:
            raise OptionError(
                f"{what} needs about {spell_size(OWN_MEMORY + size)}, and the limit is "
                f"{spell_size(self.budget)}. Raise --memory, or {advice}."
            )

    def check_shared(self, folder: Path) -> None:
        """Refuse a folder that a cluster's workers cannot see."""
        if self.cluster:
            self.cluster.check_shared(folder)

    def map(
        self,
        task: Callable[[Job], Result],
        jobs: Iterable[Job],
        stage: str,
        total: int | None = None,
        *,
        ordered: bool = True,
        size: int = TASK_MEMORY,
        held: int = 0,
        blas: bool = False,
    ) -> Iterator[Result]:
        """Yield ``task(job)`` for each job: in their order, or else as they finish.

        As many run at once as fit, if each takes `size` bytes beside the `held` ones. Jobs are
        drawn just before they run, so few are in memory, and a generator of jobs may use the
        results so far. A failure or Ctrl-C cancels the jobs that have not begun. Tasks that call
        `blas` get one of its threads each, or they would fight over the cores.
        """
        check_not_forked()
        report = self.progress or (lambda *_: None)
        total = len(jobs) if isinstance(jobs, list | tuple | range) else total
        fitting = (
            self.workers if self.cluster else (self.budget - OWN_MEMORY - held) // max(size, 1)
        )
        workers = max(1, min(self.workers, fitting))
        running: list[Future[Result]] = []
        done = 0

        def finish(leave: int) -> Iterator[Result]:
            nonlocal done
            while len(running) > leave:
                first = running[0] if ordered else next(as_completed(running))
                running.remove(first)
                yield first.result()
                release_freed_memory(self.budget // 4)
                done += 1
                report(stage, done, total)

        report(stage, 0, total)
        pool: AbstractContextManager[Submit]
        pool = self.cluster.pool(task) if self.cluster else _threads(task, workers)
        with threadpool_limits(1, "blas") if blas else nullcontext(), pool as submit:
            for job in jobs:
                running.append(submit(job))
                # A cluster needs a queue, to hide the round trip.
                yield from finish(leave=2 * workers if self.cluster else workers)
            yield from finish(leave=0)
        report(stage, done, done)


@contextmanager
def _threads(task: Callable[[Any], Any], workers: int) -> Iterator[Submit]:
    pool = ThreadPoolExecutor(workers)
    try:
        yield lambda job: pool.submit(task, job)
    finally:
        pool.shutdown(cancel_futures=True)
