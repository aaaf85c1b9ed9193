import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from plantations import DATED_NAMES, dated, large, small
from playwright.sync_api import expect, sync_playwright

import wordkin as wk
from wordkin.explorer.app import create_app

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    root = tmp_path_factory.mktemp("explorer")
    for name in ("before", "after"):
        texts = small(root / f"{name}-texts", swapped=name == "after")
        wk.build(texts, root / name, wordlike=False)
    return root


@pytest.fixture
def folders(originals, tmp_path):
    """Two builds of this test's own. In the second, tea and car have traded places."""
    return [shutil.copytree(originals / name, tmp_path / name) for name in ("before", "after")]


@pytest.fixture
def connect():
    clients = []

    def open_client(folders, access=None, address="http://localhost:8000"):
        clients.append(TestClient(create_app(folders, access), address).__enter__())
        return clients[-1]

    yield open_client
    for client in clients:
        client.__exit__(None, None, None)


@pytest.fixture
def client(connect, folders):
    return connect(folders)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture(scope="session")
def start_server():
    @contextmanager
    def start(root, names, wrapper=()):
        command = [*wrapper, sys.executable, "-m", "wordkin", "serve", *names, "--port", "0"]
        with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as server:
            try:
                yield re.search(r"http://127.0.0.1:\d+", server.stdout.readline().decode())[0]
            finally:
                server.terminate()

    return start


@pytest.fixture(scope="module")
def served(browser, start_server, originals, tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    for name in ("before", "after"):
        shutil.copytree(originals / name, root / name)
    for seed, (name, trade) in enumerate({"early": None, "late": {0: 60, 60: 0}}.items()):
        wk.build(large(root / f"{name}-texts", seed, trade), root / name, pos="NOUN")
    wk.build(dated(root / "dated-texts"), root / "dated", pos="NOUN", name_pattern=DATED_NAMES)
    with start_server(root, ["before", "after", "early", "late", "dated"]) as address:
        yield address, root


@pytest.fixture
def tab(browser, served):
    """Opens a page. A script's error, a dialog or a request to elsewhere fails the test."""
    (served[1] / "before" / "review.csv").unlink(missing_ok=True)
    context, faults = browser.new_context(base_url=served[0]), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    context.on("request", lambda r: r.url.startswith(served[0]) or faults.append(r.url))

    def open_tab(address):
        page = context.new_page()
        page.goto(address)
        return page

    yield open_tab
    context.close()
    assert faults == []
