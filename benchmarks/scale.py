"""A default build at the usual size and at ten times that, within 4 GB; and on a local cluster.

    python benchmarks/scale.py TEXTS MORE_TEXTS... --scratch FOLDER [--words 200000000]

The large corpus repeats the texts. In each repeat, some of the rare words get a new spelling, so
that the vocabulary grows with the square root of the size or faster, as real text's does. Its
pairs of common words do repeat, so real text of that size has more distinct pairs.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import time
import zlib
from collections import Counter
from pathlib import Path

from timing import heading, row, watch

import wordkin as wk

WORD = re.compile(r"([^\W\d_]+)")
RARE = 30
STAGES = {
    "Parsing": ("Starting", "Reading", "Correcting"),
    "Terms": ("Finding terms", "Merging terms", "Choosing terms", "Spelling terms"),
    "Counting": ("Counting", "Merging words", "Merging counts", "Numbering"),
    "Weighing": ("Weighing",),
    "Search": ("Searching",),
    "Re-ranking and storing": ("Finding passages", "Re-ranking"),
    "Relations": ("Finding variants", "Finding patterns", "Judging pairs", "Quoting"),
}


def enlarge(folders, target, words):
    texts = [file.read_text("utf-8") for folder in folders for file in sorted(folder.glob("*.txt"))]
    counts = Counter(word.lower() for text in texts for word in WORD.findall(text))
    target.mkdir(parents=True)
    written = repeat = 0
    while written < words:
        mark = "aeiou"[repeat % 5] + "bdgklmnprstvz"[repeat % 13]
        # The marginal share of new words under Heaps' law with an exponent of 0.6.
        share = (repeat + 1) ** 0.6 - repeat**0.6 if repeat else 0
        rare = (w for w, n in counts.items() if n <= RARE and len(w) > 3)
        varied = {w for w in rare if zlib.crc32(f"{repeat}{w}".encode()) < share * 2**32}
        for number, text in enumerate(texts):
            if written < words:
                parts = WORD.split(text)
                parts[1::2] = [
                    w[:2] + mark + w[2:] if w.lower() in varied else w for w in parts[1::2]
                ]
                (target / f"{repeat}-{number}.txt").write_text("".join(parts), "utf-8")
                written += len(text.split())
        repeat += 1


def staged(texts, folder, *options):
    shutil.rmtree(folder, ignore_errors=True)
    whole, each = watch("build", texts, "-o", folder, "--memory", "4GB", *options)
    stages = {}
    for name, starts in STAGES.items():
        own = [measured for stage, measured in each.items() if stage.startswith(starts)]
        stages[name] = sum(seconds for seconds, _ in own), max(peak for _, peak in own)
    return stages | {"All": whole}


def report_size(texts, folder):
    text, sizes = sum(file.stat().st_size for file in texts.rglob("*.txt")), Counter()
    for file in folder.glob("data/*/**/*.*"):
        sizes[file.relative_to(folder).parts[1].split("-")[0]] += file.stat().st_size
    heading("Part", "MB", "Over the text")
    for kind, size in [*sizes.most_common(), ("All", sizes.total())]:
        row(kind, size / 1e6, size / text)


def on_a_cluster(texts, scratch):
    file = scratch / "scheduler.json"
    file.unlink(missing_ok=True)
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    dask = [[sys.executable, "-m", "dask", *c, *shared, "--scheduler-file", file] for c in commands]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in dask]
    try:
        time.sleep(8)
        address = json.loads(file.read_bytes())["address"]
        return [staged(texts, scratch / "far", "--cluster", address)["All"][0] for _ in range(2)]
    finally:
        for process in processes:
            process.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--words", type=int, default=200_000_000)
    options = parser.parse_args()
    scratch, usual = options.scratch.absolute(), options.texts[0]
    staged(usual, scratch / "small")  # compiles
    small = staged(usual, scratch / "small")
    report_size(usual, scratch / "small")
    heading("Where", "Seconds", "Over local")
    local = small["All"][0]
    row("2 local threads", local, "")
    for name, seconds in zip(("new", "used before"), on_a_cluster(usual, scratch), strict=True):
        row(f"2 worker processes, {name}", seconds, seconds / local)
    if not options.words:
        return

    if not (scratch / "texts").exists():
        enlarge(options.texts, scratch / "texts", options.words)
    large = staged(scratch / "texts", scratch / "large")
    heading("Stage", "Seconds", "GB", "Seconds, large", "GB, large", "Ratio")
    for name, (seconds, peak) in small.items():
        row(
            name,
            seconds,
            peak / 1e9,
            large[name][0],
            large[name][1] / 1e9,
            large[name][0] / seconds,
        )
    heading("Corpus", "Tokens", "Distinct words", "Entries", "Non-zeros")
    for name in ("small", "large"):
        build = wk.open_build(scratch / name)
        entries, removed = build.manifest.entries, build.manifest.removed
        rest = sum(number for what, number in removed.items() if what.startswith("words"))
        pairs = sum(vectors.matrix.nnz for vectors in build.space.parts.values())
        row(name, build.manifest.corpus.tokens, sum(entries.values()) + rest, str(entries), pairs)


if __name__ == "__main__":
    main()
