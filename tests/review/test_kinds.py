"""Reviewing pairs with their kinds."""

import csv
import random
import shutil

import pytest
from lists import thesaurus_of, with_relations

import wordkin as wk

THESAURUS = with_relations(
    thesaurus_of({"dog": "wolf poodle hound", "hot": "cold"}),
    "poodle broader dog 0.8",
    "hot opposite cold 0.9",
    "dog synonym hound 0.6",
    "HR abbreviation heart_rate 0.99",
    "dog sibling wolf 0.01",
    "t-test variant t_test 0.5",
)


@pytest.fixture
def review(tmp_path):
    return wk.Review(tmp_path / "review.csv")


def rules(review):
    wk.export(THESAURUS, out := review.path.with_name("rules.txt"), "solr", review=review)
    return out.read_text().splitlines()


def sheet(folder):
    wk.export(THESAURUS, folder / "sheet.csv", "review")
    return list(csv.reader((folder / "sheet.csv").read_text(encoding="utf-8-sig").splitlines()))


def test_candidates_come_by_confidence_and_can_be_filtered(review):
    def offered(**filters):
        rows = review.candidates(THESAURUS, **filters)["word", "kind", "neighbor"].rows()
        return [" ".join(map(str, row)) for row in rows]

    assert offered() == [
        "HR abbreviation heart rate",
        "hot opposite cold",
        "poodle broader dog",
        "dog synonym hound",
        "dog None wolf",
    ]
    assert offered(kind="equivalent") == ["HR abbreviation heart rate", "dog synonym hound"]
    assert offered(words=["dog"], k=2) == ["dog narrower poodle", "dog None wolf"]
    assert offered(words=["Heart-rate"]) == ["HR abbreviation heart rate"]
    assert offered(kind="variant") == ["t-test variant t test"]
    assert offered(kind="narrower") == ["dog narrower poodle"]
    assert len(offered(min_confidence=0.85)) == 2
    with pytest.raises(wk.OptionError, match="Did you mean 'opposite'"):
        offered(kind="oposite")
    with pytest.raises(wk.OptionError, match="has no relations"):
        review.candidates(thesaurus_of({"a": "b"}), kind="synonym")


def test_many_are_accepted_with_their_kinds_and_undone_at_once(review):
    offered = review.candidates(THESAURUS).head(3)
    write = review.decide_all(offered)
    assert rules(review) == [
        "HR => HR, heart rate",
        "dog => dog, poodle",
        "heart rate => heart rate, HR",
    ]
    with pytest.raises(wk.ConflictError, match="HR and heart rate"):
        review.decide_all(offered, "reject")
    assert (review.revert(write), review.decisions()) == ([], [])
    assert review.revert(review.decide_all(offered.clear())) == []


@pytest.mark.parametrize("header", [9, 6, 0], ids=["its own", "that of 0.1.0", "none"])
def test_a_sheet_keeps_its_kinds_and_directions_under_any_header(review, tmp_path, header):
    headings, *rows = sheet(tmp_path)
    rows = [[*row[:2], "Yes", *row[3:]] for row in rows[1:3]]
    with review.path.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [headings[:header], *rows[::-1]] + [headings] * bool(header)
        )
    assert (rules(review), review.unclear()) == (["dog => dog, poodle"], [])
    review.undo("dog", "poodle")
    review.decide("dog", "poodle", "accept")
    assert (review.state("poodle", "dog"), review.state("cold", "hot")) == ("broader", "opposite")


def test_undoing_a_correction_brings_back_the_sheets_kind(review):
    wk.export(THESAURUS, review.path, "review")
    before = review.path.read_text()
    review.revert(review.apply([wk.Change("hot", "cold", "accept", kind="synonym")]))
    assert review.path.read_text() == before


def test_a_file_without_the_column_takes_a_kind_as_the_decision(review):
    review.path.write_text("word,neighbor,decision\ndog,hound,accept\nhot,cold,Antonym\n")
    review.decide("poodle", "dog", "accept", kind="broader")
    assert review.path.read_text().endswith("hot,cold,Antonym\npoodle,dog,broader\n")
    assert rules(review) == ["dog => dog, hound, poodle", "hound => hound, dog"]


def test_a_users_own_kind_column_is_left_alone_but_a_slip_is_no_synonym(review, caplog):
    rows = "word,neighbor,decision,kind\ndog,hound,yes,pets\nhot,cold,yes,oposite\ndog,cat,,pets\n"
    review.path.write_text(rows)
    review.decide("dog", "cat", "sibling")
    assert review.path.read_text() == rows.replace("cat,,", "cat,sibling,")
    assert rules(review) == ["dog => dog, hound", "hound => hound, dog"]
    assert "line 3: 'yes oposite' is not a decision or a kind" in caplog.text


def test_rows_of_different_kinds_contradict_each_other(review):
    review.path.write_text("word,neighbor,decision\na,b,broader\nb,a,narrower\nb,a,broader\n")
    with pytest.raises(wk.InputError, match=r"line 4: broader .* contradicts narrower on line 2"):
        review.decisions()


@pytest.mark.parametrize("start", ["", "word,neighbor,decision\n"])
def test_any_changes_are_read_back_undone_and_recovered(review, tmp_path, start):
    rng, turned = random.Random(0), {"broader": "narrower", "narrower": "broader"}
    turned |= {"one-way": "inverse", "inverse": "one-way"}
    review.path.write_text(start)
    state = "undecided"
    for step in range(40):
        new, ends = rng.choice([*turned, "opposite", "synonym", "reject"]), rng.choice(["ab", "ba"])
        write = review.apply([wk.Change(*ends, new)])
        if rng.random() < 0.3:
            review.revert(write)
        else:
            state = (new if ends == "ab" else turned.get(new, new)).replace("synonym", "accept")
        if rng.random() < 0.3:
            review.path.write_text(start)
            review.apply(review.lost())
        assert (
            wk.Review(shutil.copy(review.path, tmp_path / f"{step}.csv")).state("a", "b") == state
        )
