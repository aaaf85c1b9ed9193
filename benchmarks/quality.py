"""The default recipe beside word2vec, sentence encoders and the other recipes, in one run.

    python benchmarks/quality.py TEXTS [--lists FOLDER] [--pairs SimLex-999.txt] [--keep FOLDER]

Quality is Gamallo's mean AP against WordNet, among the words of the folder's nouns.txt and
verbs.txt, or else among the 10,000 most frequent words that are seen 10 times. It is the mean over
the held-out words: those whose CRC-32 is odd.

Our times are for the whole command, from raw text. word2vec is given the text already tokenised,
lemmatised and tagged by us, and only its training is timed. An encoder is given each bare word,
with "to" before a verb, and no corpus. The tuned word2vec and the encoders are slow, so they are
not timed: --keep saves their vectors for later runs, and --quick leaves them out.
"""

import argparse
import shutil
import tempfile
import zlib
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import KeyedVectors, Word2Vec
from timing import best_of, heading, row, watch

import wordkin as wk
from wordkin.counting.words import Words

TAGS = {"NOUN": "nouns", "VERB": "verbs", "ADJ": "adjectives"}
TUNED = {"vector_size": 300, "window": 2, "epochs": 20, "negative": 10, "sample": 1e-4}
ENCODERS = ("all-MiniLM-L6-v2", "all-mpnet-base-v2")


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


def key(word, tag):
    return f"{word.replace(' ', '~')}_{tag}"


def word2vec(tokens, threads, **settings):
    return Word2Vec(corpus_file=str(tokens), workers=threads, **settings).wv


def encoder(name, words):
    from sentence_transformers import SentenceTransformer

    texts = [f"to {word}" if tag == "VERB" else word for word, tag in words]
    rows = SentenceTransformer(f"sentence-transformers/{name}").encode(texts, batch_size=256)
    vectors = KeyedVectors(rows.shape[1])
    vectors.add_vectors([key(*word) for word in words], rows)
    return vectors


def kept(path, make):
    if not path.exists():
        make().save_word2vec_format(str(path), binary=True)
    return KeyedVectors.load_word2vec_format(str(path), binary=True)


def thesaurus_of(vectors, entries):
    parts = {}
    for tag in TAGS:
        words = entries.filter(pos=tag)
        words = words.filter([key(word, tag) in vectors for word in words["word"]])
        rows = vectors[[key(word, tag) for word in words["word"]]]
        parts |= wk.Space.from_matrix(rows, words["word"], counts=words["count"], pos=tag).parts
    return wk.search(wk.Space(parts))


def held_out_mean_ap(thesaurus, tag, words):
    items = wk.evaluate(thesaurus, "wordnet", pos=tag, words=words).items
    return items.filter([zlib.crc32(word.encode()) % 2 == 1 for word in items["word"]])[
        "mean_ap"
    ].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts")
    parser.add_argument("--lists", type=Path)
    parser.add_argument("--pairs")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(options, Path(scratch))


def compare(options, scratch):
    def build(recipe):
        shutil.rmtree(scratch / "build", ignore_errors=True)
        arguments = "-o", scratch / "build", "--recipe", recipe, "--threads", options.threads
        return watch("build", options.texts, *arguments)[0], wk.open_build(scratch / "build")

    def report(name, thesaurus, seconds=None, peak=None):
        scores = [held_out_mean_ap(thesaurus, tag, words) for tag, words in lists.items()]
        rated = np.nan
        if options.pairs:
            figures = wk.evaluate(thesaurus, f'pairs(file="{options.pairs}")', pos="NOUN").figures
            rated = figures.filter(metric="spearman")["value"][0]
        costs = (f"{cost:.1f}" if cost else "" for cost in (seconds, peak and peak / 1e9))
        row(name, *scores, f"{rated:.3f}", *costs)

    watch("demo", "-o", scratch / "demo")  # compiles
    (seconds, peak), default = build("default")
    entries = default.thesaurus.words
    lists = {
        tag: file.read_text(encoding="utf-8").split()
        if options.lists and (file := options.lists / f"{name}.txt").exists()
        else entries.filter(pl.col("count") >= 10, pos=tag)["word"].head(10_000).to_list()
        for tag, name in TAGS.items()
    }
    heading("System", "Nouns", "Verbs", "Adjectives", "SimLex nouns", "Seconds", "GB")
    report("wordkin, default", default.thesaurus, seconds, peak)

    write_tokens(default, scratch / "tokens.txt")
    train = partial(word2vec, scratch / "tokens.txt", options.threads)
    seconds, vectors = best_of(1, train)
    report("word2vec, its defaults", thesaurus_of(vectors, entries), seconds)
    if not options.quick:
        rated = Path(options.pairs).read_text(encoding="utf-8").split() if options.pairs else []
        asked = {(word, tag) for tag, words in lists.items() for word in words}
        asked |= {(word, "NOUN") for word in rated if word.isalpha()}
        peers = {name: partial(encoder, name, sorted(asked)) for name in ENCODERS}
        for name, make in {"word2vec, tuned": partial(train, **TUNED), **peers}.items():
            vectors = kept((options.keep or scratch) / f"{name}.bin", make)
            report(name, thesaurus_of(vectors, entries))

    for recipe in ("gamallo", "lin", "jobimtext", "sketch"):
        measured, built = build(recipe)
        report(f"wordkin, {recipe}", built.thesaurus, *measured)


if __name__ == "__main__":
    main()
