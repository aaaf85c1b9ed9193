import socket
import subprocess
import sys

import pytest

import wordkin as wk
from wordkin.explorer.guard import Access

DECISION = {"word": "tea", "neighbor": "coffee", "decision": "accept"}


def test_only_the_server_s_own_names_are_answered(client):
    own = ["localhost:8000", "127.0.0.1", "[::1]:8000", "LOCALHOST"]
    others = ["other.test", "localhost.other.test", "other.test@localhost", "192.0.2.1", "[", ""]
    statuses = [client.get("/", headers={"host": host}).status_code for host in own + others]
    assert statuses == [200] * len(own) + [400] * len(others)


def test_writes_from_other_origins_are_refused(client, folders):
    for headers, status in [
        ({"origin": "http://other.test"}, 403),
        ({"origin": "http://localhost:9000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"content-type": "text/plain"}, 415),
    ]:
        assert client.post("/api/decision", json=DECISION, headers=headers).status_code == status
    assert not (folders[0] / "review.csv").exists()
    own = {"origin": "http://localhost:8000", "sec-fetch-site": "same-origin"}
    assert client.post("/api/decision", json=DECISION, headers=own).status_code == 200


def test_requests_are_bounded(client):
    assert client.get("/word", params={"word": "a" * 60_001}).status_code == 414
    huge = DECISION | {"word": "a" * (1 << 20)}
    assert client.post("/api/decision", json=huge).status_code == 413
    assert client.post("/api/decision", content=iter([b"{}"])).status_code == 411


def test_pages_may_run_only_their_own_scripts(client):
    assert "script-src 'self';" in client.get("/").headers["content-security-policy"]
    assert client.get("/static/%2e%2e/app.py").status_code == 404


def test_a_token_is_made_for_any_server_that_others_can_reach():
    assert Access().token is None
    assert Access("::1").token is None
    for access in (Access("0.0.0.0"), Access(""), Access(names=("words.test",))):
        assert len(access.token) >= 32


def test_beyond_loopback_everything_needs_the_token(connect, folders):
    client = connect(folders, Access("0.0.0.0", "sesame", ("words.test",)), "http://words.test")
    for path in ("/", "/api/about", "/static/style.css", "/api/openapi.json", "/?token=sésame"):
        assert client.get(path).status_code == 401
    assert client.post("/api/decision", json=DECISION).status_code == 401
    assert "needs a token" in client.get("/api/about").json()["error"]
    assert client.get("/about").headers["content-type"].startswith("text/html")
    assert client.get("/api/about", headers={"authorization": "Bearer sesame"}).status_code == 200
    entered = client.get("/word?word=tea&token=sesame")
    assert (entered.status_code, str(entered.url)) == (200, "http://words.test/word?word=tea")
    assert client.post("/api/decision", json=DECISION).status_code == 200
    assert client.get("/", headers={"host": "other.test"}).status_code == 400


def test_a_port_in_use_gets_a_message(folders):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(wk.OptionError, match=f"Cannot listen on 127.0.0.1, port {port}"):
            wk.serve(folders, port=port)


def test_help_loads_no_web_library():
    code = "import sys, wordkin.cli; print({'fastapi', 'uvicorn', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8") == "set()\n"
