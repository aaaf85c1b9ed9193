import bz2
import gzip
import io
import lzma
import random
from pathlib import Path

import fsspec
import pytest
from corpus.samples import FILES, column, sentences, tarred, write, zipped, zstd

import wordkin as wk
from wordkin.core.files import BUILD_MARK
from wordkin.corpus.corpus import shard_sources

CONLLU = FILES["a.conllu"].encode()
CLUTTER = {
    ".DS_Store": b"\0\0\0\1Bud1",
    "README.md": b"Read me first.",
    "LICENSE": b"All rights reserved.",
    "paper.ps": b"%!PS",
    "scan": b"\x89PNG plain letters",
    "blob": random.Random(1).randbytes(3000),
    "metadata.csv": b"id,summary\n1,What this file is all about\n",
    "about.csv": b"file,summary\nstory.txt,What this file is all about\n",
    "export.tsv": b"word\tpos\tneighbor\tneighbor_pos\tscore\ncat\tNOUN\tdog\tNOUN\t0.5\n",
    "synonyms.txt": b"sofa => sofa, couch\ncat => cat, dog\n",
    "vectors.txt": b"2 2\ncat 0.1 0.2\ndog 0.3 -0.1\n",
    "export.jsonl": b'{"word":"cat","neighbors":[{"word":"dog","pos":"NOUN","score":0.5}]}',
    "lin.txt": b"(cat (desc 3) (sims\ndog\t0.5\n))\n",
    "export.html": b'<meta name="generator" content="wordkin"><p>cat, dog</p>',
    "stats.xml": b"<treebank>Some figures</treebank>",
}


PACKED = {
    "a.conllu.gz": gzip.compress(CONLLU),
    "a.conllu.bz2": bz2.compress(CONLLU),
    "a.CONLLU.XZ": lzma.compress(CONLLU),
    "a.conllu.zst": zstd(CONLLU),
    "a.zip": zipped({"in/a.conllu.gz": gzip.compress(CONLLU), "__MACOSX/in/._a.conllu": b"\0"}),
    "a.tar.gz": tarred({"./a.conllu": CONLLU}),
}


@pytest.mark.parametrize("name", PACKED)
def test_packed_files_from_a_disk_a_pipe_or_a_url(tmp_path, monkeypatch, name):
    expected = sentences(write(tmp_path, "plain.conllu", CONLLU))
    assert sentences(write(tmp_path, name, PACKED[name])) == expected
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PACKED[name])))
    piped = wk.read_corpus("-")
    assert sentences(piped) == sentences(piped) == expected
    folder = f"memory://{tmp_path.name}"
    for file, data in {name: PACKED[name], "README": b"Read me"}.items():
        fsspec.filesystem("memory").pipe(f"{folder}/{file}", data)
    for url in (folder, f"{folder}/{name}", f"{folder}/a.*"):
        assert sentences(url) == expected


@pytest.mark.parametrize("name", PACKED)
def test_a_packed_file_that_is_cut_short_is_named(tmp_path, name):
    with pytest.raises(wk.InputError, match=f"Cannot read .*{name}"):
        column(write(tmp_path, name, PACKED[name][:-40]))


def test_expansion_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr("wordkin.core.streams.FREE_BYTES", 1000)
    text = b"ha ha\n\n" * 200_000
    bombs = {"a.txt.bz2": bz2.compress(text), "a.tgz": tarred({"a.txt": text})}
    for name, data in (bombs | dict.fromkeys(["a.zip", "a.xlsx"], zipped({"a.txt": text}))).items():
        with pytest.raises(wk.InputError, match=f"{name} expands to over 200 times"):
            list(shard_sources(wk.read_corpus(write(tmp_path, name, data))))


def test_what_is_not_corpus_is_skipped_and_named(tmp_path):
    files = CLUTTER | {"story.txt": b"Dogs bark.", "authors/chapter": b"Cats sleep."}
    for name, data in (files | {f"old/{BUILD_MARK}": b"", "old/a.txt": b"No."}).items():
        write(tmp_path / "texts", name, data)
    corpus = wk.read_corpus(tmp_path / "texts")
    assert sentences(corpus) == ["Cats sleep .", "Dogs bark ."]
    assert {Path(file).name for file in corpus.summary().skipped} == {*CLUTTER, "old"}
    archive = wk.read_corpus(write(tmp_path, "texts.zip", zipped(files)))
    assert sentences(archive) == ["Cats sleep .", "Dogs bark ."]
    assert {Path(file).name for file in archive.summary().skipped} == {*CLUTTER}


