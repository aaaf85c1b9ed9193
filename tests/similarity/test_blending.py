"""The blend, with vectors from a file."""

import json
import pickle
import shutil
from itertools import permutations

import numpy as np
import polars as pl
import pytest
from corpora import contents, write_prose

import wordkin as wk
from wordkin.pipeline.blend import without_blend
from wordkin.similarity.blending import DECAY, EVEN_COUNT, HUBNESS, TYPICAL_BEST
from wordkin.similarity.pretrained_file import VectorFile
from wordkin.thesaurus.thesaurus_files import load_thesaurus

NOUNS = "cook chef baker waiter kettle soup sauce broth pilot driver sailor rider car truck van"
NOUNS += " judge lawyer clerk witness contract letter report"  # and not boat


def write_vectors(path, vectors):
    lines = (" ".join([word, *map(str, vector)]) + "\n" for word, vector in vectors.items())
    path.write_text("".join(lines), encoding="utf-8")
    return f'vectors(file="{path}")'


@pytest.fixture(scope="module")
def vectors():
    """Random, but for car and letter, which the corpus keeps apart."""
    words = NOUNS.split()
    made = dict(zip(words, np.random.default_rng(0).normal(0.3, 1, (len(words), 30)), strict=True))
    return made | {"letter": made["car"] + 0.01}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, vectors):
    folder = tmp_path_factory.mktemp("blend")
    texts, blend = write_prose(folder / "texts"), write_vectors(folder / "secret.txt", vectors)
    wk.build(texts, folder / "plain", pos="NOUN", terms="none")
    wk.build(texts, folder / "blended", pos="NOUN", terms="none", blend=blend)
    return folder


def blend_in(folder):
    return f'vectors(file="{folder / "secret.txt"}")'


def steps_of(thesaurus, word, other):
    return {step.name: step.value for step in thesaurus.explain(word, other).steps}


def test_every_list_is_that_of_the_naive_formula(folder, vectors):
    plain, blended = wk.load(folder / "plain"), wk.load(folder / "blended")
    counts = dict(plain.words.select("word", "count").rows())

    def cosine(a, b):
        return vectors[a] @ vectors[b] / np.linalg.norm(vectors[a]) / np.linalg.norm(vectors[b])

    chance = np.mean([cosine(*pair) for pair in permutations(vectors, 2)])
    scale = TYPICAL_BEST / np.median([plain.similar(word)[0].score for word in counts])

    def score(word, other):
        own = scale * plain.explain(word, other).score
        if word not in vectors or other not in vectors:
            return own
        weight = 1 / (1 + (counts[word] / EVEN_COUNT) ** DECAY)
        nearest = [c for each in vectors if each != other and (c := cosine(other, each)) > 0]
        base = chance + HUBNESS * (np.mean(nearest) - chance)
        return (1 - weight) * own + weight * max(0, (cosine(word, other) - base) / (1 - base))

    for word in ("car", "boat", "soup", "judge"):
        expected = {other: s for other in counts if other != word and (s := score(word, other))}
        listed = {neighbor.word: neighbor.score for neighbor in blended.similar(word, k=100)}
        assert listed == pytest.approx(expected, abs=1e-3)
        assert list(listed.values()) == sorted(listed.values(), reverse=True)
    both_ways = (score("car", "soup") + score("soup", "car")) / 2
    assert blended.score("car", "soup") == pytest.approx(both_ways, abs=1e-3)


def test_the_vectors_offer_a_word_that_shares_no_context(folder):
    options = {"pos": "NOUN", "terms": "none", "contexts": "window(size=1)", "measure": "lin"}
    plain = wk.build(folder / "plain", **options)
    blended = wk.build(folder / "plain", blend=blend_in(folder), k=4, **options)
    assert plain.score("car", "letter") == 0
    assert "letter" in [neighbor.word for neighbor in blended.similar("car")]
    assert len(blended.similar("car")) == 4


def test_a_term_is_blended_and_does_not_crowd_its_own_words(folder, vectors, tmp_path):
    blend = write_vectors(tmp_path / "v.txt", vectors | {"rusty": vectors["van"]})
    thesaurus = wk.build(folder / "plain", pos="NOUN", terms=["rusty car"], blend=blend)
    assert steps_of(thesaurus, "rusty car", "letter")["pretrained cosine"] > 0.5
    assert "rusty car" not in [neighbor.word for neighbor in thesaurus.similar("car", k=100)]


def test_the_shares_sum_to_the_listed_score(folder):
    thesaurus = wk.load(folder / "blended")
    for neighbor in thesaurus.similar("car", k=8):
        steps = steps_of(thesaurus, "car", neighbor.word)
        assert steps["corpus share"] + steps["pretrained share"] == steps["score"]
        assert steps["score"] == pytest.approx(neighbor.score, abs=1e-5)
    assert steps_of(thesaurus, "car", "letter")["pretrained cosine"] == pytest.approx(1, abs=1e-3)
    assert steps_of(thesaurus, "car", "boat")["pretrained share"] == 0


def test_a_rarer_word_leans_more_on_the_vectors(folder):
    thesaurus = wk.load(folder / "blended")
    common, *_, rare = thesaurus.words.filter(pl.col("word").is_in(NOUNS.split()))["word"]
    weights = [steps_of(thesaurus, *pair)["weight"] for pair in ((rare, common), (common, rare))]
    assert weights[0] > weights[1]


