"""Scripts without spaces between their words."""

import pytest
from consumers import library
from hypothesis import given, settings
from hypothesis import strategies as st

import wordkin as wk
from wordkin.annotation.parsers import rules
from wordkin.annotation.segmenting import Segmenter
from wordkin.corpus.formats.lines import line_mode
from wordkin.counting.words import Words

TEXTS = {
    "zh": "我今天想去图书馆看书，然后回家吃饭。",
    "ja": "私は昨日東京で本を読みました。今日は家にいます。",
    "th": "วันนี้ฉันอยากไปอ่านหนังสือที่ห้องสมุด",
}


@pytest.fixture(autouse=True, scope="module")
def _libraries():
    for name in ("rjieba", "sudachipy", "icu4py"):
        library(name)


def sentences(lang, text, column="form"):
    table = rules(lang).annotate([text])
    return [" ".join(part[column]) for part in table.partition_by("sentence")]


def test_chinese_has_the_librarys_words_and_keeps_codes_whole():
    clause = "我们今天讨论了经济发展"
    assert sentences("zh", f"{clause}。3个“C++编译器”！apt-get很好") == [
        " ".join(library("rjieba").cut(clause)) + " 。",
        '3 个 " C++ 编译器 " !',
        "apt-get 很 好",
    ]


def test_a_word_goes_on_after_a_full_line_but_not_after_a_heading():
    line = "我们今天讨论了经济发展的问题，然后大家一起去图"
    assert "图书馆" in sentences("zh", f"{line}\n书馆。")[0].split()
    assert "图书馆" not in " ".join(sentences("zh", "地图\n书馆"))
    assert line_mode(f"{line}书馆。大家去图\n" * 20) == "wrapped"


def test_chinese_has_tags():
    assert sentences("zh", "我们在图书馆安装了apt和the 3。", "upos") == [
        "PRON ADP NOUN VERB PART NOUN CCONJ X NUM PUNCT"
    ]


def test_japanese_has_lemmas_and_tags():
    assert (
        sentences("ja", TEXTS["ja"], "upos")[0]
        == "PRON ADP NOUN PROPN ADP NOUN ADP VERB AUX AUX PUNCT"
    )
    assert sentences("ja", TEXTS["ja"], "lemma")[0] == "私 は 昨日 東京 で 本 を 読む ます た 。"


def test_a_space_between_thai_clauses_ends_a_sentence():
    first, second = sentences("th", f"{TEXTS['th']} {TEXTS['th']} 2 เล่ม")
    assert "หนังสือ" in first.split()
    assert second == f"{first} 2 เล่ม"


def test_a_segmented_document_keeps_its_words():
    table = rules("zh").annotate(["我 想 看 环境问题 的 书", "环境问题"])
    assert table["form"].to_list()[3:] == ["环境问题", "的", "书", "环境", "问题"]


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(TEXTS)), st.lists(st.text("图书馆読みたーฉัน。 \na1+𠮷", max_size=30)))
def test_no_character_is_lost(lang, texts):
    table = rules(lang).annotate(texts)
    for number, text in enumerate(texts):
        assert "".join(table.filter(document=number)["form"]) == "".join(text.split())


@pytest.mark.parametrize("actual", TEXTS)
@pytest.mark.parametrize("claimed", ["en", "en-mixed", "pl", *TEXTS])
def test_the_wrong_language_is_refused(actual, claimed):
    if actual == claimed:
        assert wk.read_corpus(texts=[TEXTS[actual]], lang=claimed).summary().choices["words"]
    else:
        with pytest.raises(wk.InputError, match=f"no spaces.*pass --lang {actual}"):
            wk.read_corpus(texts=[TEXTS[actual]], lang=claimed)


def test_chinese_among_latin_words_is_refused():
    text = "请先用 apt-get install 安装这个软件包，再修改 sources.list 里面的地址。"
    with pytest.raises(wk.InputError, match="pass --lang zh"):
        wk.read_corpus(texts=[text])
    with pytest.raises(wk.InputError, match="use the default --parser"):
        wk.read_corpus(texts=[text], lang="zh", parser="none")


def test_without_the_extra_only_segmented_text_is_read(monkeypatch):
    monkeypatch.setattr(Segmenter, "versions", lambda self: [])
    with pytest.raises(wk.InputError, match="`chinese` extra: pip install rjieba"):
        wk.read_corpus(texts=[TEXTS["zh"]], lang="zh-mixed")
    assert wk.read_corpus(texts=["我 今天 想 去 图书馆 看 书 。"], lang="zh").summary().tokens == 8
    assert "pip install rjieba" in wk.variants()["--lang"]["zh"]


def test_words_that_touch_are_not_spellings_of_each_other():
    (shard,) = wk.read_corpus(texts=["图书馆的。"], lang="zh")
    assert set(Words.of(shard).spellings()["form"]) == {"图书馆", "的", "。"}
