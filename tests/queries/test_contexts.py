import polars as pl
import pytest
from plantations import small

import wordkin as wk
from wordkin.queries.contexts import by_relation, sketch_difference


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    root = tmp_path_factory.mktemp("sketch")
    options = {"contexts": "syntax", "weighting": "count", "select": "none", "measure": "cosine"}
    wk.build(small(root / "texts"), root / "build", **options)
    return wk.open_build(root / "build")


def test_contexts_come_strongest_first(build):
    assert wk.strongest_contexts(build, "Teas", most=3).rows() == [
        ("determiner", "the", "DET", 6),
        ("adjective", "hot", "ADJ", 3),
        ("adjective", "sweet", "ADJ", 3),
    ]
    assert wk.strongest_contexts(build, "park", most=1).rows() == [("subject", "they", "PRON", 8)]


def test_relations_come_by_their_strongest_context_but_function_words_last():
    columns = {"relation": "dbabbc", "context": "uvwxyz", "context_pos": ["DET", *["ADJ"] * 5]}
    table = pl.DataFrame({name: list(values) for name, values in columns.items()})
    groups = by_relation(table, each=2)
    found = [(g["relation"], "".join(c["context"] for c in g["contexts"])) for g in groups]
    assert found == [("b", "vx"), ("a", "w"), ("c", "z"), ("d", "u")]


def test_a_difference_sets_shared_and_own_contexts_side_by_side(build):
    rows = sketch_difference(build.thesaurus.explain("tea", "coffee"))
    row = next(row for row in rows if row["relation"] == "object-of")
    assert {c["context"] for c in row["shared"]} == {"pour", "sip", "brew"}
    assert [c["context"] for c in row["only_other"]] == ["roast"]
    assert row["only_word"] == []


def test_an_explanation_can_keep_only_the_strongest_of_what_parts_two_words(build):
    whole, cut = (build.thesaurus.explain("tea", "car", most=most) for most in (None, 2))
    assert cut.only_word["context"].to_list() == ["hot", "sweet"]
    assert cut.only_other.equals(whole.only_other.head(2))
    assert (cut.score, cut.shared.height) == (whole.score, whole.shared.height)
