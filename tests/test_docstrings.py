"""Every example in a docstring runs, and prints what it says."""

import doctest
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import wordkin as wk

SOURCE = Path(wk.__file__).parent
MODULES = [
    ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")
    for file in sorted(SOURCE.rglob("*.py"))
    if ">>> " in file.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_run(module, users_files, tmp_path, monkeypatch):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for test in doctest.DocTestFinder().find(import_module(module), globs={}):
        if test.examples:
            monkeypatch.chdir(shutil.copytree(users_files, tmp_path / test.name))
            build = wk.open_build("my-thesaurus")
            test.globs = {"wk": wk, "build": build, "thesaurus": build.thesaurus}
            runner.run(test)
    assert runner.tries
    assert not runner.failures
