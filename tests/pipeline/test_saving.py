"""The result of a search is a whole thesaurus: it is pickled, saved and exported."""

import gc
import pickle

import pytest
from corpora import write_prose
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return write_prose(tmp_path_factory.mktemp("saving") / "texts", 1)


@pytest.fixture(scope="module")
def searched(texts):
    counts = wk.count(wk.read_corpus(texts), "window(3)", min_count=2)
    return wk.search(wk.weigh(counts, "ppmi", select="none", reduce="none"), "lin", rerank="none")


def test_a_saved_search_is_a_build(searched, tmp_path):
    build = wk.save(searched, tmp_path / "saved")
    recipe = build.manifest.recipe
    made = recipe.contexts, recipe.weighting, recipe.measure, recipe.rerank, recipe.min_count
    assert made == ("window(size=3)", "ppmi", "lin", None, 2)
    assert build.thesaurus.to_frame().equals(searched.to_frame())
    assert build.thesaurus.explain("Cars", "vans").score == searched.explain("car", "van").score
    for verb, *words in (["similar", "Cars"], ["explain", "car", "van"], ["info", "--verify"]):
        assert CliRunner().invoke(app, [verb, str(build.folder), *words]).exit_code == 0


def test_saving_replaces_only_an_earlier_save(searched, texts, tmp_path):
    wk.save(searched, tmp_path / "saved")
    again = wk.save(wk.search(searched.space, k=2), tmp_path / "saved")
    assert len(again.thesaurus.similar("car")) == 2
    wk.build(texts, tmp_path / "built")
    for folder in (tmp_path / "built", texts):
        with pytest.raises(wk.BuildError, match="another"):
            wk.save(searched, folder)


@pytest.mark.parametrize("source", ["search", "build", "lists", "vectors"])
def test_a_pickled_thesaurus_needs_no_file(source, searched, texts, tmp_path):
    thesaurus = wk.build(texts) if source == "build" else searched
    if name := {"lists": "t.tsv", "vectors": "t.vec"}.get(source):
        wk.export(searched, tmp_path / name)
        thesaurus = wk.open_thesaurus(tmp_path / name)
    pickled = pickle.dumps(thesaurus)
    entry, score = thesaurus.similar("CAR"), thesaurus.score("car", "van")
    del thesaurus
    gc.collect()
    copy = pickle.loads(pickled)
    assert (copy.similar("CAR"), copy.score("car", "van")) == (entry, score)
    assert name or copy.explain("cars", "van").shared.height


def test_a_search_and_its_saved_build_export_alike(searched, tmp_path):
    saved = wk.save(searched, tmp_path / "saved").thesaurus
    for to in ("solr(inflect=true)", "word2vec(dimensions=3, inflect=true)"):
        for name, thesaurus in (("a", searched), ("b", saved)):
            wk.export(thesaurus, tmp_path / name, to, unreviewed=True)
        assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
        assert "kettles" in (tmp_path / "a").read_text(encoding="utf-8")
    wk.export(searched, tmp_path / "shared", "share")
    assert wk.load(tmp_path / "shared").similar("cars") == searched.similar("car")
