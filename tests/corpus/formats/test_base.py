"""What holds for every format."""

import pickle
import unicodedata

import numpy as np
import polars as pl
import pytest
from corpus.samples import FILES, SENTENCES, TEXTS, column, counts, sentences, write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import wordkin as wk
from wordkin.core.tokens import COLUMNS
from wordkin.corpus.corpus import from_sources, shard_sources
from wordkin.corpus.formats.base import LONGEST_STRETCH

FORMS = [word[0] for words in SENTENCES for word in words]
MUTATED = FILES | {
    "a.triples": "word\trelation\tcontext\tcount\ncafé\tobj\topen\t3\nb\tobj\topen\t20\n",
    "a.pairs": '"café","a,b",3\nb,open,20\n',
    "a.sm": "   3 café open\n  20 b open\n",
}


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def binary_tables(folder):
    pl.DataFrame({"id": [1, 2], "text": TEXTS}).write_parquet(folder / "a.parquet")
    book = Workbook()
    for row in [("id", "text"), *enumerate(TEXTS)]:
        book.active.append(row)
    book.save(folder / "a.xlsx")
    return [folder / "a.parquet", folder / "a.xlsx"]


@pytest.mark.parametrize("contexts", ["syntax", "window"])
def test_every_format_gives_the_same_counts(tmp_path, contexts):
    paths = [write(tmp_path, *file) for file in FILES.items()] + binary_tables(tmp_path)
    expected = counts(tmp_path / "a.conllu", contexts)
    assert {key[3] for key in expected if key[0] == "clerk"} >= {"old", "send"}
    for path in paths:
        assert counts(path, contexts) == expected, path.name
    tokens = [[word[0] for word in words] for words in SENTENCES]
    for objects in (TEXTS, tokens, pl.DataFrame({"text": TEXTS})):
        assert counts(wk.read_corpus(texts=objects), contexts) == expected


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: unicodedata.normalize("NFD", "\n\n" + text.rstrip()).encode(),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, name, save):
    assert column(write(tmp_path, name, save(FILES[name]))) == FORMS


@pytest.mark.parametrize("name", FILES)
def test_shards_change_nothing_and_can_be_sent_to_workers(tmp_path, name):
    path = write(tmp_path, name, FILES[name])
    sources = list(shard_sources(wk.read_corpus(path, shard_bytes=20)))
    assert len(sources) > 1
    sent = [pickle.loads(pickle.dumps(source)) for source in sources]
    assert [source.key for source in sent] == [source.key for source in sources]
    assert counts(from_sources(sent)) == counts(path)


@pytest.mark.parametrize("name", FILES)
def test_a_misnamed_file_is_read_as_what_it_is(tmp_path, name):
    path = write(tmp_path, "misnamed.txt", FILES[name])
    if name == "a.tsv":
        with pytest.raises(wk.InputError, match=r"has columns, not prose.*--format"):
            wk.read_corpus(path)
    else:
        assert column(path) == FORMS


@pytest.mark.parametrize("name", ["a.conllu", "a.vert", "a.txt"])
def test_an_endless_line_is_refused(tmp_path, name):
    path = write(tmp_path, name, FILES[name] + "x" * (LONGEST_STRETCH + 2000))
    with pytest.raises(wk.InputError, match=rf"{name}, line \d+: it runs for over 4 MB"):
        list(shard_sources(wk.read_corpus(path, shard_bytes=1000)))


def test_a_book_on_one_line_is_cut_with_no_token_lost(tmp_path, monkeypatch):
    monkeypatch.setattr("wordkin.corpus.formats.base.LONGEST_STRETCH", 500)
    path = write(tmp_path, "book.txt", "the cat sat on the mat " * 500)
    corpus = wk.read_corpus(path, shard_bytes=2000, parser="none")
    assert max(len(source.pieces[0].data) for source in shard_sources(corpus)) <= 2500
    assert " ".join(sentences(corpus)) == path.read_text().strip()


