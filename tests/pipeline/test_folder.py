"""How long an opened thesaurus, and a temporary build, last."""

import gc

import pytest
from corpora import write_prose

import wordkin as wk


def test_a_loaded_thesaurus_outlasts_a_rebuild(tmp_path):
    texts, folder = write_prose(tmp_path / "texts", 1), tmp_path / "build"
    old = wk.build(texts, folder, recipe="plain")
    old.explain("cook", "chef")
    wk.build(texts, folder, recipe="plain", weighting="log")
    assert old.similar("Kettles").word == "kettle"
    assert old.explain("hot", "salty").shared.height
    wk.export(old, tmp_path / "shared", "share")
    assert wk.load(tmp_path / "shared").to_frame().equals(old.to_frame())


def test_a_temporary_build_goes_with_its_thesaurus(tmp_path):
    gc.disable()
    try:
        thesaurus = wk.build(write_prose(tmp_path, 1), recipe="plain")
        folder = thesaurus.origin.review.parent
        assert thesaurus.score("cook", "cook") == pytest.approx(1)
        del thesaurus
        assert not folder.exists()
    finally:
        gc.enable()


def test_imported_vectors_score_but_do_not_explain(tmp_path):
    (tmp_path / "v.vec").write_text("2 2\na 1 0.5\nb 0.5 1\n", encoding="utf-8")
    thesaurus = wk.open_thesaurus(tmp_path / "v.vec")
    assert thesaurus.score("a", "b") == pytest.approx(0.8)
    with pytest.raises(wk.OptionError, match="no contexts"):
        thesaurus.explain("a", "b")
