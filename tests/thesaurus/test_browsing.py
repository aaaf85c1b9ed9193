"""Completion, neighborhoods and the notebook's tables."""

import pytest
from plantations import HOSTILE, small

import wordkin as wk
from wordkin.thesaurus.completion import Completer
from wordkin.thesaurus.neighborhood import links_among, rank_of


@pytest.fixture(scope="module")
def thesaurus(tmp_path_factory):
    texts = small(tmp_path_factory.mktemp("browsing") / "texts")
    return wk.build(texts, contexts="syntax", select="none", measure="cosine", wordlike=False)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("C", ["coffee", "café", "car"]),
        ("cafe", ["café"]),
        ("Trucks", ["truck"]),
        ("cofee", ["coffee"]),
        ("zebra", []),
        ("  ", []),
    ],
)
def test_completion(thesaurus, typed, words):
    assert [entry.word for entry in Completer(thesaurus).complete(typed)] == words


def test_ranks_and_links(thesaurus):
    car, van, park = map(thesaurus.resolver.find, ("car", "van", "park"))
    assert [n.word for n in thesaurus.lists.entry(car, 3)] == ["café", "truck", "van"]
    assert (rank_of(thesaurus, car, van), rank_of(thesaurus, car, park)) == (3, None)
    assert links_among(thesaurus, car, 3) == [(0, 1), (0, 2), (1, 2)]


def test_notebooks_show_words_as_text(thesaurus):
    for shown in (thesaurus, thesaurus.similar(HOSTILE), thesaurus.explain("tea", HOSTILE)):
        html = shown._repr_html_()
        assert "&lt;img/src=x/onerror=alert(1)&gt;" in html
        assert "<img" not in html


def test_notebooks_plot_scores(thesaurus):
    html = thesaurus.similar("car", k=1)._repr_html_()
    assert "car (NOUN, seen 6 times)" in html
    assert '1.0000</td><td><div style="width:8.00em' in html
    assert "<caption>jaccard</caption>" in wk.compare(thesaurus, thesaurus)._repr_html_()
