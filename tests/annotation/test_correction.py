import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import wordkin as wk
from wordkin.annotation.parsers import rules
from wordkin.core.strings import is_code

FRAMES = [
    "The cells produced {} after the treatment.",
    "We measured {} in the serum of the patients.",
    "{} activates the receptor in these cells.",
    "The level of {} rose in the mice.",
    "The drug blocks {} and reduces the swelling.",
]
QUICK = {"rerank": "none", "terms": "none"}
NAME_FRAMES = ["The envoy travelled to {} in the spring.", "They signed a treaty with {}."]


def filled(frames, words):
    return [frame.format(word) for frame in frames for word in words]


def words_of(texts, **options):
    counts = wk.count(wk.read_corpus(texts=texts, **options), "window")
    return {(word, pos): count for word, pos, count in counts.words.rows()}


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("The specimen lay on the table.", "specimen"),
        ("He died of rabies.", "rabies"),
        ("The pancreas was removed.", "pancreas"),
        ("Her eldest son was there.", "eldest"),
        ("It is a first-order theory.", "first-order"),
        ("It is the second-largest city.", "second-largest"),
        ("She implored him to stay.", "implore"),
        ("He stared at the wall.", "stare"),
        ("The word has two contexts.", "context"),
        ("The poem has two stanzas.", "stanza"),
    ],
)
def test_a_lemma_is_a_real_word(text, lemma):
    assert lemma in {word for word, _ in words_of([text])}


def test_a_plural_joins_the_singular_that_the_corpus_has():
    texts = filled(["We mapped the {} again."], ["locus", "loci", "antiserum", "antisera"])
    words = words_of([*texts, "One zorblat fell.", "Two zorblats fell.", "Two quibnicks fell."])
    assert [words[word, "NOUN"] for word in ("locus", "antiserum", "zorblat")] == [2, 2, 2]
    assert ("quibnicks", "NOUN") in words


def test_romance_lemmas_come_from_the_dictionary():
    words = words_of(
        ["Los perros durmieron y los niños tradujeron las canciones.", "La casa fue vendida."],
        lang="es",
    )
    assert {"dormir", "traducir", "canción", "vender"} <= {word for word, _ in words}


def test_case_alone_does_not_split_a_word_but_a_name_stays():
    texts = filled(["They spoke to the {} at noon.", "She saw the {} there."], ["bishop", "Bishop"])
    texts += ["We ate the turkey.", *filled(NAME_FRAMES, ["Turkey"]), "He met Bishop Grantly."]
    words = words_of(texts)
    assert words["bishop", "NOUN"] == 4
    assert (words["turkey", "NOUN"], words["Turkey", "PROPN"]) == (1, 2)
    assert ("Bishop Grantly", "PROPN") in words


def test_a_rare_slip_joins_the_usual_part_of_speech():
    texts = ["The courage of the men was great."] * 60 + ["They will courage the men."]
    assert ("courage", "VERB") in words_of(texts, parser="rules(correct=false)")
    assert words_of(texts)["courage", "NOUN"] == 61


def test_codes_and_acronyms_are_nouns_with_all_their_uses_and_names_stay_names():
    codes = ["p53", "B12", "4K", "5G", "IL-6", "HIV", "mRNA"]
    texts = filled(FRAMES, [*codes, "insulin"]) + filled(NAME_FRAMES, ["France", "Spain", "NATO"])
    thesaurus = wk.build(texts=[*texts, "Both mRNAs rose."], min_count=2, **QUICK)
    words = {(word, pos): n for word, pos, n in thesaurus.words["word", "pos", "count"].rows()}
    assert [words[code, "NOUN"] for code in codes] == [5, 5, 5, 5, 5, 5, 6]
    assert {("NATO", "PROPN"), ("France", "PROPN")} <= words.keys()
    assert "insulin" in [neighbor.word for neighbor in thesaurus.similar("hiv")]


