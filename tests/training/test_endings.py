import polars as pl
import pytest

from wordkin.annotation.language import language
from wordkin.training.endings import treebank_examples


@pytest.mark.parametrize(("feats", "learnt"), [("Case=Gen", True), ("Number=Plur", False)])
def test_names_are_lemmatised_only_if_they_inflect_beyond_the_plural(feats, learnt):
    rows = [("Holmes", "Holme", "PROPN", feats), ("Holme", "Holme", "PROPN", "_")]
    words = pl.DataFrame(rows, ["form", "lemma", "upos", "feats"], orient="row")
    assert (("PROPN", "holmes") in treebank_examples(words, language("en"))) == learnt
