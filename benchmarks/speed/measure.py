"""Wall-clock time, and the memory of other processes."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from threading import Event
from time import perf_counter
from typing import NamedTuple

import psutil

_SAMPLING_SECONDS = 0.05


class Run(NamedTuple):
    seconds: float
    peak: float  # MiB resident, with those of the process's workers


def seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def typical_seconds(work: Callable[[], object], *, passes: int, limit: float) -> float:
    """The median of `passes`, or of fewer once they have taken `limit` seconds."""
    times = [seconds(work)]
    while len(times) < passes and sum(times) < limit:
        times.append(seconds(work))
    return median_low(times)


def run_python(*arguments: str | Path) -> Run:
    started, ended = perf_counter(), Event()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    with ThreadPoolExecutor() as pool:
        peak = pool.submit(_peak_memory, psutil.Process(process.pid), ended)
        try:
            status = process.wait()
        finally:
            ended.set()
        took = perf_counter() - started
    if status:
        raise subprocess.CalledProcessError(status, command)
    return Run(took, peak.result())


def _peak_memory(process: psutil.Process, ended: Event) -> float:
    """Sampled, since the kernel's own peak leaves out workers and starts at the parent's."""
    peak = 0
    while not ended.wait(_SAMPLING_SECONDS):
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
    return peak / 2**20


def isolated[T](function: Callable[..., T], *arguments: object) -> tuple[T, float]:
    """The result of a call in a new process, and that process's peak memory."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "call")
        file.write_bytes(pickle.dumps((function, arguments)))
        peak = run_python("-m", __name__, file).peak
        return pickle.loads(file.read_bytes()), peak


def _answer(file: Path) -> None:
    function, arguments = pickle.loads(file.read_bytes())
    file.write_bytes(pickle.dumps(function(*arguments)))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
