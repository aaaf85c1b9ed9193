"""Builds reuse what they have parsed."""

import pytest
from consumers import library
from corpus.samples import counts, sentences, write

import wordkin as wk
from wordkin.annotation.parsers import Parser
from wordkin.core.store import writing
from wordkin.pipeline.corpora import open_corpus
from wordkin.pipeline.shards import store_corpus

LONG = "The old clerk sent all of the letters to London on Monday."
TEXTS = {"b.txt": "Dogs chase cats.", "d.txt": "Cats chase mice.", "f.txt": "Mice chase dogs."}


@pytest.fixture
def parsed(monkeypatch):
    """The texts that have been given to the parser."""
    seen, annotate = [], Parser.annotate

    def noting(self, documents):
        seen.extend(documents)
        return annotate(self, documents)

    monkeypatch.setattr(Parser, "annotate", noting)
    return seen


@pytest.fixture
def texts(tmp_path):
    for name, text in TEXTS.items():
        write(tmp_path / "texts", name, text)
    return tmp_path / "texts"


def stored(inputs, folder, **options):
    corpus, earlier = open_corpus(inputs, **options)
    with writing(folder, earlier) as store:
        return store_corpus(corpus, store, wk.Executor(1))


def test_only_new_files_are_parsed(tmp_path, texts, parsed):
    stored(texts, tmp_path / "build")
    for name, text in (("c.txt", "Birds sing."), ("a.txt", "Fish swim.")):
        parsed.clear()
        write(texts, name, text)
        write(texts, f"z{name}", text.upper())
        corpus, summary = stored(texts, tmp_path / "build")
        assert parsed == [text, text.upper()]
    assert stored(texts, tmp_path / "build")[1] == summary
    assert len(parsed) == 2
    assert summary.documents == 7
    assert counts(corpus) == counts(texts)


def test_a_changed_or_removed_file_leaves_nothing_stale(tmp_path, texts):
    stored(texts, tmp_path / "build")
    write(texts, "d.txt", "Birds sing.")
    assert counts(stored(texts, tmp_path / "build")[0]) == counts(texts)
    (texts / "b.txt").unlink()
    assert sorted(sentences(stored(texts, tmp_path / "build")[0])) == sorted(sentences(texts))
    untagged = stored(texts, tmp_path / "build", parser="none")[1]
    assert untagged.annotation == "untagged"


def test_a_selection_needs_no_second_parse_and_is_recorded(tmp_path, texts, parsed):
    years = write(tmp_path, "years.csv", "file,year\nb,1850\nd,1890\nf,1950\n")
    wk.build(texts, tmp_path / "all", recipe="plain", metadata=years)
    wk.build(texts, tmp_path / "all", recipe="plain", metadata=years, where="year > 0")
    corpus, summary = stored(tmp_path / "all", tmp_path / "old", where="year < 1900")
    assert len(parsed) == 3
    assert sentences(corpus) == ["Dogs chase cats .", "Cats chase mice ."]
    assert summary.selection == [
        f"with metadata from {years}",
        "where year > 0",
        "where year < 1900",
    ]
    assert summary.documents == 2
    assert summary.notes == {"tokens left out by the selection": 4}


def test_the_summary_tells_of_many_duplicates(tmp_path, parsed):
    texts = {"a": f"{LONG}\n\nDogs bark.", "b": f"Cats sleep.\n\n{LONG}"}
    wk.build(texts=texts, output=tmp_path / "all", recipe="plain")
    whole = wk.open_build(tmp_path / "all").manifest.corpus
    assert whole.notes == {"tokens repeat other text; --drop-duplicates leaves them out": 13}
    _, summary = stored(tmp_path / "all", tmp_path / "once", drop_duplicates=True)
    assert (summary.tokens, summary.selection) == (whole.tokens - 13, ["without duplicates"])
    assert len(parsed) == 2


def test_the_demo_has_its_years_and_presidents():
    library("sotu")
    documents = wk.demo_corpus(parser="none", where="year < 1792").documents()
    assert documents.select("year", "president").rows() == [
        *[("1790", "Washington")] * 2,
        ("1791", "Washington"),
    ]


def test_small_files_share_even_shards_and_a_rare_format_has_one(tmp_path):
    for number in range(50):
        write(tmp_path, f"{number}.txt", f"{LONG}\n\n" * 2)
        if number % 20 == 0:
            write(tmp_path, f"{number}a.jsonl", '{"text": "Dogs bark."}\n')
    shards = wk.read_corpus(tmp_path, parser="none", shard_bytes=2400)
    *texts, rare = sorted((shard.documents.height for shard in shards), reverse=True)
    assert (len(texts), sum(texts), rare) == (4, 50, 3)
    assert max(texts[0] - texts[1], texts[2] - texts[3]) <= 1
