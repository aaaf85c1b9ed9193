"""The default recipe beside word2vec and the other recipes: quality and time, in one run.

    python benchmarks/quality.py TEXTS [--lists FOLDER] [--pairs SimLex-999.txt] [--quick]

Our times are for the whole command, from raw text. word2vec is given the text already tokenised,
lemmatised and tagged by us, and only its training is timed. Quality is Gamallo's mean AP against
WordNet, among the words of the folder's nouns.txt and verbs.txt, or else among the 10,000 most
frequent words that are seen 10 times. --quick leaves out the tuned word2vec.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import Word2Vec
from timing import best_of, heading, row, watch

import wordkin as wk
from wordkin.counting.words import Words

TAGS = {"NOUN": "nouns", "VERB": "verbs", "ADJ": "adjectives"}
TUNED = {"vector_size": 300, "window": 2, "epochs": 10}


def write_tokens(build, path):
    """A sentence to a line, in the same words that our entries are, without punctuation."""
    with path.open("wb") as file:
        for shard in build.corpus:
            words = Words.of(shard)
            keys = words.vocabulary.select(
                key=pl.col("word").str.replace_all(" ", "~") + "_" + pl.col("pos").cast(pl.String)
            )
            tokens = keys[words.word[words.lexical]].with_columns(at=words.sentence[words.lexical])
            lines = tokens.group_by("at", maintain_order=True).agg(pl.col("key").str.join(" "))
            lines.select("key").write_csv(file, include_header=False, quote_style="never")


def space_of(model, entries):
    parts = {}
    for tag in TAGS:
        words = entries.filter(pos=tag)
        vectors = model.wv[[f"{word.replace(' ', '~')}_{tag}" for word in words["word"]]]
        space = wk.Space.from_matrix(vectors, words["word"], counts=words["count"], pos=tag)
        parts |= space.parts
    return wk.Space(parts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts")
    parser.add_argument("--lists", type=Path)
    parser.add_argument("--pairs")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(options, Path(scratch))


def compare(options, scratch):
    def build(recipe):
        shutil.rmtree(scratch / "build", ignore_errors=True)
        arguments = "-o", scratch / "build", "--recipe", recipe, "--threads", options.threads
        return watch("build", options.texts, *arguments)[0], wk.open_build(scratch / "build")

    def report(name, thesaurus, seconds, peak=None):
        scores = [
            wk.evaluate(thesaurus, "wordnet", pos=tag, words=words).items["mean_ap"].mean()
            for tag, words in lists.items()
        ]
        rated = np.nan
        if options.pairs:
            figures = wk.evaluate(thesaurus, f'pairs(file="{options.pairs}")', pos="NOUN").figures
            rated = figures.filter(metric="spearman")["value"][0]
        row(name, *scores, f"{rated:.3f}", f"{seconds:.1f}", f"{peak / 1e9:.1f}" if peak else "")

    build("default")  # compiles, and brings the files into the cache
    (seconds, peak), default = build("default")
    entries = default.thesaurus.words
    lists = {
        tag: file
        if options.lists and (file := options.lists / f"{name}.txt").exists()
        else entries.filter(pl.col("count") >= 10, pos=tag)["word"].head(10_000).to_list()
        for tag, name in TAGS.items()
    }
    heading("System", "Nouns", "Verbs", "Adjectives", "SimLex nouns", "Seconds", "GB")
    report("wordkin, default", default.thesaurus, seconds, peak)

    write_tokens(default, scratch / "tokens.txt")
    for name, settings in [("default", {}), ("tuned", TUNED)][: 1 if options.quick else 2]:
        settings |= {"corpus_file": str(scratch / "tokens.txt"), "workers": options.threads}
        trained, model = best_of(1, lambda settings=settings: Word2Vec(**settings))
        report(f"word2vec, {name}", wk.search(space_of(model, entries)), trained)
    reranked = wk.search(space_of(model, entries), rerank="neighborhood")
    report(f"word2vec, {name}, with our re-ranking", reranked, trained)

    for recipe in ("gamallo", "lin", "jobimtext", "sketch"):
        measured, built = build(recipe)
        report(f"wordkin, {recipe}", built.thesaurus, *measured)


if __name__ == "__main__":
    main()