def test_what_counts_as_a_code():
    codes = ["p53", "B12", "4K", "IL-6", "C++", "C#", "caspase-3", "IL-1β", "H5N1", "x86-64"]
    others = [
        "15th",
        "1990s",
        "mid-1990s",
        "mid-19th",
        "10mg",
        "formula_1",
        "p53-dependent",
        "2.5M",
    ]
    marks = pl.select(is_code(pl.lit(pl.Series([*codes, *others, "12", "cat"])))).to_series()
    assert marks.to_list() == [True] * len(codes) + [False] * (len(others) + 2)


def test_title_case_gives_the_words_of_lower_case():
    choose = random.Random(0).choice
    parts = (["small", "large", "modern"], ["leather", "oak", "steel"], ["sofa", "kettle", "cup"])
    titles = [" ".join(map(choose, parts)) for _ in range(60)]
    assert words_of([title.title() for title in titles]) == words_of(titles)
    assert ("New York", "PROPN") in words_of(["A Short History of New York"])


def test_an_english_name_keeps_its_plural():
    names = ["the United States", "the United Nations", "the State of Ohio", "the Cherokee Nation"]
    words = words_of(filled(NAME_FRAMES, names))
    assert {("United States", "PROPN"), ("United Nations", "PROPN")} <= set(words)


def test_a_users_own_lemmas_and_tags_stay(tmp_path):
    lines = "1\tspecimen\tspeciman\tNOUN\t_\t_\t0\troot\t_\t_\n"
    lines += "2\tHIV\tHIV\tPROPN\t_\t_\t1\tnmod\t_\t_\n"
    (tmp_path / "own.conllu").write_text(lines, encoding="utf-8")
    (tmp_path / "raw.txt").write_text("The specimen had rabies.", encoding="utf-8")
    words = {row[:2] for row in wk.count(wk.read_corpus(tmp_path), "window").words.rows()}
    assert {("speciman", "NOUN"), ("HIV", "PROPN"), ("specimen", "NOUN")} <= words


def test_shards_and_file_order_change_nothing_and_every_reader_agrees(tmp_path):
    texts = filled(FRAMES, ["HIV", "insulin", "the locus", "the loci", "the Bishop", "the bishop"])
    random.Random(0).shuffle(texts)
    for name, order in (("one", texts), ("other", texts[::-1])):
        (tmp_path / name).mkdir()
        for number in range(6):
            text = "\n\n".join(order[number::6])
            (tmp_path / name / f"{number}.txt").write_text(text, encoding="utf-8")
    wk.write_conllu(wk.read_corpus(tmp_path / "one"), tmp_path / "parsed.conllu")
    for name in ("0", "1"):
        files = sorted((tmp_path / "one").iterdir())[int(name) :: 2]
        wk.build(files, tmp_path / f"part-{name}", min_count=1, **QUICK)
    builds = [
        wk.build(tmp_path / "one", tmp_path / "build", min_count=2, **QUICK),
        wk.build(tmp_path / "other", shard_bytes=300, min_count=2, **QUICK),
        wk.build(tmp_path / "parsed.conllu", min_count=2, **QUICK),
        wk.build([tmp_path / "part-0", tmp_path / "part-1"], min_count=2, **QUICK),
    ]
    assert all(built.to_frame().equals(builds[0].to_frame()) for built in builds)

    build = wk.open_build(tmp_path / "build")
    assert build.look_up("loci")[0].word == "locus"
    use = wk.Use("locus", "NOUN", "object-of", "measure", "VERB")
    assert len(wk.Quoter(build).concordance([use], 5)[use]) == 2


def test_a_model_of_the_first_release_loads_and_is_not_corrected(tmp_path):
    built_in = np.load(Path(wk.__file__).parent / "annotation" / "languages" / "en.npz")
    added = ("names", "helped_by", "dictionary")
    np.savez(tmp_path / "old.npz", **{k: v for k, v in built_in.items() if k not in added})
    table = rules("en", model=str(tmp_path / "old.npz")).annotate(["Large Oak Tables"])
    assert table["lemma"].to_list()[-1].lower().startswith("table")
    assert "dictionary" not in table.columns
