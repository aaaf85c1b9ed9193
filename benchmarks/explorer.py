"""How long the explorer's pages take with 8 clients, against its simplest page.

    python benchmarks/explorer.py BUILD...

Give builds of one corpus at several sizes to see how pages scale. Each build gets a server of its
own on loopback. No address is asked for twice, and the kinds of page take turns, so that other work
on the machine slows them alike.
"""

import argparse
import http.client
import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from urllib.parse import urlencode

import numpy as np

import wordkin as wk

CLIENTS, ROUNDS, EACH = 8, 5, 40
# The quickest of these is the yardstick.
SIMPLE = {"home": "/", "about": "/about"}


def addresses(thesaurus: "wk.Thesaurus") -> dict[str, list[str]]:
    """Pages for the 200 most frequent words and the 200 rarest, and for their best pairs."""
    listed = np.flatnonzero(np.diff(thesaurus.lists.offsets))
    ranked = listed[np.argsort(-thesaurus.words["count"].to_numpy()[listed], kind="stable")]
    size, random = ROUNDS * EACH, np.random.default_rng(0)
    pages = {name: [path] * size for name, path in SIMPLE.items()}
    for band, rows in (("frequent", ranked[:size]), ("rare", ranked[-size:])):
        entries = [thesaurus.lists.entry(row, 1) for row in random.permutation(rows).tolist()]
        queries = [urlencode({"word": entry.word, "pos": entry.pos}) for entry in entries]
        pages[f"word, {band}"] = [f"/word?{query}" for query in queries]
        pages[f"pair, {band}"] = [
            f"/pair?{query}&{urlencode({'other': entry[0].word})}"
            for query, entry in zip(queries, entries, strict=True)
        ]
        for kind in ("word", "pair"):  # what a page's script fetches next
            pages[f"{kind}, {band}, quoting"] = [
                f"{p}&quote=true" for p in pages[f"{kind}, {band}"]
            ]
    return pages


def fetch(port: int, paths: list[str]) -> list[tuple[float, int, bytes]]:
    connection, answers = http.client.HTTPConnection("127.0.0.1", port, timeout=120), []
    for path in paths:
        start = time.perf_counter()
        connection.request("GET", path)
        response = connection.getresponse()
        body = response.read()
        answers.append((time.perf_counter() - start, response.status, body))
    connection.close()
    return answers


def measure(folder: str, port: int) -> None:
    start, build = time.perf_counter(), wk.open_build(folder)
    while not json.loads(fetch(port, ["/api/home"])[0][2])["indexed"]:
        if time.perf_counter() - start > 1800:
            sys.exit(f"The sentences of {folder} could not be opened.")
        time.sleep(0.5)
    print(f"{folder}: {build.manifest.corpus.tokens:,} tokens,", end=" ")
    print(f"open after {time.perf_counter() - start:.1f} s")
    pages, results = addresses(build.thesaurus), defaultdict(list)
    with ThreadPoolExecutor(CLIENTS) as clients:
        for turn in range(ROUNDS):
            for name, paths in pages.items():
                shares = (paths[turn::ROUNDS][client::CLIENTS] for client in range(CLIENTS))
                for answers in clients.map(fetch, [port] * CLIENTS, shares):
                    results[name] += [
                        (s, code != 200, b"<mark>" in body) for s, code, body in answers
                    ]
    simplest = min(median(seconds for seconds, *_ in results[name]) for name in SIMPLE)
    print(f"{'page':25}{'median ms':>10}{'95% ms':>8}{'ratio':>7}{'errors':>8}{'quoting':>9}")
    for name, answers in results.items():
        seconds, errors, quoting = zip(*answers, strict=True)
        print(
            f"{name:25}{1000 * median(seconds):10.1f}{1000 * quantiles(seconds, n=20)[-1]:8.1f}"
            f"{median(seconds) / simplest:7.1f}{sum(errors):8}{np.mean(quoting):9.1%}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+")
    for folder in parser.parse_args().builds:
        command = [sys.executable, "-m", "wordkin", "serve", folder, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                if not (announced := re.search(r":(\d+)/", server.stdout.readline())):
                    sys.exit("The server did not start.")
                measure(folder, int(announced[1]))
            finally:
                server.terminate()
