import numpy as np
import polars as pl
import pytest
from annotation.tables import assert_contract, plain

from wordkin.annotation.parsers import rules
from wordkin.core.coded_tokens import Tokens
from wordkin.core.packed import Packed

TEXTS = ["Vino del mar. Ana María Pérez lo vio, y se fue al río.", "", "Dámelo ya. Vino Ana."]


@pytest.fixture(scope="module")
def table():
    return rules("es").annotate(TEXTS)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_packed_numbers_come_back_whole_or_by_row(dtype):
    random = np.random.default_rng(0)
    numbers = np.append(random.zipf(1.1, 5000) % 200_000, [254, 255, 256, 65_535, 65_536])
    packed, rows = Packed.of(numbers, dtype, np.arange(0, 5000, 7)), random.permutation(5005)
    assert packed.codes.dtype == dtype
    assert (packed.unpacked() == numbers).all()
    assert (packed.take(rows) == numbers[rows]).all()


def test_stored_tokens_give_the_table_that_they_were_made_from(table, tmp_path):
    Tokens.of(table).save(tmp_path)
    tokens = Tokens.load(tmp_path, "es")
    assert_contract(tokens.table)
    assert plain(tokens.table).equals(plain(table))
    assert np.bincount(tokens.type).tolist() == tokens.types["count"].to_list()


def test_one_form_and_tag_may_have_several_lemmas(table):
    lemmas = pl.Series(["a", "b", "c"], dtype=pl.Enum(["a", "b", "c"]))
    changed = table.with_columns(lemma=lemmas.gather(np.arange(table.height) % 3))
    assert plain(Tokens.of(changed).table).equals(plain(changed))


@pytest.mark.parametrize("numbers", [[], [1], [0, 3]])
def test_some_sentences_are_the_same_rows_of_the_table(table, numbers):
    some = Tokens.of(table).of_sentences(np.array(numbers, np.int64)).table
    wanted = table.filter(pl.col("sentence").is_in(numbers))
    assert plain(some).drop("sentence").equals(plain(wanted).drop("sentence"))
