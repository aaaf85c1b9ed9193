"""A real scheduler and two worker processes, all on loopback."""

import json
import socket
import subprocess
import sys

import distributed
import pytest
from corpora import contents, write_prose
from variants import SOURCE, imported

import wordkin as wk
from wordkin.core import cluster

DASK = [sys.executable, "-m", "dask"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """The scheduler's address, and the workers."""
    folder = tmp_path_factory.mktemp("dask")
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", folder / "address.json"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    processes = [subprocess.Popen([*DASK, *c, *shared], cwd=folder, **QUIET) for c in commands]
    try:
        with distributed.Client(scheduler_file=folder / "address.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "address.json").read_bytes())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return write_prose(tmp_path_factory.mktemp("texts"), files=8)


def test_what_workers_skip_reaches_the_summary(running, tmp_path):
    texts = write_prose(tmp_path / "texts", files=2)
    (texts / "stray.txt").write_bytes("A café.\n".encode() + b"A caf\xe9.\n")
    options = {"recipe": "plain", "parser": "none", "skip_bad": True, "cluster": running[0]}
    for _ in range(2):  # the second build reuses the shards
        wk.build(texts, tmp_path / "out", encoding="utf-8", **options)
        notes = wk.open_build(tmp_path / "out").manifest.corpus.notes
        assert notes["lines that are not UTF-8 skipped"] == 1


def test_a_version_mismatch_is_named(running, texts, tmp_path, monkeypatch):
    versions = cluster._versions() | {"wordkin": "0.0.1"}
    monkeypatch.setattr(cluster, "_versions", lambda: versions)
    with pytest.raises(wk.ClusterError, match=r"has wordkin .*this machine has 0\.0\.1"):
        wk.build(texts, tmp_path, cluster=running[0])


def test_a_fault_in_the_input_comes_back_from_a_worker(running, tmp_path):
    (tmp_path / "bad.conllu").write_text("1\tonly three\tcolumns\n")
    with pytest.raises(wk.InputError, match=r"bad\.conllu, line 1"):
        wk.build(tmp_path / "bad.conllu", tmp_path / "out", cluster=running[0])


def test_a_grid_runs_on_a_client(running, texts, tmp_path):
    grid = tmp_path / "grid.toml"
    grid.write_text(
        '[settings]\npos = "NOUN"\ngold = "wordnet"\n[choices]\nmeasure = ["cosine", "lin"]\n'
    )
    with distributed.Client(running[0], set_as_default=False) as client:
        wk.run_grid(grid, texts, tmp_path / "far", cluster=client)
    wk.run_grid(grid, texts, tmp_path / "near")
    far, near = ((tmp_path / name / "results.csv").read_bytes() for name in ("far", "near"))
    assert far == near


def test_a_users_variants_reach_workers_that_lack_their_module(running, texts, tmp_path):
    options = {"contexts": "own-next", "weighting": "own-root", "measure": "own-min", "pos": "ADJ"}
    with imported(tmp_path, SOURCE):
        wk.build(texts, tmp_path / "far", format="own-lines", cluster=running[0], **options)
        wk.build(texts, tmp_path / "near", format="own-lines", **options)
    assert contents(tmp_path / "far") == contents(tmp_path / "near")


def test_a_worker_killed_midway_changes_no_byte(running, texts, tmp_path):
    address, workers = running

    def progress(stage, done, _):
        if (stage, done) == ("Counting", 2):
            workers[0].kill()

    options = {"shard_bytes": 6000}
    wk.build(
        texts, tmp_path / "far", cluster=address, threads=wk.Executor(None, progress), **options
    )
    wk.build(texts, tmp_path / "near", **options)
    assert [worker.poll() is None for worker in workers] == [False, True]
    assert contents(tmp_path / "far") == contents(tmp_path / "near")


def test_a_missing_scheduler_is_named(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and never listening
        with pytest.raises(wk.ClusterError, match="No Dask scheduler answers"):
            wk.build(texts, tmp_path, cluster=f"127.0.0.1:{ours.getsockname()[1]}")
