from wordkin.evaluation.report import Table

TABLE = Table("A & B", ["word", "score"], [["[<b>]_%\\", "1.5"], ["猫", "10.0"]], best={(1, 1)})


def test_text_is_aligned():
    assert str(TABLE).split("\n")[1:] == ["word      score", "[<b>]_%\\    1.5", "猫         10.0"]


def test_words_stay_text():
    assert "[&lt;b&gt;]" in TABLE.to_html()
    assert r"{[}\textless{}b\textgreater{}]\_\%\textbackslash{} & 1.5 \\" in TABLE.to_latex()
    assert r"\textbf{10.0}" in TABLE.to_latex()
