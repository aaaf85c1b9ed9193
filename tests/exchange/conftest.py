import shutil

import pytest

import wordkin as wk

# A sentence for each subject, verb and object.
CLAUSES = {
    "private-one": ["cat,chase,mouse", "cat,eat,fish", "dog,chase,cat", "dog,eat,bone"],
    "private-two": ["fox,chase,mouse", "fox,eat,mouse", "mouse,eat,cheese", "mouse,eat,fish"],
    "private-three": ["dog,pick up,bone", "cat,pick_up,fish", "fox,pick up,fish"],
}


def conllu(subject, verb, object_):
    rows = [(subject, "NOUN", 2, "nsubj"), (verb, "VERB", 0, "root"), (object_, "NOUN", 2, "obj")]
    lines = (
        f"{at}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for at, (word, tag, head, relation) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private-place")
    for name, clauses in CLAUSES.items():
        text = "".join(conllu(*clause.split(",")) for clause in clauses)
        (folder / f"{name}.conllu").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def built_once(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("private-build")
    wk.build(corpus, folder, recipe="plain")
    return folder


@pytest.fixture
def built(built_once, tmp_path):
    return shutil.copytree(built_once, tmp_path / "build")
