"""Options are declared once, and reach the command, `help()` and the checks from there."""

import inspect
import json
import pydoc
import subprocess
import sys

import numpy as np
import pytest
from typer.main import get_command
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app
from wordkin.counting.cuts import Cuts
from wordkin.counting.options import CutOptions
from wordkin.pipeline.options import RecipeOptions

VERBS = get_command(app).commands


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


@pytest.mark.parametrize(("verb", "function"), [("build", "build"), ("grid", "run_grid")])
def test_a_function_shows_every_option_of_its_verb(verb, function):
    function = getattr(wk, function)
    flags = {option.name for option in VERBS[verb].params} - {"json"}
    assert {"lang", "where", "memory"} < flags <= set(inspect.signature(function).parameters)
    assert "where: Keep documents by metadata" in pydoc.render_doc(function)


def test_a_recipe_holds_a_value_for_each_option():
    assert set(Cuts.__struct_fields__) == set(CutOptions.__annotations__)
    assert set(wk.Recipe.__struct_fields__) == {*RecipeOptions.__annotations__, "under"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_cuont": 2}, "Did you mean 'min_count'"),
        ({"langg": "es"}, "Did you mean 'lang'"),
        ({"k": "many"}, "-k cannot be 'many'. Give a whole number"),
        ({"k": 2.5}, "-k cannot be 2.5"),
        ({"k": 0}, "-k cannot be 0"),
        ({"lang": 5}, "--lang cannot be 5"),
        ({"skip_bad": "no thanks"}, "Give true or false"),
        ({"marginals": "during"}, "after or before"),
        ({"threads": "two"}, "--threads"),
        ({"output": "-"}, "standard output"),
    ],
)
def test_a_wrong_option_is_named(options, message, users_files):
    with pytest.raises(wk.OptionError, match=message):
        wk.build(users_files / "my-texts", **options)


def test_values_may_be_numpy_numbers_or_text():
    recipe = wk.Recipe.load("gamallo", k=np.int64(7), max_words="20", max_contexts="None")
    assert (recipe.k, recipe.max_words, recipe.max_contexts) == (7, 20, None)


def test_repeated_options_are_combined(users_files, tmp_path):
    options = ["--pos", "NOUN", "--pos=VERB", "--contexts", "syntax", "--contexts", "window"]
    options += ["--where", "year > 1800 or year < 0", "--where", "year < 1900", "-k3", "-k", "3"]
    options += ["--metadata", users_files / "novels.csv", "--json"]
    summary = json.loads(run("build", users_files / "novels", "-o", tmp_path, *options))
    assert set(summary["entries"]) == {"NOUN", "VERB"}
    assert summary["recipe"]["contexts"] == "syntax + window"
    assert summary["corpus"]["documents"] == 1


@pytest.mark.parametrize("verb", VERBS)
def test_no_verb_drops_a_repeated_option(verb):
    command = VERBS[verb]
    options = [p for p in command.params if p.param_type_name == "option" and not p.is_flag]
    arguments = ["x" for p in command.params if p.param_type_name == "argument"]
    for option in options:
        others = [w for p in options if p.required and p is not option for w in (p.opts[0], "x")]
        words = [*arguments, *others, option.opts[0], "1", option.opts[-1], "2"]
        try:
            outcome = str(command.make_context(verb, words).params[option.name])
        except wk.OptionError as error:
            outcome = str(error)
        assert {"1", "2"} <= set(outcome), option.name


def test_a_switch_and_its_opposite_are_refused():
    with pytest.raises(wk.OptionError, match="--wordlike and --no-wordlike"):
        run("build", "x", "-o", "y", "--wordlike", "--no-wordlike")


def test_help_loads_no_large_library():
    code = "import sys, wordkin.cli as c; c.app(['build', '-h'], standalone_mode=False); "
    code += "assert not {'polars', 'numpy', 'numba', 'scipy', 'sklearn'} & set(sys.modules)"
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"--min-count" in shown
