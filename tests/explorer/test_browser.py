"""The real command, in headless Chromium, by keyboard wherever a user could."""

import re
from urllib.parse import quote

import pytest
from plantations import HOSTILE, spelled
from playwright.sync_api import expect


def tab_to(page, text):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == text:
            return
    pytest.fail(f"The Tab key does not reach {text}")


def test_looking_up_and_explaining(tab):
    page = tab("/")
    expect(page.get_by_role("combobox", name="Word")).to_be_focused()
    page.keyboard.type("Cof")
    expect(page.locator("#completions b")).to_have_text(["coffee"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("coffee noun")
    expect(page.locator(".graph")).to_contain_text("juice")
    expect(page.locator(".sketch")).to_contain_text("roast")

    tab_to(page, "tea")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("coffee and tea nouns")
    expect(page.locator(".evidence mark")).to_have_text(["coffees", "teas"] * 4)
    expect(page.locator(".evidence cite").first).to_have_text("drink.conllu")

    page.locator(".only_other, .only_word").get_by_role("link", name="roast").first.click()
    expect(page.locator("q")).to_have_text(["They roasted the dark coffees."])


def test_a_missing_word_is_explained(tab):
    page = tab("/about")
    page.keyboard.type("/kettle\n")
    expect(page.get_by_role("alert")).to_contain_text("Seen once, below the minimum of 5")
    page.wait_for_load_state()
    page.keyboard.type("/trukc\n")
    page.get_by_role("link", name="truck").click()
    expect(page.locator("h1")).to_have_text("truck noun")


def test_markup_in_the_corpus_or_a_query_stays_text(tab):
    word = quote(HOSTILE, safe="")
    views = f"word?word={word}", f"pair?word=tea&other={word}", f"compare?word={word}"
    for view in (*views, "word?word=pour", f"review?words={word}", f"word?word={word}xxxx"):
        page = tab(f"/{view}")
        expect(page.locator("main")).to_contain_text(HOSTILE)
        page.keyboard.type("/<im")
        expect(page.locator("#completions b")).to_have_text([HOSTILE])
        assert page.locator("img").count() == 0


def test_comparing_two_builds(tab):
    page = tab("/changes?build=early&against=late")
    changed = page.locator(".confident th a")
    expect(changed.first).to_have_text(re.compile(f"{spelled('n', 0)}|{spelled('n', 60)}"))
    changed.get_by_text(spelled("n", 0)).click()
    expect(page.locator(".lead")).to_contain_text("keeps 0 of its nearest neighbors")
    expect(page.locator(".lost")).to_contain_text(spelled("n", 1))
    expect(page.locator(".gained")).to_contain_text(spelled("n", 61))


def test_choosing_another_build_switches_the_page(tab):
    page = tab("/word?word=tea")
    page.get_by_label("Build").select_option("after")
    expect(page.locator(".neighbors tbody a").get_by_text("truck")).to_be_visible()
    expect(page).to_have_url(re.compile("word=tea&build=after"))
    page.go_back()
    expect(page.get_by_label("Build")).to_have_value("before")

    page.goto("/review?words=car&k=3&at=1")
    page.get_by_label("Build").select_option("after")
    expect(page).to_have_url(re.compile(r"\?words=car&k=3.*build=after"))

    page.goto("/changes?build=early&against=late")
    expect(page.locator(".changed")).to_be_visible()
    page.get_by_label("Build", exact=True).select_option("late")
    expect(page.locator("h1")).to_have_text("late to early")


def test_setting_a_mistyped_word_beside_another_keeps_both(tab):
    page = tab("/word?word=tea")
    page.get_by_label("Another word").fill("cofee")
    page.get_by_role("button", name="Set beside").click()
    expect(page.get_by_role("alert")).to_contain_text("cofee")
    expect(page.get_by_label("Another word")).to_have_value("cofee")
    page.get_by_role("link", name="coffee").click()
    expect(page.locator("h1")).to_have_text("tea and coffee nouns")
    page.goto("/word?word=trukc")
    expect(page.locator("#search")).to_have_value("trukc")


def test_comparisons_are_readable_on_a_phone_without_color(tab):
    page = tab("/")
    page.set_viewport_size({"width": 360, "height": 700})
    spilling = "cells => cells.filter(c => c.scrollWidth > c.clientWidth + 1).map(c => c.innerText)"
    heading = "cell => getComputedStyle(cell, '::before').content"
    for address, cell, label in [
        ("/pair?word=tea&other=coffee", "td.only_other:has(a)", "typical of coffee"),
        ("/changes?build=early&against=late", "td.a", "lost"),
        ("/changes?build=early&against=late", "td.b", "gained"),
    ]:
        page.goto(address)
        assert label in page.locator(cell).first.evaluate(heading)
        assert page.locator("td, th").evaluate_all(spilling) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.goto("/compare?word=tea&k=3")
    for fate in ("lost", "gained"):
        expect(page.locator(".slopes li").get_by_text(fate).first).to_be_visible()


def test_from_an_entry_to_its_sketch_its_lines_and_their_context(tab):
    page = tab("/word?word=coffee")
    for link in ("Sketch", "1"):
        tab_to(page, link)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("1 use with")
    expect(page.locator(".lines :is(mark, u)")).to_have_count(2)

    tab_to(page, "drink.conllu")
    page.keyboard.press("Enter")
    expect(page.locator(".passage")).to_contain_text("boiled the hot kettles. They roasted")


def test_searching_a_concordance(tab):
    page = tab("/concordance")
    expect(page.get_by_label("Word or phrase")).to_be_focused()
    page.get_by_label("Sort by").select_option("match")
    page.keyboard.type("the hot *\n")
    expect(page.locator(".lines mark").first).to_have_text(f"the hot {HOSTILE}s")
    starts = {mark.bounding_box()["x"] for mark in page.locator(".lines mark").all()}
    assert len(starts) == 1

    page.set_viewport_size({"width": 360, "height": 700})
    for address in (page.url, f"/sketch?word={quote(HOSTILE)}&other=coffee"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
