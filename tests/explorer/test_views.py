import html
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from plantations import HOSTILE, sentence, small

import wordkin as wk

PAGES = [
    "home",
    "word?word=tea",
    "senses?word=tea",
    "pair?word=tea&other=coffee",
    "sentences?word=tea&other=coffee&relation=object-of&context=pour&context_pos=VERB",
    "compare?word=tea",
    "review",
    "about",
]


def page_of(view):
    return "/" + view.removeprefix("home")


@pytest.mark.parametrize("view", PAGES)
def test_each_view_is_a_page_and_json(client, view):
    page, data = client.get(page_of(view)), client.get(f"/api/{view}")
    assert (page.status_code, data.status_code) == (200, 200)
    assert data.json()["build"] == "before"
    assert "<img" not in page.text
    assert "//" not in page.text, "nothing is loaded from elsewhere"
    assert f"/api/{view.partition('?')[0]}" in client.get("/api/openapi.json").json()["paths"]


@pytest.mark.parametrize("view", ["word?word=tea", "pair?word=tea&other=coffee"])
def test_a_page_links_to_its_sentences_rather_than_wait_for_them(client, view):
    page = client.get(f"/{view}").text
    (link,) = re.findall(r'href="([^"]*)">Show the sentences', page)
    assert "<mark>" not in page
    assert "<mark>" in client.get(html.unescape(link)).text
    assert client.get(f"/api/{view}").json()["sentences"]
    assert client.get(f"/api/{view}&quote=false").json()["sentences"] is None


def test_a_word_has_the_thesaurus_s_neighbors_and_its_contexts(client, folders):
    data = client.get("/api/word", params={"word": "Cars", "k": 3}).json()
    entry = wk.load(folders[0]).similar("car", k=3)
    assert (data["word"], data["pos"], data["count"]) == ("car", "NOUN", 6)
    assert [(n["word"], n["score"]) for n in data["neighbors"]] == [n[:3:2] for n in entry]
    assert sorted(at for sense in data["senses"] for at in sense) == [0, 1, 2]
    sketch = {g["relation"]: {c["context"] for c in g["contexts"]} for g in data["sketch"]}
    assert sketch["object-of"] == {"drive", "park", "repair"}
    assert {quote["source"] for quote in data["sentences"]} == {"vehicle.conllu"}


def test_a_pair_has_its_score_and_both_words_in_each_quoted_context(client, folders):
    data = client.get("/api/pair?word=tea&other=coffee").json()
    listed = wk.load(folders[0]).similar("tea")[data["ranks"][0] - 1]
    assert (listed.word, listed.score) == ("coffee", pytest.approx(data["steps"][-1]["value"]))
    teas, coffees = data["sentences"][::2], data["sentences"][1::2]
    assert len(teas) == 4
    for tea, coffee in zip(teas, coffees, strict=True):
        assert (tea["relation"], tea["context"]) == (coffee["relation"], coffee["context"])
        assert ["teas", "word"] in tea["parts"]
        assert ["coffees", "word"] in coffee["parts"]


def test_a_word_in_two_builds(client):
    data = client.get("/api/compare?word=tea&k=3").json()
    assert set(data["lost"]) == {"coffee", "juice", HOSTILE}
    assert set(data["gained"]) == {"truck", "van", "café"}
    assert [side["build"] for side in data["sides"]] == ["before", "after"]


@pytest.mark.parametrize(
    ("view", "status", "message"),
    [
        ("word?word=kettle", 404, "Seen once, below the minimum of 5"),
        ("word?word=cofee", 404, "Did you mean"),
        ("word?word=%00%ff%ed%a0%80", 404, "No entry"),
        ("word?word=", 404, "No entry"),
        ("word", 400, "The address does not give “word”"),
        ("word?word=tea&k=0", 400, "“k” must be greater than or equal to 1."),
        ("word?word=tea&k=x", 400, "“k” must be a whole number."),
        ("word?word=tea&pos=thing", 400, "Unknown part of speech"),
        ("word?word=tea&build=../after", 400, "Unknown build"),
        (f"word?word={'a' * 400}", 400, "at most 300"),
        ("pair?word=tea&other=pour", 404, "one part of speech"),
        ("review?at=-1", 400, "“at” must"),
        ("changes?pos=thing", 400, "Unknown part of speech"),
        ("nowhere", 404, "There is no page at this address."),
    ],
)
def test_bad_input_gets_one_message(client, view, status, message):
    page, data = client.get(page_of(view)), client.get(f"/api/{view}")
    assert (page.status_code, data.status_code) == (status, status)
    assert message in data.json()["error"]
    assert message in page.text


def test_comparing_needs_two_builds(connect, folders):
    assert "two builds" in connect(folders[:1]).get("/api/compare?word=tea").json()["error"]


