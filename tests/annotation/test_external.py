import pickle

import pytest
from annotation.tables import assert_contract, links, sentences
from consumers import library

import wordkin as wk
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


def test_tiger_s_trees_become_ours():
    spacy = library("spacy")
    rows = """Das der DET 2 nk; alte alt ADJ 2 nk; Haus Haus NOUN 3 sb; ist sein AUX 3 ROOT
    ; von von ADP 8 sbp; Max Max PROPN 4 nk; und und CCONJ 5 cd; Eva Eva PROPN 6 cj
    ; gebaut bauen VERB 9 oc; worden werden AUX 3 oc"""
    words, lemmas, pos, heads, deps = map(list, zip(*map(str.split, rows.split(";")), strict=True))
    heads = list(map(int, heads))
    doc = spacy.tokens.Doc(
        spacy.vocab.Vocab(), words, lemmas=lemmas, pos=pos, heads=heads, deps=deps
    )
    table = external.from_spacy([doc])
    expected = """det(haus,der) amod(haus,alt) nsubj:pass(bauen,haus) aux(bauen,sein) case(Max,von)
    aux(bauen,werden) obl:agent(bauen,Max) cc(Max,und) conj(Max,Eva)"""
    assert links(table) == set(expected.split())
    assert_contract(table)


def test_trees_in_an_unknown_scheme_are_set_aside_with_a_note(tmp_path):
    spacy = library("spacy")
    pipeline = spacy.blank("xx")
    parser = pipeline.add_pipe("parser")
    for label in ("k1", "k2"):
        parser.add_label(label)
    pipeline.initialize()
    pipeline.to_disk(tmp_path)
    doc = spacy.tokens.Doc(
        pipeline.vocab, ["a", "b"], pos=["X", "X"], heads=[1, 1], deps=["k1", "ROOT"]
    )
    for corpus in (
        wk.read_corpus(texts=["Owls hunt mice"], parser=f"spacy(model={tmp_path})"),
        wk.read_corpus([doc], parser="none"),
    ):
        (note,) = corpus.summary().choices["trees"].values()
        assert note.startswith("set aside: their labels (k1")
        assert {label for shard in corpus for label in shard.table["relation"]} == {"_"}


def test_a_pipeline_with_only_its_own_tags_gives_tags_lemmas_and_sentences(tmp_path):
    pipeline = library("spacy").blank("en")
    ruler = pipeline.add_pipe("attribute_ruler")
    for word, tag in {"Owls": "NNS", "hunted": "VBD", "mice": "NNS", "Rex": "NNP"}.items():
        ruler.add([[{"ORTH": word}]], {"TAG": tag})
    pipeline.to_disk(tmp_path)
    (shard,) = wk.read_corpus(texts=["Owls hunted mice. Rex"], parser=f"spacy(model={tmp_path})")
    assert shard.table.select("lemma", "upos", "sentence").rows() == [
        ("owl", "NOUN", 0),
        ("hunt", "VERB", 0),
        ("mouse", "NOUN", 0),
        (".", "_", 0),
        ("Rex", "PROPN", 1),
    ]


def test_a_pipeline_states_its_language(tmp_path):
    library("spacy").blank("yo").to_disk(tmp_path)
    assert wk.read_corpus(texts=["Ilé"], parser=f"spacy(model={tmp_path})").lang == "yo"