@pytest.mark.parametrize("name", MUTATED)
def test_an_empty_file_adds_nothing(tmp_path, name):
    write(tmp_path, "b.txt", "Dogs bark")
    write(tmp_path, name, "")
    assert column(tmp_path) == ["Dogs", "bark"]


EDITS = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 12),
        st.sampled_from([b"", b"\xff", b"\0", b"99999999999999999999", b"&#10;", b"<!--"])
        | st.text('\t\n <>/|()"#_&:-.,019as', max_size=3).map(str.encode),
    ),
    min_size=1,
    max_size=4,
)


def mutated(data, edits):
    for place, length, insertion in edits:
        at = int(place * len(data))
        data = data[:at] + insertion + data[at + length :]
    return data


def assert_sound(shard):
    table = shard.table
    if "count" in table.columns:
        assert (table["count"] >= 0).all()
        return
    assert tuple(table.columns[: len(COLUMNS)]) == COLUMNS
    assert not table.drop("surface").null_count().sum_horizontal().item()
    head, sentence = (
        np.arange(table.height) + table["head"].to_numpy(),
        table["sentence"].to_numpy(),
    )
    assert (head >= 0).all()
    assert (sentence[head] == sentence).all()
    assert np.unique(sentence).tolist() == list(range(len(np.unique(sentence))))
    assert (table["document"] < shard.documents.height).all()
    for _ in range(10):
        head = head[head]
    assert not table["head"].to_numpy()[head].any()


def assert_read_or_refused(path, **options):
    try:
        shards = list(wk.read_corpus(path, parser="none", **options))
    except wk.InputError as error:
        message = str(error)
    else:
        message = path.name
        for shard in shards:
            assert_sound(shard)
    assert path.name in message


@pytest.mark.parametrize("name", MUTATED)
@seeded(30)
@given(edits=EDITS, skip_bad=st.booleans(), size=st.sampled_from([None, 60]))
def test_a_mutated_file_ends_in_a_sound_table_or_a_located_error(
    tmp_path, name, edits, skip_bad, size
):
    path = write(tmp_path, name, mutated(MUTATED[name].encode(), edits))
    assert_read_or_refused(path, skip_bad=skip_bad, shard_bytes=size)


@seeded(20)
@given(edits=EDITS)
def test_a_mutated_binary_table_ends_in_a_result_or_an_error(tmp_path, edits):
    for path in binary_tables(tmp_path):
        path.write_bytes(mutated(path.read_bytes(), edits))
        assert_read_or_refused(path)


ODD = ["#", "<", "<3", '"', "_", "null", "nan", "NA", "&", "a b", "a\xa0b", "a\u2028b", "a\x85b"]
WORDS = st.sampled_from([*ODD, "<s>", "1", "|"]) | st.text("abñ語'-", min_size=1, max_size=12)


def escaped(word):
    return word.replace("&", "&amp;").replace("<", "&lt;")


@seeded(30)
@given(corpus=st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=4))
def test_any_words_come_back_as_they_were_written(tmp_path, corpus):
    corpus = [["first"], *corpus]

    def spelled(line, before, after, escape=str):
        lines = ((line.format(escape(w), n=n) for n, w in enumerate(s, 1)) for s in corpus)
        return "".join(before + "".join(sentence) + after for sentence in lines)

    words = spelled('<w c5="NN1" hw="x">{0} </w>', "<s>", "</s>", escaped)
    files = {
        "a.conllu": spelled("{n}\t{0}\t{0}\tNOUN\t_\t_\t_\t_\t_\t_\n", "", "\n"),
        "a.vert": spelled("{0}\tNN\tfoo\n", "<s>\n", "</s>\n"),
        "a.xml": f"<bncDoc><wtext>{words}</wtext></bncDoc>",
    }
    for name, text in files.items():
        layout = "word,tag,lemma" if name == "a.vert" else None
        read = sentences(write(tmp_path, name, text), parser="none", layout=layout, shard_bytes=80)
        assert read == [" ".join(sentence) for sentence in corpus]
