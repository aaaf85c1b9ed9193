import random
import sys

import polars as pl
import pytest

import wordkin as wk
from wordkin.grid import run
from wordkin.grid.plan import System, read_plan

NOUNS = ["dog cat wolf fox", "car truck bus van", "apple pear plum <b>&_%"]
VERBS = ["begin start commence", "buy purchase sell", "eat drop call"]
NAMES = ["France Spain Italy", "Paris Rome Madrid", "Leeds York Bath"]

GRID = """
[settings]
pos = "NOUN"
gold = ["wordnet", "pairs(rated.txt)"]
[choices]
contexts = ["syntax", "window"]
measure = ["cosine", "dice-min"]
[choices.weights]
"=Raw" = { weighting = "count" }
Signed = { weighting = "npmi" }
"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Sentences of a name, a verb and a noun, mostly from the same one of three topics."""
    draw, sentences = random.Random(0), []
    for _ in range(800):
        topic = draw.randrange(3)
        name, verb, noun = (
            draw.choice(words[topic if draw.random() < 0.7 else draw.randrange(3)].split())
            for words in (NAMES, VERBS, NOUNS)
        )
        tokens = [(name, "PROPN", 2, "nsubj"), (verb, "VERB", 0, "root"), (noun, "NOUN", 2, "obj")]
        lines = (
            f"{i}\t{w}\t{w}\t{t}\t_\t_\t{h}\t{r}\t_\t_\n"
            for i, (w, t, h, r) in enumerate(tokens, 1)
        )
        sentences.append("".join(lines))
    path = tmp_path_factory.mktemp("corpus") / "topics.conllu"
    path.write_text("\n".join(sentences), encoding="utf-8")
    return path


@pytest.fixture
def grid(tmp_path):
    def write(text=GRID, encoding="utf-8"):
        (tmp_path / "rated.txt").write_text("dog cat 9\ndog car 1\nbus van 8\nvan fox 2", "utf-8")
        (tmp_path / "own.toml").write_text(text, encoding)
        return tmp_path / "own.toml"

    return write


@pytest.fixture
def calls(monkeypatch):
    """The names of the stages that run."""
    called = []
    for name in ("space_of", "thesaurus_of"):

        def counted(*arguments, name=name, stage=getattr(run, name), **options):  # noqa: B008
            called.append(name)
            return stage(*arguments, **options)

        monkeypatch.setattr(run, name, counted)
    return called


def test_a_cell_equals_a_build_and_spaces_are_shared(corpus, grid, tmp_path, calls):
    report = wk.run_grid(grid(), corpus, tmp_path / "out")
    assert (calls.count("space_of"), calls.count("thesaurus_of")) == (4, 6)
    built = wk.build(corpus, recipe="plain", pos="NOUN", contexts="window", weighting="npmi")
    cell = report.to_frame().filter(contexts="window", weights="Signed", gold="wordnet")
    assert cell[:, -8:].equals(wk.evaluate(built).to_frame())
    assert ["negative weights" in cell["reason"] for cell in report["skipped"]] == [True, True]
    written = pl.read_csv(tmp_path / "out" / "results.csv")
    assert written["weights"].unique().sort().to_list() == ["'=Raw", "Signed"]
    assert written["value"].equals(report.to_frame()["value"])


def test_the_default_recipe_and_terms_reach_their_cells(corpus, grid, tmp_path):
    (tmp_path / "terms.txt").write_text("buy car\n", encoding="utf-8")
    text = '[settings]\nrecipe = "default"\n[choices]\nterms = ["none", "terms.txt"]'
    figures = wk.run_grid(grid(text), corpus, tmp_path / "out").to_frame().filter(gold="wordnet")
    for label, terms in (("none", None), ("terms.txt", ["buy car"])):
        expected = wk.evaluate(wk.build(corpus, terms=terms)).to_frame()
        assert figures.filter(terms=label)[:, -8:].equals(expected)