def test_copies_explain_alike_without_the_file(folder, vectors, tmp_path):
    blend = write_vectors(tmp_path / "secret.txt", vectors)
    built = wk.build(folder / "plain", tmp_path / "out", pos="NOUN", blend=blend)
    with pytest.raises(wk.WordkinError, match=r"secret\.txt"):
        wk.export(built, tmp_path / "secret.txt", "tsv")
    (tmp_path / "secret.txt").unlink()
    wk.export(built, tmp_path / "shared", "share")
    saved = wk.save(built, tmp_path / "saved").thesaurus
    for copy in (wk.load(tmp_path / "shared"), saved, pickle.loads(pickle.dumps(built))):
        assert steps_of(copy, "car", "letter") == steps_of(built, "car", "letter")
        assert "revision=" in copy.origin.recipe["blend"]
    assert not any(b"secret" in data for data in contents(tmp_path / "shared").values())


def test_the_corpus_alone_is_still_there(folder):
    build, plain = wk.open_build(folder / "blended"), wk.open_build(folder / "plain")
    assert without_blend(build).thesaurus.to_frame().equals(plain.thesaurus.to_frame())
    assert wk.search(build.space).origin.recipe["blend"] is None


def test_a_changed_file_is_blended_again(folder, vectors, tmp_path):
    blend, out = write_vectors(tmp_path / "v.txt", vectors), tmp_path / "out"
    first = wk.build(folder / "plain", out, pos="NOUN", blend=blend)
    before, pinned = first.score("car", "letter"), first.origin.recipe["blend"]
    assert wk.build(folder / "plain", out, pos="NOUN", blend=blend).origin.differences["same_work"]
    write_vectors(tmp_path / "v.txt", vectors | {"letter": -vectors["car"]})
    again = wk.build(folder / "plain", out, pos="NOUN", blend=blend)
    assert again.score("car", "letter") < before
    assert list(again.origin.differences["changed"]) == ["blend"]
    with pytest.raises(wk.InputError, match="is not revision"):
        wk.build(folder / "plain", blend=pinned)


def test_a_grid_finds_the_file_beside_it(folder, tmp_path):
    shutil.copy(folder / "secret.txt", tmp_path / "v.txt")
    (tmp_path / "pairs.txt").write_text("car\tletter\t9\ncar\tsoup\t1\nvan\tjudge\t2\n")
    grid = (
        'settings.gold = "pairs(file=pairs.txt)"\nchoices.blend = ["none", "vectors(file=v.txt)"]'
    )
    (tmp_path / "grid.toml").write_text(grid)
    assert wk.run_grid(tmp_path / "grid.toml", folder / "plain", tmp_path / "out")["built"] == 2
    cells = [load_thesaurus(cell, False).lists for cell in tmp_path.glob("out/data/cell-*")]
    assert sorted("blend_vectors" in lists.profiles for lists in cells) == [False, True]


def test_triples_can_be_blended(folder, tmp_path):
    (tmp_path / "a.tsv").write_text("car\tobj\tdrive\t9\nletter\tobj\tsign\t9\n")
    thesaurus = wk.build(tmp_path / "a.tsv", format="triples", blend=blend_in(folder))
    assert thesaurus.similar("car")[0].word == "letter"


def test_only_an_unblended_small_build_suggests_it(folder):
    plain, blended = (wk.open_build(folder / name).manifest for name in ("plain", "blended"))
    assert plain.recipe.blend is None
    assert "--blend encoder" in json.dumps(plain.describe())
    assert "--blend encoder" not in json.dumps(blended.describe())


def test_keys_are_found_as_files_spell_them(tmp_path):
    keys = ["run", "run_VERB", "new_york", "Paris", "Bill", "bill", "cafe\u0301", "au", "lait"]
    write_vectors(tmp_path / "v.txt", {key: [number, 1.0] for number, key in enumerate(keys, 1)})
    expected = {
        ("run", "NOUN"): 1,
        ("run", "VERB"): 2,
        ("New York", "PROPN"): 3,
        ("paris", "_"): 4,
        ("Bill", "PROPN"): 5,
        ("bill", "NOUN"): 6,
        ("café au lait", "NOUN"): 7 + 8 + 9,
        ("café noir", "NOUN"): 0,
    }
    words = pl.DataFrame(list(expected), ["word", "pos"], orient="row")
    found = VectorFile(file=str(tmp_path / "v.txt")).vectors(words, "en", wk.Executor())
    assert found[:, 0].tolist() == list(expected.values())


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (None, {}, "Cannot read"),
        ("Dear reader,\n", {}, "line 1"),
        ("car 1 2\n", {"measure": "euclidean"}, "Only a similarity"),
    ],
)
def test_refusals_come_before_any_work(folder, tmp_path, text, options, message):
    if text:
        (tmp_path / "secret.txt").write_text(text)
    with pytest.raises(wk.WordkinError, match=message):
        wk.build(folder / "texts", tmp_path / "out", blend=blend_in(tmp_path), **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("text", "message"), [("Auto 1 2", "has none"), ("car 1 nan", "NaN")])
def test_useless_vectors_are_refused(folder, tmp_path, text, message):
    (tmp_path / "secret.txt").write_text(text)
    with pytest.raises(wk.InputError, match=message):
        wk.build(folder / "plain", blend=blend_in(tmp_path))
