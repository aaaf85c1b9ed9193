import graphlib
import random
import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from corpora import write_prose

import wordkin as wk
from wordkin.annotation.language import language
from wordkin.corpus.corpus import shard_sources
from wordkin.counting.occurrences import find_occurrences
from wordkin.relations.candidates import pair_keys, pair_rows
from wordkin.relations.kinds import choose, consistent
from wordkin.relations.mentions import SAME_SENTENCE, find_mentions, quote
from wordkin.relations.network import OUTPUTS, Network, weights_file
from wordkin.relations.patterns import Matcher
from wordkin.relations.survey import UNLISTED, Survey
from wordkin.thesaurus.relations import CONVERSES, RelationTable

FRUITS = ["pear", "plum", "peach", "lemon", "melon"]
SAID = "The shop sells fruits such as pears, plums and peaches."


def sentences():
    choice = random.Random(0).choice
    for _ in range(150):
        fruit, verb = (
            choice([*FRUITS, *["fruit"] * 4]),
            choice(["peeled", "sliced", "picked", "ate"]),
        )
        yield f"The {choice(['girl', 'boy'])} {verb} the {choice(['sweet', 'sour'])} {fruit}."
        state = choice(["stable", "stable", "unstable"])
        yield f"The {choice(['bridge', 'wall', 'tower'])} was {choice(['very', 'quite'])} {state}."
    yield from [SAID, "We like pears and other fruits.", "A pear is a fruit."] * 3
    yield from ["The wall is either stable or unstable.", "They built a stone wall."] * 8
    yield " ".join(["It was said"] * 10) + " that a lemon or a melon " + "fell down " * 10 + "."


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    root = tmp_path_factory.mktemp("kinds")
    (write_prose(root / "texts", files=1) / "notes.txt").write_text("\n\n".join(sentences()))
    wk.build(root / "texts", root / "build")
    return wk.open_build(root / "build")


@pytest.fixture(scope="module")
def pairs(build):
    return build.relations().to_frame()


def relation(build, word, other):
    (found,) = [r for r in build.relations(word) if r.other == other]
    return found


def test_what_the_corpus_says_outright_is_found_and_quoted(build):
    found = relation(build, "pears", "fruit")
    assert (found.kind, found.count) == ("broader", 9)
    assert found.reasons.startswith("given as an example 6 times; defined so 3 times")
    assert found.sentence in (SAID, "We like pears and other fruits.")
    assert found.document.endswith("notes.txt")


def test_opposites(build):
    found = relation(build, "stable", "unstable")
    assert (found.kind, found.sentence) == ("opposite", "The wall is either stable or unstable.")
    assert found.reasons.startswith("differ by a negative prefix; contrasted 8 times")


def test_every_term_is_narrower_than_its_head(build, pairs):
    terms = build.terms.table.cast({"pos": pl.String})
    entries = set(build.thesaurus.words["word"])
    expected = {pair for pair in terms["word", "head"].rows() if entries >= {*pair}}
    assert ("stone wall", "wall") in expected
    assert expected <= set(pairs.filter(kind="broader")["word", "other"].rows())


def test_a_pair_has_one_kind_and_both_directions_agree(build, pairs):
    assert len({frozenset([r[:2], r[2:4]]) for r in pairs.rows()}) == len(pairs)
    for word, pos, other, _, kind, confidence, *_ in pairs.rows()[::10]:
        for asked, expected in ((word, (other, kind)), (other, (word, CONVERSES.get(kind, kind)))):
            found = build.thesaurus.relations(asked, pos)
            assert (*expected, confidence) in {(r.other, r.kind, r.confidence) for r in found}
            assert found.to_frame().equals(build.relations(asked, pos).to_frame())


def test_one_word_has_its_pairs_kind_by_kind(build):
    links = (
        "car sibling van 0.9",
        "fast car broader car 0.8",
        "car synonym boat 0.2",
        "car variant truck 0.1",
    )
    sides = [re.fullmatch(r"(.+) (\w+) (\w+) (.+)", link).groups() for link in links]
    rows = pl.DataFrame(sides, ["word", "kind", "other", "confidence"], orient="row").cast(
        {"confidence": float}
    )
    rows = rows.with_columns(
        entry="word", other_entry="other", pos=pl.lit("NOUN"), other_pos=pl.lit("NOUN")
    )
    thesaurus = replace(build.thesaurus, relation_table=RelationTable.of([rows], []))
    assert [r.kind for r in thesaurus.relations("car")] == [
        "synonym",
        "variant",
        "narrower",
        "sibling",
    ]


def test_broader_links_have_no_cycle(pairs):
    sorter = graphlib.TopologicalSorter()
    for link in pairs.filter(kind="broader").rows():
        sorter.add(link[:2], link[2:4])
    assert len(list(sorter.static_order())) > 10


