import shutil

import pytest
from fastapi.testclient import TestClient
from plantations import small

import wordkin as wk
from wordkin.explorer.app import create_app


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
