import json
import pickle
from dataclasses import replace

import conllu
import polars as pl
import pytest
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

import wordkin as wk
from wordkin.annotation.language import Language, language, language_code, languages
from wordkin.annotation.parsers import none, rules
from wordkin.annotation.recognition import check_language
from wordkin.core.errors import InputError, OptionError
from wordkin.corpus.corpus import shard_sources

PROSE = {
    "en": "The miller and his wife lived in a house by the river, and they had no children.",
    "es": "El molinero y su mujer vivían en una casa del río, pero los hijos no estaban con él.",
    "fr": "Le meunier et sa femme vivaient dans une maison au bord du fleuve, mais il est parti.",
    "gl": "O muiñeiro vivía nunha casa coa súa muller, pero xa non ten unha filla moi nova.",
    "pt": "O moleiro vivia em uma casa com sua mulher, mas ele já não tem um filho muito novo.",
    "de": "Der Müller und die Frau lebten in einem Haus, das nicht weit von dem Fluss ist.",
}


@pytest.mark.parametrize("claimed", ["en", "es", "fr", "gl", "pt"])
@pytest.mark.parametrize("actual", PROSE)
def test_the_right_language_is_named(claimed, actual):
    if claimed == actual:
        check_language(PROSE[actual], claimed)
    else:
        with pytest.raises(InputError, match=f"pass --lang {actual}"):
            check_language(PROSE[actual], claimed)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12 34 56",
        "ho ho ho ho",
        "The dog saw the café. The cat liked the café. " * 30,
        "apples\npears\nflour\nsugar\n" * 50,
        "for i in x: y = a * e + o; del y; do it; en passant",
        "Flights to Los Angeles, Las Vegas, El Paso and Rio de Janeiro.",
        "The word 東京 means eastern capital, and λόγος means word.",
        "Los Angeles\nLas Vegas\nEl Paso\nBoston\nDenver\nRio de Janeiro\nLa Paz\nAustin",
    ],
)
def test_odd_english_passes(text):
    check_language(text, "en")


@pytest.mark.parametrize(
    "text",
    [
        "मुझे किताबें पढ़ना बहुत पसंद है।",
        "Mylläri eli vaimonsa kanssa joen äärellä. " * 30,
        "Hän on mylläri, ja tämä on hänen vaimonsa. Heidän talonsa on joen äärellä, lähellä "
        "metsää. Kesällä päivät ovat pitkiä, mutta talvella on pimeää ja kylmää. Lapset käyvät "
        "kylän koulua, jossa on vain yksi opettaja. Illalla perhe syö yhdessä leipää. " * 5,
    ],
)
def test_an_unlisted_language_needs_its_code(text):
    with pytest.raises(InputError, match="--lang"):
        check_language(text, "en")
    check_language(text, "hi")


def test_english_that_quotes_chinese_passes():
    text = f"{PROSE['en']} The sign read 中华人民共和国万岁. {PROSE['en']}"
    check_language(text, "en")
    rules("en").check_spacing(text)


def test_turkish_capitals():
    lemmas = none("tr").annotate(["İnsan insan IŞIK Işık ışık"])["lemma"]
    assert lemmas.to_list() == ["insan"] * 2 + ["ışık"] * 3


@pytest.mark.parametrize(
    ("code", "typed"),
    [
        ("en", ["EN", "english", "en-mixed", "English (US)"]),
        ("pt", ["pt-BR", "Brazilian Portuguese"]),
        ("fr", ["fr_FR.UTF-8", "Francais"]),
        ("es", [" Español "]),
        ("de", ["DE", "German", "de_AT@euro", "deu"]),
        ("zh", ["zh_CN", "zh-Hant-TW", "Chinese", "中文"]),
        ("ru", ["Русский"]),
        ("grc", ["Ancient Greek"]),
        ("el", ["Greek"]),
        ("yo", ["yo", "yo-NG"]),
    ],
)
def test_codes(code, typed):
    assert {language_code(text) for text in typed} == {code}


@pytest.mark.parametrize("typed", ["Klingon", "Old English", "--", "Germn"])
def test_an_unknown_name_is_refused(typed):
    with pytest.raises(OptionError, match="Did you mean de" if typed == "Germn" else "--lang"):
        language_code(typed)


def test_every_dictionary_has_a_listed_language():
    assert languages().keys() >= SUPPORTED_LANGUAGES
    assert all(known.names for known in languages().values())


