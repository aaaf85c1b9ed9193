import pickle

import polars as pl
import pytest
from consumers import library
from corpus.samples import links, sentences, write

import wordkin as wk
from wordkin.corpus.corpus import shard_sources


def test_one_string_is_one_document_and_a_generator_can_be_read_twice():
    assert sentences(wk.read_corpus(texts="Dogs bark.")) == ["Dogs bark ."]
    corpus = wk.read_corpus(texts=(text for text in ["Dogs bark.", None, "Cats sleep."]))
    assert sentences(corpus) == sentences(corpus) == ["Dogs bark .", "Cats sleep ."]
    assert wk.read_corpus(texts={"one": "Hi."}).documents()["name"].to_list() == ["one"]


def test_paths_and_texts_cannot_be_confused(tmp_path):
    path = write(tmp_path, "a.txt", "Dogs bark.")
    for inputs in (["The dogs bark."], "The dogs bark. " * 1000):
        with pytest.raises(wk.InputError, match=r"No such file.*texts="):
            wk.read_corpus(inputs)
    with pytest.raises(wk.InputError, match="is a file, not a text"):
        wk.read_corpus(texts=[str(path)])
    for texts in ([path], path, b"bytes", [3], [["a", 3]], [{"text": "a"}]):
        with pytest.raises(wk.InputError):
            wk.read_corpus(texts=texts)


def test_token_lists_are_not_split_again():
    corpus = wk.read_corpus([["New York", "sleeps"], [], [["One", "."], ["Two"]]])
    assert [shard.table["form"].to_list() for shard in corpus] == [
        ["New York", "sleeps", "One", ".", "Two"]
    ]
    (source,) = pickle.loads(pickle.dumps(shard_sources(corpus)))
    assert source.load().table["document"].to_list() == [0, 0, 2, 2, 2]


@pytest.mark.parametrize("package", ["polars", "pandas"])
def test_a_data_frame_brings_its_metadata(package):
    columns = {"year": [1850, None, 1950], "story": ["Old dogs bark.", None, "Young cats sleep."]}
    frame = library(package).DataFrame(columns)
    assert sentences(frame, where="year > 1900") == ["Young cats sleep ."]
    assert len(sentences(pl.LazyFrame(columns), column="story")) == 2


def test_docs_keep_their_own_annotation():
    spacy = library("spacy")
    vocabulary = spacy.vocab.Vocab()
    parsed = spacy.tokens.Doc(
        vocabulary,
        words=["Feed", "dogs"],
        lemmas=["feed", "hound"],
        pos=["VERB", "NOUN"],
        heads=[0, 0],
        deps=["ROOT", "dobj"],
    )
    bare = spacy.tokens.Doc(vocabulary, words=["The", "cats", "slept"])
    assert links([parsed, bare]) >= {("feed", "obj", "hound"), ("sleep", "nsubj", "cat")}
    assert sentences(parsed) == ["Feed dogs"]
