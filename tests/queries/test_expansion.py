import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import numpy as np
import pytest
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app
from wordkin.core.tables import word_list
from wordkin.exchange.word_list import write_word_list


@pytest.fixture
def build(users_files, tmp_path):
    return wk.open_build(shutil.copytree(users_files / "my-thesaurus", tmp_path / "build"))


def classes(seed, sizes=(12, 25, 40, 60, 60, 60), hubs=15):
    """Words scattered around their classes' centers, and hubs that are fairly close to them all."""
    random = np.random.default_rng(seed)
    centers = random.normal(size=(len(sizes), 60)) + 0.4
    rows = [centers.repeat(sizes, axis=0) + random.normal(size=(sum(sizes), 60))]
    rows.append(centers.mean(axis=0) + 0.1 * random.normal(size=(hubs, 60)))
    names = [f"{'abcdefh'[c]}{n}" for c, size in enumerate((*sizes, hubs)) for n in range(size)]
    rows = np.vstack(rows)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return names, rows @ rows.T


def imported(tmp_path, pairs):
    (tmp_path / "lists.tsv").write_text("".join(f"{a}\t{b}\t{score}\n" for a, b, score in pairs))
    return wk.open_thesaurus(tmp_path / "lists.tsv")


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_class_is_found_whole_and_the_stop_is_at_its_end(tmp_path, seed):
    names, cosines = classes(seed)
    nearest = np.argsort(-cosines)[:, 1:101]
    pairs = ((names[a], names[b], cosines[a, b]) for a in range(len(names)) for b in nearest[a])
    thesaurus, errors = imported(tmp_path, pairs), np.zeros(2)
    for letter, size in (("b", 25), ("c", 40), ("d", 60)):
        seeds = [f"{letter}{n}" for n in range(3)]
        found = wk.expand(thesaurus, seeds, n=100)
        words, scores = found.to_frame()["word"].to_list(), found.to_frame()["score"]
        assert not set(seeds) & set(words)
        assert scores[0] == 1
        assert scores.is_sorted(descending=True)
        assert abs(found.stop - (size - 3)) <= size // 5
        assert found.contexts.is_empty()
        summed = cosines[[names.index(word) for word in seeds]].sum(axis=0)
        naive = [names[at] for at in np.argsort(-summed) if names[at] not in seeds]
        errors += [sum(w[0] != letter for w in each[: size - 3]) for each in (words, naive)]
    assert errors[0] <= errors[1] / 2


def test_a_small_class_is_not_outvoted(users_files):
    thesaurus = wk.build(users_files / "my-thesaurus", recipe="sketch")
    assert {word.word for word in wk.expand(thesaurus, ["car", "van"], n=2)} == {"truck", "boat"}


def test_a_negative_seed_takes_its_own_kind_down(tmp_path):
    fish, music = ["bass", "pike", "carp", "trout"], ["bass", "cello", "viola", "harp"]
    pairs = [
        (a, b, 1 - group.index(b) / 10)
        for group in (fish, music)
        for a, b in permutations(group, 2)
    ]
    thesaurus = imported(tmp_path, pairs)
    for negative, wanted in (("cello", fish), ("pike", music)):
        words = [word.word for word in wk.expand(thesaurus, "bass", negative=negative)]
        assert set(words[:3]) == set(wanted[1:])
        assert negative not in words


def test_seeds_are_resolved_and_the_class_has_its_contexts(build):
    found = wk.expand(build, ["Cars", "vans", "car"])
    assert (found.seeds, found.pos) == (["car", "van"], "NOUN")
    assert {word.word.split()[-1] for word in found.words[:4]} <= {"car", "van", "truck", "boat"}
    assert set(found.contexts["context"][:4]) < {"steer", "park", "repair", "wash", "fast", "rusty"}
    assert len(wk.expand(build.folder, "car", n=1)) == 1


