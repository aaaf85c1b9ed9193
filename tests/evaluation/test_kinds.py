"""Scoring the kinds of pairs."""

import json
import zlib

import pytest
from lists import thesaurus_of, with_relations
from scipy import stats

import wordkin as wk
from wordkin.evaluation.statistics import wilson_interval

LISTS = thesaurus_of({"car": {"dog": 0.9, "automobile": 0.8}})
PAIRS = {
    "car synonym automobile 0.9": True,
    "car synonym dog 0.8": False,
    "gizmoid synonym car 0.7": None,
    "sofa synonym couch 0.3": True,
    "winner opposite loser 0.9": True,
    "dog opposite cat 0.5": False,
    "animal narrower dog 0.9": True,
    "dog broader poodle 0.8": False,
    "poodle broader entity 0.7": False,  # too far above
    "dog sibling wolf 0.9": True,
    "dog sibling sofa 0.8": False,
}
THESAURUS = with_relations(LISTS, *PAIRS)


def verdicts(report):
    return {
        (word, other): right for word, other, right in report.items["word", "other", "right"].rows()
    }


def test_wordnet_judges_each_kind_and_short_lists_count_as_wrong():
    report = wk.evaluate(THESAURUS, "kinds(held_out=false)", k=2)
    expected = {tuple(row.split()[0:3:2]): right for row, right in PAIRS.items()}
    expected["dog", "animal"] = expected.pop(("animal", "dog"))
    assert verdicts(report) == expected
    assert report["NOUN equivalent"] == pytest.approx(
        {"precision_at_2": 50, "precision": 200 / 3, "precision_confident": 50, "coverage": 75}
    )
    figures = report.to_frame().filter(metric="precision_at_2", group="all equivalent")
    assert figures["by_score"].to_list() == [50]
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["n"] == 10
    assert wk.evaluate(THESAURUS, "kinds(held_out=false)")["all opposite"]["precision_at_100"] == 1


def test_by_default_only_words_that_the_model_never_saw_are_judged():
    for (word, other), right in verdicts(wk.evaluate(THESAURUS, "kinds")).items():
        is_held_out = zlib.crc32(word.encode()) & zlib.crc32(other.encode()) & 1
        assert (right is not None) == bool(is_held_out and word != "gizmoid")


def test_a_wordnet_of_another_language_borrows_its_links(tmp_path):
    table = tmp_path / "por.tab"
    table.write_text(
        "02084071-n\tlemma\tcão\n02084071-n\tlemma\tcachorro\n00015388-n\tlemma\tbicho\n"
    )
    pairs = "cão synonym cachorro 0.9", "cão broader bicho 0.9", "bicho synonym cachorro 0.8"
    report = wk.evaluate(with_relations(LISTS, *pairs), f"kinds({table})")
    assert (report["all equivalent"]["precision"], report["all broader"]["precision"]) == (50, 100)


def test_a_review_judges_what_it_decides(tmp_path):
    (file := tmp_path / "review.csv").write_text(
        "word,neighbor,decision,kind\nAutomobile,car,yes,\ncar,dog,no,\nsofa,couch,yes,broader\n"
        "winner,loser,no,\ncat,dog,no,opposite\ndog,animal,yes,broader\npoodle,dog,yes,broader\n"
    )
    judged = verdicts(wk.evaluate(THESAURUS, f"review({file})"))
    assert {pair: right for pair, right in judged.items() if right is not None} == {
        ("car", "automobile"): True,
        ("car", "dog"): False,
        ("sofa", "couch"): False,
        ("dog", "cat"): False,
        ("dog", "animal"): True,
        ("dog", "poodle"): False,
    }


@pytest.mark.parametrize(
    ("thesaurus", "gold", "options", "message"),
    [
        (LISTS, "kinds", {}, "has no relations"),
        (THESAURUS, "kinds", {"pos": "VERB"}, "can judge none"),
        (THESAURUS, "kinds", {"against": THESAURUS}, "no paired test"),
        (THESAURUS, "review", {}, "no decisions yet"),
        (THESAURUS, "review(absent.csv)", {}, "does not exist"),
    ],
)
def test_what_cannot_be_scored_is_refused(thesaurus, gold, options, message):
    with pytest.raises(wk.WordkinError, match=message):
        wk.evaluate(thesaurus, gold, **options)


@pytest.mark.parametrize(("hits", "n"), [(0, 7), (62, 100), (5, 5)])
def test_intervals_are_wilsons(hits, n):
    low, high = stats.binomtest(hits, n).proportion_ci(method="wilson")
    assert wilson_interval(hits, n) == pytest.approx((100 * low, 100 * high), abs=1e-4)
