"""A build that is stopped, starved or damaged loses nothing, and ends as a clean one does."""

import errno
import itertools
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from corpora import contents, write_prose

import wordkin as wk
from wordkin.core.store import writing
from wordkin.similarity import checkpoints, tiles

OPTIONS = {"shard_bytes": 8000, "contexts": "syntax + window", "pos": "NOUN,VERB"}

# Builds until the nth finished part, then dies as under `kill -9`, with the next one half written.
DYING = f"""
import os, pathlib, sys, wordkin
left, rename = int(sys.argv[3]), pathlib.Path.replace
def replace(draft, path):
    global left
    left -= 1
    return rename(draft, path) if left >= 0 else os._exit(9)
pathlib.Path.replace = replace
wordkin.build(sys.argv[1], sys.argv[2], **{OPTIONS})
"""


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return write_prose(tmp_path_factory.mktemp("texts"), files=3)


@pytest.fixture(scope="module")
def clean(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    wk.build(texts, folder, **OPTIONS)
    return folder


@pytest.fixture
def earlier(tmp_path):
    """A folder that holds a build of other texts, and that build's pairs."""
    thesaurus = wk.build(write_prose(tmp_path / "old", 1, seed=1), tmp_path / "out", recipe="plain")
    return thesaurus.origin.review.parent, thesaurus.to_frame()


def test_killed_again_and_again(texts, clean, earlier):
    folder, pairs = earlier
    for kills in itertools.count():
        run = subprocess.run([sys.executable, "-c", DYING, texts, folder, "6"], check=False)
        if run.returncode == 0:
            break
        assert run.returncode == 9
        assert kills < 20, "finished work is not being kept"
        wk.open_build(folder).verify()
        assert wk.load(folder).to_frame().equals(pairs)
    assert kills >= 4
    assert contents(folder) == contents(clean)


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_stopped_at_every_part_in_turn(texts, clean, earlier, monkeypatch, fault):
    folder, pairs = earlier
    rename, allowed = Path.replace, []

    def replace(draft, path):
        if not allowed:
            raise fault
        allowed.pop()
        return rename(draft, path)

    monkeypatch.setattr(Path, "replace", replace)
    for stops in itertools.count():
        assert stops < 60, "finished work is not being kept"
        allowed[:] = [True]
        try:
            wk.build(texts, folder, threads=1, **OPTIONS)
            break
        except (wk.BuildError, KeyboardInterrupt) as error:
            message = str(error)
        assert "No space left" in message or isinstance(fault, KeyboardInterrupt)
        assert wk.load(folder).to_frame().equals(pairs)
    assert stops >= 15
    assert contents(folder) == contents(clean)


def test_a_disk_that_takes_no_more_bytes(texts, clean, earlier):
    resource = pytest.importorskip("resource")
    folder, pairs = earlier
    before, refusals = resource.getrlimit(resource.RLIMIT_FSIZE), 0
    for size in (100, 1500, 3000):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            wk.build(texts, folder, **OPTIONS)
        except wk.BuildError as error:
            refusals += "File too large. Finished work is kept" in str(error)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        assert wk.load(folder).to_frame().equals(pairs)
    assert refusals == 3
    wk.build(texts, folder, **OPTIONS)
    assert contents(folder) == contents(clean)


def test_a_search_goes_on_from_its_finished_tiles(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(tiles, "TILE", 8)
    monkeypatch.setattr(checkpoints, "SECONDS", 0)
    search, ran = tiles._search, []

    def counted(*arguments):
        ran.append(arguments[-1].tile)
        if len(ran) == stop_at:
            raise KeyboardInterrupt
        return search(*arguments)

    monkeypatch.setattr(tiles, "_search", counted)
    stop_at = 0
    wk.build(texts, tmp_path / "clean", threads=1, **OPTIONS)
    tasks, stop_at = len(ran), len(ran) + 5
    with pytest.raises(KeyboardInterrupt):
        wk.build(texts, tmp_path / "out", threads=1, **OPTIONS)
    del ran[:]
    wk.build(texts, tmp_path / "out", threads=1, **OPTIONS)
    assert 0 < len(ran) <= tasks - 3
    assert contents(tmp_path / "out") == contents(tmp_path / "clean")


@pytest.mark.parametrize("damage", ["flip", "truncate", "delete"])
def test_damage_is_reported_and_the_same_command_repairs_it(texts, clean, tmp_path, damage):
    shutil.copytree(clean, tmp_path / "out")
    largest = {}
    for name, data in sorted(contents(clean).items(), key=lambda file: len(file[1])):
        largest[name.split("-")[0]] = name, data
    del largest["wordkin.build"]
    assert len(largest) >= 7
    for name, data in largest.values():
        at = len(data) // 2
        spoiled = data[:at] + (bytes([data[at] ^ 1]) + data[at + 1 :]) * (damage == "flip")
        file = tmp_path / "out" / name
        file.unlink() if damage == "delete" else file.write_bytes(spoiled)
        with pytest.raises(wk.BuildError, match=r"damaged|not finished"):
            wk.open_build(tmp_path / "out").verify()
        wk.build(texts, tmp_path / "out", **OPTIONS)
        assert contents(tmp_path / "out") == contents(clean)


@pytest.mark.parametrize("name", ["neighbors.npy", "scores.npy", "offsets.npy", "words.parquet"])
def test_a_look_up_never_answers_from_damaged_lists(clean, tmp_path, name):
    shutil.copytree(clean, tmp_path / "out")
    (file,) = (tmp_path / "out").glob(f"data/thesaurus-*/{name}")
    data = bytearray(file.read_bytes())
    data[-9] ^= 1
    file.write_bytes(data)
    with pytest.raises(wk.BuildError, match="damaged"):
        wk.load(tmp_path / "out")
    with pytest.raises(wk.BuildError, match="damaged"):
        wk.open_build(tmp_path / "out").look_up("car")


def test_a_second_writer_is_turned_away(texts, earlier):
    folder, pairs = earlier
    with writing(folder), pytest.raises(wk.BuildError, match="Another build"):
        wk.build(texts, folder)
    assert wk.load(folder).to_frame().equals(pairs)


def test_what_cannot_fit_is_refused_with_its_size(texts, monkeypatch):
    monkeypatch.setattr(tiles, "TASK_BYTES", 10**10)
    with pytest.raises(wk.OptionError, match=r"needs about .*GB, and the limit is 2\.0GB"):
        wk.build(texts, memory="2GB")