def test_a_pair_has_a_sentence_just_where_the_corpus_has_one(build):
    words, (shard,), (source,) = build.thesaurus.words, build.corpus, shard_sources(build.corpus)
    lemmas = shard.table.group_by("sentence").agg(pl.col("lemma").cast(pl.String))["lemma"]
    bags, spelled = list(map(set, lemmas.to_list())), words["word"].to_list()
    nouns = [row for row, word in enumerate(spelled) if word in (*FRUITS, "girl", "wall", "tower")]
    listed = np.sort(pair_keys(*np.array(list(combinations(nouns, 2))).T))
    matcher = Matcher.of(language("en").relations)
    found = find_mentions(build.corpus, build.terms, words, listed, matcher, wk.Executor(1), None)
    quoted = quote((source, found.filter(pattern=SAME_SENTENCE)))
    sides = (words["word"].gather(rows) for rows in pair_rows(quoted["pair"].to_numpy()))
    sentence_of = {
        frozenset(pair): text for *pair, text in zip(*sides, quoted["sentence"], strict=True)
    }
    every = [frozenset(spelled[row] for row in pair) for pair in combinations(nouns, 2)]
    assert set(sentence_of) == {pair for pair in every if any(pair <= bag for bag in bags)}
    assert all(word in text for pair, text in sentence_of.items() for word in pair)
    long = sentence_of[frozenset(["lemon", "melon"])]
    assert (long[:2], long[-2:], len(long.split())) == ("… ", " …", 2 + 15 + 4 + 15)


def test_contradictions_are_dropped():
    links = [
        "rise opposite fall 0.9", "fall synonym drop 0.6", "rise synonym drop 0.2",
        "rise synonym climb 0.5", "Rise synonym Fall 0.4", "gray synonym grey 0.5",
        "oak broader tree 0.9", "tree broader plant 0.8", "plant broader oak 0.3",
        "rise synonym move 0.3", "fall synonym move 0.2",
    ]  # fmt: skip
    pairs = pl.DataFrame(
        [link.split() for link in links], ["word", "kind", "other", "confidence"], orient="row"
    )
    names = pl.Enum(sorted({*pairs["word"], *pairs["other"]}))
    pairs = pairs.with_row_index("pair").with_columns(
        pl.col("confidence").cast(float),
        row=pl.col("word").cast(names).to_physical(),
        other_row=pl.col("other").cast(names).to_physical(),
        has_head=0,
    )
    variant = pl.DataFrame(
        {"word": "grey", "other": "gray", "entry": "grey", "other_entry": "gray"}
    )
    assert sorted(consistent(pairs, variant)["pair"]) == [0, 1, 3, 6, 7]


def test_a_synonym_leads_to_no_entry(build):
    assert build.thesaurus.relation_table.forms.collect().is_empty()


def test_places_are_those_of_the_lists(build):
    lists, patterns = build.thesaurus.lists, language("en").relations
    survey = Survey.of(build.corpus, lists, build.terms, None, patterns, wk.Executor(1))
    places = {(row, other): rank for row, other, rank, _ in lists.pairs().rows()}
    ends = list(zip(*(side.tolist() for side in pair_rows(survey.pairs)), strict=True))
    assert survey.of_pairs["place"].tolist() == [places.get(pair, UNLISTED) for pair in ends]
    assert survey.of_pairs["other_place"].tolist() == [places.get(p[::-1], UNLISTED) for p in ends]


def test_the_weights_ask_only_for_evidence_that_a_build_has(build, tmp_path):
    words = build.thesaurus.words["word"].unique().sort()
    vectors = np.random.default_rng(0).normal(size=(len(words), 4))
    lines = [
        " ".join([w.replace(" ", "_"), *map(str, v)]) for w, v in zip(words, vectors, strict=True)
    ]
    (tmp_path / "vectors.txt").write_text("\n".join([f"{len(words)} 4", *lines]))
    blended = wk.build(build.folder, blend=f"vectors(file={tmp_path / 'vectors.txt'})")
    assert not blended.relations().to_frame().equals(build.relations().to_frame())
    for thesaurus in (build.thesaurus, blended):
        executor, patterns = wk.Executor(1), language("en").relations
        matrix = find_occurrences(build.corpus, 1, build.terms, executor, thesaurus.words)
        survey = Survey.of(
            build.corpus,
            build.thesaurus.lists,
            build.terms,
            matrix,
            patterns,
            executor,
            None,
            thesaurus.lists if thesaurus is blended else None,
        )
        (known,) = survey.map(lambda _, evidence: set(evidence), executor)
        assert survey.is_blended == (thesaurus is blended)
        assert set(Network.load(weights_file(survey.is_blended)).inputs.names) <= known


@pytest.mark.parametrize("options", [{"recipe": "plain", "measure": "cityblock"}, {"k": 1}])
def test_other_recipes_get_kinds(build, options):
    found = wk.build(build.folder, **options).relations("stable", kind="opposite")
    assert [r.other for r in found] == ["unstable"]


@pytest.mark.parametrize(
    ("chances", "fact", "expected"),
    [
        ({"synonym": 0.4, "sibling": 0.5}, None, ("synonym", 0.4)),
        ({"synonym": 0.5, "opposite": 0.3}, None, ("opposite", 0.3)),
        ({"synonym": 0.09, "broader": 0.19}, None, None),
        ({"synonym": 0.9}, "negated", None),
        ({"synonym": 0.9}, "has_part", None),
        ({"synonym": 0.9, "sibling": 0.3}, "labels_differ", ("sibling", 0.3)),
        ({"synonym": 0.9}, "other_gaps", ("synonym", 0.45)),
        ({"opposite": 0.9}, "other_has_head", ("narrower", 0.3)),
        ({"synonym": 0.25, "opposite": 0.09}, None, None),
        ({"synonym": 0.75}, "starts_with", ("synonym", 0.25)),
    ],
)
def test_choosing_a_kind(chances, fact, expected):
    evidence = defaultdict(lambda: np.array([False]), {fact: np.array([True])})
    (kind,), (chance,) = choose(np.array([[chances.get(k, 0.0)] for k in OUTPUTS]), evidence)
    assert ((OUTPUTS[kind], chance) if kind >= 0 else None) == expected
