import gzip

import numpy as np
import pytest
from lists import lists_of, thesaurus_of

import wordkin as wk

# The first number's bytes are a line feed and a space, which also end lines and keys.
ODD = np.frombuffer(b"\n \x80\x3f", "<f4")[0]
VECTORS = {"pick_up": [ODD, 0], "lift": [1, 0.1], "café": [1, 1], "sing": [0.1, 1]}


def vectors(binary, suffix="", ending=b"\n"):
    def spelled(vector):
        return np.array(vector, "<f4").tobytes() if binary else " ".join(map(str, vector)).encode()

    rows = (
        f"{key}{suffix} ".encode() + spelled(vector) + ending for key, vector in VECTORS.items()
    )
    return b"4 2\n" + b"".join(rows)


@pytest.mark.parametrize(
    ("name", "data", "pos"),
    [
        ("a (1).txt", vectors(False, ending=b" \r\n"), "_"),
        ("a.bin", vectors(True), "_"),
        ("a.bin.gz", gzip.compress(vectors(True, "|VERB", b""), mtime=0), "VERB"),
    ],
    ids=["text", "binary", "tagged"],
)
def test_word2vec_files(tmp_path, name, data, pos):
    (tmp_path / name).write_bytes(data)
    thesaurus = wk.open_thesaurus(tmp_path / name)
    assert lists_of(thesaurus)["pick up", pos] == ["lift", "café", "sing"]
    assert thesaurus.score("pick up", "café") == pytest.approx(0.5**0.5)
    assert len(wk.open_thesaurus(f'word2vec("{tmp_path / name}", max_words=2)')) == 2


def test_an_export_comes_back_and_gives_a_wordnet_thesaurus_its_words(tmp_path):
    thesaurus = thesaurus_of({"buy": "sell purchase qqq"}, pos="VERB")
    wk.export(thesaurus, to="tsv", path=tmp_path / "a.tsv")
    assert lists_of(wk.open_thesaurus(tmp_path / "a.tsv")) == lists_of(thesaurus)
    wordnet = wk.open_thesaurus(f'wordnet("{tmp_path / "a.tsv"}", measure=path)')
    assert (len(wordnet), wordnet.similar("buy")[0][:3]) == (3, ("purchase", "VERB", 1))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a thesaurus in a known format"),
        (b"Once upon a time", "not a thesaurus in a known format"),
        (b"2 2\na 1 2\nb 1\n", "line 3: expected a word and 2 numbers"),
        (b"1 2\na 1 nan\n", "NaN"),
        (vectors(True)[:-5], "ends after 3 of its 4"),
    ],
)
def test_a_bad_file_is_named(tmp_path, data, message):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(wk.InputError, match=message):
        wk.open_thesaurus(tmp_path / "file")
