"""CoNLL-U to syntactic counts, beside a plain Python loop over the same file.

    python benchmarks/counting.py FILE.conllu...

The loop does less than we do: it folds prepositions and passives, but checks nothing, joins no
names or particles, and shares no link between conjuncts.
"""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from timing import best_of, heading, row

CONTENT = {"NOUN", "VERB", "ADJ", "ADV", "PROPN"}
RENAMED = {"nsubjpass": "dobj", "nsubj:pass": "obj"}


def loop(files):
    counts, tokens = Counter(), 0
    for file in files:
        sentence = []
        with Path(file).open(encoding="utf-8", newline="\n") as lines:
            for line in lines:
                if line == "\n":
                    count_sentence(sentence, counts)
                    tokens += len(sentence)
                    sentence = []
                elif line[0] != "#" and (fields := line.split("\t"))[0].isdigit():
                    sentence.append((fields[2], fields[3], int(fields[6]) - 1, fields[7]))
    return tokens


def count_sentence(sentence, counts):
    for lemma, tag, head, relation in sentence:
        if head < 0 or relation in ("punct", "prep", "case", "cc"):
            continue
        if relation == "pobj":
            relation, head = sentence[head][0], sentence[head][2]
        other, other_tag, *_ = sentence[head]
        relation = RENAMED.get(relation, relation)
        if tag in CONTENT:
            counts[lemma, tag, relation, True, other, other_tag] += 1
        if other_tag in CONTENT:
            counts[other, other_tag, relation, False, lemma, tag] += 1


def ours(files, threads):
    """In a process of its own, since Polars sizes its pool of threads on import."""
    script = (
        "import sys, timing, wordkin as wk;"
        f"work = lambda: wk.count(wk.read_corpus(sys.argv[1:]), threads={threads});"
        "print(timing.best_of(3, work)[0])"
    )
    limits = {"POLARS_MAX_THREADS": str(threads), "PYTHONPATH": str(Path(__file__).parent)}
    return float(
        subprocess.check_output([sys.executable, "-c", script, *files], env=os.environ | limits)
    )


def main():
    files = sys.argv[1:] or sys.exit(__doc__)
    seconds, tokens = best_of(1, lambda: loop(files))
    heading("Counter", "Threads", "Seconds", "Million tokens/s", "Lead")
    row("Python loop", 1, seconds, tokens / seconds / 1e6, "")
    for threads in (1, 2):
        own = ours(files, threads)
        row("wordkin", threads, own, tokens / own / 1e6, f"{seconds / own:.1f}x")


if __name__ == "__main__":
    main()
