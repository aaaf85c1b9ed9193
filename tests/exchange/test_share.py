import polars as pl
import pytest

import wordkin as wk


def everything_in(folder):
    """All the text in a folder's names and files, compressed or not."""
    return "\n".join(
        file.relative_to(folder).as_posix()
        + (
            pl.read_parquet(file).write_csv()
            if file.suffix == ".parquet"
            else file.read_bytes().decode("latin-1")
        )
        for file in folder.rglob("*")
        if file.is_file()
    )


@pytest.mark.parametrize("choices", [{}, {"recipe": "plain", "reduce": "svd(3)"}])
def test_a_shared_build_answers_as_its_original_does(corpus, tmp_path, choices):
    wk.export(wk.build(corpus, tmp_path / "build", min_count=1, **choices), tmp_path / "s", "share")
    original, shared = wk.open_build(tmp_path / "build"), wk.open_build(tmp_path / "s")
    shared.verify()
    assert shared.thesaurus.to_frame().equals(original.thesaurus.to_frame())
    why = shared.thesaurus.explain("dog", "fox")
    assert why.to_dict() == original.thesaurus.explain("dog", "fox").to_dict()
    assert (11, "sentences") in shared.manifest.describe()["Read"]
    with pytest.raises(wk.BuildError, match="holds no corpus"):
        wk.build(shared.folder)


@pytest.mark.parametrize("contexts", ["syntax", "document", "syntax + document"])
def test_it_holds_no_sentences_paths_or_notes(corpus, tmp_path, contexts):
    wk.build(corpus, tmp_path / "private-build", recipe="plain", contexts=contexts)
    review = wk.open_build(tmp_path / "private-build").review
    review.decide("dog", "fox", "reject", note="private remark")
    wk.export(tmp_path / "private-build", tmp_path / "shared", "share")
    shared = wk.open_build(tmp_path / "shared")
    text = everything_in(shared.folder)
    assert "cheese" in text
    assert not [secret for secret in ("private", "tokens-", tmp_path.name) if secret in text]
    assert "fox" not in [neighbor.word for neighbor in shared.thesaurus.similar("dog")]
    assert shared.review.decisions() == [("dog", "fox", "reject", "")]
    assert shared.thesaurus.explain("dog", "cat").shared.height


def test_it_holds_only_the_listed_words_that_have_entries(corpus, tmp_path):
    lists = {"words": ["dog", "cat", "Project Falcon"], "terms": ["secret merger"]}
    wk.export(wk.build(corpus, recipe="plain", **lists), tmp_path / "shared", "share")
    recipe = wk.open_build(tmp_path / "shared").manifest.recipe
    assert (recipe.words, recipe.terms) == (("cat", "dog"), ())


def test_a_matrix_numbers_its_documents_too(corpus, tmp_path):
    wk.export(wk.build(corpus, recipe="plain", contexts="document"), tmp_path / "m", "matrix")
    columns = pl.read_csv(tmp_path / "m" / "columns.tsv", separator="\t")
    assert sorted(columns["context"]) == ["document 1", "document 2", "document 3"]
