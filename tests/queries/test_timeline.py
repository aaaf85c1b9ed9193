import csv
import json
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from plantations import DATED_NAMES, HOSTILE, dated, spelled
from scipy import stats
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app
from wordkin.evaluation.agreement import agreement
from wordkin.queries import noise
from wordkin.queries.periods import periods_of, useful_columns
from wordkin.queries.subcorpora import count_subcorpora
from wordkin.thesaurus.lists import Lists

MOVED, STEADY = spelled("n", 0), spelled("n", 30)


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return dated(tmp_path_factory.mktemp("timeline") / "texts")


@pytest.fixture(scope="module")
def build(texts):
    wk.build(texts, texts.parent / "build", pos="NOUN", name_pattern=DATED_NAMES)
    return wk.open_build(texts.parent / "build")


@pytest.fixture(scope="module")
def moved(build):
    return wk.timeline(build, f"{MOVED}s", step=10)


def ring(around):
    return {spelled("n", n % 120) for n in range(around - 12, around + 13)}


def test_counts_equal_a_naive_scan(moved, texts):
    uses, tokens = Counter(), Counter()
    for file in texts.iterdir():
        rows = [line.split("\t") for line in file.read_text().splitlines() if line]
        uses[file.name[:3]] += sum(row[2] == MOVED for row in rows)
        tokens[file.name[:3]] += len(rows)
    assert [p.period for p in moved] == [*(f"19{d}0–19{d}9" for d in range(4)), "1940–1945"]
    assert [(p.count, p.tokens) for p in moved] == [
        (uses[d], tokens[d]) for d in map(str, range(190, 195))
    ]
    assert moved.periods[0].per_million == pytest.approx(1e6 * uses["190"] / tokens["190"])
    assert [p.documents for p in moved] == [8, 8, 8, 0, 1]


def test_a_planted_shift_is_found_where_it_was_planted(moved, build):
    assert [p.differs_from for p in moved] == [
        [],
        [],
        ["1900–1909", "1910–1919", "1900–1919"],
        [],
        [],
    ]
    for period, around in zip(moved, (0, 0, 60), strict=False):
        assert len(period.neighbors) == 10
        assert {n.word for n in period.neighbors} < ring(around)
    shift = moved.shifts.filter("confident").row(0, named=True)
    assert set(shift["lost"]) < ring(0)
    assert set(shift["gained"]) < ring(60)
    steady = wk.timeline(build, STEADY, step=10).shifts
    assert steady["confident"].to_list() == [False] * 4


@pytest.mark.parametrize("seed", range(2))
def test_shuffled_years_show_no_shift(build, seed):
    documents = build.corpus.documents()
    shuffled = documents.select("name", mixed=documents["year"].shuffle(seed))
    shifts = wk.timeline(build, STEADY, by="mixed", step=10, metadata=shuffled, sentences=0).shifts
    assert shifts["confident"].to_list() == [False] * 4


def test_thin_periods_are_judged_together(build):
    found = wk.timeline(build, MOVED, step=2, sentences=0)
    assert all(period.thin for period in found)
    assert found.shifts.select("first", "second", "pooled", "confident").rows() == [
        ("1900–1917", "1920–1927", True, True)
    ]
    assert not wk.timeline(build, STEADY, step=2, sentences=0).shifts["confident"].item()


def test_thin_periods_are_marked_and_not_judged(moved, build):
    assert [p.thin for p in moved] == [None, None, None, "no text", "under 20 uses"]
    assert moved.periods[4].neighbors == []
    short = wk.timeline(build, MOVED, step=10, where="year between 1905 and 1917")
    assert [p.thin for p in short] == ["under 4 different documents", None]
    assert short.periods[0].neighbors
    assert short.shifts.is_empty()


def test_sentences_and_conditions_belong_to_their_periods(moved, build):
    for period in moved:
        assert len(period.sentences) == min(2, period.count)
        assert all(Path(q.source).name[:3] == period.period[:3] for q in period.sentences)
        assert all(MOVED in quote.text for quote in period.sentences)
        if period.count:
            assert (
                wk.concordance(build, MOVED, where=period.where, entry=True).count == period.count
            )


