import io
import os
import sys
from unittest import mock

import pytest
from corpus.samples import FILES, write

import wordkin as wk


def test_a_remote_file_shows_no_password(monkeypatch):
    def opened(url):
        if "absent" in url:
            raise FileNotFoundError(url)
        return io.BytesIO(b"Dogs bark.")

    monkeypatch.setattr("fsspec.core.url_to_fs", lambda url: (mock.Mock(open=opened), url))
    corpus = wk.read_corpus("ftp://me:secret@example.invalid/a.txt")
    assert corpus.documents()["file"].to_list() == ["ftp://example.invalid/a.txt"]
    with pytest.raises(wk.InputError, match=r"://example\.invalid/absent") as failure:
        wk.read_corpus("ftp://me:secret@example.invalid/absent.txt")
    assert "secret" not in str(failure.value)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8(tmp_path):
    names = (b"caf\xe8.conllu", b"caf\xe9.conllu", b"\xe9.doc")
    paths = [write(tmp_path / "in", os.fsdecode(name), FILES["a.conllu"]) for name in names]
    wk.build([tmp_path / "in", paths[0]], tmp_path / "out", recipe="plain", min_count=1, threads=1)
    summary = wk.open_build(tmp_path / "out").manifest.corpus
    assert summary.files == [str(tmp_path / "in" / f"caf%{b}.conllu") for b in ("E8", "E9")]
    assert (summary.skipped, summary.tokens) == ([str(tmp_path / "in" / "%E9.doc")], 28)
    with pytest.raises(wk.WordkinError):
        wk.write_conllu(wk.read_corpus(paths[0]), paths[0], threads=1)
