import pytest
from corpus.samples import FILES, sentences, write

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


QUICK = {"recipe": "plain", "min_count": 1, "threads": 1}


def test_files_of_one_name_stay_distinct_and_each_is_still_known(tmp_path, monkeypatch):
    for year, text in (("2020", "Dogs bark."), ("2021", "Cats sleep.")):
        monkeypatch.chdir(write(tmp_path / year, "report.txt", text).parent)
        wk.build("report.txt", tmp_path / f"b{year}", **QUICK)
    assert open_corpus(["../b2020", "report.txt"])[0].documents()["name"].to_list() == [
        "b2020/report.txt",
        "report.txt",
    ]
    wk.build(["../b2020", "../b2021"], "../both", **QUICK)
    both = wk.open_build("../both").corpus
    assert sentences(both.where("file like 'b2021/%'")) == ["Cats sleep ."]
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir((tmp_path / "2021").rename(tmp_path / "moved"))
    for again in ("../b2020", "report.txt"):
        with pytest.raises(wk.InputError, match=r"report\.txt would be read twice"):
            open_corpus(["../both", again])


def test_builds_of_texts_keep_their_documents_apart(tmp_path):
    builds = [tmp_path / "a" / "out", tmp_path / "b" / "out"]
    for folder, text in zip(builds, ("Dogs bark.", "Cats sleep."), strict=True):
        wk.build(texts=[text], output=folder, **QUICK)
    assert open_corpus(builds)[0].summary().documents == 2


def test_metadata_does_not_store_the_tokens_twice(users_files, tmp_path):
    wk.build(users_files / "novels", tmp_path, metadata=users_files / "novels.csv", min_count=1)
    assert wk.open_build(tmp_path).corpus.documents()["year"].to_list() == ["1850", "1910"]
    first, second = tmp_path.glob("data/tokens-*/type.npy")
    assert first.samefile(second)
