"""Running a job over a stream of batches: here, on a pool of processes, or on Dask."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any, Protocol

from ..pipeline.parser import find_parser
from .batches import Batch
from .job import Job

Done = tuple[Batch, list[Any]]
Progress = Callable[[int], object]

# Enough that workers seldom wait behind a slow batch. It bounds the memory of those in waiting.
_BATCHES_A_WORKER = 4


class Executor(Protocol):
    def count_workers(self) -> int: ...

    def submit(self, batch: Batch) -> Callable[[], list[Any]]:
        """Start on a batch, and return a function that waits for its pieces."""

    def close(self) -> None:
        """Stop at once, whatever is under way."""


def run(
    job: Job,
    batches: Iterable[Batch],
    *,
    workers: int = 1,
    scheduler: str | None = None,
    on_progress: Progress = lambda messages: None,
) -> Generator[Done]:
    """Each batch with its pieces, in order. Nothing is started until there is a batch."""
    batches = iter(batches)
    # With fewer batches than workers, fewer workers start, and each gets more threads.
    ahead = list(islice(batches, min(workers, count_cores())))
    if not ahead:
        return
    executor: Executor
    if scheduler:
        from .cluster import Cluster

        executor = Cluster(job, scheduler)
    elif len(ahead) > 1:
        from .pool import Pool

        executor = Pool(job, len(ahead))
    else:
        yield from _run_here(job, chain(ahead, batches), on_progress)
        return
    with closing(executor):
        for batch, pieces in _in_order(executor, chain(ahead, batches)):
            on_progress(batch.n_messages)
            yield batch, pieces


def count_cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_order(executor: Executor, batches: Iterable[Batch]) -> Iterator[Done]:
    started: deque[tuple[Batch, Callable[[], list[Any]]]] = deque()

    def finish_all_but(count: int) -> Iterator[Done]:
        while len(started) > count:
            batch, wait = started.popleft()
            yield batch, wait()

    for batch in batches:
        started.append((batch, executor.submit(batch)))
        yield from finish_all_but(_BATCHES_A_WORKER * executor.count_workers())
    yield from finish_all_but(0)


def _run_here(job: Job, batches: Iterable[Batch], on_progress: Progress) -> Iterator[Done]:
    """Here progress can be told inside a batch, which matters for one long log."""
    untold = 0

    def advance(units: int) -> None:
        nonlocal untold
        step = min(units, untold)  # a message may have several units
        untold -= step
        on_progress(step)

    nlp = job.load()
    find_parser(nlp).report_progress(advance)
    for batch in batches:
        untold = batch.n_messages
        pieces = job.parse(nlp, batch)
        advance(untold)
        yield batch, pieces