@pytest.mark.parametrize(
    ("seeds", "options", "message"),
    [
        (["car", "trukc"], {}, "Did you mean 'truck'"),
        (["car"], {"negative": "sop"}, "No entry for 'sop'"),
        (["car", "rusty"], {}, "'car' is NOUN, 'rusty' is ADJ"),
        (["car"], {"negative": "cars"}, "both a seed"),
        ([], {}, "at least one seed"),
        (["car"], {"n": 0}, "at least 1"),
    ],
)
def test_bad_seeds_get_a_message(build, seeds, options, message):
    with pytest.raises(wk.WordkinError, match=message):
        wk.expand(build, seeds, **options)


def test_the_command_saves_grows_and_writes_a_list(build, tmp_path):
    def run(*words):
        return CliRunner().invoke(
            app, ["expand", str(build.folder), *words], catch_exceptions=False
        )

    assert (
        "suggested stop" in run("cars", "van", "--not", "boat", "--list", "Wheels", "--save").stdout
    )
    assert build.word_lists.get("wheels") == ("Wheels", ["car", "van"], ["boat"], "NOUN")
    build.word_lists.decide("wheels", accept="tram")
    result = run("--list", "wheels", "-n", "1", "--json", "-o", str(tmp_path / "words.txt"))
    (best,) = json.loads(result.stdout)["words"]
    assert best["word"] == wk.expand(build, ["car", "van"], negative="boat").words[0].word
    assert "tram" in result.stderr
    narrow = wk.build(build.folder, words=tmp_path / "words.txt", rerank="none")
    assert set(narrow.words["word"]) == {"car", "van", best["word"]}
    with pytest.raises(wk.OptionError, match="Unknown list 'weels'"):
        run("--list", "weels")


@pytest.mark.parametrize("name", ["words.txt", "words.csv", "words.tsv"])
def test_a_written_list_reads_back(tmp_path, name):
    for words in (["word", "term"], ["Paris, Texas", "café", 'a "b"'], ["-ism", "=x", "1/2", "C#"]):
        write_word_list(words, tmp_path / name)
        assert word_list(tmp_path / name) == sorted(words)


def test_a_word_and_a_list_are_not_confused(build):
    lists = build.word_lists
    lists.decide("soup", accept=["soup", "broth"])
    lists.decide("broth", reject="soup", accept="=x")
    assert lists.all() == [("soup", ["soup", "broth"], [], None), ("broth", ["=x"], ["soup"], None)]
    assert lists.path.read_text(encoding="utf-8-sig").startswith("word,list,decision,note,pos\n")
    assert build.review.decisions() == []
    with pytest.raises(wk.ConflictError):
        lists.apply([wk.Change("broth", "soup", "reject", seen="undecided")])
    with pytest.raises(wk.OptionError, match="Unknown decision"):
        lists.apply([wk.Change("broth", "soup", "one-way")])


def test_lists_survive_spreadsheets_and_other_writers(build):
    lists = build.word_lists
    lists.path.write_bytes(
        "List;Word;Decision;Mine\r\nmenu;café;Yes;é\r\nmenu;tea;maybe;\r\n".encode("cp1252")
    )
    older = lists.path.read_bytes()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: wk.WordLists(lists.path).decide("menu", accept=f"w{n}"), range(8)))
    assert lists.path.read_bytes().startswith(older)
    assert len(lists.get("menu").accepted) == 9
    assert lists.problems()[0].startswith("line 3")
    lists.path.write_bytes(older)
    lists.apply(lists.rows.lost())
    assert len(lists.get("menu").accepted) == 9


def test_a_rebuild_keeps_the_lists_and_nothing_leaks_or_replaces_them(build, users_files, tmp_path):
    build.word_lists.decide("secretname", accept=["car", "van"])
    saved = {file: file.read_bytes() for file in build.folder.glob("word-lists.csv*")}
    assert len(saved) == 2
    thesaurus = wk.build(users_files / "my-texts", build.folder, recipe="lin")
    for file in saved:
        with pytest.raises(wk.OptionError, match="Write to another name"):
            wk.expand(thesaurus, "car").write(file)
    assert {file: file.read_bytes() for file in saved} == saved
    wk.export(thesaurus, tmp_path / "shared", "share")
    files = [file for file in (tmp_path / "shared").rglob("*") if file.is_file()]
    assert not any(b"secretname" in file.read_bytes() for file in files)
    assert wk.expand(tmp_path / "shared", ["car", "van"]).contexts.height
