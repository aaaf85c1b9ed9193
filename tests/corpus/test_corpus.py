"""Choosing from a corpus."""

import polars as pl
import pytest
from corpus.samples import sentences, write

import wordkin as wk
from wordkin.corpus.corpus import shard_sources

FRAME = pl.DataFrame(
    {
        "text": ["One.", "Two.", "Three.", "Four."],
        "year": ["950", "1850", "1950", "n/a"],
        "First Author": ["Eliot", "Brontë", "Eliot", None],
        "prose": [True, False, True, True],
    }
)
LONG = "The old clerk sent all of the letters to London on Monday."


def chosen(corpus):
    return " ".join(sentences(corpus)).replace(" .", "")


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("year < 1900", "One Two"),
        ("YEAR between 1800 and 1999", "Two Three"),
        ("year in (950, 1950)", "One Three"),
        ("year == '1850'", "Two"),
        ("year like '1%'", "Two Three"),
        ("\"first author\" = 'Eliot' and not year > 1900", "One"),
        ("\"First Author\" in ('Bronte\u0308')", "Two"),
        ('"First Author" is null', "Four"),
        ("prose = false", "Two"),
    ],
)
@pytest.mark.parametrize("size", [None, 1])
def test_where(condition, expected, size):
    corpus = wk.read_corpus(FRAME, where=condition, parser="none", shard_bytes=size)
    assert chosen(corpus) == expected


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("year <", "Cannot understand"),
        ("year < 1900 oops", "Cannot understand"),
        ("year + 1", "is not a condition"),
        ("yaer < 1900", "Did you mean 'year'"),
        ('"First Author" = Eliot', "single quotes: 'Eliot'"),
        ('"First Author" > 3', "to be a number, but <texts>#1 has 'Eliot'"),
        ("year > 3000", "No document is selected"),
    ],
)
def test_a_wrong_condition_is_explained(condition, message):
    with pytest.raises(wk.WordkinError, match=message):
        chosen(wk.read_corpus(FRAME, where=condition, parser="none"))


def test_subset():
    corpus = wk.read_corpus(FRAME, parser="none")
    names = corpus.documents()["name"]
    assert chosen(corpus.subset(names[1::2])) == "Two Four"
    assert chosen(corpus.subset(names[1::2]).where("year > 0")) == "Two"
    assert [s.key for s in shard_sources(corpus.subset(names))] == [
        s.key for s in shard_sources(corpus)
    ]
    with pytest.raises(wk.OptionError, match="no document named 'other'"):
        chosen(corpus.subset("other"))


@pytest.mark.parametrize("size", [None, 1])
def test_duplicates_go_but_short_sentences_may_recur(size):
    texts = {
        "d": "Yes.",
        "c": "Yes.",
        "b": f"Two.\n\n{LONG}\n\nThree.\n\nYes.",
        "a": f"One.\n\n{LONG}\n\nYes.",
        "e": " ".join(reversed(LONG[:-1].split())),
    }
    corpus = wk.read_corpus(texts=texts, drop_duplicates=True, parser="none", shard_bytes=size)
    assert chosen(corpus) == f"Yes Two Three Yes One {LONG[:-1]} Yes {texts['e']}"
    assert corpus.documents()["name"].to_list() == ["a", "b", "c", "e"]


@pytest.mark.parametrize(
    "table",
    [
        "file,year\na.txt,1850\nb.txt,1950\nabsent.txt,1\n",
        "My texts;\nYear;id\n1850;a\n1950;b\n",
        "path\tyear\n.\\old\\a.txt\t1850\n",
    ],
)
def test_a_side_table_is_keyed_by_file_name(tmp_path, table):
    write(tmp_path, "old/a.txt", "One.")
    write(tmp_path, "b.txt", "Two.")
    side = write(tmp_path, "years.txt", table)
    corpus = wk.read_corpus(tmp_path, metadata=side, where="year < 1900", parser="none")
    assert chosen(corpus) == "One"
    assert corpus.summary().skipped == [str(side)]


def test_a_side_table_must_fit(tmp_path):
    corpus = wk.read_corpus(write(tmp_path, "a.txt", "One."), parser="none")
    with pytest.raises(wk.InputError, match="No column of a data frame names"):
        chosen(corpus.with_metadata(pl.DataFrame({"file": ["z.txt"]})))
    with pytest.raises(wk.InputError, match="line 3: 'a' is in line 2 already"):
        chosen(corpus.with_metadata(write(tmp_path, "t.csv", "file,year\na,1\na,2\n")))
