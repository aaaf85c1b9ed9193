import json
import subprocess
import sys

import pytest
from plantations import large, small, spelled

import wordkin as wk

OPTIONS = {"contexts": "syntax", "measure": "cosine", "pos": "NOUN"}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    root = tmp_path_factory.mktemp("change")
    samples = {"one": (1, None), "two": (2, None), "planted": (2, {0: 60, 60: 0})}
    for name, (seed, trade) in samples.items():
        wk.build(large(root / f"{name}-texts", seed, trade), root / name, **OPTIONS)
    return {name: wk.open_build(root / name) for name in samples}


def test_two_samples_of_one_language_show_almost_no_change(builds):
    report = wk.changes(builds["one"], builds["two"])
    assert report["judged"] > 110
    assert report["confident"] <= 1


def test_a_planted_change_is_found_first(builds):
    report = wk.changes(builds["one"], builds["planted"])
    found = {row["word"]: row for row in report.items.filter("confident").to_dicts()}
    assert set(list(found)[:2]) == {spelled("n", 0), spelled("n", 60)}
    assert len(found) <= 3
    row = found[spelled("n", 0)]
    assert set(row["lost"]) < {spelled("n", n % 120) for n in range(-9, 10)}
    assert set(row["gained"]) < {spelled("n", n) for n in range(51, 70)}
    assert row["change"] == pytest.approx(row["expected"] - row["found"])


def test_a_build_differs_from_itself_in_nothing(builds):
    report = wk.changes(builds["one"], builds["one"], splits=2)
    assert report.items["change"].abs().max() == pytest.approx(0, abs=1e-9)


def test_compare_lists_the_changes(builds):
    folders = builds["one"].folder, builds["planted"].folder
    command = [sys.executable, "-m", "wordkin", "compare", *folders, "--changes", "--json"]
    printed = json.loads(subprocess.check_output(command))
    assert printed["changes"]["confident"] in (2, 3)
    assert printed["changes"]["words"][0]["word"] in (spelled("n", 0), spelled("n", 60))
    assert 0 < printed["jaccard"] < 1


def test_the_changes_come_first_and_have_no_header_if_there_are_none(builds):
    folder = builds["one"].folder
    command = [sys.executable, "-m", "wordkin", "compare", folder, folder, "--changes"]
    title, note, *_ = subprocess.check_output(command, encoding="utf-8").splitlines()
    assert title == "Most change"
    assert note.startswith("0 of ")


def test_a_word_keeps_loses_and_gains_neighbors(tmp_path):
    first, second = (
        wk.build(small(tmp_path / str(swapped), swapped=swapped), **OPTIONS, wordlike=True)
        for swapped in (False, True)
    )
    moved = wk.shift(first, second, "Juices", k=2)
    assert (moved.kept, moved.lost, moved.gained) == (["coffee"], ["tea"], ["car"])
    with pytest.raises(wk.UnknownWordError, match=r"In the first build: .* Seen once"):
        wk.shift(first, second, "kettle")


def test_too_little_text_gets_a_message(tmp_path):
    wk.build(small(tmp_path / "texts"), tmp_path / "build", **OPTIONS)
    build = wk.open_build(tmp_path / "build")
    with pytest.raises(wk.InputError, match="Add text"):
        wk.changes(build, build)


def test_progress_counts_the_halves_and_none_is_left(builds, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    told, kept = [], []

    def progress(*state):
        told.append(state)
        kept.append(len(list(tmp_path.iterdir())))

    wk.changes(builds["two"], builds["planted"], splits=2, threads=wk.Executor(1, progress))
    assert list(dict.fromkeys(told)) == [("Building halves", done, 8) for done in range(9)]
    assert (max(kept), kept[-1]) == (1, 0)
