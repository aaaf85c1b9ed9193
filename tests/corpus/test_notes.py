"""What was chosen for the user, and what was skipped and why, is in every summary."""

import gzip
import random
from pathlib import Path

import pytest
from corpus.samples import FILES, sentences, tarred, write
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app

QUICK = {"recipe": "plain", "min_count": 1, "threads": 1}


def by_name(values):
    return {Path(file).name: value for file, value in values.items()}


def test_choices_and_reasons_survive_reuse_and_a_later_build(tmp_path):
    files = {"a.txt": FILES["a.conllu"], "b.vert": FILES["a.vert"], "README": "Read me."}
    files |= {"c.txt": "A café.".encode("cp1252"), "d.txt": "Dogs bark.", "e.pdf.bak": "%PDF-"}
    for name, data in files.items():
        write(tmp_path / "in", name, data)
    summaries = [wk.read_corpus(tmp_path / "in").summary()]
    for inputs, output in (("in", "out"), ("in", "out"), ("out", "later")):
        wk.build(tmp_path / inputs, tmp_path / output, **QUICK)
        summaries.append(wk.open_build(tmp_path / output).manifest.corpus)
    for summary in summaries:
        assert by_name(summary.choices["encoding"]) == {"c.txt": "cp1252"}
        assert by_name(summary.choices["format"]) == {
            "a.txt": "conllx",
            "b.vert": 'vertical(layout="word,tag,lemma", document=doc)',
        }
        assert by_name(summary.skip_reasons).keys() == {"README", "e.pdf.bak"}
        assert (1, "README: about the corpus") in summary.describe()["Skipped"]


def test_a_corpus_is_the_same_after_it_is_read(tmp_path):
    write(tmp_path, "a.txt", "A café.".encode("cp1252"))
    corpus = wk.read_corpus(tmp_path)
    before = repr(vars(corpus))
    assert corpus.summary() == corpus.summary()
    assert repr(vars(corpus)) == before
    with pytest.raises(AttributeError):
        corpus.files = ()


def test_a_corpus_keeps_its_language(tmp_path):
    corpus = wk.read_corpus(
        texts=["El perro ladra. El gato duerme."], lang="Spanish", parser="none"
    )
    wk.build(corpus.without_duplicates(), tmp_path, **QUICK)
    assert wk.open_build(tmp_path).manifest.language == wk.open_build(tmp_path).corpus.lang == "es"


UNREADABLE = {
    "z.txt.gz": b"\x1f\x8bnot really",
    "z.zip": b"PK\3\4",
    "z.tgz": tarred({"a.txt": b"Cats sleep."})[:-30],
    "z.tei": b"<TEI><text><p>Cats sleep.</text>",
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_stops_the_reading_unless_it_may_be_skipped(tmp_path, name):
    path = write(tmp_path, "a.txt", "Dogs bark.")
    write(tmp_path, name, UNREADABLE[name])
    with pytest.raises(wk.InputError, match=name):
        sentences(tmp_path)
    summary = wk.read_corpus(tmp_path, skip_bad=True).summary()
    assert (summary.files, summary.tokens) == ([str(path)], 3)
    assert list(by_name(summary.skip_reasons)) == [name]


def test_a_long_file_that_breaks_off_is_read_up_to_there(tmp_path, monkeypatch):
    monkeypatch.setattr("wordkin.core.text.BLOCK_BYTES", 1000)
    words = random.Random(1).choices(["dogs", "bark", "cats", "sleep.\n\n"], k=60_000)
    write(tmp_path, "a.txt.gz", gzip.compress(" ".join(words).encode())[:-100])
    write(tmp_path, "b.txt", "Dogs bark.")
    options = {"parser": "none", "lang": "en-mixed", "shard_bytes": 50_000}
    summary = wk.read_corpus(tmp_path, skip_bad=True, **options).summary()
    assert list(by_name(summary.skip_reasons)) == ["a.txt.gz (the rest)"]
    assert summary.tokens > 40_000


def test_a_cut_off_character_is_dropped_and_counted(tmp_path):
    corpus = wk.read_corpus(write(tmp_path, "a.txt", "It cost £5 😂 😂".encode()[:-2]))
    assert sentences(corpus) == ["It cost £ 5 😂"]
    assert corpus.summary().notes == {"cut-off characters skipped": 1}


def test_stray_bytes_in_utf8_cost_no_more_than_their_line(tmp_path):
    path = write(tmp_path, "a.txt", "It cost £5 😂 ".encode() + b"\nA caf\xe9 opened.\n")
    with pytest.raises(wk.InputError, match=r"line 2: this is not UTF-8.*--skip-bad"):
        sentences(path)
    corpus = wk.read_corpus(path, skip_bad=True)
    assert sentences(corpus) == ["It cost £ 5 😂"]
    assert corpus.summary().notes == {"lines that are not UTF-8 skipped": 1}


def test_parse_reports_on_standard_error(tmp_path):
    write(tmp_path / "in", "a.txt", "A café.".encode("cp1252"))
    write(tmp_path / "in", "README", "Read me.")
    arguments = ["parse", str(tmp_path / "in"), "-o", str(tmp_path / "out.conllu")]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert "a.txt: encoding = cp1252" in result.stderr
    assert "README: about the corpus" in result.stderr
    assert not result.stdout
