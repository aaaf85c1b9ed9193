import re

import polars as pl
import pytest
from corpora import write_prose

import wordkin as wk


def as_text(table):
    return "".join(",".join(map(str, row)) + "\n" for row in table.rows()) + repr(table.schema)


def everything_in(folder):
    """All the text in a folder's names and files, compressed or not."""
    return "\n".join(
        file.relative_to(folder).as_posix()
        + (
            as_text(pl.read_parquet(file))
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
    assert [each[:4] for each in shared.review.decisions()] == [("dog", "fox", "reject", "")]
    assert shared.thesaurus.explain("dog", "cat").shared.height


def test_it_holds_only_the_listed_words_that_have_entries(corpus, tmp_path):
    lists = {"words": ["dog", "cat", "Project Falcon"], "terms": ["secret merger"]}
    wk.export(wk.build(corpus, recipe="plain", **lists), tmp_path / "shared", "share")
    recipe = wk.open_build(tmp_path / "shared").manifest.recipe
    assert (recipe.words, recipe.terms) == (("cat", "dog"), ())


@pytest.mark.parametrize(
    "choices", [{"reduce": "svd(4)"}, {"min_count": 1, "max_words": 20, "pos": "NOUN"}]
)
def test_it_names_no_word_too_rare_for_an_entry(tmp_path, choices):
    texts = write_prose(tmp_path / "texts", files=1)
    secrets = (
        "The cook poured the soup alongside qzvault. The pilot parked the zorkly boat in Xyzzyton."
    )
    (texts / "once.txt").write_text(f"{secrets} The baker stirs the soup.", encoding="utf-8")
    original = wk.build(texts, tmp_path / "build", **choices)
    wk.open_build(tmp_path / "build").review.decide("soup", "qzvault", "accept")
    rare = re.compile("qzvault|zorkly|xyzzyton|alongside|stirs", re.IGNORECASE)
    assert len(set(rare.findall(everything_in(tmp_path / "build").lower()))) == 5

    out = tmp_path / "out"
    wk.export(original, out / "shared", "share")
    for to in ("share", "matrix", "word2vec(inflect=true)", "solr(inflect=true)"):
        wk.export(out / "shared", out / "again" / to, to, unreviewed=True)
    assert not rare.findall(everything_in(out))

    before, after = (each.explain("cook", "chef") for each in (original, wk.load(out / "shared")))
    assert after.score == before.score
    assert after.shared.drop("context").equals(before.shared.drop("context"))
    assert {"boil", "stir", "pour", "warm"} & set(after.shared["context"])
    assert ",the,DET" in everything_in(out / "shared")
    assert after.only_word["weight"].equals(before.only_word["weight"])


def test_the_rare_contexts_and_relations_of_triples_are_numbered(tmp_path):
    rows = "a\tobj\teat\t5\nb\tobj\teat\t5\na\tobj\tqzvault\t1\nb\tvia_xyzzy\teat\t1\n"
    (tmp_path / "a.triples").write_text(rows, encoding="utf-8")
    built = wk.build(tmp_path / "a.triples", recipe="plain", min_count=2)
    wk.export(built, tmp_path / "shared", "share")
    assert not re.search("qzvault|xyzzy", everything_in(tmp_path / "shared"))
    why = wk.load(tmp_path / "shared").explain("a", "b")
    named = [table.row(0)[:2] for table in (why.shared, why.only_word, why.only_other)]
    assert named == [("obj", "eat"), ("obj", "rare word 1"), ("rare relation 1", "eat")]


def test_a_matrix_numbers_its_documents_too(corpus, tmp_path):
    wk.export(wk.build(corpus, recipe="plain", contexts="document"), tmp_path / "m", "matrix")
    columns = pl.read_csv(tmp_path / "m" / "columns.tsv", separator="\t")
    assert sorted(columns["context"]) == ["document 1", "document 2", "document 3"]
