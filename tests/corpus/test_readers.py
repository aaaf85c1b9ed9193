"""A reader from a user's own module."""

import pickle

import pytest
from corpus.samples import sentences, write, zipped

import wordkin as wk
from wordkin.corpus.corpus import shard_sources
from wordkin.corpus.formats import FORMATS


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(FORMATS, "_definitions", dict(FORMATS._definitions))
    monkeypatch.setattr("wordkin.core.registry.OUTSIDE_PACKAGES", set())


def register_chat():
    @wk.register_reader("chat", "CHAT")
    def chat(file, *, mark: str = ":"):
        """A message to a line."""
        file.chose("mark", mark)
        for line in file.lines():
            speaker, text = line.split(mark)
            yield text, {"Speaker": speaker, "length": len(text), "mood": None}


def test_a_reader_s_files_are_found_decoded_and_chosen_from(tmp_path):
    write(tmp_path, "plain.txt", "Fish swim.")
    archive = zipped({"a.chat": "Ann: Dogs bark.\r\nZoë: Cats sleep.".encode("cp1252")})
    path = write(tmp_path, "old.zip", archive)
    assert sentences(tmp_path) == ["Fish swim ."]
    register_chat()
    corpus = wk.read_corpus(tmp_path, where="speaker = 'Zoë' and length > 3")
    assert sentences(corpus) == ["Cats sleep ."]
    assert corpus.documents().select("name", "speaker").rows() == [(f"{path}/a.chat#2", "Zoë")]
    assert corpus.summary().choices["mark"] == {f"{path}/a.chat": ":"}
    assert wk.variants()["--format"]["chat(mark=:)"] == "A message to a line."


def test_settings_come_from_the_format_and_workers_need_no_reader(tmp_path):
    register_chat()
    corpus = wk.read_corpus(write(tmp_path, "a.log", "Ann> Dogs bark."), format="chat(mark=>)")
    (source,) = pickle.loads(pickle.dumps(list(shard_sources(corpus))))
    assert source.load().table["form"].to_list() == ["Dogs", "bark", "."]


def test_an_edited_reader_s_text_is_parsed_anew(tmp_path):
    path = write(tmp_path, "a.rot", b"\0\1.krab sgoD")
    keys = set()
    for reader in (lambda file: "No.", lambda file: (file.stream.read()[:1:-1].decode(), {})):
        wk.register_reader("backwards", ".rot", binary=True)(reader)
        keys |= {source.key for source in shard_sources(wk.read_corpus(path))}
    assert len(keys) == 2
    assert sentences(path) == ["Dogs bark ."]
    assert wk.read_corpus(path).documents()["name"].to_list() == [str(path)]


def test_a_reader_s_failure_names_the_file_and_can_be_skipped(tmp_path):
    register_chat()
    write(tmp_path, "a.chat", "Ann: Dogs bark.")
    bad = write(tmp_path, "b.chat", "No one speaks.")
    with pytest.raises(wk.InputError, match=r"b\.chat: the reader chat failed \(ValueError"):
        sentences(tmp_path)
    assert wk.read_corpus(tmp_path, skip_bad=True).summary().skipped == [str(bad)]


def test_mistakes_in_a_reader_are_named(tmp_path):
    with pytest.raises(wk.OptionError, match="already has the format 'csv'"):
        wk.register_reader("csv")(lambda file: "")
    with pytest.raises(wk.OptionError, match="needs a default"):
        wk.register_reader("paged")(lambda file, *, page: "")
    wk.register_reader("raw", ".raw")(lambda file: [b"Dogs bark."])
    with pytest.raises(wk.InputError, match="it gave bytes, not a text"):
        sentences(write(tmp_path, "a.raw", "Dogs bark."))