def test_categories_are_compared_with_each_other(build):
    found = wk.timeline(build, MOVED, by="Author")
    assert [p.period for p in found] == ["Ash", "Bay", "Elm", "Fir", "O'Hara", "Oak", "Yew"]
    assert not found.in_order
    assert found.shifts.height == 15
    for first, second, is_confident in found.shifts.select("first", "second", "confident").rows():
        assert is_confident == ((first in ("Oak", "Yew")) != (second in ("Oak", "Yew")))
    assert len(build.corpus.where(found.periods[4].where).documents()) == 1


@pytest.mark.parametrize(
    "weighting",
    ["log-llr(by=relation)", "ppmi(smoothing=0.75)", "t-score(by=relation, smoothing=0.5)"],
)
def test_a_subcorpus_has_the_vectors_of_its_own_build(users_files, tmp_path, weighting):
    contexts = "syntax + 0.5 * window"
    options = {"contexts": contexts, "weighting": weighting, "min_count": 1, "terms": ["hot soup"]}
    wk.build(users_files / "my-thesaurus", tmp_path / "b", **options, rerank="none")
    build = wk.open_build(tmp_path / "b")
    documents = build.corpus.documents().with_columns(subcorpus=pl.Series([0, 1, 1, 1]))
    words = build.thesaurus.words.filter(~pl.col("word").str.contains(" "))
    halves = np.array([[0], [0], [1], [1]])
    counted = count_subcorpora(
        build, build.corpus, documents, halves, words, build.terms, wk.Executor()
    )
    names = documents["name"]
    found = counted.subcorpora[1].vectors(whole=True)
    for vectors, own in zip(found, (names[1:], names[1:2], names[2:]), strict=True):
        space = wk.weigh(wk.count(build.corpus.subset(own), contexts), weighting)
        for tag, expected in space.parts.items():
            place = {word: row for row, word in enumerate(words.select("word", "pos").rows())}
            ours = vectors.tocsr()[[place[word, tag] for word in expected.words["word"]]]
            products = (expected.matrix @ expected.matrix.T).toarray()
            assert (ours @ ours.T).toarray() == pytest.approx(products, abs=1e-3)


def test_a_term_has_a_timeline(users_files, tmp_path):
    wk.build(users_files / "my-texts", tmp_path / "b", terms=["hot soup"], rerank="none")
    found = wk.timeline(tmp_path / "b", "hot soups", by="file")
    files = sorted((users_files / "my-texts").iterdir())
    assert [p.count for p in found] == [file.read_text().count("hot soup") for file in files]
    best = max(found, key=lambda period: period.count)
    assert best.neighbors[0].word.split()[-1] in ("kettle", "soup", "sauce", "broth")


@pytest.mark.parametrize("seed", range(3))
def test_the_noise_model_uses_the_standard_metric_and_test(seed):
    random = np.random.default_rng(seed)
    words = pl.DataFrame({"word": [spelled("w", n) for n in range(40)], "pos": "NOUN", "count": 9})
    arrays, thesauri = [], []
    for _ in range(2):
        lengths = random.integers(1, 40, 40).clip(max=noise.DEPTH)
        lists = np.array([random.permutation(40)[: noise.DEPTH] for _ in lengths], np.int32)
        kept = np.arange(noise.DEPTH) < lengths[:, None]
        scores = -np.arange(kept.sum(), dtype=np.float32)
        arrays.append(np.where(kept, lists, -1))
        thesauri.append(
            wk.Thesaurus(Lists(words, np.append(0, lengths.cumsum()), lists[kept], scores))
        )
    expected = agreement(*thesauri, noise.DEPTH, wk.Executor())["intersection"]
    assert noise.agreement(*arrays) == pytest.approx(expected.to_numpy())
    z = random.normal(seed, 1.5, 200)
    passing = stats.false_discovery_control(stats.norm.sf(z)) <= noise.FALSE_DISCOVERIES
    assert noise.confident(pl.Series(z)).to_list() == passing.tolist()


