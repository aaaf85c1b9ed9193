"""Each stated limit, at its real size, refuses within a cap on memory."""

import gzip
import os
import subprocess
import sys

import pytest
from corpora import write_prose
from corpus.samples import write

import wordkin as wk

READER = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
import wordkin as wk
from wordkin.corpus.corpus import shard_sources
for path in sys.argv[1:]:
    try:
        for source in shard_sources(wk.read_corpus(path, parser="none")):
            pass
    except wk.InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_limits_hold_under_a_gigabyte(tmp_path):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    files = {
        # Gzip members may follow one another: these unpack to 4 GB.
        "bomb.txt.gz": (gzip.compress(b"ha ha\n\n" * 600_000) * 1000, "expands to over 200 times"),
        "line.txt": (b"x" * (20 << 20), "without a break"),
        "line.jsonl": (b'"' + b"x" * (70 << 20), "the line is over 64 MB"),
        "deep.tei": (b"<TEI>" + b"<hi>" * 2_000_000, "256 deep"),
        "deep.html": (b"<html>" + b"<div>" * 2_000_000, "deep"),
        "deep.xml": (b"<bncDoc><wtext>" + b"<hi>" * 2_000_000, "256 deep"),
        "laughs.tei": (f'<!DOCTYPE TEI [<!ENTITY e0 "ha ">{laughs}]><TEI>&e10;</TEI>', "entity"),
    }
    paths = [write(tmp_path, name, data) for name, (data, _) in files.items()]
    result = subprocess.run(
        [sys.executable, "-c", READER, *paths],
        env=os.environ | {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    for line, (name, (_, problem)) in zip(result.stdout.splitlines(), files.items(), strict=True):
        assert name in line
        assert problem in line


def test_choosing_documents_stays_within_the_memory(tmp_path, monkeypatch):
    corpus = wk.read_corpus(write_prose(tmp_path / "texts"))
    sentences, documents = corpus.summary().sentences, corpus.documents()["name"]
    monkeypatch.setattr("wordkin.corpus.document_index._SENTENCE_BYTES", 2 * 10**9 // sentences)
    with pytest.raises(wk.OptionError, match="Choosing documents needs about"):
        wk.build(corpus.without_duplicates(), tmp_path / "out", memory="2GB")
    # Whole documents are chosen without a row for each sentence.
    wk.build(corpus.subset(documents[:2]), tmp_path / "out", memory="2GB")
    assert wk.open_build(tmp_path / "out").manifest.corpus.documents == 2
