"""Is a timeline quicker than building each period, and does it tell shifts from chance?

    python benchmarks/timeline.py planted FOLDER_OF_TEXT_FILES [WORD...]
    python benchmarks/timeline.py real BUILD WORD... [--step N]

`planted` cuts the text into 96 documents and deals them at random to six decades. In the last
three, some nouns trade places in pairs. A shift is planted between two periods if it lies between
them, and any other is a false alarm. `real` takes a build whose documents have years.

Both then shuffle the documents' years, anew for each word, and count the shifts that remain. Times
are for whole commands. Each period is built from the first build, so no text is parsed again.
"""

import argparse
import re
import resource
import shutil
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import heading, row, watch

import wordkin as wk

DOCUMENTS, DECADES, TURN = 96, range(1900, 1960, 10), 1930
TRADED = ["river", "player", "weapon", "language", "island", "film"]


def planted_build(texts, scratch, folder):
    partner = dict(zip(TRADED, reversed(TRADED), strict=True))
    pattern = re.compile(rf"\b({'|'.join(TRADED)})(s?)\b")
    files = sorted(texts.glob("*.txt"))
    lines = [line for file in files for line in file.read_text("utf-8").splitlines(keepends=True)]
    years = np.random.default_rng(0).permutation(np.resize(DECADES, DOCUMENTS))
    (scratch / "texts").mkdir()
    for at, year in enumerate(years):
        text = "".join(lines[at * len(lines) // DOCUMENTS : (at + 1) * len(lines) // DOCUMENTS])
        text = pattern.sub(lambda m: partner[m[1]] + m[2], text) if year >= TURN else text
        (scratch / "texts" / f"{year}_{at}.txt").write_text(text, "utf-8")
    watch("build", scratch / "texts", "-o", folder, "--name-pattern", "{year}_*")
    return wk.open_build(folder)


def cost(*arguments):
    """Run a command, and give its seconds, its CPU seconds and its peak memory."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    (seconds, peak), _ = watch(*arguments)
    return seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, peak / 1e9


def speed(build, found, step, scratch):
    ours = cost("timeline", build.folder, found.word, *(["--step", step] if step else []))
    builds = []
    for period in (period for period in found if period.documents):
        builds.append(cost("build", build.folder, "-o", scratch / "one", "--where", period.where))
        shutil.rmtree(scratch / "one")
    theirs = (*np.sum(builds, axis=0)[:2].tolist(), max(peak for *_, peak in builds))
    heading("Job", "Seconds", "CPU seconds", "GB")
    row(f"The timeline of {found.word}", *ours)
    row(f"Building its {len(builds)} periods", *theirs)
    row("Ratio", *(a / b for a, b in zip(ours, theirs, strict=True)))


def main(options, scratch):
    is_planted = options.mode == "planted"
    keep = options.keep or scratch / "build"
    build = (
        planted_build(options.folder, scratch, keep)
        if is_planted
        else wk.open_build(options.folder)
    )
    words = options.words or (TRADED if is_planted else ["energy"])
    step = 10 if is_planted else options.step
    documents = build.corpus.documents()
    across = (pl.col("first") < str(TURN)) & (pl.col("second") >= str(TURN))

    def share(shifts):
        return f"{shifts['confident'].sum()} of {shifts.height}"

    heading(
        "Word",
        "Uses",
        "Turns at",
        *(["Planted", "Others"] if is_planted else ["Shifts"]),
        "Shuffled",
    )
    for seed, word in enumerate(words):
        found = wk.timeline(build, word, step=step, sentences=0)
        years = documents.select("name", shuffled=documents["year"].shuffle(seed))
        quiet = wk.timeline(build, word, by="shuffled", step=step, sentences=0, metadata=years)
        kinds = [across, ~across] if is_planted else [True]
        turn = "".join(found.shifts.filter("pooled", "confident")["period"]) or "nothing"
        single, uses = found.shifts.filter(~pl.col("pooled")), sum(p.count for p in found)
        row(word, uses, turn, *(share(single.filter(kind)) for kind in kinds), share(quiet.shifts))
    if not options.untimed:
        speed(build, found, step, scratch)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["planted", "real"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--step", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the planted build")
    parser.add_argument("--untimed", action="store_true", help="do not build each period")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
