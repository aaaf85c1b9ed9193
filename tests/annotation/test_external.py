import pickle

import pytest
from annotation.tables import assert_contract, links, sentences
from consumers import library

from wordkin.annotation import external
from wordkin.annotation.parsers import PARSERS
from wordkin.core.errors import OptionError


@pytest.mark.parametrize("text", ["spacy(model=en_core_web_sm)", "stanza(lang=en)"])
def test_a_missing_extra_says_what_to_install(monkeypatch, text):
    monkeypatch.setattr(external, "find_spec", lambda _: None)
    with pytest.raises(OptionError, match=f"extra: pip install {text.split('(')[0]}$"):
        PARSERS.parse(text)("en")


def test_passages_are_bounded_and_lose_nothing():
    book = "A wrapped\nline ends.\nNext one\n\n" + "word " * 10_000
    texts, numbers = zip(*external.passages(["", book]), strict=True)
    assert texts[:2] == ("A wrapped line ends.", "Next one")
    assert " ".join(texts).split() == book.split()
    assert max(map(len, texts)) <= 20_000
    assert set(numbers) == {1}


def test_spacy_docs():
    spacy = library("spacy")
    doc = spacy.tokens.Doc(
        spacy.vocab.Vocab(),
        words=["Cats", "\n", "sat", "on", "Ann’s", "!"],
        lemmas=["Cat", "\n", "sit", "on", "Ann’s", "!"],
        pos=["NOUN", "SPACE", "VERB", "ADP", "PROPN", "PUNCT"],
        heads=[2, 0, 2, 2, 3, 1],
        deps=["nsubj", "dep", "ROOT", "prep", "pobj", "punct"],
    )
    table = external.from_spacy([doc, doc], [0, 3])
    assert links(table) == {"nsubj(sit,cat)", "obl(sit,Ann's)", "case(Ann's,on)", "dep(sit,!)"}
    assert table["document"].to_list() == [0] * 5 + [3] * 5
    assert_contract(table)
    assert_contract(external.from_spacy([]))


def test_spacy_docs_without_annotation():
    blank = library("spacy").blank("en")
    table = external.from_spacy([blank("Cats  sat"), blank("")])
    assert table.select("lemma", "upos").rows() == [("cats", "_"), ("sat", "_")]
    assert_contract(table, parsed=False)


def test_a_missing_spacy_pipeline_says_how_to_get_it():
    library("spacy")
    with pytest.raises(OptionError, match="spacy download xx_absent"):
        PARSERS.parse("spacy(model=xx_absent)")("en")


def test_spacy_itself():
    library("en_core_web_sm")
    parser = pickle.loads(pickle.dumps(PARSERS.parse("spacy(model=en_core_web_sm)")("en")))
    table = parser.annotate(["", "The clerk drove\nto the station. It was late."])
    assert links(table) >= {"nsubj(drive,clerk)", "obl(drive,station)", "cop(late,be)"}
    assert set(table["document"]) == {1}
    assert_contract(table)
    split = parser.annotate_tokens([[], ["Dogs", "bark", ".", "Cats", "purr"]], [0, 1])
    assert sentences(split) == ["Dogs bark . Cats purr"]


def test_stanza_documents():
    stanza = pytest.importorskip("stanza")
    fields = ("id", "text", "lemma", "upos", "head", "deprel")
    words = [
        (1, "Vino", "venir", "VERB", 0, "root"),
        ((2, 3), "del"),
        (2, "de", "de", "ADP", 4, "case"),
        (3, "el", None, "DET", 4, "det"),
        (4, "mar", "mar", "NOUN", 1, "obl:arg"),
    ]
    sentence = [dict(zip(fields, word, strict=False)) for word in words]
    table = external.from_stanza([stanza.Document([sentence, sentence])])
    assert links(table) == {"obl(venir,mar)", "case(mar,de)", "det(mar,el)"}
    assert table["surface"].to_list() == [None, "del", "", None] * 2
    assert_contract(table)
