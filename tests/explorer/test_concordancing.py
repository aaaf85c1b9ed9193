"""The pages of a concordance and a sketch."""

import csv
import io
import re
from html import unescape

from plantations import HOSTILE

import wordkin as wk


def test_the_api_gives_what_python_does(client, folders):
    data = client.get("/api/concordance", params={"q": "hot *", "sort": "right", "start": 3}).json()
    found = wk.concordance(folders[0], "hot *", sort="right", start=3)
    assert (data["count"], data["total"]) == (13, 13)
    assert [line["match"] for line in data["lines"]] == [line.match for line in found]
    data = client.get("/api/sketch", params={"word": "teas", "other": "coffee"}).json()
    assert data["relations"] == wk.sketch(folders[0], "tea", "coffee").to_dict()["relations"]


def test_every_count_on_a_sketch_page_opens_so_many_lines(client):
    page = client.get("/sketch", params={"word": HOSTILE, "other": "coffee"}).text
    assert HOSTILE not in page
    links = re.findall(r'href="(/concordance[^"]+)" aria-label="[^"]+">(\d+)<', page)
    assert len(links) == 22
    for address, count in links:
        assert client.get(f"/api{unescape(address)}").json()["count"] == int(count)


def test_a_sketch_of_some_documents_leads_to_their_lines(client):
    drinks = {"where": "name like '%drink%'"}
    unseen = client.get("/api/sketch", params={"word": "car", **drinks}).json()
    assert (unseen["count"], unseen["relations"]) == (0, [])
    page = client.get("/sketch", params={"word": "they", **drinks}).text
    links = re.findall(r'href="(/concordance[^"]+)" aria-label="[^"]+">(\d+)<', page)
    assert int(links[0][1]) == 26
    for address, count in links:
        assert client.get(f"/api{unescape(address)}").json()["count"] == int(count)


def test_the_download_has_all_the_lines(client):
    page = client.get("/concordance", params={"q": "the", "start": 20}).text
    saved = client.get(unescape(re.search(r'href="([^"]+)" download', page)[1]))
    rows = list(csv.DictReader(io.StringIO(saved.content.decode("utf-8-sig"))))
    assert [row["match"] for row in rows] == ["the"] * 50


def test_a_mistake_keeps_the_form(client):
    answer = client.get("/concordance", params={"q": "tea", "where": "yaer < 1"})
    assert answer.status_code == 400
    assert 'name="where" value="yaer &lt; 1"' in answer.text


def test_a_shared_build_shows_no_text(connect, folders, tmp_path):
    wk.export(wk.load(folders[0]), tmp_path / "shared", "share")
    client = connect([tmp_path / "shared"])
    for address in (
        "concordance",
        "concordance?q=tea",
        "concordance?q=*&to=csv",
        "sketch?word=tea",
    ):
        for answer in (client.get(f"/{address}"), client.get(f"/api/{address}")):
            assert "holds no corpus text" in answer.text
            assert "poured" not in answer.text
