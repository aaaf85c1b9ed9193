"""The blend with a real, small encoder from the hub."""

import re
import sys
from pathlib import Path

import pytest
from consumers import library
from corpora import conllu, contents, write_prose

import wordkin as wk
from wordkin.pipeline.blend import language_of
from wordkin.similarity import encoder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BLEND = f"encoder(model={MODEL})"


@pytest.fixture
def texts(tmp_path):
    return write_prose(tmp_path / "texts", files=1)


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """The hub's client, with an empty cache of vectors."""
    library("sentence_transformers")
    hub = library("huggingface_hub")
    monkeypatch.setattr(hub.constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    return hub


@pytest.fixture
def encoded(monkeypatch):
    """Every text that reaches the model."""
    texts, encode = [], encoder._encode
    monkeypatch.setattr(encoder, "_encode", lambda *job: (texts.extend(job[-1]), encode(*job))[1])
    return texts


def cosine_in(thesaurus, word, other):
    return {s.name: s.value for s in thesaurus.explain(word, other).steps}["pretrained cosine"]


def test_cosines_are_the_librarys_and_the_manifest_names_the_model(texts, tmp_path):
    built = wk.build(texts, tmp_path / "out", blend=BLEND)
    model = library("sentence_transformers").SentenceTransformer(MODEL)
    for pair, prefix in ((("car", "soup"), ""), (("boil", "stir"), "to ")):
        a, b = model.encode([prefix + word for word in pair], normalize_embeddings=True)
        assert cosine_in(built, *pair) == pytest.approx(a @ b, abs=1e-3)
    named = wk.open_build(tmp_path / "out").manifest.recipe.blend
    assert re.fullmatch(rf"encoder\(model={MODEL}, revision=[0-9a-f]{{40}}\)", named)


def test_each_word_is_encoded_once_for_all_builds(texts, tmp_path, encoded, hub, monkeypatch):
    wk.build(texts, blend=BLEND, pos="NOUN")
    first = wk.build(texts, blend=BLEND)
    assert {"kettle", "to boil"} < set(encoded)
    assert len(encoded) == len(set(encoded))
    assert not any(b"kettle" in data for data in contents(tmp_path / "cache").values())
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.delattr(encoder.Encoder, "_load")
    assert wk.build(texts, blend=BLEND).to_frame().equals(first.to_frame())


def test_a_damaged_cache_only_costs_time(texts, tmp_path):
    first = wk.build(texts, blend=BLEND)
    for file in (tmp_path / "cache").rglob("*.parquet"):
        file.write_bytes(file.read_bytes()[:100])
    assert wk.build(texts, blend=BLEND).score("car", "van") == pytest.approx(
        first.score("car", "van"), abs=1e-3
    )


def test_a_model_in_a_folder(texts):
    folder = encoder._download(MODEL, None, wk.Executor())
    built = wk.build(texts, blend=f'encoder(model="{folder}")')
    assert cosine_in(built, "car", "truck") > cosine_in(built, "car", "soup")
    assert str(Path(folder)) in built.origin.recipe["blend"]


def refusal(texts, blend, **options):
    with pytest.raises(wk.WordkinError) as raised:
        wk.build(texts, texts.parent / "out", blend=blend, **options)
    assert not (texts.parent / "out").exists()
    return str(raised.value)


def test_offline_names_the_model_that_the_language_needs(texts, hub, tmp_path, monkeypatch):
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path / "empty"))
    assert f"Cannot download the model {encoder.ENGLISH_MODEL}" in refusal(texts, "encoder")
    assert encoder.MULTILINGUAL_MODEL in refusal(texts, "encoder", lang="es-mixed")


def test_a_wrong_name(texts, hub, monkeypatch):
    assert "neither a folder nor a model" in refusal(texts, "encoder(model=./no/such/folder)")
    assert "does not load as a sentence encoder" in refusal(texts, f'encoder(model="{texts}")')

    class NotFound(library("huggingface_hub.errors").RepositoryNotFoundError):
        __init__ = Exception.__init__

    def download(*_, **__):
        raise NotFound

    monkeypatch.setattr(hub, "snapshot_download", download)
    assert "some/typo is neither" in refusal(texts, "encoder(model=some/typo)")


def test_a_missing_extra(texts, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert "pip install sentence-transformers" in refusal(texts, "encoder")


def test_parsed_text_is_not_taken_for_english(texts, tmp_path):
    (tmp_path / "de.conllu").write_text(conllu("der/DET/2/det Hund/NOUN/0/root"))
    assert language_of(wk.read_corpus(tmp_path / "de.conllu")) is None
    assert language_of(wk.read_corpus(texts)) == "en"
