import pickle
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest
from annotation.tables import assert_contract, links, plain
from hypothesis import given, settings
from hypothesis import strategies as st

import wordkin as wk
from wordkin.annotation.parsers import PARSERS, none, rules
from wordkin.core.errors import InputError
from wordkin.core.tokens import RELATION, UPOS

LANGUAGES = ("de", "en", "es", "fr", "gl", "it", "nl", "pt", "ru")
PARSES = {
    "en": {
        "The co-author sent an e-mail.": "nsubj(send,co-author) obj(send,e-mail)",
        "The clerk picked the parcel up.": "compound:prt(pick,up) obj(pick,parcel)",
        "The bridge was built by engineers.": "nsubj:pass(build,bridge) obl:agent(build,engineer)",
        "She drove to New York.": "obl(drive,York) case(York,to) compound(York,New)",
        "They grow wheat, rice and beans.": "conj(wheat,rice) conj(wheat,bean) cc(bean,and)",
        "The old houses are very small.": "amod(house,old) nsubj(small,house) cop(small,be)",
        "The man who wrote the book died.": "acl:relcl(man,write) obj(write,book) nsubj(die,man)",
        "The king's son sang and danced.": "nmod:poss(son,king) conj(sing,dance)",
        "Did the committee approve the plan?": "nsubj(approve,committee) aux(approve,do)",
        "We know the price of the tickets rose.": "nsubj(rise,price) nmod(price,ticket)",
    },
    "es": {
        "El gobierno aprobó una ley importante.": "nsubj(aprobar,gobierno) amod(ley,importante)",
        "La casa fue comprada por el banco.": "nsubj:pass(comprar,casa) obl:agent(comprar,banco)",
        "El hijo del rey que escribió libros murió.": "nmod(hijo,rey) obj(escribir,libro)",
    },
    "fr": {
        "L'enfant mange des pommes rouges.": "nsubj(manger,enfant) obj(manger,pomme)",
        "Le roi est arrivé à Paris.": "nsubj(arriver,roi) obl(arriver,Paris)",
        "La loi a été votée par le peuple.": "nsubj:pass(voter,loi) obl:agent(voter,peuple)",
    },
    "de": {
        "Der Lehrer hat die alten Häuser verkauft.": "obj(verkaufen,Haus) nsubj(verkaufen,Lehrer)",
        "Die Firma stellt im Sommer einen Plan vor.": "compound:prt(stellen,vor) case(Sommer,in)",
        "Er sagt, dass der Mann den Brief schreibt.": "obj(schreiben,Brief) nsubj(schreiben,Mann)",
    },
    "it": {
        "Il governo ha approvato la riforma dell'ambiente.": "nmod(riforma,ambiente)",
        "Il governo vuole cambiarla.": "xcomp(volere,cambiare)",
    },
    "nl": {"De minister heeft nieuwe wetten ingediend.": "obj(indienen,wet) amod(wet,nieuw)"},
    "ru": {
        "Писатель написал новую книгу.": "obj(написать,книга) nsubj(написать,писатель)",
        "Задачу решает программа.": "nsubj(решать,программа)",
        "Жители Москвы построили мост.": "nmod(житель,Москва) obj(построить,мост)",
    },
    "gl": {
        "O goberno aprobou unha nova lei.": "nsubj(aprobar,goberno) amod(lei,novo)",
        "A casa do mestre é grande.": "nmod(casa,mestre) cop(grande,ser) nsubj(grande,casa)",
    },
    "pt": {
        "Os alunos compraram livros e jornais.": "obj(comprar,livro) conj(livro,jornal)",
        "Maria Silva mora na cidade.": "flat(Maria,Silva) obl(morar,cidade) case(cidade,em)",
    },
}


@pytest.mark.parametrize(("lang", "text"), [(lang, t) for lang in PARSES for t in PARSES[lang]])
def test_dependencies(lang, text):
    table = rules(lang).annotate([text])
    assert set(PARSES[lang][text].split()) <= links(table)
    assert_contract(table)


def test_a_separable_verb_is_one_word_whether_it_is_split_or_not():
    texts = ["Die Regierung stellt einen Plan vor.", "Er sagt, dass sie einen Plan vorstellt."]
    counts = wk.count(wk.read_corpus(texts=texts, lang="de"), "syntax").to_frame()
    assert counts.filter(pos="VERB", context="Plan").select("word", "count").rows() == [
        ("vorstellen", 2)
    ]


def tagged(text):
    return " ".join(map("/".join, rules("en").annotate([text]).select("lemma", "upos").rows()))


