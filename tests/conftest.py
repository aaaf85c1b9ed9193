import gzip

import openpyxl
import pytest
from corpora import write_prose
from esperanto import write_treebank

import wordkin as wk


@pytest.fixture(scope="session")
def users_files(tmp_path_factory):
    """What the pages and docstrings suppose that their reader has."""
    folder = tmp_path_factory.mktemp("reader")
    texts = write_prose(folder / "my-texts")
    built = wk.build(texts, folder / "my-thesaurus")
    wk.build(texts, folder / "other-thesaurus", recipe="lin")
    wk.export(built, folder / "vectors.txt", "word2vec(dimensions=5)")
    write_prose(folder / "novels", files=2)
    workbook = openpyxl.Workbook()
    for cell in ("comment", *(texts / "0-0.txt").read_text().split(". ")):
        workbook.active.append([cell])
    workbook.save(folder / "reviews.xlsx")
    vertical = "<s>\nDogs\tNNS\tdog\nbark\tVBP\tbark\n</s>\n" * 5
    (folder / "corpus.vert.gz").write_bytes(gzip.compress(vertical.encode()))
    (folder / "novels.csv").write_text("file,year\n0-0.txt,1850\n0-1.txt,1910\n")
    (folder / "SimLex-999.txt").write_text("car\tvan\t8\ncar\tsoup\t1\nsoup\tbroth\t9\n")
    (folder / "terms.txt").write_text("car\nsoup\n")
    write_treebank(folder / "treebank.conllu", 100)
    return folder
