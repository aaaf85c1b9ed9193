"""Every page in Chromium: checked by axe-core in light and dark, by keyboard, and on a phone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from plantations import HOSTILE, spelled
from playwright.sync_api import expect

from wordkin.core.tables import word_list
from wordkin.explorer.app import _PAGES

MOVED = spelled("n", 0)
VIEWS = [
    "",
    "word?word=tea",
    "senses?word=tea",
    "pair?word=tea&other=coffee",
    "sentences?word=tea&relation=object-of&context=pour&context_pos=VERB",
    "concordance?q=coffee",
    "sketch?word=tea",
    "sketch?word=tea&other=coffee",
    "compare?word=tea&k=3",
    "changes?build=early&against=late&most=5",
    "terms",
    "keywords",
    "expand?seeds=tea,juice&negative=car",
    f"timeline?build=dated&word={MOVED}&step=10",
    "review",
    "about",
    "word?word=trukc",
]
VIOLATIONS = "options => axe.run(options).then(results => results.violations)"
# The rules whose outcome depends on the colors or the width. The others need run only once.
BY_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
# What Tab should reach, and so what must show that it has the focus.
UNREACHED = """() => [...document.querySelectorAll("a[href], button, input, select, textarea")]
    .filter(e => e.checkVisibility() && !e.disabled)
    .filter(e => { e.focus(); return e.tabIndex !== 0 || document.activeElement !== e
        || getComputedStyle(e).outlineStyle === "none" })
    .map(e => e.outerHTML)"""


def test_every_page_is_listed():
    assert {view.partition("?")[0] for view in VIEWS} == {"", *_PAGES}


def test_every_page_is_accessible(tab):
    page, axe, faults = tab("/"), Axe(), []
    for view in VIEWS:
        page.goto(f"/{view}")
        expect(page.locator("main > progress")).to_have_count(0)
        page.wait_for_load_state()
        page.evaluate(axe.axe_script)
        for scheme, width, rules in (("light", 1200, {}), ("dark", 360, {"runOnly": BY_LOOKS})):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 700})
            found = page.evaluate(VIOLATIONS, {"resultTypes": ["violations"], **rules})
            faults += [(view, scheme, v["id"], v["nodes"][0]["html"][:150]) for v in found]
            if (wide := page.evaluate("document.documentElement.scrollWidth")) > width:
                faults.append((view, scheme, "too wide", wide))
        page.keyboard.press("Tab")
        faults += [(view, "keyboard", html[:150]) for html in page.evaluate(UNREACHED)]
    assert not faults, "\n".join(map(str, faults))


def test_the_home_page_leads_to_each_feature(tab):
    page = tab("/?build=dated")
    expect(page.locator(".topics a").first).to_have_text(re.compile("^n"))
    links = page.locator(".features a").evaluate_all("links => links.map(a => a.href)")
    pages = {link.split("/")[-1].partition("?")[0] for link in links}
    assert pages >= {"word", "sketch", "concordance", "expand", "timeline", "terms", "review"}
    assert all(page.request.get(link).ok for link in links if "/changes" not in link)
    page.goto("/")
    expect(page.locator(".features")).to_contain_text("This needs metadata")


@pytest.fixture
def lists_file(served):
    file = served[1] / "before" / "word-lists.csv"
    yield file
    for each in file.parent.glob("word-lists.csv*"):
        each.unlink()


def test_growing_a_word_list_by_keyboard(tab, lists_file):
    page = tab("/word?word=tea")
    page.get_by_role("link", name="Word list", exact=True).press("Enter")
    status, chips = page.get_by_role("status"), page.locator(".accept .chips bdi")
    page.get_by_role("button", name=f"Reject {HOSTILE}").press("r")
    expect(status).to_have_text(f"Saved: {HOSTILE} rejected.")
    expect(page.locator(".suggested")).not_to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0
    for _ in range(3):
        page.keyboard.press("ArrowUp")
    first = page.locator(".suggested th a").first.inner_text()
    page.keyboard.press("a")
    expect(chips).to_have_text(["tea", first])
    page.keyboard.press("u")
    expect(status).to_have_text(f"Undone: {first} accepted.")
    older = lists_file.read_bytes()
    page.get_by_role("button", name="Accept juice").press("Enter")
    expect(chips).to_have_text(["tea", "juice"])

    lists_file.write_bytes(older)
    page.reload()
    page.get_by_role("button", name="Restore the ticked ones").press("Enter")
    expect(chips).to_have_text(["tea", "juice"])
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download the accepted words").press("Enter")
    assert word_list(saving.value.path()) == ["juice", "tea"]
    page.get_by_role("button", name=re.compile(r"Accept the \d+ above")).press("Enter")
    expect(chips.get_by_text("coffee")).to_be_visible()
    page.goto("/expand?seeds=car,trukc")
    page.get_by_role("link", name="truck").press("Enter")
    expect(chips).to_have_text(["car", "truck"])
    page.goto("/expand")
    expect(page.locator(".samples a")).to_have_text(["tea"])


def test_a_timeline_leads_to_its_lines(tab):
    page = tab("/timeline?build=dated")
    page.get_by_label("Word to trace").fill(MOVED)
    page.get_by_label("Years in a period").fill("10")
    page.keyboard.press("Enter")
    expect(page.locator(".periods .notice b")).to_have_text(
        [
            "Differs from 1900–1909",
            "Differs from 1910–1919",
            re.compile("whole differs from 1900–1919"),
        ]
    )
    expect(page.locator(".periods .thin")).to_have_count(2)
    assert (
        page.request.get(page.get_by_role("link", name="plot").get_attribute("href"))
        .text()
        .startswith("<svg")
    )
    uses = page.locator(".periods").get_by_role("link", name="uses").first
    count, address = int(uses.inner_text().split()[0]), uses.get_attribute("href")
    assert page.request.get(f"/api{address}").json()["count"] == count
    page.goto("/timeline?word=tea")
    expect(page.locator(".notice")).to_contain_text("no metadata")
