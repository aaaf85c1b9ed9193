"""A forked child gives a result or a prompt error. Polars would otherwise hang there."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import multiprocessing
from wordkin import WordkinError, build, load

def attempt(job):
    try:
        eval(job)
        return "worked"
    except WordkinError as error:
        return "refused" if "spawn" in str(error) else str(error)

def in_child(job):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(attempt, [job]).get(60)

def pickled(thesaurus):
    return attempt("thesaurus.similar('car')")

print(in_child("load('my-thesaurus').similar('car')"))
thesaurus = load("my-thesaurus")
for job in (
    "thesaurus.similar('Kettles')",
    "'car' in thesaurus",
    "thesaurus.explain('car', 'van')",
    "thesaurus.to_frame()",
    "load('my-thesaurus')",
    "build('my-texts')",
):
    print(in_child(job))
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(pickled, [thesaurus]).get(60))
"""


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="fork is for Linux")  # noqa: PTH112
def test_a_forked_child_never_hangs(users_files):
    shown = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=users_files, text=True)
    before_any_use, *after = shown.split("\n")[:-1]
    assert before_any_use == "worked"
    assert len(after) == 7
    assert set(after) <= {"worked", "refused"}
