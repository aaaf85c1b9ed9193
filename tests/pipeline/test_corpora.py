import pytest
from corpus.samples import FILES, write

import wordkin as wk
from wordkin.pipeline.corpora import open_corpus


def test_a_file_is_known_by_any_spelling_and_a_side_table_may_be_shared(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "side.csv", "file,year\na,1900\nb,2000\n")
    for name in "ab":
        write(tmp_path / "in", f"{name}.conllu", FILES["a.conllu"])
        options = {"recipe": "plain", "min_count": 1, "threads": 1, "metadata": "side.csv"}
        wk.build(f"in/{name}.conllu", name, **options)
    assert open_corpus(["a", "b"])[0].documents()["year"].to_list() == ["1900", "2000"]
    monkeypatch.chdir(tmp_path / "in")
    for spelling in (tmp_path / "in", "a.conllu"):
        with pytest.raises(wk.InputError, match=r"a\.conllu would be read twice"):
            open_corpus(["../a", spelling])


def test_the_summary_counts_all_documents_and_repeats_in_the_first_sentences(tmp_path, monkeypatch):
    monkeypatch.setattr("wordkin.pipeline.shards._MOST_SENTENCES", 4)
    for name in "abc":
        write(tmp_path / "in", f"{name}.conllu", FILES["a.conllu"])
    options = {"recipe": "plain", "min_count": 1, "threads": 1, "shard_bytes": 30}
    wk.build(tmp_path / "in", tmp_path / "out", **options)
    summary = wk.open_build(tmp_path / "out").manifest.corpus
    assert (len(summary.shards), summary.documents) == (6, 3)
    assert summary.notes == {"tokens repeat other text; --drop-duplicates leaves them out": 14}
