"""Several writers of one review file: pages, scripts and spreadsheets."""

import csv
import errno
import os
import random
import shutil
import subprocess
from pathlib import Path

import consumers
import openpyxl
import pytest
from lists import thesaurus_of

import wordkin as wk
from wordkin.review.queue import Queue

WORDS = ["car", "van", "bus", "cab"]
PAIRS = [(a, b) for at, a in enumerate(WORDS) for b in WORDS[at + 1 :]]
STATES = ["accept", "reject", "one-way", "inverse", "undecided"]


@pytest.fixture
def review(tmp_path):
    review = wk.Review(tmp_path / "review.csv")
    review.decide("car", "van", "accept", note="mine")
    return review


def on_disk(path):
    """Each pair's state, read without wordkin."""
    states = dict.fromkeys(PAIRS, "undecided")
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            pair, said = (row["word"], row["neighbor"]), row["decision"] or "undecided"
            if pair not in states:
                pair, said = pair[::-1], said.replace("one-way", "inverse")
            states[pair] = said
    return states


def save_as_spreadsheet(path, states):
    lines = ["word,neighbor,decision\n"]
    for (a, b), state in states.items():
        line = f"{b},{a},one-way\n" if state == "inverse" else f"{a},{b},{state}\n"
        lines += [line.replace("undecided", "")] * (state != "undecided" or a == "car")
    path.write_text("".join(lines))


