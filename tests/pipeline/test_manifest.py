import pytest
from msgspec.structs import replace

import wordkin as wk


def test_the_summary_has_a_line_for_each_encoding_and_no_empty_lists(tmp_path):
    wk.build([["a", "cat", "sat"], ["a", "dog", "sat"]], tmp_path, recipe="plain")
    manifest = wk.open_build(tmp_path).manifest
    encodings = {f"texts/{n}.txt": "cp1252" for n in range(30)} | {"wide.txt": "utf-16"}
    summary = replace(manifest, corpus=replace(manifest.corpus, encodings=encodings)).describe()
    assert summary["Chosen for you"][:2] == [
        (30, "0.txt, 1.txt, 2.txt, ...: encoding = cp1252"),
        (1, "wide.txt: encoding = utf-16"),
    ]
    assert "a list of 0" not in dict(summary["Recipe"]).values()


def test_a_plain_file_is_not_offered_as_a_place_to_build(tmp_path):
    (tmp_path / "simV.lsp").touch()
    with pytest.raises(wk.BuildError, match="is a file"):
        wk.open_build(tmp_path / "simV.lsp")