@pytest.mark.parametrize(
    ("values", "step", "labels", "places"),
    [
        (["1850", "1871.0", "n/a"], 10, ["1850–1859", "1860–1869", "1870–1871"], [0, 2]),
        (
            ["1999-12-31", "3 May 2001", "c. 2000", "undated"],
            1,
            ["1999", "2000", "2001"],
            [0, 2, 1],
        ),
        (["2020-12-01", "2021-02-28T10:00"], None, ["2020-12", "2021-01", "2021-02"], [0, 2]),
        (["19991231", "20000101"], 1, ["1999", "2000"], [0, 1]),
        (["1850s", "1860s"], 10, ["1850–1859", "1860"], [0, 1]),
        (["-44", "14"], 100, ["-44–-1", "0–14"], [0, 1]),
        (["1", "1900", "1901"], 1, ["1", "1900", "1901"], [0, 1, 2]),
        (["Census 1990", "Report 2000"], None, ["Census 1990", "Report 2000"], [0, 1]),
        (["1 March 1990", "Friday 5 May 1991"], None, ["1990", "1991"], [0, 1]),
        (["b", "A", None, "b"], None, ["A", "b"], [1, 0, 1]),
        (
            list(map(str, range(1800, 2000))),
            None,
            [f"{y}–{y + 19}" for y in range(1800, 2000, 20)],
            None,
        ),
    ],
)
def test_values_become_periods(values, step, labels, places):
    documents = pl.DataFrame({"name": list(map(str, range(len(values)))), "when": values})
    periods = periods_of(documents, "When", step)
    assert periods.labels == labels
    if places:
        assert periods.documents["subcorpus"].to_list() == places
        assert periods.left_out == len(values) - len(places)


def test_columns_of_time_are_offered_first():
    columns = {
        "name": "abc",
        "id": "123",
        "author": "xxy",
        "same": "zzz",
        "year": ["1900", "1901", "1902"],
    }
    assert useful_columns(pl.DataFrame({k: list(v) for k, v in columns.items()})) == [
        "year",
        "author",
    ]


def test_what_cannot_be_traced_gets_a_message(build, users_files, tmp_path):
    for options, message in [
        ({"by": "yaer"}, "Unknown metadata column 'yaer'.*year"),
        ({"by": "author", "step": 5}, "--step needs numbers or dates"),
        ({"step": 0}, "at least 1"),
    ]:
        with pytest.raises(wk.OptionError, match=message):
            wk.timeline(build, MOVED, **options)
    with pytest.raises(wk.OptionError, match="--metadata FILE"):
        wk.timeline(users_files / "my-thesaurus", "soup")
    many = pl.DataFrame({"name": list(map(str, range(300)))}).with_columns(
        author="x" + pl.col("name")
    )
    with pytest.raises(wk.OptionError, match="300 groups"):
        periods_of(many, "author", None)
    wk.export(build.thesaurus, tmp_path / "shared", "share")
    with pytest.raises(wk.BuildError, match="without its text and metadata"):
        wk.timeline(tmp_path / "shared", MOVED)


def test_the_command_prints_and_writes(build, moved, tmp_path):
    def run(*options):
        result = CliRunner().invoke(
            app,
            ["timeline", str(build.folder), MOVED, "--step", "10", *options],
            catch_exceptions=False,
        )
        return result.stdout

    printed = json.loads(run("--json", "-k", "10", "--sentences", "2"))
    assert printed == json.loads(json.dumps(moved.to_dict()))
    shown = run("-o", str(tmp_path / "t.svg"), "-o", str(tmp_path / "t.csv"))
    assert "more than chance in 3 of 4 comparisons" in shown
    assert "? Too little text to judge alone (under 20 uses): 1940–1945" in shown
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [int(row["count"]) for row in csv.DictReader(file)] == [p.count for p in moved]
    bars = ElementTree.parse(tmp_path / "t.svg").findall("{*}rect")[:5]
    heights = np.array([float(bar.get("height")) for bar in bars])
    rates = np.array([p.per_million or 0 for p in moved])
    assert heights / heights.max() == pytest.approx(rates / rates.max(), abs=0.001)
    assert [bar.get("fill") == "none" for bar in bars] == [bool(p.thin) for p in moved]
    with pytest.raises(wk.OptionError, match=r"\.svg"):
        moved.write(tmp_path / "t.png")


def test_metadata_stays_text_in_the_plot_and_the_table(build, tmp_path):
    names = build.corpus.documents()["name"]
    labels = pl.DataFrame({"name": names[:2], "label": [HOSTILE, "=1+1\x01"]})
    found = wk.timeline(build, MOVED, by="label", metadata=labels, sentences=0)
    assert found.left_out == len(names) - 2
    assert HOSTILE[:20] in "".join(ElementTree.fromstring(found.to_svg()).itertext())
    found.write(tmp_path / "t.csv")
    assert "\n'=1+1" in (tmp_path / "t.csv").read_text(encoding="utf-8-sig")
