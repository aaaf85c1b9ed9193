import json

import pytest

from wordkin.annotation.language import Language, language, language_code
from wordkin.annotation.parsers import none, rules
from wordkin.annotation.recognition import check_language
from wordkin.core.errors import InputError, OptionError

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
    "text", ["मुझे किताबें पढ़ना बहुत पसंद है।", "Mylläri eli vaimonsa kanssa joen äärellä. " * 30]
)
def test_an_unlisted_language_needs_its_code(text):
    with pytest.raises(InputError, match="--lang"):
        check_language(text, "en")
    check_language(text, "hi")


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "text", ["我今天想去图书馆看书，然后回家吃饭。", "วันนี้ฉันอยากไปอ่านหนังสือที่ห้องสมุด"]
)
def test_unsegmented_text_is_refused(text, lang):
    with pytest.raises(InputError, match="no spaces"):
        check_language(text, lang)


def test_chinese_among_latin_words_is_refused():
    with pytest.raises(InputError, match="no spaces"):
        check_language(
            "请先用 apt-get install 安装这个软件包，再修改 sources.list 里面的地址。", "zh"
        )


def test_english_that_quotes_chinese_passes():
    check_language(f"{PROSE['en']} The sign read 中华人民共和国万岁. {PROSE['en']}", "en")


def test_turkish_capitals():
    lemmas = rules("tr").annotate(["İnsan insan IŞIK Işık ışık"])["lemma"]
    assert lemmas.to_list() == ["insan"] * 2 + ["ışık"] * 3


def test_segmented_chinese_passes():
    check_language("我 今天 想 去 图书馆 看 书 ， 然后 回家 吃饭 。", "zh")


def test_codes():
    typed = ["EN", "pt-BR", "english", "fr_FR.UTF-8", " Español ", "glg", "hi"]
    assert [language_code(text) for text in typed] == ["en", "pt", "en", "fr", "es", "gl", "hi"]
    with pytest.raises(OptionError, match="--lang"):
        language_code("Klingon")


def test_a_code_without_a_model_is_refused_for_text_that_has_one():
    spanish = f"{PROSE['es']} {language('es').function_words}"
    for typo in ("sp", "esp", "it"):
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
