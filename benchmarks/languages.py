"""A language's thesaurus beside the best that version 0.1.0 makes of the same text.

    python benchmarks/languages.py TEXTS LANG WORDNET --old PYTHON [--keep FOLDER]

PYTHON is a command that runs a Python with wordkin 0.1.0, and WORDNET a table of the Open
Multilingual Wordnet. Quality is Gamallo's mean AP, over the words that are entries of both versions
and are in the wordnet. It is measured on whole lists, as users see them, and again among only those
words, where no inflected form or function word counts against 0.1.0. For each figure, 0.1.0 has the
best of several choices of contexts, and for the second it is also given the words.
"""

import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import heading, row

import wordkin as wk

TAGS = {"NOUN": "n", "VERB": "v", "ADJ": "a"}
CONTEXTS = (
    "0.8 * window(size=3) + 0.5 * function-window",
    "window(size=1) + 0.5 * function-window",
    "window + function-window",
    "window + ordered-window + function-window",
    "window(size=5) + 0.5 * function-window",
)
# The lists must be long enough to leave ten words of each part of speech.
DEPTH = 500
FEWEST_WORDS = 100


def wordnet_words(path, letter):
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return {r[2] for r in rows if len(r) == 3 and r[1].endswith("lemma") and r[0][-1] == letter}


def compare(options, scratch):
    def old(name, *arguments):
        command = [*shlex.split(options.old), "-m", "wordkin", "build", "-o", scratch / name]
        subprocess.run([*command, "-k", str(DEPTH), *arguments], check=True, capture_output=True)
        return wk.load(scratch / name)

    def mean_ap(thesaurus, tag, among):
        gold = f"wordnet({options.wordnet})"
        if among:
            return wk.evaluate(thesaurus, gold, pos=tag, words=lists[tag])["mean_ap"]
        # Either version's neighbors of another part of speech are skipped, as far as ours knows.
        others = set(new.words["word"]) - set(
            new.words.filter(pl.col("pos").is_in([tag, "_"]))["word"]
        )
        own = thesaurus.words.filter(pl.col("pos").is_in([tag, "_"]))["word"]
        items = wk.evaluate(thesaurus, gold, pos=tag, words=sorted(set(own) - others)).items
        return items.filter(pl.col("word").is_in(lists[tag]))["mean_ap"].mean()

    new = wk.build(options.texts, scratch / "new", lang=options.lang, k=DEPTH)
    default = old("default", options.texts, "--lang", options.lang)
    lists = {}
    for tag, letter in TAGS.items():
        own = new.words.filter(pl.col("pos").is_in([tag, "_"]))["word"]
        shared = set(own) & set(default.words["word"]) & wordnet_words(options.wordnet, letter)
        lists[tag] = sorted(shared)
    listed = scratch / "words.txt"
    listed.write_text("\n".join(sorted(set().union(*lists.values()))), encoding="utf-8")
    lists = {tag: words for tag, words in lists.items() if len(words) >= FEWEST_WORDS}
    heading("Language", "Neighbors", "Words", "0.1.0", "At its best", "Now", "Ratio")
    for name, among, given in (("all", False, ()), ("those words", True, ("--words", listed))):
        others = [
            old(f"{among}{number}", scratch / "default", *given, "--contexts", contexts)
            for number, contexts in enumerate(CONTEXTS)
        ]
        figures = {}
        for tag in lists:
            before = [mean_ap(thesaurus, tag, among) for thesaurus in (default, *others)]
            figures[tag] = before[0], max(before), mean_ap(new, tag, among)
        sizes = {tag: len(words) for tag, words in lists.items()}
        figures["in all"] = np.average(list(figures.values()), 0, list(sizes.values()))
        for tag, (first, best, now) in figures.items():
            words = f"{sizes.get(tag, sum(sizes.values())):,} {tag}"
            row(options.lang, name, words, first, best, now, now / best)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts")
    parser.add_argument("lang")
    parser.add_argument("wordnet", type=Path)
    parser.add_argument("--old", required=True)
    parser.add_argument(
        "--keep", type=Path, help="a folder for the builds, which a later run reuses"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(options, options.keep or Path(scratch))


if __name__ == "__main__":
    main()
