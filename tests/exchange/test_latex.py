"""LaTeX files, as TeX compiles them."""

import pytest
from consumers import typeset
from lists import thesaurus_of

import wordkin as wk
from wordkin.evaluation.report import Table


@pytest.mark.parametrize(
    "words",
    [
        [r"\stop{x}", "50%", "a_b^c~", "[#$&]", "<|>", "*"],
        ["β-blocker", "Dąbrowski", "Þórður", "слово", "λόγος", "a\x7f\x01b"],
    ],
)
def test_an_export_and_a_grids_table_compile_as_they_say(tmp_path, words):
    wk.export(thesaurus_of({word: {words[0]: 1} for word in words[1:]}), tmp_path / "out.tex")
    table = Table(words[0], ["word", "score"], [[word, "1 ± –"] for word in words]).to_latex()
    exported = (tmp_path / "out.tex").read_text(encoding="utf-8")
    assert table.startswith("%") == exported.startswith("%")
    (tmp_path / "out.tex").write_text(exported + table, encoding="utf-8")
    assert "Missing character" not in typeset(tmp_path / "out.tex")
