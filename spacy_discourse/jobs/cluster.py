"""Workers on a Dask cluster. Batches travel to them, so they need no access to the files."""

import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock
from typing import Any

from spacy.language import Language

from ..errors import InputError
from .batches import Batch
from .job import Job, use_threads

try:
    import distributed
except ImportError:
    raise InputError("--scheduler needs Dask: pip install 'spacy-discourse[dask]'") from None

# A worker's threads share one pipeline, which takes one batch at a time and uses them all.
_PIPELINE_LOCK = Lock()


class Cluster:
    def __init__(self, job: Job, address: str) -> None:
        self._job, self._address = job, address
        try:
            self._client = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"{address}: no Dask scheduler answers there: {error}") from None
        with self._explaining():
            if not self._client.nthreads():
                print(f"{address}: waiting for a worker to join", file=sys.stderr)

    def count_workers(self) -> int:
        with self._explaining():
            return max(len(self._client.nthreads()), 1)

    def submit(self, batch: Batch) -> Callable[[], list[Any]]:
        # As bytes, because Dask searches lists and tuples for tasks, and converts them.
        with self._explaining():
            future = self._client.submit(parse_batch, pickle.dumps((self._job, batch)), pure=False)

        def wait() -> list[Any]:
            with self._explaining():
                return pickle.loads(future.result())

        return wait

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            cause = "several workers died on the same batch; they may need more memory"
            raise ChildProcessError(f"{self._address}: {cause}") from None
        except (CancelledError, distributed.client.ClosedClientError, OSError) as error:
            raise ConnectionError(f"{self._address}: the cluster failed: {error}") from None


def parse_batch(task: bytes) -> bytes:
    """Runs on a worker."""
    job, batch = pickle.loads(task)
    with _PIPELINE_LOCK:
        use_threads(distributed.get_worker().state.nthreads)
        return pickle.dumps(job.parse(_pipeline(job.load), batch))


@lru_cache(maxsize=1)
def _pipeline(load: Callable[[], Language]) -> Language:
    return load()
