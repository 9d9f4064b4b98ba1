"""A real Dask cluster of two processes, on the loopback interface."""

import socket
import sys
from dataclasses import replace

import dask
import distributed
import psutil
import pytest

from spacy_discourse import InputError, read
from spacy_discourse.cli.options import Device, Loader
from spacy_discourse.exports import WRITERS
from spacy_discourse.jobs import Job, make_batches, run

IMPATIENT = {"distributed.comm.timeouts.connect": "1s"}


def local_cluster(n_workers):
    return distributed.LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        host="127.0.0.1",
        # Even with no dashboard there is an HTTP port, by default on every interface.
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


@pytest.fixture(scope="module")
def client():
    with (
        local_cluster(2) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def address(client):
    return client.scheduler.address


def test_the_cluster_gives_the_same_shards_and_loads_once(
    cli, client, address, quick, write_chats, shards_in, tmp_path
):
    command = ["parse", write_chats(tmp_path / "c.jsonl", 40), *quick, "--shard-size", 5]
    assert cli(*command, "--shards", tmp_path / "here").code == 0
    assert cli(*command, "--shards", tmp_path / "there", "--scheduler", address).code == 0
    assert shards_in(tmp_path / "there") == shards_in(tmp_path / "here")
    assert cli(*command[:-2], "--scheduler", address).out == cli(*command[:-2]).out

    def count_loads():
        from spacy_discourse.jobs.cluster import _pipeline

        return _pipeline.cache_info().misses

    assert list(client.run(count_loads).values()) == [1, 1]


def test_a_worker_with_another_model_is_refused(address, model, write_chats, tmp_path):
    loader = replace(Loader(str(model), Device.cpu, False), fingerprint="another")
    batches = make_batches(read(write_chats(tmp_path / "c.jsonl", 1)))
    with pytest.raises(InputError, match="a worker has other weights"):
        list(run(Job(loader, repr), batches, scheduler=address))


def test_a_killed_workers_batches_are_done_again(client, address, model, write_chats, tmp_path):
    job = Job(Loader(str(model), Device.cpu, False), WRITERS["jsonl"].pack)
    batches = list(make_batches(read(write_chats(tmp_path / "c.jsonl", 20)), 5))
    done = run(job, batches, scheduler=address)
    first = next(done)
    psutil.Process(min(client.run(lambda: psutil.Process().pid).values())).kill()
    assert [first, *done] == list(run(job, batches))


def test_a_cluster_that_goes_away_ends_the_job(write_chats, tmp_path, capfd):
    first, second = make_batches(read(write_chats(tmp_path / "c.jsonl", 2)), 5)
    with local_cluster(0) as cluster, dask.config.set(IMPATIENT):

        def batches():
            yield first
            cluster.close()
            yield second

        with pytest.raises(ConnectionError, match="the cluster failed"):
            list(run(Job(dict, repr), batches(), scheduler=cluster.scheduler_address))
    assert "waiting for a worker" in capfd.readouterr().err


def test_no_scheduler(cli, quick, write_chats, tmp_path):
    chats = write_chats(tmp_path / "c.jsonl", 1)
    with socket.socket() as deaf, dask.config.set(IMPATIENT):
        deaf.bind(("127.0.0.1", 0))
        result = cli("parse", chats, *quick, "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}")
    assert result.code == 1 and "no Dask scheduler answers" in result.err


def test_no_dask(cli, quick, write_chats, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "spacy_discourse.jobs.cluster", raising=False)
    result = cli("parse", write_chats(tmp_path / "c.jsonl", 1), *quick, "--scheduler", "unused")
    assert result.code == 1 and "spacy-discourse[dask]" in result.err
