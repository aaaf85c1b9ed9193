import json
import shutil

import pytest
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app


@pytest.fixture
def rebuild(users_files, tmp_path, monkeypatch):
    shutil.copytree(users_files / "my-texts", tmp_path / "texts")
    monkeypatch.chdir(tmp_path)

    def run(*options):
        words = ["build", "texts", "-o", "out", "--recipe", "plain", *options]
        return " ".join(CliRunner().invoke(app, words, catch_exceptions=False).stdout.split())

    return run


def entries():
    return set(wk.load("out").words.select("word", "pos").rows())


def test_a_rebuild_says_what_differs(rebuild):
    assert "replaced" not in rebuild("--pos", "NOUN,ADJ", "-k", "5")
    before = entries()
    summary = rebuild("--pos", "NOUN,VERB")
    came, went = len(entries() - before), len(before - entries())
    assert 0 < went != came > 0
    assert summary.endswith(
        "replaced k was 5, is now 100 pos was ADJ,NOUN, is now NOUN,VERB "
        f"entries {came} came and {went} went"
    )
    assert "replaced nothing" in rebuild("--pos", "NOUN,VERB")
    found = json.loads(rebuild("--pos", "NOUN,VERB", "--min-count", "2", "--json"))["differences"]
    assert found["changed"] == {"min_count": [1, 2]}


def test_other_text_of_the_same_size_and_a_damaged_build_are_named(rebuild, tmp_path):
    rebuild()
    for file in tmp_path.glob("texts/*"):
        file.write_text(file.read_text().replace("soup", "sandwich"))
    assert "its text differs" in rebuild()
    next(tmp_path.glob("out/data/thesaurus-*/scores.npy")).write_bytes(b"")
    assert rebuild("-k", "5").endswith("the old ones were damaged")
