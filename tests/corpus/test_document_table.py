import json

import pytest
from corpus.samples import write

import wordkin as wk


def test_rare_keys_are_left_out_and_counted_and_too_many_columns_refused(tmp_path, monkeypatch):
    common = {f"c{n}": n for n in range(120)}
    rows = (json.dumps({"text": "Dogs bark.", f"rare{n}": 1} | common) for n in range(50))
    corpus = wk.read_corpus(write(tmp_path, "a.jsonl", "\n".join(rows)))
    (shard,) = corpus
    assert shard.documents.columns == ["name", "file", *common]
    assert shard.notes.counts == {"values of rare metadata keys left out": 50}
    monkeypatch.setattr("wordkin.corpus.document_index.MOST_COLUMNS", 100)
    with pytest.raises(wk.InputError, match="122 columns of metadata"):
        corpus.documents()


def test_a_vertical_document_is_a_tag_s_name_and_no_pattern(tmp_path):
    text = "<a.b>\nDogs\tNNS\tdog\n<axb>\nbark\tVBP\tbark\n<a.b>\nCats\tNNS\tcat\n"
    path = write(tmp_path, "a.vert", text)
    (shard,) = wk.read_corpus(path, format='vertical(document="a.b")')
    assert shard.table["document"].to_list() == [0, 0, 1]
    with pytest.raises(wk.OptionError, match="not a tag's name"):
        wk.read_corpus(path, format='vertical(document="a(")')


def test_the_summary_counts_documents_without_a_row_or_a_value(tmp_path):
    for name in "abcde":
        write(tmp_path, f"in/{name}.txt", "Dogs chase cats. Cats chase dogs. " * 20)
    table = write(tmp_path, "meta.csv", "file,year\na,1850\nb,1950\nc,NA\n")
    wk.build(tmp_path / "in", tmp_path / "out", metadata=table, where="year < 1900")
    summary = wk.open_build(tmp_path / "out").manifest.corpus
    assert summary.documents == 1
    assert summary.notes["documents have no row in the metadata"] == 2
    assert summary.notes["documents left out for lack of a value that --where needs"] == 3
