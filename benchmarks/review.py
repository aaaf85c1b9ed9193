"""Time a decision in a short and a long review file: python benchmarks/review.py BUILD

The build is copied, so its own review is left alone.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from fastapi.testclient import TestClient
from timing import heading, row

import wordkin as wk
from wordkin.explorer.app import create_app

SIZES = 3_000, 300_000
RUNS = 21


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measure(folder, client, pairs, size):
    """Give the milliseconds of each kind of decision, in a file whose rows are half decided."""
    review = wk.open_build(folder).review
    listed, unlisted = iter(pairs[: 3 * RUNS]), iter(pairs[3 * RUNS :])
    rows = [f"{word},{neighbor},,,NOUN,0.5\n" for word, neighbor in pairs[: 3 * RUNS]]
    for at in range(len(rows), size):
        rows.append(f"word{at // 10},word{at % 9973}s,{'accept' * (at % 2)},,NOUN,0.25\n")
    review.path.with_name("review.csv.history").unlink(missing_ok=True)
    review.path.write_text("word,neighbor,decision,note,pos,score\n" + "".join(rows), "utf-8")

    def decide(word, neighbor, decision="accept"):
        review.decide(word, neighbor, decision)

    def post(word, neighbor):
        body = {"word": word, "neighbor": neighbor, "decision": "accept", "seen": "undecided"}
        client.post("/api/decision", json=body).raise_for_status()

    def press_key(word, neighbor):
        post(word, neighbor)
        place = {"word": word, "neighbor": neighbor, "onward": True}
        client.get("/review", params=place).raise_for_status()

    times = {"Reading the file, once": seconds(review.state, "a", "b")}
    ways = {
        "`Review.decide`": decide,
        "`POST /api/decision`": post,
        "That, and the next page": press_key,
    }
    for kind, source in (("a new row", unlisted), ("a row near the top", listed)):
        for name, way in ways.items():
            times[f"{name}: {kind}"] = median(seconds(way, *next(source)) for _ in range(RUNS))
    return {name: 1000 * taken for name, taken in times.items()}


def main(build):
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(
            build, Path(scratch, "build"), ignore=shutil.ignore_patterns("review.csv*")
        )
        candidates = wk.open_build(folder).review.candidates(wk.load(folder))
        pairs = candidates.select("word", "neighbor").head(6 * RUNS).rows()
        with TestClient(create_app([folder]), "http://localhost") as client:
            while not client.get("/api/home").json()["indexed"]:
                time.sleep(0.5)
            client.get("/review")
            short, long = (measure(folder, client, pairs, size) for size in SIZES)
    heading("Milliseconds", *(f"{size:,} rows" for size in SIZES), "Ratio")
    for name in short:
        row(name, short[name], long[name], long[name] / short[name])


if __name__ == "__main__":
    main(sys.argv[1])
