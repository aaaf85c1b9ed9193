"""Runs a stage's tasks side by side, and reports their progress."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import TypeVar

from wordkin.core.errors import OptionError
from wordkin.core.machine import usable_cores

Job = TypeVar("Job")
Result = TypeVar("Result")

# Told a stage's name, how many of its tasks are done, and their number if that is known.
Progress = Callable[[str, int, int | None], None]


@dataclass(frozen=True)
class Executor:
    """Where tasks run. `threads` defaults to every core that this process may use."""

    threads: int | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise OptionError(f"--threads must be at least 1, not {self.threads}.")

    @classmethod
    def of(cls, threads: "int | Executor | None") -> "Executor":
        """Every stage takes `threads`: their number, or an executor to share."""
        return threads if isinstance(threads, Executor) else cls(threads)

    @property
    def workers(self) -> int:
        return self.threads or usable_cores()

    def map(
        self,
        task: Callable[[Job], Result],
        jobs: Iterable[Job],
        stage: str,
        total: int | None = None,
        *,
        ordered: bool = True,
    ) -> Iterator[Result]:
        """Yield ``task(job)`` for each job: in their order, or else as they finish.

        Jobs are drawn just before they run, so few are in memory at once, and a generator of jobs
        may use the results so far. A failure or Ctrl-C cancels the jobs that have not begun.
        """
        report = self.progress or (lambda *_: None)
        total = len(jobs) if isinstance(jobs, list | tuple | range) else total
        pool = ThreadPoolExecutor(self.workers)
        running: list[Future[Result]] = []
        done = 0

        def finish(leave: int) -> Iterator[Result]:
            nonlocal done
            while len(running) > leave:
                first = running[0] if ordered else next(as_completed(running))
                running.remove(first)
                yield first.result()
                done += 1
                report(stage, done, total)

        try:
            report(stage, 0, total)
            for job in jobs:
                running.append(pool.submit(task, job))
                yield from finish(leave=self.workers)
            yield from finish(leave=0)
            report(stage, done, done)
        finally:
            pool.shutdown(cancel_futures=True)