def test_a_folder_with_each_text_twice_gives_it_once(tmp_path):
    for name in ("a.conllu", "a.txt"):
        write(tmp_path, name, FILES[name])
    assert wk.read_corpus(tmp_path, format="conllu").files == (str(tmp_path / "a.conllu"),)
    assert wk.read_corpus(tmp_path).summary().skipped == [str(tmp_path / "a.txt")]
    assert "NOUN" in column(tmp_path / "a.conllu", format="text", parser="none")


def test_links_and_repeated_names_lead_to_each_file_once(tmp_path):
    path = write(tmp_path, "in/a.txt", "Dogs bark.")
    try:
        for name, target in {"in/loop": tmp_path, "b.txt": path, "c.txt": "c.txt"}.items():
            (tmp_path / name).symlink_to(target)
    except OSError:
        pytest.skip("symbolic links need a privilege here")
    assert sentences([tmp_path, path, tmp_path / "in" / "*.txt"]) == ["Dogs bark ."]


@pytest.mark.parametrize(
    ("name", "data"),
    [("z.txt", b"\xc3\xa9\n\xe9 "), ("z.txt.gz", b"\x1f\x8bnot really"), ("z.zip", b"PK\3\4")],
)
def test_one_unreadable_file_is_named_before_anything_is_parsed(tmp_path, name, data):
    write(tmp_path, "a.txt", "Dogs bark.")
    write(tmp_path, name, data)
    with pytest.raises(wk.InputError, match=name):
        wk.read_corpus(tmp_path)


def test_mistakes_name_their_repair(tmp_path):
    path = write(tmp_path, "a.txt", "Dogs bark.")
    for inputs, options, message in [
        (tmp_path / "none.txt", {}, "No such file"),
        (write(tmp_path, "a.dat", "Dogs bark."), {}, "say what it is with --format"),
        (write(tmp_path, "rich.txt", r"{\rtf1 Dogs}"), {}, "is not text"),
        (write(tmp_path, "in/a.doc", "").parent, {}, "Found no corpus files. Skipped: .*a.doc"),
        (write(tmp_path, "ep/a.es", "Hola.").parent, {}, "--format text"),
        (path, {"column": "text"}, "--column does not apply to text files"),
        ("nowhere://a.txt", {}, "Cannot read nowhere://a.txt"),
    ]:
        with pytest.raises(wk.WordkinError, match=message):
            wk.read_corpus(inputs, **options)


def test_files_that_were_not_utf8_are_named(tmp_path):
    write(tmp_path, "a.txt", "A café.")
    path = write(tmp_path, "b.txt", "A café.".encode("cp1252"))
    corpus = wk.read_corpus(tmp_path)
    assert sentences(corpus) == ["A café ."] * 2
    assert corpus.summary().encodings == {str(path): "cp1252"}


@pytest.mark.parametrize(
    "text",
    [
        "\tAn indented paragraph.\n\tAnd another one.\n",
        "Yes, no\nmaybe, so\n",
        "# A heading\n\n1 thing\n2 things\n",
        "<Applause>\nThank you all.\n",
        "dogs bark\ncats sleep\nbirds sing\nfish swim\n",
    ],
)
def test_odd_prose_is_still_prose(tmp_path, text):
    (source,) = shard_sources(wk.read_corpus(write(tmp_path, "a.txt", text)))
    assert source.format.name == "text"


def test_a_build_s_own_files_are_not_read_as_text(tmp_path):
    inner = write(tmp_path, "old/data/tokens/a.txt", "Cats sleep.")
    write(tmp_path, f"old/{BUILD_MARK}", "")
    for path in (tmp_path / "old", tmp_path / "old" / "data", inner):
        with pytest.raises(wk.InputError, match=r"wk\.open_build\('.*old'\)\.corpus"):
            wk.read_corpus(path)
    write(tmp_path, "data/a.txt", "Dogs bark.")
    assert sentences(tmp_path / "**" / "*.txt") == ["Dogs bark ."]


@pytest.mark.parametrize(("name", "header"), [("a.txt", ""), ("a.tsv", "text\n")])
def test_xml_s_entities_in_raw_text_are_their_marks(tmp_path, name, header):
    escaped = "Acme &lt;ACM&gt; bought R&amp;D, and said &quot;cut&copy&quot; twice."
    plain = write(tmp_path, "plain.txt", 'Acme <ACM> bought R&D, and said "cut&copy" twice.')
    assert sentences(write(tmp_path, name, header + escaped)) == sentences(plain)
