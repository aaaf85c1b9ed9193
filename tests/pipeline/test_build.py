import json

import pytest
from corpora import contents, write_prose

import wordkin as wk
from wordkin.corpus.sources import Unread
from wordkin.counting import count_corpus
from wordkin.pipeline.recipe import recipe_files


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    folder = write_prose(tmp_path_factory.mktemp("texts"))
    rare = "The cook washed the ladle. " * 3 + "The clerk signed 42 % and the x. " * 6
    (folder / "rare.txt").write_text(rare + "The chef stirred the gravy. " * 6, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def built(texts, tmp_path_factory):
    return wk.build(texts, tmp_path_factory.mktemp("built"))


@pytest.mark.parametrize("recipe", recipe_files())
def test_every_recipe_finds_the_planted_neighbors(texts, recipe):
    entry = wk.build(texts, recipe=recipe, pos="NOUN", min_count=20).similar("car", k=3)
    assert {neighbor.word for neighbor in entry} == {"truck", "boat", "van"}


def test_a_query_is_found_in_any_case_or_inflection(built):
    assert built.similar(" Kettles ") == built.similar("kettle")
    assert built.similar("boiled", pos="verb").word == "boil"


@pytest.mark.parametrize(
    ("word", "pos", "message"),
    [
        ("ladle", None, "Seen 3 times, below the minimum of 5"),
        ("ketle", None, "Did you mean 'kettle'"),
        ("kettle", "VERB", "It has one as NOUN"),
        ("the", None, "function word"),
    ],
)
def test_a_missing_word_gets_its_reason(built, word, pos, message):
    with pytest.raises(wk.UnknownWordError, match=message):
        built.similar(word, pos)


def test_the_default_holds_no_junk_and_marks_thin_entries(built):
    assert all(word.replace(" ", "").isalpha() and len(word) > 1 for word in built.words["word"])
    assert [built.similar(word).thin for word in ("gravy", "kettle")] == [True, False]


def test_a_stored_explanation_ends_in_the_listed_score(built):
    neighbor = built.similar("kettle")[0]
    why = built.explain("kettle", neighbor.word)
    assert why.score == pytest.approx(neighbor.score, 1e-5)
    assert why.shared["part"].sum() == pytest.approx(why.steps[3].value)


def test_a_measure_alone_gives_its_own_scores():
    assert wk.Recipe.load().rerank == wk.Recipe.load(measure="lin", rerank="learnt").rerank
    assert wk.Recipe.load(measure="cosine").rerank is None


@pytest.mark.parametrize("changed", [{"measure": "lin"}, {"min_count": 8}])
def test_an_earlier_build_lends_its_parse_and_vectors(changed, texts, built, tmp_path, monkeypatch):
    fresh = wk.build(texts, **changed).to_frame()
    monkeypatch.setattr(Unread, "load", None)
    if "measure" in changed:
        monkeypatch.setattr(count_corpus, "count_shard", None)
    assert wk.build(built.origin.review.parent, tmp_path, **changed).to_frame().equals(fresh)
    kinds = {part.name.split("-")[0] for part in tmp_path.glob("data/*")}
    assert not kinds & {"counts", "shardcounts", "shardwords", "candidates"}
    wk.open_build(tmp_path).verify()


def test_threads_and_the_order_of_files_change_no_byte(texts, built, tmp_path):
    wk.build(sorted(texts.iterdir(), reverse=True), tmp_path, threads=5)
    assert contents(tmp_path) == contents(built.origin.review.parent)


def test_only_a_build_is_replaced_and_never_a_users_file(texts, tmp_path):
    (tmp_path / "thesis.doc").write_text("mine")
    for output in (tmp_path, tmp_path / "thesis.doc"):
        with pytest.raises(wk.BuildError, match="not a wordkin build"):
            wk.build(texts, output)
    assert contents(tmp_path) == {"thesis.doc": b"mine"}
    wk.build(texts, tmp_path / "out", recipe="plain")
    for name in ("notes.txt", "data/notes.txt"):
        (tmp_path / "out" / name).write_text("mine")
    wk.build(texts, tmp_path / "out", recipe="lin")
    assert list(contents(tmp_path / "out").values()).count(b"mine") == 2
    assert len(list((tmp_path / "out" / "data").glob("thesaurus-*"))) == 1


def test_a_changed_file_is_noticed(tmp_path):
    texts = write_prose(tmp_path / "texts", files=1)
    wk.build(texts, tmp_path / "out")
    (file,) = texts.iterdir()
    file.write_text(file.read_text().replace("kettle", "bottle"))
    rebuilt = wk.build(texts, tmp_path / "out")
    assert ("bottle" in rebuilt, "kettle" in rebuilt) == (True, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "cosin"}, "Did you mean 'cosine'"),
        ({"recipe": "gamalo"}, "Did you mean 'gamallo'"),
        ({"weighting": "npmi", "measure": "dice-min"}, "negative weights"),
        ({"reduce": "svd(9)", "measure": "lin"}, "SVD"),
        ({"min_count": 0}, "--min-count"),
        ({"pos": "NOUNS"}, "Did you mean 'NOUN'"),
        ({"memory": "10MB"}, "at least"),
        ({"threads": 0}, "at least 1"),
    ],
)
def test_a_bad_option_stops_the_build_before_it_starts(texts, tmp_path, options, message):
    with pytest.raises(wk.OptionError, match=message):
        wk.build(texts, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_tiny_corpus_gets_a_result_or_advice(tmp_path):
    (tmp_path / "a.txt").write_text("The cook boiled the soup. The cook boiled the broth.")
    with pytest.raises(wk.InputError, match="--min-count 2 or less"):
        wk.build(tmp_path)
    assert wk.build(tmp_path, recipe="plain").similar("soup")[0].word == "broth"


def test_a_recipe_file_is_read_beside_its_word_list(texts, tmp_path):
    (tmp_path / "words.txt").write_text("Car\r\n\r\nvan\r\n", encoding="utf-16")
    (tmp_path / "mine.toml").write_text('Measure = "LIN"\nwords = "words.txt"\nk = "3"\n')
    assert sorted(wk.build(texts, recipe=tmp_path / "mine.toml").words["word"]) == ["car", "van"]


def test_text_without_a_grammar_falls_back_on_windows(texts, tmp_path):
    wk.build(texts, tmp_path, parser="none", min_count=1)
    assert "syntax" not in wk.open_build(tmp_path).manifest.recipe.contexts


def test_a_newer_format_is_refused(texts, tmp_path):
    wk.build(texts, tmp_path, recipe="plain")
    manifest = json.loads((tmp_path / "manifest.json").read_bytes())
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(wk.BuildError, match="Upgrade wordkin"):
        wk.load(tmp_path)


def test_a_recipe_adapts_to_the_corpus_but_an_option_stands(texts, tmp_path):
    tables = "k = 9\n[under.1_000_000]\nk = 2\nmin-pair = 2\n[under.100]\nk = 1\n"
    (tmp_path / "sized.toml").write_text(tables)
    for options, k in (({}, 2), ({"k": 3}, 3)):
        wk.build(texts, tmp_path / "out", recipe=tmp_path / "sized.toml", **options)
        recipe = wk.open_build(tmp_path / "out").manifest.recipe
        assert (recipe.k, recipe.min_pair) == (k, 2)


def test_an_open_thesaurus_says_when_its_folder_was_rebuilt(texts, tmp_path):
    first = wk.build(texts, tmp_path, recipe="plain")
    before = first.similar("car")
    wk.build(texts, tmp_path, recipe="lin")
    assert first.similar("car") == before
    with pytest.raises(wk.BuildError, match="rebuilt"):
        first.explain("car", "van")


def test_an_inflection_finds_the_common_word_before_a_rare_name(tmp_path):
    lines = ["1\tshares\tshare\tNOUN"] * 9 + ["1\tSHARES\tSHARES\tPROPN"] * 2
    rest = "\t_\t_\t2\tnsubj\t_\t_\n2\trose\trise\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    (tmp_path / "a.conllu").write_text(rest.join([*lines, ""]))
    thesaurus = wk.build(tmp_path, recipe="plain")
    assert [thesaurus.similar(typed).word for typed in ("shares", "SHARES")] == ["share", "SHARES"]
