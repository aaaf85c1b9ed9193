"""Words of real text get entries, and are found as users type them."""

import pytest

import wordkin as wk

TURKISH = ["İnsan eve geldi.", "Bir insan eve gitti.", "Işık eve geldi.", "Bir ışık eve gitti."]
TURKISH += ["Bir sınır eve geldi.", "Bir sinir eve geldi.", "Bir sinir eve gitti."]


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    out = tmp_path_factory.mktemp("turkish") / "out"
    return wk.build(texts=TURKISH * 5, output=out, lang="tr")


@pytest.mark.parametrize("typed", ["insan", "İnsan", "İNSAN", "in\xadsan", "&#304;nsan"])
def test_a_word_is_found_however_it_is_typed(turkish, typed):
    assert turkish.similar(typed).word == "insan"
    assert turkish.similar(typed).count == 10


def test_dotless_capitals_are_found(turkish):
    assert {turkish.similar(typed).word for typed in ("Işık", "IŞIK", "ışık")} == {"ışık"}
    assert [turkish.similar(typed).word for typed in ("SINIR", "SİNİR")] == ["sınır", "sinir"]
    spellings = turkish.corpus_words.spellings.filter(word="ışık").collect()
    assert spellings["form"].to_list() == ["ışık"]
