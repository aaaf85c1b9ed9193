"""The verbs evaluate, compare and grid."""

import json

import polars as pl
import pytest
from typer.testing import CliRunner

from wordkin.cli import app


def wordkin(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.fixture
def exports(tmp_path):
    for name, neighbors in (("a", ["truck", "sofa", "=1"]), ("b", ["sofa", "truck", "=1"])):
        rows = "".join(f"car\tNOUN\t{word}\tNOUN\t{9 - at}\n" for at, word in enumerate(neighbors))
        header = "word\tpos\tneighbor\tneighbor_pos\tscore\n"
        (tmp_path / f"{name}.tsv").write_text(header + rows, encoding="utf-8")
    return tmp_path / "a.tsv", tmp_path / "b.tsv"


def test_evaluate(exports, tmp_path):
    printed = wordkin("evaluate", exports[0], "--pos", "noun", "--items", tmp_path / "each.csv")
    assert "mean_ap" in printed
    assert pl.read_csv(tmp_path / "each.csv").filter(word="car")["mean_ap"].item() == 10
    tested = json.loads(wordkin("evaluate", exports[0], "--against", exports[1], "--json"))
    assert tested["mean_ap"]["difference"] == 5


def test_compare(exports):
    means = json.loads(wordkin("compare", *exports, "-k", "2,all", "--json"))
    assert (means["jaccard"], means["intersection"], means["kendall"]) == (1, 0.5, -1)


def test_grid(tmp_path):
    (tmp_path / "own.toml").write_text('[choices]\nmeasure = ["cosine", "lin"]', encoding="utf-8")
    (tmp_path / "t.tsv").write_text("car\tr\tdrive\t3\ntruck\tr\tdrive\t2\n", encoding="utf-8")
    inputs = tmp_path / "t.tsv", "--format", "triples"
    assert "2 cells built" in wordkin(
        "grid", tmp_path / "own.toml", *inputs, "-o", tmp_path / "out"
    )
