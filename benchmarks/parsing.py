"""Raw text to a parsed token table, beside spaCy: parsing.py TEXT_FILE [--lang L] [--train ...]

Both run on one thread, after loading, and are timed in CPU seconds. We parse the whole file, which
should hold several megabytes; spaCy, without its entity recogniser, parses its start. With --train,
--model is first made from a treebank, beside spaCy's time for ten times as many words.
"""

# ruff: noqa: E402 (the thread limits must be set before the libraries load)
import os

for variable in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import spacy

import wordkin as wk
from wordkin.annotation.parsers import none, rules

SPACY_CHARACTERS = 100_000


def tokens_per_second(parse: Callable[[], int], rounds: int) -> float:
    speeds = []
    for _ in range(rounds):
        start = time.process_time()
        speeds.append(parse() / (time.process_time() - start))
    return statistics.median(speeds)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("text", type=Path)
    arguments.add_argument("--lang", default="en")
    arguments.add_argument("--spacy", default="en_core_web_sm", metavar="PIPELINE")
    arguments.add_argument("--model", help="a model to time too; --train writes it")
    arguments.add_argument("--train", metavar="TREEBANK")
    options = arguments.parse_args()
    text = options.text.read_text(encoding="utf-8")
    paragraphs = [line for line in text[:SPACY_CHARACTERS].splitlines() if line.strip()]

    pipeline = spacy.load(options.spacy, exclude=["ner"])
    pipeline(paragraphs[0])
    peer = tokens_per_second(lambda: sum(map(len, pipeline.pipe(paragraphs))), rounds=3)
    print(f"{'spaCy':<8}{peer:>12,.0f} tokens/s")
    parsers = {"rules": rules(options.lang), "none": none(options.lang)}
    if options.train:
        start = time.process_time()
        made = wk.train(options.train, options.model, lang=options.lang, threads=1)
        seconds, theirs = time.process_time() - start, 10 * made.words / peer
        print(f"{made}: {seconds:.0f} s; spaCy parses ten times as many in {theirs:.0f} s")
    if options.model:
        parsers["trained"] = rules(options.lang, model=options.model)
    for name, parser in parsers.items():
        parser.annotate(paragraphs)
        speed = tokens_per_second(lambda parser=parser: len(parser.annotate([text])), rounds=5)
        print(f"{name:<8}{speed:>12,.0f} tokens/s  {speed / peer:.0f} times spaCy")


if __name__ == "__main__":
    main()
