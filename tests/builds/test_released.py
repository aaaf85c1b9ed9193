"""Builds that released versions stored, one for each format version, must keep opening whole.

Each archive holds `build`, the default recipe on `corpora.write_prose`'s texts with the term "hot
soup" and one review decision, and `pairs.parquet`, the pairs that its own version read from it.
"""

import shutil
from pathlib import Path

import polars as pl
import pytest

import wordkin as wk
from wordkin.pipeline.manifest import FORMAT_VERSION


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def build(request, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{request.param}.zip"), tmp_path)
    return wk.open_build(tmp_path / "build")


def test_its_lists_and_scores_are_unchanged(build, tmp_path):
    build.verify()
    assert build.thesaurus.to_frame().equals(pl.read_parquet(tmp_path / "pairs.parquet"))
    best = build.look_up("Kettles")[0].neighbors[0]
    assert build.thesaurus.explain("kettle", best.word).score == pytest.approx(best.score, 1e-5)


def test_its_corpus_can_be_quoted_and_built_from(build):
    quotes = wk.Quoter(build).evidence(build.thesaurus.explain("car", "van"))
    assert "car" in quotes[0].text
    rebuilt = wk.build(build.folder, terms=["hot soup"])
    assert build.thesaurus.words.join(rebuilt.words, ["word", "pos"], "anti").is_empty()
    assert rebuilt.similar("hot soup").count == build.thesaurus.similar("hot soup").count


def test_its_terms_are_quoted_and_listed(build):
    entry, contexts = build.thesaurus.similar("hot soup"), wk.strongest_contexts(build, "hot soup")
    assert "hot soup" in wk.Quoter(build).illustrations(entry, contexts)[0].text
    assert ("hot soup", "soup") in [(t.term, t.head) for t in wk.terms(build, multiword=True)]


def test_it_has_concordances_and_sketches(build):
    count = build.thesaurus.similar("hot soup").count
    assert wk.concordance(build, "hot soup").count == wk.sketch(build, "hot soup").count == count


def test_its_review_still_holds(build, tmp_path):
    wk.export(build.thesaurus, tmp_path / "synonyms.txt", "solr")
    assert "car => car, van" in (tmp_path / "synonyms.txt").read_text(encoding="utf-8")
