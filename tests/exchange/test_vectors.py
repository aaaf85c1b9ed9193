"""The formats that hold vectors."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from consumers import library
from corpora import contents
from lists import thesaurus_of
from scipy import io, sparse
from typer.testing import CliRunner

import wordkin as wk
from wordkin.space import reduction
from wordkin.space.quick_svd import QuickSvd


def gensim_vectors(path):
    return library("gensim.models").KeyedVectors.load_word2vec_format(str(path))


@pytest.mark.parametrize("reduce", [None, "svd(3)"])
def test_gensim_finds_the_builds_own_cosines(corpus, tmp_path, reduce):
    thesaurus = wk.build(corpus, recipe="plain", reduce=reduce)
    wk.export(thesaurus, tmp_path / "out.vec")
    vectors = gensim_vectors(tmp_path / "out.vec")
    assert len(vectors) == len(thesaurus) == 11
    assert vectors.index_to_key[0] == "mouse_NOUN"
    assert vectors.similarity("dog_NOUN", "eat_VERB") == 0
    for keys, words in [
        (("dog_NOUN", "cat_NOUN"), ("dog", "cat")),
        (("pick_up_VERB", "eat_VERB"), ("pick_up", "eat")),
        (("pick__up_VERB", "eat_VERB"), ("pick up", "eat")),
    ]:
        assert vectors.similarity(*keys) == pytest.approx(thesaurus.score(*words), abs=1e-6)


def test_a_word_outside_the_dimensions_has_no_vector(tmp_path):
    triples = "a\tr\tx\t9\nb c\tr\tx\t5\nd\tr\ty\t1\n"
    (tmp_path / "in.tsv").write_text(triples, encoding="utf-8")
    thesaurus = wk.build(tmp_path / "in.tsv", format="triples", recipe="plain")
    wk.export(thesaurus, tmp_path / "out.vec", "word2vec(dimensions=1)")
    assert (tmp_path / "out.vec").read_bytes() == b"2 1\na 9.0\nb_c 5.0\n"


def test_keys_can_do_without_tags(built, tmp_path):
    wk.export(built, tmp_path / "out.vec", "word2vec(tags=false)", words=["dog", "cat"])
    assert gensim_vectors(tmp_path / "out.vec").index_to_key == ["cat", "dog"]


def test_spacy_finds_a_vector_for_each_form_by_its_commonest_reading(tmp_path):
    spacy = library("spacy")
    rows = [("Danes", "Dane", "saw", "see")] * 2 + [("dogs", "dog", "saw", "saw")]
    rows += [("dog", "dog", "hears", "hear"), ("Dane", "Dane", "sawed", "saw")]
    text = "".join(
        f"1\t{form}\t{noun}\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t{did}\t{verb}\tVERB\t_\t_\t0\troot\t_\t_\n\n"
        for form, noun, did, verb in rows
    )
    (tmp_path / "a.conllu").write_text(text, encoding="utf-8")
    thesaurus = wk.build(tmp_path / "a.conllu", recipe="plain")
    wk.export(thesaurus, tmp_path / "out.vec", "word2vec(tags=false, inflect=true)")
    command = ["init", "vectors", "en", str(tmp_path / "out.vec"), str(tmp_path / "model")]
    assert CliRunner().invoke(library("spacy.cli").app, command).exit_code == 0
    nlp = spacy.load(tmp_path / "model")
    for token, lemma in zip(nlp("Dogs saw Danes"), nlp("dog see Dane"), strict=True):
        assert token.vector.any()
        assert (token.vector == lemma.vector).all()
    cosine = nlp("Danes")[0].similarity(nlp("dogs")[0])
    assert cosine == pytest.approx(thesaurus.score("Dane", "dog"), abs=1e-6)
    assert (nlp("saw").vector != nlp("sawed").vector).any()


# Only a build finds relations.
@pytest.mark.parametrize("to", [name for name in wk.EXPORTS if name not in ("relations", "lmf")])
def test_the_result_of_search_exports_as_a_build_does(corpus, built, tmp_path, to):
    counts = wk.count(wk.read_corpus(corpus), contexts="syntax", min_count=1)
    searched = wk.search(wk.weigh(counts, "count"), "cosine")
    for name, thesaurus in (("a", searched), ("b", replace(wk.load(built), relation_table=None))):
        wk.export(thesaurus, tmp_path / name / "out", to, unreviewed=True)
    if to == "share":
        a, b = (wk.load(tmp_path / name / "out").explain("dog", "cat") for name in "ab")
        assert a.to_dict() == b.to_dict()
    else:
        assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_imported_vectors_export_as_vectors_but_have_no_contexts(built, tmp_path):
    wk.export(built, tmp_path / "a.vec", pos="NOUN")
    wk.export(tmp_path / "a.vec", tmp_path / "b.vec")
    assert len(gensim_vectors(tmp_path / "b.vec")) == len(gensim_vectors(tmp_path / "a.vec"))
    for to in ("matrix", "share"):
        with pytest.raises(wk.OptionError, match="needs contexts"):
            wk.export(tmp_path / "a.vec", tmp_path / "out", to)


def test_the_matrix_holds_every_count_under_its_labels(built, corpus, tmp_path):
    wk.export(built, tmp_path / "matrix", "matrix")
    matrix = io.mmread(tmp_path / "matrix" / "matrix.mtx", spmatrix=False)
    rows, columns = (
        pl.read_csv(tmp_path / "matrix" / name, separator="\t", quote_char=None)
        for name in ("rows.tsv", "columns.tsv")
    )
    assert matrix.shape == (rows.height, columns.height)
    cells = rows.drop("count")[matrix.row].hstack(columns[matrix.col])
    counts = wk.count(wk.read_corpus(corpus), contexts="syntax", min_count=1).to_frame()
    assert sorted(cells.with_columns(count=matrix.data).rows()) == sorted(counts.rows())


@pytest.mark.parametrize("to", ["matrix", "word2vec"])
def test_vectors_need_a_build_and_words_and_take_no_filter_on_pairs(built, tmp_path, to):
    with pytest.raises(wk.OptionError, match="needs a build"):
        wk.export(thesaurus_of({"a": "b"}), tmp_path / "out", to)
    with pytest.raises(wk.OptionError, match="No word"):
        wk.export(built, tmp_path / "out", to, pos="ADV")
    with pytest.raises(wk.OptionError, match="no pairs to filter"):
        wk.export(built, tmp_path / "out", to, mutual=True)


@pytest.mark.parametrize("rank", [3, 40])
def test_the_quick_svd_is_close_to_numpys(monkeypatch, rank):
    monkeypatch.setattr(reduction, "_DIRECT", 0)
    random = np.random.default_rng(0)
    matrix = (random.random((200, rank)) * 0.7 ** np.arange(rank)) @ random.normal(size=(rank, 60))
    left, values, _ = np.linalg.svd(matrix)
    exact = left[:, :5] * values[:5]
    quick = QuickSvd(dimensions=5).reduce(sparse.csr_array(matrix))
    assert quick.shape == (200, min(rank, 5))
    np.testing.assert_allclose(quick @ quick.T, exact @ exact.T, atol=0.01)
