import pytest
from corpora import write_prose
from corpus.samples import write

import wordkin as wk


@pytest.mark.parametrize(
    ("pattern", "name", "expected"),
    [
        ("GB{year}*_{author}", "GB19051_Du_Bois.txt", {"year": "1905", "author": "Du_Bois"}),
        ("gb{Year}?_{author}.txt", "GB19051_J.Lee.txt", {"year": "1905", "author": "J.Lee"}),
        ("*{year}*", "letter 7 (1788).txt", {"year": "1788"}),
        ("{genre}/{code:2}{name}", "news/a+b.txt", {"genre": "news", "code": "a+", "name_": "b"}),
    ],
)
def test_fields(tmp_path, pattern, name, expected):
    corpus = wk.read_corpus(
        write(tmp_path, name, "Dogs bark."), name_pattern=pattern, parser="none"
    )
    assert corpus.documents().drop("name", "file").to_dicts() == [expected]


@pytest.mark.parametrize("pattern", ["plain", "{a}{b}", "{a}*", "{a}_{A}", "{a", "{1}", "x{year}"])
def test_a_pattern_that_cannot_work_shows_one_that_does(tmp_path, pattern):
    with pytest.raises(wk.WordkinError, match=r"--name-pattern .* Write it as in"):
        wk.read_corpus(write(tmp_path, "a.txt", "Dogs"), name_pattern=pattern).documents()


def test_an_earlier_build_is_chosen_from_by_its_files_names(tmp_path):
    texts = write_prose(tmp_path / "texts", files=3)
    for file, name in zip(sorted(texts.iterdir()), ["1850_a", "1950_b", "c"], strict=True):
        file.rename(file.with_stem(name))
    options = {"recipe": "plain"}
    wk.build(texts, tmp_path / "all", **options)
    chosen = {"name_pattern": "{year}_{author}", "where": "year < 1900"}
    wk.build(tmp_path / "all", tmp_path / "early", **chosen, **options)
    early = wk.open_build(tmp_path / "early")
    assert early.corpus.documents().select("year", "author").rows() == [("1850", "a")]
    assert early.manifest.corpus.notes["documents do not fit --name-pattern"] == 1