@pytest.mark.parametrize(
    ("lang", "text", "lemmas"),
    [
        ("el", "ΚΌΣΜΟΣ ανθρώπων", "κόσμος άνθρωπος"),
        ("hr", "Kućama 12", "kuća 12"),
        ("az", "İŞIQ", "işıq"),
        ("yo", "Ilé àwọn", "ilé àwọn"),
    ],
)
def test_lemmas_without_a_model(lang, text, lemmas):
    assert rules(lang).annotate([text])["lemma"].to_list() == lemmas.split()
    assert (
        none(lang).annotate([text])["lemma"][-1]
        == language(lang).lower(pl.Series(text.split()))[-1]
    )


@pytest.mark.parametrize(
    ("lang", "text", "sentences"),
    [
        (
            "de",
            "Am 3. Mai kam er, bzw. Anna. Er war 20. Die Frau",
            "Am 3 . Mai kam er , bzw. Anna .|Er war 20 .|Die Frau",
        ),
        (
            "nl",
            "'s Avonds is 't koud, collega ' s en de 's'",
            "'s Avonds is 't koud , collega's en de ' s '",
        ),
        ("it", "E' un po' piu' alto", "È un po' più alto"),
        ("ru", "Ёлка и за́мок, т.е. Дом", "Елка и замок , т.е. Дом"),
    ],
)
def test_words_and_sentences(lang, text, sentences):
    table = none(lang).annotate([text])
    found = (" ".join(part["form"]) for part in table.partition_by("sentence"))
    assert "|".join(found) == sentences


def test_a_respelled_word_is_shown_as_it_was_written(tmp_path):
    (tmp_path / "a.txt").write_text("Ёлка и за́мок.", encoding="utf-8")
    wk.write_conllu(
        wk.read_corpus(tmp_path / "a.txt", lang="ru", parser="none"), tmp_path / "out.conllu"
    )
    (sentence,) = conllu.parse((tmp_path / "out.conllu").read_text(encoding="utf-8"))
    assert sentence.metadata["text"] == "Ёлка и за́мок."
    assert [(word["id"], word["form"], word["lemma"]) for word in sentence[::2]] == [
        (1, "Ёлка", "елка"),
        (3, "за́мок", "замок"),
    ]


def test_a_code_without_a_model_is_refused_for_text_that_has_one():
    spanish = f"{PROSE['es']} {language('es').function_words}"
    for typo in ("sp", "esp", "ro"):
        with pytest.raises(InputError, match="pass --lang es"):
            rules(typo).check_language(spanish)
        none(typo).check_language(spanish)
    for relative in ("ca", "it"):
        rules(relative).check_language(language(relative).function_words)
    asturian = "El molineru y la so muyer vivíen nuna casa del ríu, pero los fíos nun taben con él."
    rules("ast").check_language(asturian * 50)


def test_a_language_is_its_shared_tables_and_then_its_own_file():
    galician = language("gl")
    assert galician.terms == language("pt").terms != language("fr").terms
    assert galician.contractions["ao"] == "a o"
    assert language("xx") == Language("xx")


def test_changed_data_survives_as_plain_values():
    changed = language("nl", {"relative_pronouns": "hetwelk", "terms": {"pattern": "(N)A"}})
    assert changed.function_words == language("nl").function_words
    assert language("nl", json.loads(json.dumps(changed.changes()))) == changed
    assert language("nl").changes() == {}


def test_a_models_own_data_reaches_the_counts_of_a_moved_build(tmp_path):
    words = ["{0} NOUN 0 root", "ti PRON 3 nsubj", "lo VERB 1 acl:relcl"]
    line = "{0}\t{1}\t{1}\t{2}\t_\t_\t{3}\t{4}\t_\t_\n"
    sentence = "".join(line.format(n, *word.split()) for n, word in enumerate(words, 1)) + "\n"
    (tmp_path / "a.conllu").write_text((sentence.format("ada") + sentence.format("eja")) * 5)
    plain = wk.read_corpus(tmp_path / "a.conllu", lang="yo")
    own = language("yo", {"relative_pronouns": "ti"})
    wk.build(replace(plain, language=own), tmp_path / "first", recipe="plain")
    wk.build((tmp_path / "first").rename(tmp_path / "moved"), tmp_path / "again", recipe="plain")
    stored = wk.open_build(tmp_path / "again").corpus

    def subjects(corpus):
        return wk.count(corpus, "syntax").to_frame().filter(relation="subject")["context"].to_list()

    assert (subjects(plain), subjects(stored)) == (["ti"], ["ada", "eja"])
    (source,) = shard_sources(stored)
    assert pickle.loads(pickle.dumps(source)).load().language == own  # as on a cluster
