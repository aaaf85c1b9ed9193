import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordkin import InputError, OptionError
from wordkin.core.streams import START_BYTES
from wordkin.core.text import Utf8Blocks, decode, read_text

TEXT = "“The café is shut” – so she didn’t wait.\nend\n"


def read(data, encoding=None):
    blocks = Utf8Blocks(io.BytesIO(data), "a.txt", encoding)
    return decode(b"".join(blocks), "a.txt"), blocks.encoding


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("before", [0, START_BYTES - 1, 3 * START_BYTES])
def test_the_encoding_is_found_however_late_it_shows(encoding, before):
    text = ("plain text\n" * before)[:before] + TEXT
    assert read(text.replace("\n", "\r\n").encode(encoding)) == (text, encoding)


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_always_utf8(text):
    assert read(text.encode()) == (text, "utf-8")


@pytest.mark.parametrize("text", ["語" * 40_000, "a😀" * 40_000, "+/v8 é", "# coding: koi8-r é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_neither_a_sample_s_edge_nor_its_words_mislead(text, encoding):
    assert read(text.encode(encoding)) == (text, encoding)


@pytest.mark.parametrize("before", range(START_BYTES - 4, START_BYTES + 1))
def test_marks_and_line_ends_across_blocks(before):
    text, _ = read(("a" * before + "\r\n\ufeffb\rc").encode(), "utf-8")
    assert text[before:] == "\nb\nc"


def test_a_stray_byte_does_not_garble_a_utf8_file():
    with pytest.raises(InputError, match=r"a\.txt, line 3: this is not UTF-8"):
        read(TEXT.encode() + b"caf\xe9\n")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Вчера вечером мы долго гуляли по старому городу."),
        ("koi8-r", "Вчера вечером мы долго гуляли по старому городу."),
        ("mac-roman", "Mon père préfère la crème, et l’été à la mer."),
        ("cp1250", "Wczoraj późnym wieczorem płynęliśmy łodzią przez jezioro."),
        ("cp932", "昨日の夜、私たちは古い町を長い間歩きました。"),
    ],
)
@pytest.mark.parametrize("before", [0, 3000, 400_000])
def test_a_little_text_in_a_legacy_encoding_is_not_drowned_by_ascii(encoding, text, before):
    text = "a plain line\n" * before + text + "\nthe last line" * (before // 10)
    assert read(text.encode(encoding))[0] == text


@pytest.mark.parametrize(("encoding", "cut"), [("utf-8", 1), ("utf-8", 3), ("utf-16", 1)])
def test_half_a_character_at_the_end_is_dropped(encoding, cut):
    assert read((TEXT + "😀").encode(encoding)[:-cut]) == (TEXT, encoding)


def test_a_late_change_of_encoding_is_refused():
    filler = b"a plain line\n" * 100_000
    for first, second in (("utf-8", "cp1252"), ("cp1252", "utf-8")):
        with pytest.raises(InputError, match="this is not UTF-8"):
            read(TEXT.encode(first) + filler + TEXT.encode(second))


def test_a_declaration_counts_however_late_it_is_needed():
    text = '<?xml version="1.0" encoding="ISO-8859-4"?>' + "<p>text</p>\n" * 9000 + "<p>Rīga</p>"
    assert read(text.encode("iso-8859-4"))[0] == text


def test_a_stray_null_is_dropped_and_settles_nothing():
    assert read(b"\0" + 3 * TEXT.encode("cp1252"))[0] == 3 * TEXT
    text = "a plain line\n" * 100_000 + TEXT
    assert read(b"\0" + text.encode()) == (text, "utf-8")


def test_an_encoding_may_be_named():
    data = "こんにちは、世界。".encode("shift-jis")
    assert read(data, "Shift-JIS")[0] == "こんにちは、世界。"
    with pytest.raises(InputError, match="line 2: this is not ascii"):
        read(b"a\n\xe9", "ascii")
    with pytest.raises(OptionError, match="Unknown --encoding 'zip'"):
        read(data, "zip")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*none\.txt"):
        read_text(tmp_path / "none.txt")