def test_a_run_resumes_and_notices_a_changed_gold_file(corpus, grid, tmp_path, calls):
    def interrupt(stage, done, total):
        if (stage, done) == ("Building systems", 4):
            raise KeyboardInterrupt

    file, out = grid(), tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        wk.run_grid(file, corpus, out, threads=wk.Executor(1, interrupt))
    resumed = wk.run_grid(file, corpus, out)
    assert calls.count("thesaurus_of") == 6
    assert resumed.to_frame().equals(wk.run_grid(file, corpus, tmp_path / "again").to_frame())
    (tmp_path / "rated.txt").write_text("dog cat 1\ndog car 9\nbus van 2", "utf-8")
    assert not resumed.to_frame().equals(wk.run_grid(file, corpus, out).to_frame())


def test_gamallos_grid_has_65_systems_and_ranks_them(corpus, tmp_path):
    cells = read_plan("gamallo").cells.values()
    assert sum(isinstance(system, System) for system in cells) == 2 * 65
    report = wk.run_grid("gamallo", corpus, tmp_path)
    scores = report.to_frame().filter(group="all", metric="mean_ap")
    expected = {}
    for table in scores.partition_by("task"):
        low, high = table["value"].min(), table["value"].max()
        for *system, value in table.select("contexts", "model", "measure", "value").rows():
            expected[*system] = expected.get(tuple(system), 0) + (value - low) / (high - low) / 2
    ranking = pl.read_csv(tmp_path / "tables" / "03-ranking.csv")
    assert {row[1:4]: row[4] for row in ranking.rows()} == pytest.approx(expected)
    assert ranking["mean"].is_sorted(descending=True)


def test_padros_grid_goes_on_past_cells_that_the_corpus_is_too_small_for(corpus, tmp_path):
    report = wk.run_grid("padro", corpus, tmp_path)
    assert report["built"] + len(report["skipped"]) == 30
    assert {cell["min_pair"] for cell in report["skipped"]} == {"50"}
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("data:image/svg+xml") == 5
    steps = pl.read_csv(tmp_path / "tables" / "03-agreement.csv", infer_schema=False)
    step = steps.filter(pair="min_pair=1 and min_pair=3, lin", k="10", metric="jaccard")
    options = {"recipe": "lin", "pos": "VERB", "contexts": "verb-noun", "min_count": 50}
    built = [wk.build(corpus, min_pair=n, wordlike=True, **options) for n in (1, 3)]
    expected = wk.compare(*built, k=10).figures.filter(metric="jaccard")
    assert step["group"].to_list() == expected["group"].to_list() != ["all"]
    assert step["value"].cast(float).to_list() == pytest.approx(expected["value"].to_list())
    assert "http" not in page
    assert "&quot;rush&quot; has no neighbors" in page
    assert "No word has a context" in page


def test_a_corpus_too_small_for_any_cell_still_gets_a_report(tmp_path):
    (tmp_path / "few.txt").write_text("The dog barks at the cat.", encoding="utf-8")
    report = wk.run_grid("padro", tmp_path / "few.txt", tmp_path / "out")
    assert report["built"] == 0
    assert "Nothing to show" in str(report)


def test_words_stay_text_and_old_tables_go(corpus, grid, tmp_path):
    show = '[[show]]\nkind = "neighbors"\nwords = ["apple"]\n'
    wk.run_grid(grid(), corpus, tmp_path / "out")
    wk.run_grid(grid(GRID + show), corpus, tmp_path / "out")
    assert "<b>&_%" not in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    (latex,) = (tmp_path / "out" / "tables").glob("*.tex")
    assert r"\&\_\%" in latex.read_text(encoding="utf-8")


