import pytest

import wordkin as wk


@pytest.fixture
def load(tmp_path):
    def loaded(text, **options):
        (tmp_path / "own.toml").write_text(text, encoding="utf-8")
        return wk.Recipe.load(tmp_path / "own.toml", **options)

    return loaded


def test_a_measure_turns_reranking_off_at_every_size(load):
    small = '[under.1000]\nrerank = "neighborhood"'
    assert load(small).for_size(10).rerank == "neighborhood"
    assert load(small, measure="lin").for_size(10).rerank is None
    recipe = load('rerank = "neighborhood"\n[under.1000]\nmeasure = "euclidean"')
    assert [recipe.for_size(size).rerank for size in (10, 1000)] == [None, "neighborhood"]


@pytest.mark.parametrize("name", ["words", "terms"])
def test_a_number_is_not_a_list(load, name):
    with pytest.raises(wk.InputError, match=f"--{name} cannot be 1000"):
        load(f"{name} = 1000")
