"""Raw text to a parsed token table, beside spaCy's small pipeline: parsing.py TEXT_FILE

Both run on one thread, after loading, and are timed in CPU seconds. We parse the whole file, which
should hold several megabytes of English; spaCy, without its entity recogniser, parses its start.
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

from wordkin.annotation.parsers import PARSERS

SPACY_CHARACTERS = 300_000


def tokens_per_second(parse: Callable[[], int], rounds: int) -> float:
    speeds = []
    for _ in range(rounds):
        start = time.process_time()
        speeds.append(parse() / (time.process_time() - start))
    return statistics.median(speeds)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("text", type=Path)
    text = arguments.parse_args().text.read_text(encoding="utf-8")
    paragraphs = [line for line in text[:SPACY_CHARACTERS].splitlines() if line.strip()]

    pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
    pipeline(paragraphs[0])
    peer = tokens_per_second(lambda: sum(map(len, pipeline.pipe(paragraphs))), rounds=3)
    print(f"{'spaCy':<8}{peer:>12,.0f} tokens/s")
    for name in ("rules", "none"):
        parser = PARSERS.parse(name)("en")
        parser.annotate(paragraphs)
        speed = tokens_per_second(lambda parser=parser: len(parser.annotate([text])), rounds=7)
        print(f"{name:<8}{speed:>12,.0f} tokens/s  {speed / peer:.0f} times spaCy")


if __name__ == "__main__":
    main()
