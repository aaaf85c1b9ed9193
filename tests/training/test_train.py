import io
import json
from pathlib import Path

import numpy as np
import pytest
from annotation.tables import assert_contract, links, sentences
from esperanto import write_treebank
from typer.testing import CliRunner

import wordkin as wk
from wordkin.annotation.parsers import rules
from wordkin.cli import app

LEMMA, UPOS, HEAD, DEPREL = 2, 3, 6, 7
TEXT = "la ruĝan pomon manĝas la ĉevalo nel ĝardeno ."  # none of its content words is trained on


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("training")


@pytest.fixture(scope="module")
def treebank(folder):
    return write_treebank(folder / "made-up.conllu")


@pytest.fixture(scope="module")
def made(folder, treebank):
    return wk.train(treebank, folder / "xx.npz", lang="xx", write_grammar=folder / "xx.rules")


def parse(model, text=TEXT, lang="xx", **settings):
    table = rules(lang, model=str(model), **settings).annotate([text])
    assert_contract(table, parsed=bool(table["head"].abs().sum()))
    return table


def test_new_words_get_tags_lemmas_and_links_by_their_case(made):
    expected = {"obj(manĝi,pomo)", "nsubj(manĝi,ĉevalo)", "amod(pomo,ruĝa)", "obl(manĝi,ĝardeno)"}
    assert links(parse(made.model)) >= expected
    assert links(parse(made.model, "ĉevalo pomon manĝas .")) >= {
        "obj(manĝi,pomo)",
        "nsubj(manĝi,ĉevalo)",
    }


def test_contractions_and_enclitics_are_learnt(made):
    assert sentences(parse(made.model, "nel domo manĝaslin")) == ["en la domo manĝas lin"]


def test_the_report(made):
    assert (made.sentences, made.rules) == (150, made.grammar.count(" -> ") + 1)
    assert made.words / 20 < made.held_out < made.words / 5
    assert min(made.accuracy.values()) > 90
    assert "is small" in made.notes[0]


def test_the_figures_are_of_unseen_sentences(tmp_path):
    """Where only a memory of each word could give its tag, a model does no better than chance."""
    chance = np.random.default_rng(0)
    words = ("".join(chance.choice(list("abcdefgh"), 9)) for _ in range(800))
    lines = (f"1\t{w}\t{w}\t{chance.choice(['NOUN', 'VERB'])}" + "\t_" * 6 + "\n\n" for w in words)
    (tmp_path / "noise.conllu").write_text("".join(lines))
    made = wk.train(tmp_path / "noise.conllu", tmp_path / "xx.npz", lang="xx")
    assert made.accuracy["upos"] < 70
    assert made.accuracy["triple_recall"] is None
    assert "no trees" in made.notes[-1]


def test_the_command_gives_the_same_file(made, treebank, tmp_path):
    arguments = ["train", str(treebank), "--lang", "xx", "-o", str(tmp_path / "again"), "--json"]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert json.loads(result.stdout) == made.to_dict() | {"model": str(tmp_path / "again")}
    assert (tmp_path / "again").read_bytes() == Path(made.model).read_bytes()


def test_edited_rules_can_be_used_and_trained_in(made, folder, treebank, tmp_path):
    edited = tmp_path / "edited.rules"
    edited.write_text(
        "ADJ NOUN -> compound(2,1)\n" + (folder / "xx.rules").read_text("utf-8"), "utf-8"
    )
    expected = links(parse(made.model)) ^ {"amod(pomo,ruĝa)", "compound(pomo,ruĝa)"}
    assert links(parse(made.model, grammar=str(edited))) == expected
    wk.train(treebank, tmp_path / "xx.npz", lang="xx", grammar=edited)
    assert links(parse(tmp_path / "xx.npz")) == expected


