import polars as pl
import pytest

from wordkin.training.spelling import learn_lower_case
from wordkin.training.treebank import with_plain_lemmas


@pytest.mark.parametrize(
    ("form", "lemma", "plain"),
    [
        ("staatshervormingen", "staat_hervorming", "staatshervorming"),
        ("Regeringsleden", "regering_lid", "regeringslid"),
        ("afgesprongen", "af_springen", "afspringen"),
        ("G8-top", "G8_top", "G8-top"),
        ("kirjakaupassa", "kirja#kauppa", "kirjakauppa"),
        ("snake_case", "snake_case", "snake_case"),
    ],
)
def test_a_compound_s_lemma_is_spelled_as_a_word(form, lemma, plain):
    words = pl.DataFrame({"form": [form], "lemma": [lemma], "head": [0], "relation": ["root"]})
    assert with_plain_lemmas(words)["lemma"].item() == plain


def test_a_separate_particle_leaves_its_verb_s_lemma():
    words = {"form": ["nam", "deel"], "lemma": ["deel_nemen", "deel"], "head": [0, -1]}
    table = pl.DataFrame(words | {"relation": ["root", "compound:prt"]})
    assert with_plain_lemmas(table)["lemma"].to_list() == ["nemen", "deel"]


def test_unusual_small_letters_are_learnt():
    words = {
        "form": ["Işık", "Irmak", "İnsan", "İyi", "Was", "Went"],
        "lemma": ["ışık", "ırmak", "insan", "iyi", "be", "go"],
    }
    assert learn_lower_case(pl.DataFrame(words)) == {"I": "ı", "İ": "i"}
