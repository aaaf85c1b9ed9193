"""Pages that set two builds side by side, and the links between them."""

import html
import re
import shutil
import sys
import time
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest
from plantations import large, sentence, small

import wordkin as wk


def link(page, text):
    return html.unescape(re.search(rf'href="([^"]*)"[^>]*>(<bdi>)?{text}', page.text)[1])


def builds_in(address):
    query = parse_qs(urlsplit(address).query)
    return query["build"] + query["against"]


@pytest.mark.parametrize("pair", [["before", "after"], ["after", "before"], ["third", "after"]])
def test_the_top_link_keeps_the_pair_of_builds_and_their_order(connect, folders, tmp_path, pair):
    client = connect([*folders, shutil.copytree(folders[0], tmp_path / "third")])
    compared = client.get("/compare?word=tea&build={}&against={}".format(*pair))
    entry = client.get(link(compared, pair[1] + "</a>"))
    further = client.get(link(entry, "Every sense"))
    missing = client.get("/compare?word=cofee&build={}&against={}".format(*pair))
    for page in (compared, entry, further, missing):
        assert builds_in(link(page, "Changes")) == pair
    assert builds_in(link(missing, "coffee")) == pair


def test_a_word_that_one_build_lacks_leads_to_its_entry(connect, folders, tmp_path):
    texts = small(tmp_path / "texts")
    more = sentence("pour", "hot", "cocoa") * 6 + sentence("cocoa", "hot", "tea") * 5
    (texts / "more.conllu").write_text(more, encoding="utf-8")
    wk.build(texts, tmp_path / "later", wordlike=False)
    client = connect([folders[0], tmp_path / "later"])
    page = client.get("/compare?word=cocoa")
    assert "New in the second" in page.text
    assert "Seen 6 times" in client.get(link(page, "an entry in later")).text
    assert "<i>verb</i>" in client.get(link(page, "cocoa</bdi>, verb")).text
    assert "Gone from the second" in client.get("/compare?word=cocoa&build=later").text
    data = client.get("/api/compare?word=cocoa")
    assert (data.status_code, data.json()["only_in"]) == (404, "second")
    assert "In the first build" in data.json()["error"]


def test_every_changed_word_can_be_reached(connect, tmp_path):
    folders = [tmp_path / name for name in "ab"]
    for seed, folder in enumerate(folders):
        wk.build(large(tmp_path / f"texts{seed}", seed), folder, contexts="syntax", pos="NOUN")
    expected = wk.changes(*map(wk.open_build, folders)).items["word"].to_list()
    client, address, seen = connect(folders), "/changes?pos=NOUN", []
    while (page := client.get(address)).status_code == 202:
        time.sleep(0.1)
    while True:
        seen += re.findall(r'<th scope="row"><a [^>]*>([\w ]+)', page.text)
        if ">Next<" not in page.text:
            break
        page = client.get(link(page, "Next"))
    assert seen == expected
    before = (len(expected) - 1) // 50 * 50
    assert f"Words {before - 49} to {before} of" in client.get(link(page, "Previous")).text


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_ten_builds_are_served_with_few_open_files(users_files, tmp_path, start_server):
    # Half of the 256 that macOS allows, as these builds have fewer parts of speech than most.
    names = [f"b{number}" for number in range(10)]
    for name in names:
        shutil.copytree(users_files / "my-thesaurus", tmp_path / name)
    limited = ["sh", "-c", 'ulimit -n 128 && exec "$@"', "sh"]
    with (
        start_server(tmp_path, names, limited) as address,
        httpx2.Client(base_url=address) as client,
    ):
        for name in names:
            for _ in range(600):
                if client.get(f"/api/home?build={name}").json()["indexed"]:
                    break
                time.sleep(0.1)
            else:
                pytest.fail(f"{name} was not indexed")
            assert client.get(f"/pair?word=car&other=van&build={name}").status_code == 200
