"""The review's addresses, as a program uses them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import wordkin as wk


def decide(client, word, neighbor, decision):
    body = {"word": word, "neighbor": neighbor, "decision": decision}
    return client.post("/api/decision", json=body)


def test_decisions_reach_the_file_the_queue_and_the_download(client, folders):
    assert "unreviewed" in client.get("/api/synonyms").json()["error"]
    queue = "/api/review?words=car&k=3"
    first = client.get(queue).json()["current"]
    assert decide(client, first["neighbor"], "car", "one-way").status_code == 200
    assert wk.open_build(folders[0]).review.decisions()[0][:3] == (
        first["neighbor"],
        "car",
        "one-way",
    )
    assert client.get(queue).json()["current"]["at"] == 1
    assert client.get(f"{queue}&after=2").json()["current"]["at"] == 1
    assert client.get("/api/synonyms").text == f"{first['neighbor']} => {first['neighbor']}, car\n"
    decide(client, "car", first["neighbor"], "undecided")
    assert client.get(queue).json()["current"] == first


@pytest.mark.parametrize(
    "body",
    [
        b'{"word": "tea", "neighbor": "tea", "decision": "accept"}',
        b'{"word": "tea", "neighbor": "zebra", "decision": "accept"}',
        b'{"word": "tea", "neighbor": "\\ud800", "decision": "accept"}',
        b'{"word": "tea", "neighbor": "car", "decision": "maybe"}',
        b"[" * 5000,
        b"\xff",
        b"",
    ],
    ids=range(7),
)
def test_a_bad_decision_is_refused(client, folders, body):
    answer = client.post(
        "/api/decision", content=body, headers={"content-type": "application/json"}
    )
    assert answer.status_code in (400, 404)
    assert answer.json()["error"]
    assert wk.open_build(folders[0]).review.decisions() == []


def test_two_servers_at_once_lose_no_decision(connect, folders):
    clients = [connect(folders), connect(folders)]
    pairs = [(a, b) for a in ("tea", "coffee", "juice") for b in ("car", "truck", "van", "café")]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda at: decide(clients[at % 2], *pairs[at], "reject"), range(len(pairs))))
    assert {d[:2] for d in wk.open_build(folders[0]).review.decisions()} == set(pairs)


def test_a_write_that_did_not_see_the_present_state_is_refused(client, folders):
    decide(client, "car", "van", "accept")
    stale = {"word": "van", "neighbor": "car", "decision": "reject", "seen": "undecided"}
    fresh = {"word": "tea", "neighbor": "juice", "decision": "reject", "seen": "undecided"}
    for action, body in (("decision", stale), ("decisions", {"changes": [fresh, stale]})):
        answer = client.post(f"/api/{action}", json=body)
        assert (answer.status_code, answer.json()["conflict"]) == (409, True)
        assert "is now accepted" in answer.json()["error"]
    assert [d[:3] for d in wk.open_build(folders[0]).review.decisions()] == [
        ("car", "van", "accept")
    ]


@pytest.mark.parametrize("mark", [",", ", ", ";", "\r\n", "\t"])
def test_words_without_an_entry_are_named_and_the_others_reviewed(client, mark):
    data = client.get("/api/review", params={"words": mark.join(["zebra", "Cars"]), "k": 3}).json()
    assert data["missing"] == ["zebra"]
    assert [pair["word"] for pair in data["nearby"]] == ["car"] * 3
    assert client.get("/api/review?words=zebra").json()["candidates"] == 0


def test_a_pair_is_shown_even_if_the_queue_or_the_build_lacks_it(client):
    for word, has_evidence in (("car", True), ("zebra", False)):
        address = f"review?words=tea&k=1&word={word}&neighbor=van"
        data = client.get(f"/api/{address}").json()
        assert (data["current"]["word"], data["current"]["at"]) == (word, None)
        assert bool(data["evidence"]) == has_evidence
        assert "not among these candidates" in client.get(f"/{address}").text
        assert client.get(f"/api/{address}&onward=true").json()["current"]["at"] == 0
