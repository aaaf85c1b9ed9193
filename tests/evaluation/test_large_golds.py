"""Gold standards whose pairs are too many to list."""

import polars as pl
import pytest

import wordkin as wk
from wordkin.evaluation.gold import GOLDS
from wordkin.exchange.wordnet import thesaurus


def test_a_class_of_many_words_and_overlapping_classes(tmp_path):
    size = 60_000
    rows = [f"w{at}\tbig" for at in range(size)] + ["w0\tsmall", "w1\tsmall", "odd\tsmall"]
    (tmp_path / "classes.tsv").write_text("\n".join(rows), encoding="utf-8")
    words = pl.DataFrame({"word": ["odd", *(f"w{at}" for at in range(size))]})
    gold = GOLDS.parse("classes(file=_)").with_settings(file=str(tmp_path / "classes.tsv"))()
    baselines = gold(words.with_columns(pos=pl.lit("NOUN"), count=1), 1).baselines
    relatives = baselines["chance"]["precision_at_1"][:4] * size / 100
    assert relatives.to_list() == pytest.approx([2, size, size, size - 1])
    assert baselines["most_frequent"]["precision_at_1"][:4].to_list() == [100, 100, 100, 0]


def test_wordnet_lists_that_would_not_fit_are_refused(monkeypatch):
    monkeypatch.setattr(thesaurus, "_PAIR_BYTES", 200_000_000)
    words = pl.DataFrame({"word": ["buy", "sell", "pay"], "pos": "VERB", "count": 1})
    executor = wk.Executor(memory="2GB")
    with pytest.raises(wk.OptionError, match=r"3 words and 9 neighbors needs .* k=100"):
        wk.wordnet_thesaurus(words, threads=executor)
    assert len(wk.wordnet_thesaurus(words, k=1, threads=executor)) == 3
