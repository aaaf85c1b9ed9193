"""The real programs that load our exports. A missing one skips its test, or in CI fails it."""

import importlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

_HERE = Path(__file__).parent


def missing(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def library(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        missing(f"the Python package {name}")


def lucene_rules(file):
    """What Lucene's parser makes of a synonym file: each term, and those that replace it."""
    return _lucene("Rules.java", file)


def lucene_search(file, texts, *queries):
    """The lines of `texts` that Lucene finds for each query, with a synonym file."""
    return {
        query: set(found) for query, found in _lucene("Search.java", file, texts, *queries).items()
    }


def _lucene(program, *arguments):
    parts = ("core", "analyzers-common")
    jars = [jar for part in parts for jar in Path("/usr/share/java").glob(f"lucene-{part}-8*.jar")]
    if len(jars) < len(parts) or not shutil.which("javac"):
        missing("a JDK and Debian's liblucene8-java")
    found, path = {}, os.pathsep.join(map(str, jars))
    # A short run gains nothing from Java's second compiler.
    for line in _lines("java", "-XX:TieredStopAtLevel=1", "-cp", path, _HERE / program, *arguments):
        key, value = line.split("\t", 1)
        found.setdefault(key, []).append(value)
    return found


def mythes_lookup(folder, words):
    """The meanings that MyThes finds for each word, in the thesaurus unpacked in a folder."""
    if not shutil.which("g++") or not Path("/usr/include/mythes.hxx").exists():
        missing("g++ and Debian's libmythes-dev")
    _lines("g++", _HERE / "lookup.cxx", "-lmythes-1.2", "-o", folder / "lookup")
    files = *folder.glob("*.idx"), *folder.glob("*.dat")
    found = {}
    for line in _lines(folder / "lookup", *files, given="".join(f"{word}\n" for word in words)):
        word, *synonyms = line.split("\t")
        found.setdefault(word, []).append(synonyms)
    return found


def typeset(file):
    """Compile a LaTeX fragment with the engine and preamble that it states, and give TeX's log."""
    if not shutil.which("lualatex"):
        missing("Debian's texlive-luatex and texlive-latex-recommended")
    text = file.read_text(encoding="utf-8")
    engine = re.match(r"% Compile with (\w+)", text)
    preamble = "\n".join(dict.fromkeys(re.findall(r"^%   (.*)", text, re.MULTILINE)))
    body = rf"\begin{{document}}\input{{{file.name}}}\end{{document}}"
    file.with_name("paper.tex").write_text(f"\\documentclass{{article}}\n{preamble}\n{body}\n")
    command = [engine[1] if engine else "pdflatex", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=file.parent, input=b"", capture_output=True)
    log = file.with_name("paper.log").read_text(encoding="utf-8", errors="replace")
    assert done.returncode == 0, log
    return log


def _lines(*command, given=""):
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.split("\n")[:-1]
