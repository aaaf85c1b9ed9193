"""The Review page in headless Chromium, by keyboard wherever a user could."""

import re
import shutil
import subprocess
import sys

import pytest
from lists import store_relations
from playwright.sync_api import expect

import wordkin as wk

CARS = "/review?words=car&k=3"


@pytest.fixture(scope="module")
def served(originals, tmp_path_factory):
    root = tmp_path_factory.mktemp("reviewed")
    for name in ("before", "after"):
        store_relations(shutil.copytree(originals / name, root / name))
    kinds = "TV abbreviation tiny_van 0.9", "tea broader juice 0.8", "car synonym van 0.7"
    store_relations(shutil.copytree(originals / "before", root / "kinds"), *kinds)
    command = [sys.executable, "-m", "wordkin", "serve", "before", "after", "kinds", "--port", "0"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as server:
        try:
            yield re.search(r"http://127.0.0.1:\d+", server.stdout.readline().decode())[0], root
        finally:
            server.terminate()


@pytest.fixture(autouse=True)
def file(served):
    for old in served[1].glob("*/*review.csv*"):
        old.unlink()
    return served[1] / "before" / "review.csv"


@pytest.fixture
def decisions(file):
    return lambda: [decision[:3] for decision in wk.Review(file).decisions()]


def neighbors(page):
    return [text.split()[2] for text in page.locator(".queue a").all_inner_texts()]


def press(page, key, status):
    page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text(status)


def test_reviewing(tab, decisions):
    page = tab(CARS)
    one, two, three = neighbors(page)
    press(page, "a", f"Saved: accept car and {one}")
    assert decisions() == [("car", one, "accept")]
    press(page, "r", f"Saved: reject car and {two}")
    press(page, "u", "Undone")
    assert decisions() == [("car", one, "accept")]
    press(page, "o", f"Saved: one-way car → {two}")
    press(page, "i", f"Saved: one-way {three} → car")
    expect(page.locator("h1")).to_have_text("All decided")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").press("Enter")
    rules = download.value.path().read_text(encoding="utf-8").splitlines()
    found = {rule.split(" => ")[0]: set(rule.split(" => ")[1].split(", ")) for rule in rules}
    assert found == {"car": {"car", one, two}, one: {one, "car"}, three: {three, "car"}}


def test_undo_brings_back_an_earlier_decision(tab, decisions):
    page = tab(CARS)
    press(page, "a", "Saved: accept")
    accepted = decisions()
    page.keyboard.press("k")
    expect(page.get_by_role("button", pressed=True)).to_contain_text("Accept")
    press(page, "r", "Saved: reject")
    page.reload()
    press(page, "u", "Undone")
    assert decisions() == accepted


def test_two_tabs_lose_no_decision(tab, decisions):
    pages = {word: tab(f"/review?words={word}&k=3") for word in ("car", "tea")}
    for key, status in (("a", "accept"), ("r", "reject"), ("o", "one-way")):
        for page in pages.values():
            page.keyboard.press(key)
        for page in pages.values():
            expect(page.get_by_role("status")).to_contain_text(status)
    assert sorted(word for word, *_ in decisions()) == ["car"] * 3 + ["tea"] * 3


def test_a_decision_that_cannot_be_saved_is_not_confirmed(tab, served):
    page = tab("/review?words=car")
    heading = page.locator("h1").inner_text()
    (served[1] / "before" / "review.csv").write_text("word,neighbor\na,b\n", encoding="utf-8")
    press(page, "a", "not a review file")
    expect(page.locator("h1")).to_have_text(heading)


def test_a_tab_replaces_and_undoes_only_what_it_has_seen(tab, decisions):
    first, second = tab(CARS), tab(CARS)
    one = neighbors(first)[0]
    press(first, "a", "Saved: accept")
    press(second, "r", "is now accepted")
    expect(second.get_by_role("button", pressed=True)).to_contain_text("Accept")
    press(second, "u", "Nothing to undo")
    assert decisions() == [("car", one, "accept")]

    press(second, "r", "Saved: reject")
    press(first, "u", "Not undone")
    assert decisions() == [("car", one, "reject")]
    press(first, "u", "Nothing to undo")
    press(second, "u", "Undone")
    assert decisions() == [("car", one, "accept")]


def test_of_two_tabs_that_decide_at_once_one_is_told(tab, decisions):
    pages = {"accept": tab(CARS), "reject": tab(CARS)}
    for decision, page in pages.items():
        page.keyboard.press(decision[0])
    for page in pages.values():
        expect(page.get_by_role("status")).to_contain_text("aved:")
    said = {name: page.get_by_role("status").inner_text() for name, page in pages.items()}
    saved = [name for name, text in said.items() if text.startswith("Saved")]
    assert saved == [decision for *_, decision in decisions()]
    assert len(saved) == 1


def test_an_edit_under_an_open_page_is_shown_before_it_is_replaced(tab, file, decisions):
    page = tab(CARS)
    one = neighbors(page)[0]
    file.write_text(f"word,neighbor,decision\n{one},car,one-way\n")
    press(page, "r", f"is now one-way, {one} → car")
    expect(page.locator(".queue [aria-current]")).to_contain_text(f"car ← {one}")
    assert decisions() == [(one, "car", "one-way")]


def test_decisions_are_recovered_after_an_older_copy_is_saved(tab, file, decisions):
    page = tab(CARS)
    one, two, three = neighbors(page)
    press(page, "a", "Saved: accept")
    older = file.read_text()
    press(page, "r", "Saved: reject")
    press(page, "o", "Saved: one-way")
    file.write_text(f"{older}car,{three},no,my view\n")
    page.reload()
    expect(page.locator("#lost")).to_contain_text("no longer has 2 of the decisions")
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("status")).to_contain_text("Restored: 1 decision")
    page.get_by_label(f"was one-way, car → {three}; is now rejected").check()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#lost")).to_have_count(0)
    assert decisions() == [("car", one, "accept"), ("car", three, "reject"), ("car", two, "reject")]


