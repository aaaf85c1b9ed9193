import json
from itertools import permutations

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lists import thesaurus_of
from scipy import stats

from wordkin.core.errors import InputError, OptionError
from wordkin.evaluation import statistics
from wordkin.evaluation.evaluate import evaluate
from wordkin.evaluation.gold.pairs import read_pairs
from wordkin.exchange.wordnet.wordnet import princeton


@pytest.fixture
def gold(tmp_path):
    def write(kind, text):
        path = tmp_path / "gold.txt"
        path.write_text(text, encoding="utf-8")
        return f'{kind}("{path}")'

    return write


def overall(report, metric):
    return report.to_frame().filter(group="all", metric=metric).to_dicts()[0]


def test_average_precision_divides_by_the_list_length(gold):
    report = evaluate(thesaurus_of({"w": "a b c d e f"}), gold("related", "w\tb\te\tunseen"))
    assert report["mean_ap"] == pytest.approx(9)
    assert report["map"] == pytest.approx(45)
    assert (report["precision_at_1"], report["precision_at_10"], report["n"]) == (0, 20, 1)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    lists=st.dictionaries(st.sampled_from("abcdefg"), st.permutations("abcdefg"), min_size=1),
    classes=st.dictionaries(
        st.sampled_from("abcdefg"), st.sets(st.sampled_from("xyz"), min_size=1), min_size=1
    ),
    k=st.integers(1, 8),
)
def test_mean_ap_equals_its_definition(tmp_path_factory, lists, classes, k):
    lists = {word: [other for other in others if other != word] for word, others in lists.items()}
    path = tmp_path_factory.mktemp("gold") / "classes.tsv"
    path.write_text("".join(f"{w}\t{c}\n" for w in classes for c in classes[w]), encoding="utf-8")
    scores = []
    for word, own in classes.items():
        ranks = [r for r, w in enumerate(lists.get(word, [])[:k], 1) if own & classes.get(w, set())]
        scores.append(100 * sum(hits / rank for hits, rank in enumerate(ranks, 1)) / k)
    thesaurus = thesaurus_of({word: " ".join(others) for word, others in lists.items()})
    assert evaluate(thesaurus, f'classes("{path}")', k=k)["mean_ap"] == pytest.approx(
        np.mean(scores)
    )


def test_baselines_are_the_mean_over_all_orders_and_the_most_frequent_words(gold):
    thesaurus = thesaurus_of({"w": "a"}, counts={"w": 9, "b": 8, "a": 7, "c": 6, "d": 5})
    row = overall(evaluate(thesaurus, gold("related", "w, a, d"), k=3), "mean_ap")
    orders = [np.array([w in "ad" for w in order[:3]]) for order in permutations("abcd")]
    chance = np.mean([(hits * hits.cumsum() / [1, 2, 3]).sum() / 3 for hits in orders])
    assert (row["chance"], row["most_frequent"]) == pytest.approx((100 * chance, 100 / 6))


def test_wordnet_relates_what_is_one_link_away_and_looks_lemmas_up_exactly():
    def related(word, other, pos):
        return princeton().related(pl.Series([word, other]), pos)[0, 1]

    for other in ("automobile", "motor vehicle", "Taxi", "bumper", "truck"):
        assert related("car", other, "NOUN")
    assert not related("car", "vehicle", "NOUN")
    assert related("hot", "cold", "ADJ")
    assert related("snore", "sleep", "VERB")
    assert related("find", "discover", "VERB")
    assert not related("found", "discover", "VERB")


def test_a_word_list_limits_neighbors_and_counts_missing_entries():
    thesaurus = thesaurus_of({"car": "banana truck", "banana": "car"})
    report = evaluate(thesaurus, words=["car", "truck", "sofa", "qqq"])
    assert (report["n"], report["mean_ap"]) == (3, pytest.approx(10 / 3))
    assert report["coverage"] == pytest.approx(100 / 3)


def test_places_share_a_kind():
    lists = {"England": "China London", "London": "Paris Leeds", "Leeds": "Paris"}
    report = evaluate(thesaurus_of(lists, pos="PROPN"), "places", k=2)
    found = dict(report.items.select("word", "precision_at_2").rows())
    assert found == {"England": 50, "London": 100, "Leeds": 0, "China": 0, "Paris": 0}


@pytest.mark.parametrize(
    ("text", "pos"),
    [
        ("word1\tword2\tPOS\tSimLex999\tconc(w1)\nsun\tmoon\tN\t7.5\t4.1\n", "NOUN"),
        ("sun\tmoon\tV\t7.5\tCOHYPONYMS\n", "VERB"),
        ("sun-j moon-j 7.500000\n", "ADJ"),
        ("Word 1,Word 2,Human (mean)\nsun,moon,7.5\n", None),
        ("Mis pares\npalabra;otra;nota\nsun;moon;7,5\n", None),
    ],
)
def test_rated_pairs_are_read_as_published(tmp_path, text, pos):
    (tmp_path / "pairs").write_text(text, encoding="utf-8")
    assert read_pairs(tmp_path / "pairs").rows() == [("sun", "moon", 7.5, pos)]


