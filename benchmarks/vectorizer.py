"""TextVectorizer beside TF-IDF and LSA, at telling which journal a passage is from.

    python benchmarks/vectorizer.py FOLDER

The folder has the OANC's biomedical articles, whose names begin with their journal's ISSN. Every
other article is held out. Each method learns from the text of the rest, and then from a few
labelled passages of each journal.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import wordkin as wk

WORDS, JOURNALS, DRAWS = 100, 8, 10


def passages(files: list[Path]) -> tuple[list[str], np.ndarray]:
    texts, journals = [], []
    for file in files:
        words = file.read_text(encoding="utf-8").split()
        for start in range(0, len(words) - WORDS, WORDS):
            texts.append(" ".join(words[start : start + WORDS]))
            journals.append(file.name[:9])
    return texts, np.array(journals)


def main(folder: Path) -> None:
    files = sorted(folder.glob("1*.txt"))
    chosen = [name for name, _ in Counter(f.name[:9] for f in files).most_common(JOURNALS)]
    train, labels = passages(files[::2])
    test, truth = passages([file for file in files[1::2] if file.name[:9] in chosen])
    print(f"{len(train):,} passages to learn from, {len(test):,} to test; balanced accuracy")
    methods = {
        "TF-IDF": TfidfVectorizer(sublinear_tf=True, stop_words="english"),
        **{
            f"LSA, {size}": make_pipeline(
                TfidfVectorizer(sublinear_tf=True, stop_words="english"),
                TruncatedSVD(size, random_state=0),
                Normalizer(),
            )
            for size in (100, 300)
        },
        "TextVectorizer": wk.TextVectorizer(),
        "TextVectorizer, document": wk.TextVectorizer(contexts="document"),
    }
    for name, method in methods.items():
        known, unknown = method.fit_transform(train), method.transform(test)
        for size in (5, 50):
            chance, scores = np.random.default_rng(0), []
            for _ in range(DRAWS):
                rows = [chance.choice(np.flatnonzero(labels == j), size, False) for j in chosen]
                rows = np.concatenate(rows)
                model = LogisticRegression(C=10, max_iter=1000).fit(known[rows], labels[rows])
                scores.append(balanced_accuracy_score(truth, model.predict(unknown)))
            print(f"{name:26} {size:3} labelled of each: {np.mean(scores):.3f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