def test_a_changed_model_is_parsed_with_anew(made, tmp_path):
    (tmp_path / "text.txt").write_text(f"{TEXT}\n{TEXT.replace('pomon', 'panon')}\n" * 9, "utf-8")
    model = tmp_path / "xx.npz"

    def lemmas():
        options = {"lang": "xx", "parser": f"rules(model='{model}')", "min_count": 1}
        wk.build(tmp_path / "text.txt", tmp_path / "out", **options)
        return set(next(iter(wk.open_build(tmp_path / "out").corpus)).table["lemma"])

    model.write_bytes(Path(made.model).read_bytes())
    assert "pomo" in lemmas()
    bare = wk.train(write_treebank(tmp_path / "bare.conllu", blank=[LEMMA]), model, lang="xx")
    assert "lacks lemmas: 100%" in bare.notes[-1]
    assert bare.accuracy["lemmas"] is None
    assert "pomon" in lemmas()


def test_a_model_names_its_language(made):
    assert rules("en", model=made.model).lang == "xx"
    with pytest.raises(wk.OptionError, match="--lang xx, not fi"):
        rules("fi", model=made.model)


def test_a_model_of_the_first_release_loads():
    table = parse(Path(__file__).with_name("model-0.1.0.npz"), "la ĉevalo manĝas la pomon")
    assert table["lemma"].to_list() == ["la", "ĉevalo", "manĝi", "la", "pomo"]
    assert table["upos"].to_list() == ["DET", "NOUN", "VERB", "DET", "NOUN"]


def header(**fields):
    return lambda _: np.frombuffer(json.dumps({"lang": "xx", **fields}).encode(), np.uint8)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("weights", lambda a: a[:-1]),
        ("weights", lambda a: np.hstack([a, a])),
        ("children", lambda a: a + 1),
        ("sure", lambda a: a + 99),
        ("add", lambda a: a - 1),
        ("tags", lambda a: a[1:]),
        ("words", lambda a: np.array([print], object)),
        ("dictionary", lambda a: np.array("xx")),
        ("header", lambda a: a[:-9]),
        ("header", header(learnt={"clitics": ["("]})),
        ("header", header(learnt={"colour": 1})),
        ("header", header(rules="include en.rules")),
    ],
)
def test_a_model_whose_parts_disagree_is_refused(made, tmp_path, name, change):
    arrays = dict(np.load(made.model))
    np.savez(tmp_path / "bad.npz", **arrays | {name: change(arrays[name])})
    with pytest.raises(wk.InputError, match=r"bad\.npz"):
        rules("xx", model=str(tmp_path / "bad.npz"))


def test_a_damaged_byte_is_refused_or_harmless(made, tmp_path):
    data, expected, refused = Path(made.model).read_bytes(), links(parse(made.model)), 0
    for at in range(0, len(data), len(data) // 40):
        damaged = io.BytesIO(data)
        damaged.getbuffer()[at] ^= 0x55
        (tmp_path / "bad.npz").write_bytes(damaged.getvalue())
        try:
            assert links(parse(tmp_path / "bad.npz")) == expected
        except wk.InputError:
            refused += 1
    assert refused > 30


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda path: path.write_text("Some prose.\n"), "line 1"),
        (lambda path: path.write_text(""), "no sentences|empty"),
        (lambda path: write_treebank(path, 20), "too small"),
        (lambda path: write_treebank(path, blank=[UPOS]), "0 of its words"),
    ],
)
def test_what_cannot_be_learnt_from_is_refused(tmp_path, content, message):
    content(tmp_path / "in.conllu")
    with pytest.raises(wk.InputError, match=message):
        wk.train(tmp_path / "in.conllu", tmp_path / "out.npz", lang="xx")
    assert not (tmp_path / "out.npz").exists()


def test_no_output_replaces_a_treebank_or_a_grammar(made, folder, treebank):
    for output, copy in ((treebank, None), ("new", treebank), ("new", "new"), ("new", "xx.rules")):
        with pytest.raises(wk.OptionError, match="another name"):
            wk.train(treebank, folder / output, lang="xx", write_grammar=copy and folder / copy)
