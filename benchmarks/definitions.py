"""Precision and recall of abbreviations, beside Schwartz and Hearst's algorithm.

    python benchmarks/definitions.py abbreviations.jsonl.xz

Each line of the file has a `text` and the `pairs` (short form, long form) that it defines, as in
Ab3P's records. The peer is the `abbreviations` package, given the same sentences. Distinct pairs
are compared in lower case. The scores were developed on the first, third, fifth... records.
"""

import json
import lzma
import sys
import time

import polars as pl
from abbreviations.schwartz_hearst import extract_abbreviation_definition_pairs

import wordkin as wk
from wordkin.terminology.abbreviations import find_definitions


def distinct(pairs):
    return {(short.lower().strip(), long.lower().strip()) for short, long in pairs}


def sentences(table):
    written = pl.coalesce("surface", pl.col("form").cast(pl.String))
    spaced = written + pl.when("space").then(pl.lit(" ")).otherwise(pl.lit(""))
    return table.group_by("sentence").agg(text=spaced.str.join(""))["text"].to_list()


def main(path):
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    halves = {"development": records[0::2], "held out": records[1::2]}
    gold, found, seconds = {}, {}, {}
    for half, chosen in halves.items():
        (shard,) = wk.read_corpus(texts=[record["text"] for record in chosen], lang="en")
        gold[half] = distinct(pair for record in chosen for pair in record["pairs"])
        texts = sentences(shard.table)
        systems = {
            "wordkin": lambda tokens=shard.tokens: find_definitions(tokens)["short", "long"].rows(),
            "Schwartz and Hearst": lambda texts=texts: [
                pair
                for text in texts
                for pair in extract_abbreviation_definition_pairs(doc_text=text).items()
            ],
        }
        for name, system in systems.items():
            start = time.process_time()
            found.setdefault(name, {})[half] = distinct(system())
            seconds[name] = time.process_time() - start  # the last half's, after any compiling
    for by_half in (gold, *found.values()):
        by_half["all"] = set().union(*by_half.values())
    for name, by_half in found.items():
        print(f"{name} ({seconds[name]:.2f} s for a half)")
        for half, pairs in by_half.items():
            right = len(pairs & gold[half])
            print(
                f"  {half:12} precision {right / len(pairs):.1%}  recall "
                f"{right / len(gold[half]):.1%}  of {len(gold[half])} pairs"
            )


if __name__ == "__main__":
    main(sys.argv[1])
