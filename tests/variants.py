"""A user's module with one variant of each kind."""

import importlib
import sys
from contextlib import contextmanager

import pytest

import wordkin as wk
from wordkin.core.registry import OUTSIDE_PACKAGES

SOURCE = """
import numpy as np
import polars as pl
import wordkin as wk

POWER = 0.5  # nothing

@wk.register_reader("own-lines", ".own")
def lines(file):
    yield from (line.strip() for line in file.lines())

@wk.CONTEXTS.register("own-next")
def next_word(tokens):
    return tokens.select("token", context=pl.col("word").shift(-1).over("sentence"))

@wk.WEIGHTINGS.register("own-root")
class Root(wk.Weighting):
    def weigh(self, cells):
        return cells.observed**POWER

@wk.MEASURES.register("own-min")
def minimum():
    return wk.Measure(wk.Term.MINIMUM, wk.Closing(product=1), "s / (a b)", size=np.sqrt)

@wk.EXPORTS.register("own-tilde")
class Tilde(wk.Export):
    def write(self, data, path):
        path.write_text("".join(f"{row[0]} ~ {row[2]}\\n" for row in data.to_frame().rows()))
"""


@contextmanager
def imported(folder, source):
    """Import a module, and afterwards forget it and all that it registered."""
    (folder / "own_variants.py").write_text(source)
    with pytest.MonkeyPatch.context() as patch:
        for registry in (wk.FORMATS, wk.CONTEXTS, wk.WEIGHTINGS, wk.MEASURES, wk.EXPORTS):
            patch.setattr(registry, "_definitions", dict(registry._definitions))
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.syspath_prepend(folder)
        try:
            yield importlib.import_module("own_variants")
        finally:
            sys.modules.pop("own_variants", None)
            OUTSIDE_PACKAGES.discard("own_variants")
