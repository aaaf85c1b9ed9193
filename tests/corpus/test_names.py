import io
import os
import re
import sys
from unittest import mock

import pytest
from corpus.samples import FILES, sentences, write

import wordkin as wk


@pytest.fixture
def remote(monkeypatch):
    def opened(url, **_):
        if "absent" in url:
            raise FileNotFoundError(url)
        return io.BytesIO(b"Cats sleep." if url.endswith("2") else b"Dogs bark.")

    system = mock.Mock(open=opened)
    monkeypatch.setattr("fsspec.core.url_to_fs", lambda url: (system, url))


def test_urls_differ_by_their_queries_and_show_no_secrets(remote):
    corpus = wk.read_corpus([f"https://me:secret@example.invalid/a.txt?id={n}" for n in (1, 2)])
    assert sorted(sentences(corpus)) == ["Cats sleep .", "Dogs bark ."]
    assert all(re.fullmatch(r"https://example\.invalid/\?\w+/a\.txt", n) for n in corpus.files)
    other = wk.read_corpus("ftp://me:secret@example.invalid/a.txt")
    assert other.documents()["file"].to_list() == ["ftp://example.invalid/a.txt"]


@pytest.mark.parametrize("scheme", ["https", "ftp"])
def test_a_failure_shows_no_password(remote, scheme):
    with pytest.raises(wk.InputError, match=r"://example\.invalid/absent") as failure:
        wk.read_corpus(f"{scheme}://me:secret@example.invalid/absent.txt")
    assert "secret" not in str(failure.value)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8(tmp_path):
    names = (b"caf\xe8.conllu", b"caf\xe9.conllu", b"\xe9.pdf")
    paths = [write(tmp_path / "in", os.fsdecode(name), FILES["a.conllu"]) for name in names]
    wk.build([tmp_path / "in", paths[0]], tmp_path / "out", recipe="plain", min_count=1, threads=1)
    summary = wk.open_build(tmp_path / "out").manifest.corpus
    assert summary.files == [str(tmp_path / "in" / f"caf%{b}.conllu") for b in ("E8", "E9")]
    assert (summary.skipped, summary.tokens) == ([str(tmp_path / "in" / "%E9.pdf")], 28)
    with pytest.raises(wk.WordkinError):
        wk.write_conllu(wk.read_corpus(paths[0]), paths[0], threads=1)
