"""A concordance's first page, with its exact count, beside `grep -ciw` on the raw text.

    python benchmarks/concordance.py TEXTS FOLDER

FOLDER gets a default build of the text files in TEXTS, and one of their first tenth. Builds that
are there already are used as they are. Each time is the best of five. grep counts lines and not
uses, and knows no lemmas, so its count is not shown.
"""

import argparse
import http.client
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from timing import best_of, heading, row

import wordkin as wk

RUNS = 5
QUERIES = ["the", "have", "energy", "glacier", "aardvark", "of the", "united states"]
QUERIES += ["as well as", "solar system", "carried out"]
# The files of a shard that a search reads.
INDEX = ("type.npy", "rare_type.npy", "arc.npy", "rare_arc.npy", "types.parquet", "arcs.parquet")
INDEX += ("sentence_starts.npy", "sentence_documents.npy", "documents.parquet")


def write_tenth(files, target):
    left = sum(file.stat().st_size for file in files) // 10
    with target.open("wb") as tenth:
        for file in files:
            with file.open("rb") as whole:
                left -= tenth.write(b"".join(whole.readlines(left))) if left > 0 else 0


def grep(query, files):
    # Into a pipe: grep stops at the first match if its output goes to /dev/null.
    return subprocess.run(["grep", "-ciw", query, *files], capture_output=True, check=False)


def fetch(connection, path, **query):
    connection.request("GET", f"{path}?{urlencode(query)}")
    response = connection.getresponse()
    if response.status != 200:
        sys.exit(response.read().decode())
    return response.read()


def first_page(build, query):
    found = wk.concordance(build, query)
    return found.count, found.lines


def measure(files, folder, connection):
    build = wk.open_build(folder)
    text = sum(file.stat().st_size for file in files)
    shards = (folder / "data" / name for name in build.manifest.corpus.shards)
    index = sum((shard / name).stat().st_size for shard in shards for name in INDEX)
    print(f"\n{folder.name}: {build.manifest.corpus.tokens:,} tokens, {text / 1e6:.1f} MB of text.")
    print(f"A search reads {index / 1e6:.1f} MB of its shards: {index / text:.2f} of the text.")
    first, _ = best_of(1, partial(first_page, build, "water"))
    command = [sys.executable, "-m", "wordkin", "concordance", folder, "water"]
    whole, _ = best_of(1, partial(subprocess.check_output, command))
    print(f"The first question takes {first:.2f} s, and the whole command {whole:.2f} s.")

    heading("Query", "Uses", "grep, ms", "Python, ms", "Page, ms", "grep / Python", "grep / page")
    for query in QUERIES:
        peer, _ = best_of(RUNS, partial(grep, query, files))
        python, (count, _) = best_of(RUNS, partial(first_page, build, query))
        connection.close()  # as the server would soon, while grep runs
        page, _ = best_of(RUNS, partial(fetch, connection, "/concordance", q=query))
        row(query, count, 1e3 * peer, 1e3 * python, 1e3 * page, peer / python, peer / page)

    heading("Other questions, once each", "Seconds")
    others = {
        "the, sorted by the right": partial(wk.concordance, build, "the", sort="right"),
        "the, a sample": partial(wk.concordance, build, "the", sample=20),
        "*ness": partial(wk.concordance, build, "*ness"),
        "*/ADJ energy": partial(wk.concordance, build, "*/ADJ energy"),
        **{f"sketch of {w}": partial(wk.sketch, build, w) for w in ("energy", "glacier", "use")},
    }
    for name, ask in others.items():
        row(name, best_of(1, ask)[0])


def serve_and_measure(files, folder):
    if not (folder / "manifest.json").exists():
        wk.build(files, folder)
    command = [sys.executable, "-m", "wordkin", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
            # The server opens the build in the background, which would disturb the other times.
            while b'"indexed":true' not in fetch(connection, "/api/home"):
                time.sleep(0.2)
            connection.close()
            measure(files, folder, connection)
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("folder", type=Path)
    asked = parser.parse_args()
    texts, tenth = sorted(asked.texts.glob("*.txt")), asked.folder / "tenth.txt"
    asked.folder.mkdir(exist_ok=True)
    write_tenth(texts, tenth)
    serve_and_measure([tenth], asked.folder / "tenth")
    serve_and_measure(texts, asked.folder / "whole")
