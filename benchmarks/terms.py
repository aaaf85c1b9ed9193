"""Term extraction on ACTER, beside C-value and pyate; and what terms add to a build's time.

python benchmarks/terms.py ACTER [--pyate PYTHON] [--time CORPUS]

ACTER has a folder of texts for each corpus, such as wind-en/, and beside it wind-en.tsv, which has
a term and its label on each line. PYTHON is an interpreter that has pyate and en_core_web_sm.
"""

import argparse
import json
import math
import re
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from timing import heading, row

import wordkin as wk
from wordkin.annotation.language import language
from wordkin.core.strings import normalize
from wordkin.corpus.corpus import shard_sources
from wordkin.terminology.candidates import find_candidates
from wordkin.terminology.spans import find_phrases, spellings, word_hashes

FIRST, FREQUENT = 300, 5
PYATE = """
import json, pathlib, sys, time, pyate
texts = [file.read_text("utf-8") for file in sorted(pathlib.Path(sys.argv[1]).iterdir())]
# Its wheel lacks the general corpus, which these two methods do not use.
extraction = pyate.TermExtraction(texts, default_domain=[])
start = time.process_time()
counts = extraction.count_terms_from_documents()
found = {"ComboBasic": pyate.combo_basic(texts, technical_counts=counts.copy())}
seconds = time.process_time() - start
found["C-value"] = pyate.cvalues(texts, technical_counts=counts.copy())
print(json.dumps([seconds, [list(f.sort_values(ascending=False).index) for f in found.values()]]))
"""


def precision(ranked, gold):
    """The percent of the first multiword terms that are listed, in any of their forms."""
    first = [forms for forms in ranked if " " in forms[0]][:FIRST]
    return 100 * sum(any(normalize(f).lower() in gold for f in forms) for forms in first) / FIRST


def c_value(build, lang):
    """Rank all of our noun phrases as Frantzi, Ananiadou and Mima (2000) do."""
    counts, forms = Counter(), defaultdict(set)
    for source in shard_sources(build.corpus):
        tokens = source.load().tokens
        found = find_candidates(tokens, language(lang).terms, [])
        lemmas = word_hashes(tokens, "lemma")
        spans = find_phrases(found.unique("hash"), tokens.sentence, *[lemmas] * 3)
        for key, written in spellings(tokens, spans).rows():
            counts[tuple(key.split(" "))] += 1
            forms[tuple(key.split(" "))].add(written)
    longer = defaultdict(list)
    for key, count in counts.items():
        parts = {key[i:j] for i in range(len(key)) for j in range(i + 2, len(key) + 1)}
        for part in parts - {key}:
            longer[part].append(count)

    def score(key):
        nested = sum(longer[key]) / len(longer[key]) if longer[key] else 0
        return math.log2(len(key)) * (counts[key] - nested)

    return [sorted(forms[key]) for key in sorted(counts, key=lambda key: (-score(key), key))]


def coverage(build, folder, gold):
    """Count the multiword terms that are written so at least five times, and those with entries."""
    words = (word for file in folder.iterdir() for word in file.read_text("utf-8").split())
    text = normalize(" ".join(words)).lower()
    frequent = [
        term
        for term, label in gold.items()
        if " " in term and label != "Named_Entity" and text.count(term) >= FREQUENT
        if len(re.findall(rf"(?<![\w-]){re.escape(term)}(?![\w-])", text)) >= FREQUENT
    ]
    return len(frequent), sum(term in build.thesaurus for term in frequent)


@cache
def warm_up(lang):
    """Load the language's model and the kernels."""
    text = {"en": "We like the hot soup and the tea. ", "fr": "Il aime la soupe chaude et le thé. "}
    wk.build(texts=[text[lang] * 9], lang=lang, threads=1)


def quality(acter, python):
    peers = ["pyate ComboBasic", "pyate C-value", "pyate, s"] if python else []
    heading("Corpus", "Seen 5 times", "With entries, %", "wordkin", "C-value", "wordkin, s", *peers)
    with tempfile.TemporaryDirectory() as scratch:
        folders = [*sorted(acter.glob("*-en")), *sorted(acter.glob("*-fr"))]
        for folder in folders:
            lang, lines = folder.name[-2:], folder.with_suffix(".tsv").read_text("utf-8")
            gold = dict(line.split("\t") for line in normalize(lines).lower().splitlines())
            gold = {term: label.title() for term, label in gold.items()}
            warm_up(lang)
            start = time.process_time()
            wk.build(folder, Path(scratch, folder.name), lang=lang, threads=1)
            build = wk.open_build(Path(scratch, folder.name))
            ours = [t.forms for t in wk.terms(build, n=FIRST, multiword=True, threads=1)]
            seconds = time.process_time() - start
            frequent, found = coverage(build, folder, gold)
            cells = [precision(ours, gold), precision(c_value(build, lang), gold), seconds]
            if python and lang == "en":
                printed = subprocess.check_output([python, "-c", PYATE, folder], text=True)
                theirs, lists = json.loads(printed)
                cells += [*(precision([[term] for term in each], gold) for each in lists), theirs]
            row(folder.name, frequent, 100 * found / frequent, *cells)


def cost(corpus):
    heading("Terms", "Entries", "CPU, s")
    warm_up("en")
    for terms in ("none", "discover"):
        start = time.process_time()
        entries = len(wk.build(corpus, terms=terms, threads=1))
        row(terms, entries, time.process_time() - start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("acter", type=Path, nargs="?")
    parser.add_argument("--pyate")
    parser.add_argument("--time")
    options = parser.parse_args()
    if options.acter:
        quality(options.acter, options.pyate)
    if options.time:
        cost(options.time)
