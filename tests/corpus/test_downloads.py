"""Downloads, from a server of the test's own."""

import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from consumers import library
from corpus.samples import sentences, zipped

import wordkin as wk

BODIES = {
    "/a.zip?download=1": zipped({"a.txt": b"Dogs bark."}),
    "/a.txt?id=1": b"Dogs bark.",
    "/a.txt?id=2": b"Cats sleep.",
    **dict.fromkeys(["/slow.txt", "/stalled.txt", "/cut.txt"], b"Dogs bark."),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in BODIES:
            self.send_error(403 if "private" in self.path else 404)
            return
        body = BODIES[self.path]
        self.send_response(200)
        self.send_header(
            "Content-Length", str(len(body) + (self.path in ("/cut.txt", "/stalled.txt")))
        )
        self.end_headers()
        for byte in body:
            self.wfile.write(bytes([byte]))
            time.sleep(0.15 * (self.path == "/slow.txt"))
        if self.path == "/stalled.txt":
            self.rfile.read()  # until the client gives up

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def host():
    library("aiohttp")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_an_archive(host):
    assert sentences(f"http://{host}/a.zip?download=1") == ["Dogs bark ."]


def test_urls_differ_by_their_queries_and_show_no_secrets(host):
    corpus = wk.read_corpus([f"http://me:secret@{host}/a.txt?id={n}" for n in (1, 2)])
    assert sorted(sentences(corpus)) == ["Cats sleep .", "Dogs bark ."]
    assert all(re.fullmatch(rf"http://{host}/\?\w+/a\.txt", name) for name in corpus.files)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("absent", "404 Not Found"), ("private", "403 Forbidden"), ("cut", "not completed")],
)
def test_a_failure_names_its_reason_and_no_password(host, name, reason):
    with pytest.raises(wk.InputError, match=rf"//{host}/{name}\.txt: .*{reason}") as failure:
        wk.read_corpus(f"http://me:secret@{host}/{name}.txt")
    assert "secret" not in str(failure.value)


def test_only_a_stalled_download_times_out(host, monkeypatch):
    monkeypatch.setattr("wordkin.core.streams.LONGEST_STALL", 1)
    assert sentences(f"http://{host}/slow.txt") == ["Dogs bark ."]
    with pytest.raises(wk.InputError, match=r"stalled\.txt: the server sent nothing for 1 second"):
        wk.read_corpus(f"http://{host}/stalled.txt")