def test_spearman_ranks_unlisted_pairs_last_and_leaves_out_missing_words(gold):
    thesaurus = thesaurus_of({"a": {"b": 0.9, "c": 0.5, "d": 0.5, "e": 0.1}})
    report = evaluate(thesaurus, gold("pairs", "a b 7\nA c 9\nd a 3\na e 3\nb c 4\na a 10\na z 5"))
    expected = stats.spearmanr([7, 9, 3, 3, 4, 10], [0.9, 0.5, 0.5, 0.1, 0, 1]).statistic
    assert (report["spearman"], report["coverage"]) == pytest.approx((expected, 600 / 7))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(*[st.integers(0, 4)] * 3), max_size=12))
def test_a_resample_gives_the_statistic_of_the_repeated_items(rows):
    x, y, drawn = np.array([(0, 1, 1), (1, 0, 2), *rows]).T
    expected = stats.spearmanr(x.repeat(drawn), y.repeat(drawn)).statistic
    assert statistics.spearman(x, y, drawn[None])[0] == pytest.approx(expected)


def test_intervals_and_p_values_agree_with_the_t_test():
    random = np.random.default_rng(1)
    a = random.normal(size=400)
    b = a + random.normal(0.09, size=400)
    first, second = (pl.DataFrame({"x": x, "pos": "_", "count": 0}) for x in (a, b))
    row = statistics.paired_test(first, second, ["x"]).to_dicts()[0]
    expected = stats.ttest_rel(a, b)
    assert (row["low"], row["high"]) == pytest.approx(expected.confidence_interval(), abs=0.01)
    assert row["p"] == pytest.approx(expected.pvalue, abs=0.03)


def test_two_systems_are_tested_on_the_words_that_both_cover(gold):
    good = thesaurus_of({f"w{i}": f"w{i + 1}" for i in range(30)})
    poor = thesaurus_of({f"w{i}": "x" for i in range(20)})
    classes = gold("classes", "".join(f"w{i},w\n" for i in range(31)))
    report = evaluate(good, classes, against=poor)
    assert (report["n"], report["mean_ap"]["difference"]) == (20, pytest.approx(10))
    assert report["mean_ap"]["p"] < 0.001
    assert evaluate(good, classes, against=good)["mean_ap"]["p"] == 1


def test_strict_and_flexible_questions(gold):
    thesaurus = thesaurus_of({"t": {"a": 4, "b": 3, "c": 3, "d": 2, "e": 1}})
    asked = "t a b c d\nt b c d e\nt e x y z\nt x e y z\nt w x y z\n"
    report = evaluate(thesaurus, gold("questions", asked))
    assert report.items["strict"].to_list() == [100, 0, None, None, None]
    assert report.items["flexible"].to_list() == [100, 0, 100, 0, None]
    assert (report["coverage"], overall(report, "strict")["chance"]) == (80, 25)


def test_generated_questions_follow_the_rules_and_the_seed():
    verbs = "begin start commence buy purchase eat sleep sing swim shut close hide conceal paint"
    thesaurus = thesaurus_of({"begin": verbs.partition(" ")[2]}, pos="VERB")
    asked = evaluate(thesaurus, "wbst").items[:, :5].rows()
    senses = princeton().senses.filter(pl.col("synset").str.ends_with("v"))
    synsets = {verb: set(senses.filter(lemma=verb)["synset"]) for verb in verbs.split()}
    assert len(asked) >= 8
    for target, answer, *decoys in asked:
        assert len({target, answer, *decoys}) == 5
        assert synsets[target] & synsets[answer]
        assert not any(synsets[decoy] & (synsets[target] | synsets[answer]) for decoy in decoys)
    assert evaluate(thesaurus, "wbst").items[:, :5].rows() == asked
    assert evaluate(thesaurus, "wbst(seed=1)").items[:, :5].rows() != asked


def test_a_report_prints_and_converts(gold):
    thesaurus = thesaurus_of({"car": "truck"}, counts={"car": 1200, "truck": 30})
    report = evaluate(thesaurus)
    assert "count 1,000-9,999" in str(report)
    assert "<table>" in report._repr_html_()
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["mean_ap"] == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gold": "wordent"}, "Did you mean 'wordnet'"),
        ({"gold": "simlex.txt"}, r"pairs\(simlex.txt\)"),
        ({"gold": "places"}, "nothing to ask"),
        ({"gold": "wbst"}, "nothing to ask"),
        ({"pos": "verb"}, "no VERB, only NOUN"),
        ({"k": 0}, "at least 1"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(OptionError, match=message):
        evaluate(thesaurus_of({"car": "truck"}), **options)


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("pairs", "a b 1\nc d high\n", "line 2: the rating 'high'"),
        ("pairs", "a,b,n/a\nc,d,1\n", "line 1: the rating 'n/a'"),
        ("pairs", "a,b,\nc,d,1\n", "line 1: no rating"),
        ("pairs", "a,b,1,5\n", "line 1: is the rating 1, or 1.5"),
        ("questions", "a b c d e\na b c d\n", "line 2: no decoy3"),
        ("questions", "a b c d e\npick up b c d e\n", "line 2: 6 cells"),
    ],
)
def test_a_bad_row_is_named(gold, kind, text, message):
    with pytest.raises(InputError, match=message):
        evaluate(thesaurus_of({"a": "b"}), gold(kind, text))
