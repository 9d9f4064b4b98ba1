"""Real processes, some of them killed."""

import json
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from spacy_discourse import InputError, read
from spacy_discourse.cli import chats
from spacy_discourse.cli.options import Device, Loader
from spacy_discourse.jobs import Job, make_batches, run, running

needs_two_cores = pytest.mark.skipif(running.count_cores() < 2, reason="needs two cores")

# Workers import what they run, which a test module does not allow.
PROBE = """
import os, torch
def probe(result):
    return os.getpid(), torch.get_num_threads()
"""


def wait_until(condition):
    deadline = time.monotonic() + 300  # only so that a failure ends
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def workers_of(process):
    alive = (child for child in process.children() if not is_gone(child))
    return [child for child in alive if "--multiprocessing-fork" in child.cmdline()]


@needs_two_cores
def test_workers_give_the_ready_models_results(cli, root, monkeypatch):
    monkeypatch.setattr(chats, "make_batches", partial(make_batches, size=10))
    # Scores are left out, since the number of threads may change their last digits.
    alone, pooled = (
        json.loads(cli("parse", root / "examples", "--format=json", *more).out, parse_float=bool)
        for more in ([], ["--workers", 2])
    )
    assert pooled == alone and len(alone) > 10
    assert not workers_of(psutil.Process())


@needs_two_cores
def test_workers_share_the_threads_and_the_batches(model, write_chats, tmp_path, monkeypatch):
    (tmp_path / "worker_probe.py").write_text(PROBE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setattr(running, "count_cores", lambda: 2)
    from worker_probe import probe

    dialogues = iter(read(write_chats(tmp_path / "c.jsonl", 100)))
    job = Job(Loader(str(model), Device.cpu, False), probe)
    done = run(job, make_batches(dialogues, 5), workers=50)
    seen = {next(done)[1][0] for _ in range(10)}
    assert seen == {(worker.pid, 1) for worker in workers_of(psutil.Process())} and len(seen) == 2
    assert len(list(dialogues)) >= 80
    done.close()
    assert not workers_of(psutil.Process())


@needs_two_cores
def test_a_workers_complaint_reaches_the_user(write_chats, tmp_path):
    batches = make_batches(read(write_chats(tmp_path / "c.jsonl", 2)), 5)
    with pytest.raises(InputError, match="absent: cannot load"):
        list(run(Job(Loader("absent", Device.cpu, False), repr), batches, workers=2))


@needs_two_cores
def test_a_job_survives_kills(cli, quick, write_chats, shards_in, tmp_path):
    (folder := tmp_path / "in").mkdir()
    write_chats(folder / "a.jsonl", 40)
    rest = write_chats(tmp_path / "stdin.jsonl", 40)
    options, out = [*quick, "--shard-size", "5"], tmp_path / "out"
    assert cli("parse", folder, rest, *options, "--shards", tmp_path / "calm").code == 0
    expected = shards_in(tmp_path / "calm")

    def start():
        """The job cannot end before it gets the rest, so it is sure to be caught under way."""
        n_before = len(shards_in(out))
        command = [sys.executable, "-m", "spacy_discourse", "parse", folder, "-", *options]
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        job = subprocess.Popen([*command, "--workers", "2", "--shards", out], **pipes)
        wait_until(lambda: len(list(out.glob("part-*"))) > n_before + 1 or job.poll() is not None)
        return job, workers_of(psutil.Process(job.pid))

    job, workers = start()
    with job:
        job.kill()
    assert len(workers) == 2
    wait_until(lambda: all(map(is_gone, workers)))
    assert shards_in(out).items() < expected.items()

    for path in sorted(out.glob("part-*"))[2:]:
        path.unlink()  # so that the next run has work to start its workers for
    job, workers = start()
    workers[0].kill()
    _, err = job.communicate(rest.read_text())
    assert job.returncode == 1 and err.count("\n") == 1 and "killed by signal 9" in err
    assert all(map(is_gone, workers))

    n_done = len(shards_in(out))
    result = cli("parse", folder, rest, *options, "--shards", out)
    assert f"{n_done} kept, {80 - n_done} written" in result.err
    assert shards_in(out) == expected and not list(out.glob(".*.partial"))
