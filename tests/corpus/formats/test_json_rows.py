import json

import pytest
from corpus.samples import sentences, write

import wordkin as wk
from wordkin.corpus.formats import json_rows

TEXTS = ["The ferry left at noon", "Our café serves hot soup"]
RECORDS = [{"year": 1900 + n, "story": text} for n, text in enumerate(TEXTS)]


def read(folder, text, name="a.json"):
    return wk.read_corpus(write(folder, name, text), parser="none")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        "".join(json.dumps(record, indent=1) for record in RECORDS),
        json.dumps({"users": [{"id": 1}], "result": {"next": None, "items": RECORDS}}),
        json.dumps({"train": RECORDS[:1], "test": RECORDS[1:]}),
        json.dumps(dict(zip("ab", RECORDS, strict=True))),
        json.dumps({key: dict(enumerate(r[key] for r in RECORDS)) for key in RECORDS[0]}),
    ],
)
def test_the_same_records_however_they_are_wrapped(tmp_path, text):
    corpus = read(tmp_path, text)
    assert sentences(corpus) == TEXTS
    assert corpus.documents()["year"].to_list() == ["1900", "1901"]
    assert list(corpus.summary().choices["column"].values()) == ["story"]


def test_turns_and_formatted_runs_give_their_prose(tmp_path):
    turns = {"turns": [{"role": "user", "content": text} for text in TEXTS]}
    corpus = read(tmp_path, json.dumps(turns), "a.jsonl")
    assert sentences(corpus) == TEXTS
    assert list(corpus.summary().choices["column"].values()) == ["turns.content"]
    runs = [{"text": ["The ", {"type": "bold", "text": "ferry"}, " left\ud83d"]}, {"id": 2}]
    corpus = read(tmp_path, json.dumps(runs))
    assert sentences(corpus) == ["The ferry left"]
    assert corpus.summary().notes == {"records without 'text' skipped": 1}


def test_a_long_tweet_is_read_whole(tmp_path):
    tweets = [{"text": "The fer…", "extended_tweet": {"full_text": TEXTS[0]}}, {"text": TEXTS[1]}]
    corpus = read(tmp_path, "\n".join(map(json.dumps, tweets)), "a.jsonl")
    assert sentences(corpus) == TEXTS
    assert corpus.summary().notes == {"tweets read from extended_tweet.full_text": 1}


def test_an_array_streams_but_one_value_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(json_rows, "LONGEST_LINE", 1000)
    monkeypatch.setattr("wordkin.core.text.BLOCK_BYTES", 997)
    records = [{"text": f"Ferry number {n} left"} for n in range(4000)]
    assert sentences(read(tmp_path, json.dumps(records))) == [r["text"] for r in records]
    with pytest.raises(wk.InputError, match=r"a JSON value is over .* JSON Lines"):
        read(tmp_path, json.dumps({"messages": records}))


@pytest.mark.parametrize("rest", ['{"text": }]', '{"text": "b"', '{"text": "b"} {}]', ""])
def test_broken_json_is_located(tmp_path, rest):
    with pytest.raises(wk.InputError, match=r"a\.json, line 2: this is not JSON"):
        sentences(read(tmp_path, '[{"text": "a"},\n' + rest))


def test_settings_in_a_folder_are_not_corpus(tmp_path):
    write(tmp_path, "about.json", json.dumps({"title": TEXTS[0], "description": TEXTS[1]}))
    write(tmp_path, "b.json", json.dumps({"text": TEXTS[0]}))
    corpus = wk.read_corpus(tmp_path, parser="none")
    assert sentences(corpus) == TEXTS[:1]
    assert corpus.summary().skipped == [str(tmp_path / "about.json")]


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
def test_an_array_is_known_under_another_name(tmp_path, name):
    assert sentences(read(tmp_path, json.dumps(RECORDS, indent=1), name)) == TEXTS
