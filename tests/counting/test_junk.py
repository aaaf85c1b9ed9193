import polars as pl

from wordkin.core.tokens import UPOS
from wordkin.counting.cuts import Cuts

KEPT = [
    *((word, "NOUN", 9) for word in ("ox", "o'clock", "e-mail", "mp3", "猫", "हिन्दी", "null")),
    *((name, "PROPN", 9) for name in ("U.S.", "AT&T", "New York", "Paris", "Apollo 11")),
    ("can", "NOUN", 30),
    ("politeness", "NOUN", 900),
]
JUNK = [
    *((word, "NOUN", 90) for word in ("%", "-", "x", "42", "15th", "1990s", "co-", "etc.", "'s")),
    ("formula_1", "NOUN", 90),
    ("mid-1990s", "NOUN", 90),
    ("XIV", "PROPN", 90),
    ("ere", "PROPN", 90),
    ("of", "ADV", 90),
    ("politeness", "ADJ", 5),
]
FUNCTION_WORDS = [("of", "ADP", 90_000), ("can", "AUX", 9000)]


def entries(rows, **cuts):
    schema = {"word": pl.String, "pos": UPOS, "count": pl.Int64}
    judged = Cuts(**cuts).with_reasons(pl.DataFrame(rows, schema, orient="row"))
    return set(judged.filter(pl.col("reason").is_null()).select(*schema).rows())


def test_junk_gets_no_entry_and_words_do():
    assert entries(KEPT + JUNK + FUNCTION_WORDS, wordlike=True) == set(KEPT)


def test_without_the_test_or_on_a_list_anything_is_a_word():
    assert entries(JUNK) == set(JUNK)
    assert entries(JUNK, wordlike=True, words=("%",)) == {("%", "NOUN", 90)}


def test_names_stay_where_all_lemmas_are_in_lower_case():
    names = [("paris", "PROPN", 9), ("rome", "PROPN", 9)]
    assert entries(names, wordlike=True) == set(names)
