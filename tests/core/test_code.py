"""A fingerprint changes with any edit that could change a result, and with nothing else."""

import importlib
import os
import subprocess
import sys
import threading

import pytest

from wordkin.core.code import code_fingerprint

HELPERS = """
BASE = 10
def scaled(x):
    return x * BASE
"""
LATE = "SHIFT = 20"
MINE = """
from dataclasses import dataclass
from functools import lru_cache, partial

import numba
import numpy as np
from numpy import log1p as squash

import my_helpers
from wordkin.space.weighting import Weighting

POWER, TABLE, STOP = 30, np.array([40.0]), {"a", "an", "the", "41"}

@lru_cache
def cached(n):
    return cached(n - 1) if n else 50

@numba.njit
def compiled(x):
    return x + 51

def adding(n):
    return lambda x: x + n

add, bound = adding(60), partial(pow, exp=61)

class Base(Weighting):
    limit = 70

    @property
    def floor(self):
        return 71

    @staticmethod
    def cap(x, most=72):
        return min(x, most)

@dataclass(frozen=True, kw_only=True)
class Mine(Base):
    setting: int = 80

    def weigh(self, cells):
        from my_late import SHIFT

        steps = [POWER * n + 90 for n in TABLE if n in {"x", "y", "91"}]
        return squash(my_helpers.scaled(add(cached(1)))), steps, STOP, compiled, bound, SHIFT

def unused():
    return 99
"""
FILES = {"my_variant": MINE, "my_helpers": HELPERS, "my_late": LATE}


@pytest.fixture
def fingerprint(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def after_editing(old="", new=""):
        for name, text in FILES.items():
            (tmp_path / f"{name}.py").write_text(text.replace(old, new))
        importlib.invalidate_caches()
        found = code_fingerprint(importlib.import_module("my_variant").Mine)
        for name in FILES:
            del sys.modules[name]
        return found

    return after_editing


@pytest.mark.parametrize("number", [10, 20, 30, 40, 41, 50, 51, 60, 61, 70, 71, 72, 80, 90, 91])
def test_an_edit_of_anything_that_is_used_changes_it(fingerprint, number):
    assert fingerprint() == fingerprint() != fingerprint(str(number), "3")


def test_another_library_function_changes_it(fingerprint):
    assert fingerprint() != fingerprint("log1p", "sqrt")


def test_comments_unused_code_and_a_new_process_do_not(fingerprint, tmp_path):
    assert fingerprint("99", "3") == fingerprint("POWER, ", "# Why.\n\nPOWER, ") == fingerprint()
    code = "import my_variant as m, wordkin.core.code as c; print(c.code_fingerprint(m.Mine))"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert shown.decode().strip() == fingerprint()


def test_code_that_cannot_be_read_is_never_taken_for_the_same():
    lock = threading.Lock()

    def locked():
        return lock

    assert code_fingerprint(locked) != code_fingerprint(locked)
