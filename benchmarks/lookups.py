"""Looking a word up: the command beside importing Polars, and the API beside gensim.

python benchmarks/lookups.py BUILD...
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from timing import best_of, heading, row

import wordkin as wk


def main():
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    command = Path(sys.executable).with_name("wordkin")
    heading("Entries", "import polars, ms", "similar, ms", "Ratio", "gensim, µs", "API, µs", "Lead")
    for folder in sys.argv[1:] or sys.exit(__doc__):
        thesaurus = wk.load(folder)
        asked = thesaurus.words["word"].sample(300, seed=0).to_list()
        polars = best_of(15, partial(run, [sys.executable, "-c", "import polars"]))[0]
        similar = best_of(15, partial(run, [command, "similar", folder, asked[0]]))[0]

        vectors = KeyedVectors(100)
        keys = list(map(str, range(len(thesaurus))))
        vectors.add_vectors(keys, np.random.default_rng(0).standard_normal((len(keys), 100)))
        theirs = best_of(3, partial(each, vectors.most_similar, keys[:300]))[0] / 300
        ours = best_of(3, partial(each, thesaurus.similar, asked))[0] / 300
        ratios = f"{similar / polars:.1f}x", f"{theirs / ours:.0f}x"
        row(len(keys), polars * 1e3, similar * 1e3, ratios[0], theirs * 1e6, ours * 1e6, ratios[1])


def each(look_up, words):
    for word in words:
        look_up(word)


if __name__ == "__main__":
    main()
