"""Every writer of a file is guarded alike."""

import pytest
from corpora import conllu

import wordkin as wk

FILES = {
    "a.conllu": conllu(*(f"{n}/NOUN/2/nsubj run/VERB/0/root" for n in ("dog", "cat", "fox"))),
    "side.csv": "file,year\na,1900\n",
    "own.toml": 'min-count = 1\nweighting = "count"\n[under.1000]\nwords = "listed.txt"',
    "listed.txt": "dog\ncat\nfox\n",
    "filled.csv": "word,neighbor,decision\ndog,cat,accept\n",
}
WRITERS = {
    "export": lambda path: wk.export("build", path, "tsv"),
    "evaluate": lambda path: wk.evaluate(wk.load("build")).write_items(path),
    "compare": lambda path: wk.compare(wk.load("build"), wk.load("build")).write_items(path),
    "parse": lambda path: wk.write_conllu(wk.open_build("build").corpus, path),
}


@pytest.fixture(autouse=True)
def built(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    wk.build(wk.read_corpus("a.conllu", metadata="side.csv"), "build", recipe="own.toml")


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_inputs_reviews_and_builds_stay(write, tmp_path):
    for name in (*FILES, "build/review.csv", "build/manifest.json"):
        with pytest.raises(wk.OptionError, match="Write to another name"):
            write(name)
    assert {name: (tmp_path / name).read_text(encoding="utf-8") for name in FILES} == FILES
    write("new.txt")
    write("new.txt")
    assert "dog" in (tmp_path / "new.txt").read_text(encoding="utf-8")


def test_parsing_spares_the_side_table():
    corpus = wk.read_corpus("a.conllu", metadata="side.csv", where="year < 2000")
    with pytest.raises(wk.OptionError, match="one of the inputs"):
        wk.write_conllu(corpus, "side.csv")


@pytest.mark.parametrize("name", ["t.tsv", "gold.txt", "listed.txt"])
def test_items_spare_the_files_that_were_measured(name, tmp_path):
    wk.export("build", "t.tsv")
    (tmp_path / "gold.txt").write_text("dog pet\ncat pet\n", encoding="utf-8")
    report = wk.evaluate(wk.open_thesaurus("t.tsv"), "classes(gold.txt)", words="listed.txt")
    with pytest.raises(wk.OptionError, match="one of the inputs"):
        report.write_items(name)


@pytest.mark.parametrize(
    "content",
    [
        b"term,synonym,verdict\ndog,cat,accept\n",
        b"dog,cat,accept\n",
        b"dog cat yes\ndog fox maybe\ncat fox maybe\n",
        b"dog,cat,,a note\n",
        b"dog,cat,\n" * 9000 + b"dog,fox,no\n",
        "Our list\n\nHeadword;Neighbour;Verdict\nпёс;кот;да\n".encode("cp1251"),
        "word\tneighbor\tdecision\ndog\tcat\tn\n".encode("utf-16"),
        b'word,neighbor,decision,note,pos,score\ndog,cat,,"never closed\n',
        b"word,neighbor,decision,note,pos,score\ndog,cat,,,NOUN,0.5,my own column\n",
    ],
    ids=lambda content: ascii(content[:20]),
)
def test_whatever_can_be_read_as_a_review_stays(content, tmp_path):
    (tmp_path / "mine.csv").write_bytes(content)
    with pytest.raises(wk.OptionError, match="holds review decisions"):
        wk.export("build", "mine.csv", "review")
    assert (tmp_path / "mine.csv").read_bytes() == content


def test_a_reviews_history_stays():
    wk.Review("mine.csv").decide("dog", "cat", "accept")
    with pytest.raises(wk.OptionError, match="holds review decisions"):
        wk.export("build", "mine.csv.history", "tsv")
