"""A text file's lines are separate items, or wrapped prose."""

import textwrap

import pytest
from annotation.tables import sentences

import wordkin as wk

ITEMS = ["blue cotton shirt", "oak dining table", "small brass lamp", "wool winter scarf"]
REMARKS = ["nice colour but it faded in a month", "too small", "i would order it again", "broke"]
PROSE = (
    "The miller sold the old horse to a farmer from the next valley. Nobody in the village had "
    "thought that he would part with it, and his daughter wept for a week. "
) * 4


def read(tmp_path, text, **options):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    corpus = wk.read_corpus(tmp_path / "a.txt", **options)
    found = [sentence for shard in corpus for sentence in sentences(shard.table)]
    return found, list(corpus.summary().choices.get("format", {}).values())


@pytest.mark.parametrize("shard_bytes", [None, 50])
@pytest.mark.parametrize("items", [ITEMS, REMARKS, [item.title() for item in ITEMS]])
def test_an_item_to_a_line(tmp_path, items, shard_bytes):
    found = read(tmp_path, "\n".join(items * 3), shard_bytes=shard_bytes)
    assert found == (items * 3, ["text(lines=separate)"])


@pytest.mark.parametrize("width", [25, 45, 72])
def test_wrapped_prose_joins(tmp_path, width):
    whole, chosen = read(tmp_path, PROSE)
    assert (len(whole), chosen) == (8, [])
    assert read(tmp_path, textwrap.fill(PROSE, width)) == (whole, ["text(lines=wrapped)"])


def test_a_wrapped_transcript_in_an_unlisted_language_joins(tmp_path):
    words = "mylläri myi vanhan hevosen naapurilaakson talonpojalle eikä kukaan uskonut sitä " * 9
    assert read(tmp_path, textwrap.fill(words, 70), lang="fi")[0] == [words.strip()]


def test_the_user_overrides_the_mode(tmp_path):
    assert read(tmp_path, "\n".join(ITEMS), format="text(lines=wrapped)") == ([" ".join(ITEMS)], [])
    wrapped = textwrap.fill("the miller sold the old horse to the farmer", 16)
    assert read(tmp_path, wrapped, format="text(lines=separate)")[0] == wrapped.split("\n")


@pytest.mark.parametrize("lines", ["separate", "wrapped"])
def test_no_shard_ends_within_a_broken_word(tmp_path, lines):
    text, format = "We built a new hos-\n\npital.\n\n" * 3, f"text(lines={lines})"
    found, _ = read(tmp_path, text, format=format, shard_bytes=10)
    assert found == ["We built a new hospital ."] * 3
