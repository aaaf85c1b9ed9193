import json
import math
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lists import thesaurus_of
from scipy.stats import kendalltau

from wordkin.core.errors import OptionError
from wordkin.evaluation.compare import compare


def naive(a, b):
    """Jaccard, the intersection metric and τ-b of two dicts of scores, best first."""
    union = list(a | b)
    if not union:
        return None, None, None
    first, second = list(a), list(b)
    depths = range(1, max(len(a), len(b)) + 1)
    overlaps = [len(set(first[:i]) & set(second[:i])) / i for i in depths]
    with warnings.catch_warnings(action="ignore"):
        tau = kendalltau([a.get(w, -1) for w in union], [b.get(w, -1) for w in union]).statistic
    jaccard = len(a.keys() & b.keys()) / len(union)
    return jaccard, sum(overlaps) / len(overlaps), None if math.isnan(tau) else tau


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("d c b a", (1, 0.416667, -1)),
        ("b a e c", (0.6, 0.604167, 0.4)),
        ("e f g h", (0, 0, -0.727273)),
    ],
)
def test_worked_examples(other, expected):
    report = compare(thesaurus_of({"w": "a b c d"}), thesaurus_of({"w": other}), k=4)
    found = report["jaccard"], report["intersection"], report["kendall"]
    assert found == pytest.approx(expected, abs=1e-6)


rankings = st.dictionaries(st.sampled_from("abcdefghijklmnop"), st.integers(1, 6), min_size=1).map(
    lambda scores: dict(sorted(scores.items(), key=lambda pair: -pair[1]))
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(rankings, rankings), min_size=1, max_size=5), st.integers(1, 17))
def test_every_metric_equals_its_definition(pairs, k):
    first, second = (
        thesaurus_of({f"w{i}": p[side] for i, p in enumerate(pairs)}) for side in (0, 1)
    )
    for row, pair in zip(compare(first, second, k=k)["words"], pairs, strict=True):
        a, b = (dict(list(ranking.items())[:k]) for ranking in pair)
        overlap = naive({w: a[w] for w in a if w in b}, {w: b[w] for w in b if w in a})
        assert list(row.values())[3:] == pytest.approx([*naive(a, b), *overlap[1:]])


def test_whole_lists_of_thousands():
    a = {f"n{i}": 3000 - i // 3 for i in range(2500)}
    b = {f"n{i * 7 % 3001}": 3000 - i // 2 for i in range(2000)}
    report = compare(thesaurus_of({"w": a}), thesaurus_of({"w": b}), k="all")
    assert (report["jaccard"], report["intersection"], report["kendall"]) == pytest.approx(
        naive(a, b)
    )


def test_distances_rank_as_similarities_do():
    near = thesaurus_of({"w": {"a": 1, "b": 2, "c": 3}}, is_distance=True)
    assert compare(near, thesaurus_of({"w": "a b c"}))["kendall"] == 1


def test_untagged_words_meet_tagged_ones():
    report = compare(thesaurus_of({"w": "a b"}, pos="_"), thesaurus_of({"w": "a b", "a": "b"}))
    assert (report["n"], report["jaccard"]) == (1, 1)


def test_a_report_has_bands_undefined_words_and_safe_html():
    lists = {"<i>": "a", "w": "a b"}
    thesaurus = thesaurus_of(lists, counts={"<i>": 5, "w": 500})
    report = compare(thesaurus, thesaurus_of(lists), k="10, all")
    assert report["kendall_undefined"] == 1
    assert set(report.to_frame()["group"]) == {"all", "count 1-9", "count 100-999"}
    assert "<i>" not in report._repr_html_()
    json.dumps(report.to_dict(), allow_nan=False)


def test_many_thesauri_give_a_matrix():
    thesauri = [thesaurus_of(lists) for lists in ({"w": "a b"}, {"w": "a c"}, {"v": "a"})]
    report = compare(*thesauri, names=["x", "x", "y"])
    values = report.to_frame().filter(metric="jaccard")["value"].to_list()
    assert values == pytest.approx([1 / 3, None, None])
    assert "x (2)" in str(report)


@pytest.mark.parametrize(
    ("other", "k", "message"), [({"w": "a"}, 0, "A depth"), ({"v": "a"}, 5, "no word in common")]
)
def test_refusals(other, k, message):
    with pytest.raises(OptionError, match=message):
        compare(thesaurus_of({"w": "a"}), thesaurus_of(other), k=k)