def test_the_lemma_follows_the_tag():
    assert tagged("She leaves when the leaves die") == (
        "she/PRON leave/VERB when/ADV the/DET leaf/NOUN die/VERB"
    )
    assert tagged("The mice fled and glorped") == (
        "the/DET mouse/NOUN flee/VERB and/CCONJ glorp/VERB"
    )


def test_capitals_do_not_make_names():
    assert tagged("THE HISTORY OF LONDON") == "the/DET history/NOUN of/ADP London/PROPN"
    assert tagged("Farmers left the US") == "farmer/NOUN leave/VERB the/DET US/PROPN"


def test_marks_numbers_and_addresses_are_never_content_words():
    table = rules("en").annotate(["The - of the * was 42 , a ' on the http://a.org/b with the ."])
    content = table.filter(pl.col("upos").is_in(["NOUN", "PROPN", "VERB", "ADJ", "ADV"]))
    assert set(content["form"]) <= {"was"}


@pytest.mark.parametrize("parser", [none("en"), rules("yo")])
def test_without_a_model_there_are_only_words(parser):
    table = parser.annotate(["Der Hund bellt."])
    assert table["lemma"].to_list() == ["der", "hund", "bellt", "."]
    assert set(table["upos"]) == {"_"}
    assert_contract(table, parsed=False)
    assert parser.attach(table) is table


def test_attach_keeps_the_given_tags():
    table = (
        rules("en")
        .annotate(["Time flies like arrows"])
        .with_columns(
            upos=pl.Series(["NOUN", "NOUN", "VERB", "NOUN"], dtype=UPOS),
            head=pl.lit(0, pl.Int32),
            relation=pl.lit("_", RELATION),
        )
    )
    parsed = rules("en").attach(table)
    assert links(parsed, "form") == {
        "compound(flies,Time)",
        "nsubj(like,flies)",
        "obj(like,arrows)",
    }
    assert parsed.drop("head", "relation").equals(table.drop("head", "relation"))


def test_tokens_that_are_already_split():
    table = rules("en").annotate_tokens([["Dogs", "ate", " ", "bones"], [], ["Stop"]], [0, 0, 2])
    assert links(table) == {"nsubj(eat,dog)", "obj(eat,bone)"}
    assert table["document"].to_list() == [0, 0, 0, 2]
    assert_contract(table)
    assert_contract(rules("en").annotate_tokens([], []))


def test_threads_and_pickled_copies_agree():
    parser, texts = rules("en"), list(PARSES["en"]) * 20
    copy = pickle.loads(pickle.dumps(parser))
    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(lambda p: p.annotate(texts), [parser, copy] * 2))
    assert all(plain(table).equals(plain(tables[0])) for table in tables)
    assert copy.fingerprint == parser.fingerprint


def test_fingerprints_tell_parsers_apart():
    parsers = [*map(rules, LANGUAGES), none("en"), none("fr")]
    assert len({parser.fingerprint for parser in parsers}) == len(parsers)
    assert rules("English").fingerprint == rules("en").fingerprint


@pytest.mark.parametrize("content", [None, b"", b"not a model", b"PK\x03\x04 torn"])
def test_a_bad_model_is_named(tmp_path, content):
    path = tmp_path / "mine.npz"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"mine\.npz"):
        PARSERS.parse(f"rules(model='{path}')")("en")


def test_only_a_model_needs_its_own_language():
    spanish = "El perro de los vecinos duerme en la casa con el gato y una de las niñas."
    none("en").check_language(spanish)
    with pytest.raises(InputError, match="--lang es"):
        rules("en").check_language(spanish)


_WORDS = sorted({word for texts in PARSES.values() for text in texts for word in text.split()})
_PIECES = st.sampled_from([*_WORDS, *"\n\n,;()\"'-", "des", "nos", "İ", "\xad", "\ud800", "a-\n"])
DOCUMENTS = st.lists(st.lists(_PIECES | st.text(max_size=4), max_size=90).map(" ".join), max_size=3)


@pytest.mark.parametrize("lang", LANGUAGES)
@settings(derandomize=True, deadline=None, max_examples=12)
@given(documents=DOCUMENTS)
def test_any_text_gives_trees_whatever_else_is_in_the_shard(lang, documents):
    parser = rules(lang)
    table = parser.annotate(documents)
    assert_contract(table)
    for number, document in enumerate(documents):
        together = plain(table.filter(document=number)).drop("sentence", "document")
        assert together.equals(plain(parser.annotate([document])).drop("sentence", "document"))