@pytest.mark.parametrize("seed", range(20))
def test_no_decision_changes_unless_its_writer_saw_it(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "review.csv"
    truth = dict.fromkeys(PAIRS, "undecided")
    save_as_spreadsheet(path, truth)
    # Through a link, a writer shares nothing in memory with the others, as in another process.
    (tmp_path / "link.csv").symlink_to(path)
    tabs = [{"review": wk.Review(tmp_path / n), "undo": []} for n in ("review.csv", "link.csv") * 2]
    for tab in tabs:
        tab["seen"] = dict(truth)
    copy, queue, saved = dict(truth), PAIRS, {}
    writers = {pair: [] for pair in PAIRS}
    for _ in range(80):
        tab, step = rng.choice(tabs), rng.random()
        review = tab["review"]
        if step < 0.2:
            tab["seen"] = {pair: review.state(*pair) for pair in PAIRS}
            assert tab["seen"] == truth
        elif step < 0.55:
            wanted = {pair: rng.choice(STATES) for pair in rng.sample(queue, rng.choice([1, 1, 2]))}
            changes = [wk.Change(*pair, new, tab["seen"][pair]) for pair, new in wanted.items()]
            if all(truth[pair] in (tab["seen"][pair], new) for pair, new in wanted.items()):
                write = review.apply(changes)
                tab["undo"].append((write, {p: (truth[p], new) for p, new in wanted.items()}))
                for states in (truth, saved, tab["seen"]):
                    states.update(wanted)
                for pair in wanted:
                    writers[pair].append(write)
            else:
                with pytest.raises(wk.ConflictError):
                    review.apply(changes)
        elif step < 0.75 and tab["undo"]:
            write, made = tab["undo"].pop()
            own = [p for p, (_, new) in made.items() if (writers[p][-1], truth[p]) == (write, new)]
            assert review.revert(write) == [pair for pair in made if pair not in own]
            for pair in own:
                truth[pair] = saved[pair] = made[pair][0]
                writers[pair].pop()
        elif step < 0.82:  # a spreadsheet opens the file
            copy = dict(truth)
        elif step < 0.93:  # and saves its copy, with an edit
            copy[rng.choice(PAIRS)] = rng.choice(STATES)
            save_as_spreadsheet(path, truth := dict(copy))
        else:  # a rebuild gives other candidates, in another order
            lists = {word: " ".join(rng.sample(WORDS, 3)) for word in rng.sample(WORDS, 4)}
            listed = Queue(thesaurus_of(lists), "", wk.Filter(k=3))
            queue = [pair for pair in PAIRS if listed.place_of(*pair) is not None]
        assert on_disk(path) == truth
        # What a spreadsheet has replaced unseen can always be had back.
        lost = {change[:2]: change.decision for change in review.lost()}
        replaced = {p: state for p, state in saved.items() if state not in (truth[p], "undecided")}
        assert {p: state for p, state in lost.items() if state != "undecided"} == replaced


def test_an_older_copy_is_noticed_and_its_own_edits_stay(review, caplog):
    older = review.path.read_bytes()
    review.decide("bus", "cab", "one-way", note="why")
    review.path.write_bytes(older + b"car,bus,reject\n")
    assert len(review.decisions()) == 2
    assert "no longer has 1 of the decisions" in caplog.text
    review.apply(review.lost())
    assert [decision[:4] for decision in review.decisions()] == [
        ("car", "van", "accept", "mine"),
        ("car", "bus", "reject", ""),
        ("bus", "cab", "one-way", "why"),
    ]
    review.path.write_bytes(older)
    review.dismiss(review.lost())
    assert (review.lost(), review.path.read_bytes()) == ([], older)


def test_a_history_cut_short_still_serves(review):
    with review.path.with_name("review.csv.history").open("ab") as history:
        history.write(b'{"edits":[["car","b')
    review.decide("bus", "cab", "reject")
    review.path.unlink()
    assert [change.decision for change in review.lost()] == ["accept", "reject"]


@pytest.mark.parametrize(
    ("lock", "program"), [(".~lock.review.csv#", "LibreOffice"), ("~$review.csv", "Excel")]
)
def test_a_file_open_in_a_spreadsheet_is_not_written(review, lock, program):
    before = review.path.read_bytes()
    review.path.with_name(lock).touch()
    with pytest.raises(wk.InputError, match=f"Not saved.*open in {program}"):
        review.decide("bus", "cab", "reject")
    assert (review.path.read_bytes(), review.state("car", "van")) == (before, "accept")


@pytest.mark.parametrize("pair", [("car", "van"), ("bus", "cab")], ids=["changed", "added"])
@pytest.mark.parametrize("fault", ["held on Windows", "full disk"])
def test_a_failed_write_loses_nothing(review, monkeypatch, pair, fault):
    def refuse(*_):
        raise OSError(code := errno.ENOSPC if "disk" in fault else errno.EACCES, os.strerror(code))

    def open_unless_held(path, mode="r", *others, real=Path.open, **options):
        is_held = path == review.path and mode not in ("r", "rb")
        return refuse() if is_held else real(path, mode, *others, **options)

    before = review.path.read_bytes()
    with monkeypatch.context() as patch:
        if "disk" in fault:
            patch.setattr(os, "fsync", refuse)
        else:
            patch.setattr(Path, "replace", refuse)
            patch.setattr(Path, "open", open_unless_held)
        with pytest.raises(wk.InputError, match=r"Not saved.*(another program|No space)"):
            review.decide(*pair, "one-way")
    assert (review.path.read_bytes(), review.lost()) == (before, [])
    assert [decision.decision for decision in review.decisions()] == ["accept"]
    review.decide(*pair, "one-way")
    assert on_disk(review.path)[pair] == "one-way"


def test_a_row_added_during_a_write_stays(review, monkeypatch):
    rows = ["bus,cab,reject\n"]

    def sync(descriptor):
        if rows:
            with review.path.open("a") as file:
                file.write(rows.pop())

    monkeypatch.setattr(os, "fsync", sync)
    review.decide("car", "van", "one-way")
    states = on_disk(review.path)
    assert (states["car", "van"], states["bus", "cab"]) == ("one-way", "reject")


def test_a_round_trip_through_libreoffice_calc(tmp_path):
    if not (office := shutil.which("soffice")):
        consumers.missing("LibreOffice Calc")

    def convert(file, to, *options):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [office, profile, "--headless", *options, "--convert-to", to, file]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    words = ["café", "=1+1", "-x", "@a", "1/2", "007", "1e5", "true", 'a"b', "a,b", "'tis", "犬"]
    words += ["# x", "5%", "$5", "(5)", "may 5", "10 am", "5 €", "SEPT2", "1-Mar"]
    review = wk.Review(tmp_path / "review.csv")
    wk.export(thesaurus_of({"hub": dict.fromkeys(words, 0.5)}), review.path, "review", k=50)
    for word in words[1:]:
        review.decide(word, "hub", "one-way", note="=2, «b»; c")
    before = review.decisions()

    convert("review.csv", "xlsx", "--infilter=CSV:44,34,76")
    workbook = openpyxl.load_workbook(tmp_path / "review.xlsx")
    workbook.active["C2"], workbook.active["D2"] = "Yes", "two\nlines"
    workbook.save(tmp_path / "review.xlsx")
    convert("review.xlsx", "csv:Text - txt - csv (StarCalc):59,34,76")

    assert review.decisions() == [("hub", "café", "accept", "two lines", "NOUN", ""), *before]
    assert review.lost() == []
    review.decide("hub", "café", "reject")
    assert ';reject;"two\nlines";' in review.path.read_text(encoding="utf-8").replace(
        '"reject"', "reject"
    )