def test_undo_after_a_rebuild_returns_to_its_pair(tab, served, originals, decisions):
    page = tab(CARS)
    one = neighbors(page)[0]
    press(page, "a", "Saved: accept")
    try:
        wk.build(originals / "after-texts", served[1] / "before", wordlike=False)
        press(page, "u", f"Undone: car and {one}")
        expect(page.locator("h1")).to_contain_text(f"car and {one}")
        assert decisions() == []
        press(page, "u", "Nothing to undo")
    finally:
        wk.build(originals / "before-texts", served[1] / "before", wordlike=False)


def paste(page, text):
    """Playwright's own `fill` takes minutes over many lines."""
    script = "(box, text) => { box.value = text; box.dispatchEvent(new Event('input')) }"
    page.get_by_label("Words").evaluate(script, text)


def test_a_pasted_column_is_reviewed_whole(tab):
    page = tab("/review?k=3")
    absent = [f"несуществующее{number}" for number in range(299)]
    paste(page, "\n".join([*absent, "car"]))
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#missing a")).to_have_text(absent)
    page.wait_for_load_state()
    press(page, "a", "Saved: accept car")
    paste(page, "\n".join(absent * 5))
    assert "too long" in page.get_by_label("Words").evaluate("box => box.validationMessage")


def test_a_failed_save_shows_beside_the_keys(tab, file, decisions):
    page = tab(CARS)
    page.set_viewport_size({"width": 800, "height": 300})
    page.evaluate("scrollTo(0, 500)")
    (lock := file.with_name(".~lock.review.csv#")).touch()
    press(page, "a", "is open in LibreOffice")
    expect(page.get_by_role("status")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("scrollY") >= 500
    lock.unlink()
    press(page, "a", "Saved: accept")
    assert len(decisions()) == 1


def test_a_bad_cell_is_named_and_the_rest_works(tab, file):
    rows = 'tea,coffee,accept,"two\nlines"\n,,,only a note\ntea,juice,maybe,\n'
    file.write_text(f"word,neighbor,decision,note\n{rows}")
    page = tab(CARS)
    expect(page.locator("#problems")).to_contain_text("line 5: 'maybe' is not a decision")
    press(page, "r", "Saved: reject")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "tea => tea, coffee\n" in download.value.path().read_text(encoding="utf-8")

    page.get_by_role("link", name="Decide tea and juice").click()
    expect(page.locator(".lead")).to_contain_text("marked 'maybe'")
    page.wait_for_load_state()
    press(page, "a", "Saved: accept tea and juice")
    expect(page.locator("#problems")).to_have_count(0)
    press(page, "u", "Undone")
    assert rows in file.read_text()


def test_choosing_another_build_sends_decisions_there(tab, served, decisions):
    page = tab(CARS)
    page.goto(page.locator(".queue a").last.get_attribute("href"))
    with page.expect_navigation():
        page.get_by_label("Build").select_option("after")
    page.evaluate("document.activeElement.blur()")
    expect(page.locator("#progress h2").first).to_have_text("Pair 1 of 3")
    press(page, "a", "Saved: accept car")
    assert (decisions(), len(wk.open_build(served[1] / "after").review.decisions())) == ([], 1)


def test_kinds_are_corrected_and_accepted_in_batches(tab, served):
    def kinds():
        rows = wk.open_build(served[1] / "kinds").review.decisions()
        return [(row.word, row.decision, row.kind) for row in rows]

    page = tab("/review?build=kinds&min_confidence=0.5&k=")
    expect(page.get_by_label("Kind", exact=True).first).to_contain_text("Both TV and tiny van.")
    press(page, "a", "Saved: accept TV and tiny van (abbreviation)")
    press(page, "7", "Saved: accept tea and juice (sibling)")
    assert kinds() == [("TV", "accept", "abbreviation"), ("tea", "accept", "sibling")]
    press(page, "u", "Undone")

    page.set_viewport_size({"width": 360, "height": 700})
    with page.expect_navigation():
        page.get_by_role("link", name="Many at once").press("Enter")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_label("Kind of tea and juice").select_option("narrower")
    page.get_by_role("checkbox", name="car and van").press("Space")
    press(page, "d", "Saved: 1 accepted, 1 rejected")
    assert kinds()[1:] == [("tea", "accept", "narrower"), ("car", "reject", "synonym")]
    press(page, "u", "Undone")
    assert len(kinds()) == 1
    expect(page.locator("h1")).to_have_text("2 undecided pairs")
