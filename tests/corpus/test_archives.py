"""An archive equals its folder, and damage to any container is an error that names it."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from pathlib import Path

import pytest
from corpus.samples import FILES, sentences, tarred, write, zipped, zstd

import wordkin as wk
from wordkin.core.files import BUILD_MARK
from wordkin.corpus.corpus import shard_sources

TEXTS = {"a.txt": b"Dogs bark.\n", "b.txt": b"Cats sleep.\n", "c.txt": b"Birds sing.\n"}
PLAIN_TAR = gzip.decompress(tarred(TEXTS))
FOLDER = {
    "bank/a.txt": FILES["a.txt"].encode(),  # which comes before its twin in a tar
    "bank/a.conllu": FILES["a.conllu"].encode(),
    "story.txt": b"Dogs bark.",
    "about.csv": b"name,summary\nstory,What this file is all about\n",
    "README": b"Read me first.",
    "old/notes.txt": b"Not this.",
    f"old/{BUILD_MARK}": b"",
    "more.zip": zipped({"deep.tgz": tarred({"fish.txt": b"Fish swim."})}),
}


def text_of(path):
    sources = shard_sources(wk.read_corpus(path, parser="none", lang="en-mixed"))
    return b"".join(piece.data for each in sources for piece in each.source.pieces)


@pytest.mark.parametrize("options", [{}, {"format": "conllu"}])
@pytest.mark.parametrize(("name", "pack"), [("all.zip", zipped), ("all.tgz", tarred)])
def test_an_archive_equals_its_folder(tmp_path, name, pack, options):
    for member, data in FOLDER.items():
        write(tmp_path / "all", member, data)
    paths = tmp_path / "all", write(tmp_path, name, pack(FOLDER))
    folder, archive = (wk.read_corpus(path, **options) for path in paths)
    assert sorted(sentences(archive)) == sorted(sentences(folder))
    assert len(sentences(archive)) == (2 if options else 4)
    read = [sorted(Path(file).name for file in c.summary().files) for c in (folder, archive)]
    assert read[0] == read[1]


def test_of_two_members_with_one_name_the_later_counts(tmp_path):
    with tarfile.open(write(tmp_path, "a.tar", PLAIN_TAR), "a") as archive:
        archive.add(write(tmp_path, "new", "Dogs howl.\n"), "a.txt")
    assert sorted(text_of(tmp_path / "a.tar").split()[::2]) == [b"Birds", b"Cats", b"Dogs"]
    assert b"howl" in text_of(tmp_path / "a.tar")


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 0x40]) + data[place + 1 :]


@pytest.mark.parametrize(
    "data",
    [
        flipped(PLAIN_TAR, 1024),  # the second header
        PLAIN_TAR[:1024] + bytes(512) + PLAIN_TAR[1536:],
        *(PLAIN_TAR[:end] for end in (515, 1024, 1200)),
    ],
    ids=["flipped", "zeroed", "cut in a file", "cut between files", "cut in a header"],
)
def test_a_damaged_tar_is_refused_before_any_parsing(tmp_path, data):
    with pytest.raises(wk.InputError, match=r"Cannot read .*a\.tar"):
        wk.read_corpus(write(tmp_path, "a.tar", data))


CONTAINERS = {
    "a.zip": zipped(TEXTS),
    "a.tgz": tarred(TEXTS),
    **{
        f"a.txt.{suffix}": b"".join(map(pack, TEXTS.values()))
        for suffix, pack in (("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress))
    },
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_no_flipped_byte_changes_the_text_in_silence(tmp_path, name):
    whole, refused = b"".join(TEXTS.values()), 0
    assert text_of(write(tmp_path, name, CONTAINERS[name])) == whole
    for place in range(10, len(CONTAINERS[name])):
        try:
            text = text_of(write(tmp_path, name, flipped(CONTAINERS[name], place)))
        except wk.InputError as error:
            refused += name in str(error)
        else:
            assert text == whole, place
    assert refused > 20


def test_a_damaged_later_frame_of_zstd_is_refused(tmp_path):
    data = zstd(TEXTS["a.txt"]) + flipped(zstd(TEXTS["b.txt"]), 0)
    with pytest.raises(wk.InputError, match=r"a\.txt\.zst"):
        text_of(write(tmp_path, "a.txt.zst", data))


def test_a_cut_zip_is_not_taken_for_the_zip_inside_it(tmp_path):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("inner.zip", zipped(TEXTS))
        archive.writestr("z.txt", "Fish swim.")
    with pytest.raises(wk.InputError, match=r"a\.zip: its directory is damaged"):
        wk.read_corpus(write(tmp_path, "a.zip", data.getvalue()[:-30]))


def test_archives_inside_one_another_share_the_limit_on_expansion(tmp_path, monkeypatch):
    monkeypatch.setattr("wordkin.core.streams.FREE_BYTES", 1 << 20)
    inner = zipped({"a.txt": b"ha ha\n\n" * 100_000})
    path = write(tmp_path, "a.zip", zipped({f"{n}.zip": inner for n in range(20)}))
    with pytest.raises(wk.InputError, match=r"a\.zip expands to over 200 times"):
        wk.read_corpus(path)