def test_builds_of_one_name_are_told_apart(connect, folders, tmp_path):
    copies = [shutil.copytree(folders[0], tmp_path / side / "build") for side in "ab"]
    assert connect(copies).get("/api/home?build=b/build").json()["build"] == "b/build"


def test_a_shared_build_says_that_it_has_no_sentences(connect, folders, tmp_path):
    wk.export(folders[0], tmp_path / "shared", "share")
    client = connect([tmp_path / "shared", folders[1]])
    for view in PAGES[1:-1]:
        assert "holds no corpus text" in client.get(page_of(view)).text


@pytest.mark.parametrize(
    "options",
    [
        {"measure": "euclidean"},
        {"reduce": "svd(2)", "measure": "cosine"},
        {"weighting": "npmi", "measure": "cosine"},
        {"contexts": "document"},
    ],
)
def test_pages_suit_other_recipes(connect, folders, options):
    wk.build(folders[0], folders[0], **options)
    client = connect(folders)
    assert [client.get(page_of(view)).status_code for view in PAGES] == [200] * len(PAGES)


def test_a_build_from_triples_has_pages(connect, tmp_path):
    triples = "".join(f"{w}\tof\t{c}\t9\n" for w, c in ("ax", "bx", "cy", "dy"))
    (tmp_path / "counts.tsv").write_text(triples, encoding="utf-8")
    wk.build(tmp_path / "counts.tsv", tmp_path / "build", format="triples", select="none")
    client = connect([tmp_path / "build"])
    for view in ("word?word=a", "pair?word=a&other=b", "pair?word=a&other=a", "review"):
        assert "made from counts" in client.get(page_of(view)).text


def test_a_rebuild_never_gives_a_broken_or_mixed_page(client, folders, originals):
    def rebuild():
        for name in ("after", "before", "after"):
            wk.build(originals / f"{name}-texts", folders[0], wordlike=False)

    def seen():
        answer = client.get("/api/word?word=tea&k=3")
        assert answer.status_code == 200, answer.text
        data = answer.json()
        contexts = {c["context"] for group in data["sketch"] for c in group["contexts"]}
        is_drink = "juice" in [neighbor["word"] for neighbor in data["neighbors"]]
        return is_drink, "pour" in contexts, *{quote["source"] for quote in data["sentences"]}

    before, after = (True, True, "drink.conllu"), (False, False, "vehicle.conllu")
    assert seen() == before
    with ThreadPoolExecutor(1) as pool:
        rebuilding = pool.submit(rebuild)
        while not rebuilding.done():
            assert seen() in (before, after)
        rebuilding.result()
    assert seen() == after


def test_a_request_that_a_rebuild_overtakes_is_answered_from_the_new_build(
    client, folders, originals
):
    builds, loaded = client.app.state.builds, []

    def view(build):
        loaded.append(build)
        if len(loaded) == 1:
            wk.build(originals / "after-texts", folders[0], wordlike=False)
        return len(list(build.opened.corpus))

    assert builds.call(view, {"build": "before"}) == 1
    assert loaded[0] is not loaded[1]


def test_a_context_that_both_words_occur_in_is_not_called_one_word_s_only(connect, tmp_path):
    texts = small(tmp_path / "texts")
    more = sentence("roast", "dark", "coffee") * 40 + sentence("roast", "dark", "tea")
    (texts / "more.conllu").write_text(more, encoding="utf-8")
    wk.build(texts, tmp_path / "build", contexts="syntax", weighting="ppmi", select="none")
    client = connect([tmp_path / "build"])
    page = client.get("/pair?word=tea&other=coffee").text
    assert "only coffee" not in page
    cells = re.findall(r'<td[^>]*"typical of coffee">.*?</td>', page, re.DOTALL)
    address = re.search(r'href="([^"]*)"[^>]*>roast<', "".join(cells))[1]
    quoted = client.get(f"/api{html.unescape(address)}").json()["sentences"]
    assert {quote["word"] for quote in quoted} == {"tea", "coffee"}


def test_the_commonest_reading_comes_first_and_links_to_the_others(connect, tmp_path):
    texts = small(tmp_path / "texts")
    # "parked" is eight times a form of the verb, and five times an adjective.
    (texts / "more.conllu").write_text(sentence("drive", "parked", "car") * 5, encoding="utf-8")
    wk.build(texts, tmp_path / "build")
    client = connect([tmp_path / "build"])
    page = client.get("/word?word=parked").text
    assert "<bdi>park</bdi> <i>verb</i>" in page
    address = html.unescape(re.search(r'href="([^"]*)"><bdi>parked</bdi>, adjective', page)[1])
    assert "<bdi>parked</bdi> <i>adjective</i>" in client.get(address).text
    assert "function word" in client.get("/word?word=They").text
