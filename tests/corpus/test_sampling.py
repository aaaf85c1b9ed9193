import shutil

import pytest
from corpus.samples import write

import wordkin as wk

ENGLISH = "The dog is in the house and the cat is on the roof. "
SPANISH = "El perro está en la casa y el gato de los vecinos se fue por las calles. "


def tokens(*inputs, **options):
    return sum(shard.table.height for shard in wk.read_corpus(*inputs, **options))


@pytest.mark.parametrize("size", [None, 2000])
def test_a_foreign_minority_passes_however_it_is_filed(tmp_path, size):
    write(tmp_path, "z.txt", ENGLISH * 500)
    for number in range(30):
        write(tmp_path, f"{number}.txt", SPANISH)
    assert tokens(tmp_path, shard_bytes=size) == 14 * 500 + 18 * 30


def test_a_foreign_corpus_is_refused_at_once_unless_it_is_called_mixed(tmp_path):
    write(tmp_path / "texts", "a.txt", ENGLISH)
    write(tmp_path / "texts", "b.csv", "text\n" + f"{SPANISH}\n" * 20)
    archive = shutil.make_archive(tmp_path / "texts", "zip", tmp_path / "texts")
    texts = [ENGLISH, SPANISH * 20]
    for given in ({"inputs": tmp_path / "texts"}, {"inputs": archive}, {"texts": texts}):
        with pytest.raises(wk.InputError, match=r"pass --lang es\. .* --lang en-mixed"):
            wk.read_corpus(**given)
        assert tokens(**given, lang="en-mixed") == 14 + 18 * 20
