import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from plantations import large, small, spelled

import wordkin as wk
from wordkin.queries.halves import group_copies, random_halves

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


def test_change_is_judged_without_a_blend(builds, tmp_path):
    words = builds["one"].thesaurus.words["word"]
    (tmp_path / "v.txt").write_text(
        "".join(f"{w} {n % 7} {n % 5} 1\n" for n, w in enumerate(words))
    )
    blend = f'vectors(file="{tmp_path / "v.txt"}")'
    wk.build(builds["one"].folder, tmp_path / "blended", blend=blend, **OPTIONS)
    plain = wk.changes(builds["one"], builds["planted"])
    assert wk.changes(tmp_path / "blended", builds["planted"]).items.equals(plain.items)


def test_the_figures_are_the_same_in_either_direction(builds, tmp_path):
    one, planted = (
        wk.open_build(
            shutil.copytree(
                builds[name].folder, tmp_path / name, ignore=shutil.ignore_patterns("changes-*")
            )
        )
        for name in ("one", "planted")
    )
    there, back = wk.changes(builds["one"], builds["planted"]).items, wk.changes(planted, one).items
    figures = ["word", "change", "expected", "found", "z", "confident"]
    assert there.select(figures).equals(back.select(figures))
    for a, b in (("lost", "gained"), ("first_count", "second_count")):
        assert (there[a].to_list(), there[b].to_list()) == (back[b].to_list(), back[a].to_list())
    row = back.filter(word=spelled("n", 0)).row(0, named=True)
    assert row["first_count"] == planted.thesaurus.similar(spelled("n", 0)).count
    assert set(row["gained"]) < {spelled("n", n % 120) for n in range(-9, 10)}


def test_copies_of_documents_are_no_change(tmp_path):
    for seed, name in enumerate("ab", 1):
        texts = large(tmp_path / f"{name}-texts", seed)
        for file in sorted(texts.iterdir())[:4]:
            # Half of the copies lack their first sentence.
            text = file.read_text(encoding="utf-8").split("\n\n", int(file.stem) % 2)[-1]
            (texts / f"copy-{file.name}").write_text(text, encoding="utf-8")
        wk.build(texts, tmp_path / name, **OPTIONS)
    report = wk.changes(wk.open_build(tmp_path / "a"), wk.open_build(tmp_path / "b"))
    assert report["confident"] <= 1  # as between any two samples of this size
    assert abs(report.items["change"].mean()) < 0.015


@pytest.mark.parametrize("seed", range(3))
def test_copies_and_near_copies_stay_in_one_half(tmp_path, seed):
    random = np.random.default_rng(seed)

    def sentence():
        return " ".join(spelled("w", n) for n in random.integers(999, size=random.integers(3, 20)))

    shared, folders = sentence(), [tmp_path / side for side in "ab"]
    for number in range(12):
        original = [shared, *(sentence() for _ in range(random.integers(15, 30)))]
        edited = [sentence() if at % 5 == 2 else old for at, old in enumerate(original)]
        for version, text in enumerate([original, original, edited, original[:12]][: number % 5]):
            (folder := folders[random.integers(2)]).mkdir(exist_ok=True)
            (folder / f"{number}-{version}.txt").write_text(".\n\n".join(text) + ".")
    documents = group_copies(*(wk.read_corpus(f, parser="none", lang="en-mixed") for f in folders))
    origin = {name: Path(name).name.split("-")[0] for name in documents["name"]}
    assert documents["group"].n_unique() == len(set(origin.values()))
    half = random_halves(documents.with_columns(subcorpus="corpus"), 3)[:, seed]
    a0, a1, b0, b1 = (
        documents.filter(half == h).filter(corpus=c)["name"].to_list()
        for c in (0, 1)
        for h in (0, 1)
    )
    assert sorted(a0 + a1 + b0 + b1) == sorted(origin)
    assert not {origin[name] for name in a0 + b0} & {origin[name] for name in a1 + b1}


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
    with pytest.raises(wk.UnknownWordError, match=r"In both builds: .* Seen once"):
        wk.shift(first, second, "kettle")


def test_too_little_text_gets_a_message(tmp_path):
    wk.build(small(tmp_path / "texts"), tmp_path / "build", **OPTIONS)
    build = wk.open_build(tmp_path / "build")
    with pytest.raises(wk.InputError, match="Add text"):
        wk.changes(build, build)


def test_progress_counts_the_halves(builds):
    told = []

    def progress(*state):
        told.append(state)

    wk.changes(builds["two"], builds["planted"], splits=2, threads=wk.Executor(1, progress))
    assert list(dict.fromkeys(told)) == [("Building halves", done, 8) for done in range(9)]
