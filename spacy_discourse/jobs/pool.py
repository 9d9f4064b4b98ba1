"""Worker processes on this machine.

The standard pools share one pipe among their workers, and can hang if one is killed while it
writes. Here each worker has a pipe of its own, which closes when it dies.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread
from typing import Any

from ..errors import InputError
from .batches import Batch
from .job import Job, use_threads


class Pool:
    def __init__(self, job: Job, size: int) -> None:
        self._workers = [_Worker(job, size) for _ in range(size)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._waiters = ThreadPoolExecutor(size)

    def count_workers(self) -> int:
        return len(self._workers)

    def submit(self, batch: Batch) -> Callable[[], list[Any]]:
        return self._waiters.submit(self._parse, batch).result

    def _parse(self, batch: Batch) -> list[Any]:
        worker = self._idle.get()
        try:
            return worker.parse(batch)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.process.kill()
        self._waiters.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.process.join()
            worker.pipe.close()


class _Worker:
    def __init__(self, job: Job, n_workers: int) -> None:
        # Neither torch's threads nor CUDA survive a fork.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, job, n_workers), daemon=True)
        self.process.start()
        far_end.close()

    def parse(self, batch: Batch) -> list[Any]:
        try:
            self.pipe.send(batch)
            answer = self.pipe.recv()
        except EOFError, OSError:
            self.process.join()
            code = self.process.exitcode or 0
            cause = f"was killed by signal {-code}" if code < 0 else f"failed with status {code}"
            hint = "; if memory ran out, use fewer workers" if code < 0 else ""
            raise ChildProcessError(f"Worker {self.process.pid} {cause}{hint}") from None
        if isinstance(answer, InputError):
            raise answer
        return answer


def _serve(pipe: Connection, job: Job, n_workers: int) -> None:
    import torch

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends us
    Thread(target=_die_with_parent, daemon=True).start()
    use_threads(max(torch.get_num_threads() // n_workers, 1))
    load = cache(job.load)
    with suppress(EOFError, ConnectionError):
        while True:
            batch = pipe.recv()
            try:
                pipe.send(job.parse(load(), batch))
            except InputError as error:
                pipe.send(error)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
