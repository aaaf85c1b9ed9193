"""All that a user extends or receives is in `wordkin`, and is documented."""

import importlib
import inspect
import re
import subprocess
import sys
import typing
from importlib.metadata import version
from pathlib import Path

import pytest

import wordkin as wk

PUBLIC = {name: getattr(wk, name) for name in wk.__all__}
# These members are how the stages work with each other. No doc shows them, and they may change.
INTERNAL = {
    *("Executor.of", "Executor.within", "Executor.require", "Executor.check_shared"),
    *("Executor.map", "Executor.cluster", "Recipe.cuts", "Recipe.with_reasons", "Build.terms"),
    *("Filter.entries", "Filter.pairs", "Origin.with_choices"),
    "Corpus.language",
    "InputFile.decoding",
    "Thesaurus.relation_table",
    "Thesaurus.marked",
    *("Thesaurus.lists", "Thesaurus.resolver", "Thesaurus.corpus_words", "Space.corpus_words"),
}
# What an argument may also be once it has been read. Users give a file or a name.
READ_FORMS = {"SideTable", "Task", "Gold"}


def is_ours(value):
    return getattr(value, "__module__", "").startswith("wordkin.")


def functions():
    for name, value in PUBLIC.items():
        if inspect.isfunction(value):
            yield name, value
        for base in filter(is_ours, getattr(value, "__mro__", ())):
            for method in (n for n in vars(base) if n[0] != "_"):
                found = getattr(value, method)
                if inspect.isroutine(found) and is_ours(found) and callable(found):
                    yield f"{name}.{method}", found


FUNCTIONS = {name: function for name, function in functions() if name not in INTERNAL}


def classes_in(annotation, module):
    """Our classes in an annotation. A quoted name may be imported for type checkers only."""
    if isinstance(annotation, str | typing.ForwardRef):
        text = getattr(annotation, "__forward_arg__", annotation)
        source = Path(importlib.import_module(module).__file__).read_text(encoding="utf-8")
        for name in re.findall(r"(?<![.\w])[A-Z]\w+", text):
            imported = re.search(rf"from (wordkin\S+) import .*\b{name}\b", source)
            home = imported[1] if imported else module
            yield from classes_in(getattr(importlib.import_module(home), name, None), home)
    elif typing.get_origin(annotation) is typing.Literal:
        return
    elif isinstance(annotation, list) or typing.get_origin(annotation):
        parts = annotation if isinstance(annotation, list) else typing.get_args(annotation)
        for part in (typing.get_origin(annotation), *parts):
            yield from classes_in(part, module)
    elif inspect.isclass(annotation) and is_ours(annotation):
        yield annotation


def annotations():
    for name, function in FUNCTIONS.items():
        signature = inspect.signature(function)
        yield from ((name, p.annotation, function) for p in signature.parameters.values())
        yield name, signature.return_annotation, function
    for name, cls in PUBLIC.items():
        for base in filter(is_ours, cls.__mro__ if inspect.isclass(cls) else ()):
            fields = inspect.get_annotations(base)
            yield from ((f"{name}.{n}", a, base) for n, a in fields.items() if n[0] != "_")
            for n, member in vars(base).items():
                getter = getattr(member, "fget", None) or getattr(member, "func", None)
                if getter and n[0] != "_":
                    yield f"{name}.{n}", inspect.get_annotations(getter).get("return"), base


def test_what_users_give_and_receive_is_importable():
    missing = {
        f"{cls.__module__}.{cls.__name__} in {name}"
        for name, annotation, owner in annotations()
        for cls in classes_in(annotation, owner.__module__)
        if cls not in PUBLIC.values() and name not in INTERNAL and cls.__name__ not in READ_FORMS
    }
    assert not missing, "\n".join(sorted(missing))


def test_each_function_gives_its_arguments_result_and_an_example():
    lacks = {}
    for name, function in FUNCTIONS.items():
        text, signature = inspect.getdoc(function) or "", inspect.signature(function)
        wanted = [f"{p}:" for p in signature.parameters if p not in ("self", "cls")]
        wanted += ["Args:"] * bool(wanted) + ["Example:", ">>> "]
        wanted += ["Returns:"] * (signature.return_annotation is not None)
        if absent := [part for part in wanted if part not in text]:
            lacks[name] = absent
    assert not lacks, " ".join(lacks)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if "." not in name])
def test_an_unknown_option_is_an_option_error(name):
    if inspect.signature(FUNCTIONS[name]).parameters:
        with pytest.raises(wk.OptionError, match="Unknown option 'colour'"):
            FUNCTIONS[name](colour=1)


def test_the_version_is_the_installed_one():
    assert wk.__version__ == version("wordkin")


def test_all_can_be_imported_without_the_extras():
    code = "import sys; sys.modules.update(sklearn=None, matplotlib=None, distributed=None); "
    code += "from wordkin import *; assert 'build' in dir() and 'TextVectorizer' not in dir()"
    subprocess.run([sys.executable, "-c", code], check=True)