def test_without_matplotlib_every_table_is_given(corpus, grid, tmp_path, monkeypatch):
    file, tables = (
        grid(GRID + '[[show]]\nkind = "profile"\nwords = ["dog"]\n'),
        tmp_path / "o/tables",
    )
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "matplotlib", None)
        report = str(wk.run_grid(file, corpus, tmp_path / "o"))
    assert "rank 1" in report
    assert "pip install matplotlib" in report
    assert {path.suffix for path in tables.iterdir()} == {".csv", ".tex"}
    assert "pip install" not in str(wk.run_grid(file, corpus, tmp_path / "o"))
    assert {path.suffix for path in tables.iterdir()} == {".csv", ".tex", ".svg", ".pdf"}


def test_other_folders_are_left_alone(corpus, grid, tmp_path):
    wk.build(corpus, tmp_path / "build", recipe="plain")
    for folder in (tmp_path / "build", tmp_path):
        with pytest.raises(wk.BuildError):
            wk.run_grid(grid(), corpus, folder)
    assert wk.run_grid(grid(), tmp_path / "build", tmp_path / "out")["built"] == 6


def test_a_file_may_be_typed_in_any_case_or_encoding(grid):
    typed = '[Settings]\r\nMin-Count = "2"\r\n[CHOICES]\r\nMeasure = ["Lin"]\r\n'
    typed += '[[Show]]\r\nKind = "Scores"'
    ((cell, system),) = read_plan(grid(typed, "utf-16")).cells.items()
    assert (cell.labels, system.recipe.min_count) == ({"measure": "Lin"}, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[choices]\nmeasure = ["cosine", "lim"]', "Did you mean 'lin'"),
        ('[choices]\nmesure = ["cosine"]', "Did you mean 'measure'"),
        ("[choices]\nmeasure = [cosine]", "line 2"),
        ("[choices]\nmeasure = []", "no choices"),
        ('[choices]\ngold = ["wordnet"]', r"under \[settings\]"),
        ('[settings]\ngold = "pairs(no.txt)"\n[choices]\nk = [1]', "no.txt does not exist"),
        (GRID + '[[show]]\nkind = "chart"', "Choose from: scores"),
        (GRID + '[[show]]\nkind = "scores"\nmetrics = ["meanap"]', "Did you mean 'mean_ap'"),
        (GRID + '[[rules]]\nwhen = { weights = "Raw!" }\nskip = "no"', "choice of weights"),
    ],
)
def test_mistakes_are_named_before_any_work(grid, text, message):
    with pytest.raises(wk.InputError, match=f"own.toml.*{message}"):
        read_plan(grid(text))


def test_a_build_leaves_a_grid_alone(corpus, grid, tmp_path):
    wk.run_grid(grid("[settings]\ngold = []\n[choices]\nk = [5]"), corpus, tmp_path / "out")
    (tmp_path / "out" / "grid.toml").unlink()  # as after an interruption
    with pytest.raises(wk.BuildError, match="holds a grid"):
        wk.build(corpus, tmp_path / "out")
    assert len(list(tmp_path.glob("out/data/cell-*"))) == 1


def test_a_recipe_is_fitted_to_triples_as_in_a_build(grid, tmp_path):
    rows = (f"{word}\tr\t{context}\t9\n" for word in ("a1", "b2", "c3") for context in word + "x")
    (tmp_path / "t.triples").write_text("".join(rows), encoding="utf-8")
    plan = grid('[settings]\ngold = []\nrecipe = "default"\n[choices]\nk = [5]')
    report = wk.run_grid(plan, tmp_path / "t.triples", tmp_path / "out")
    assert report.figures.filter(metric="words")["value"].to_list() == [3]


def test_only_a_cell_that_asks_for_syntax_needs_trees(grid, tmp_path):
    plan = grid('[settings]\ngold = []\n[choices.cell]\nany = {}\nown = { contexts = "syntax" }')
    report = wk.run_grid(plan, [["dog", "runs"], ["cat", "runs"]], tmp_path / "out", parser="none")
    reason = "syntax contexts need dependency trees, which this corpus lacks."
    assert (report["built"], report["skipped"]) == (1, [{"cell": "own", "reason": reason}])
