"""Gamallo's grid beside a separate build of each system: grid.py CORPUS

The separate builds are timed on a sample. Each makes one system's names and nouns in a single
run and evaluates nothing, which favours them.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from wordkin.grid.plan import System, read_plan

COMMAND = [sys.executable, "-c", "from wordkin.cli import main; main()"]


def measured(*arguments: object) -> tuple[float, float, float]:
    """A command's seconds on the clock and on the CPU, and its peak memory in GB."""
    start, before, peak = time.perf_counter(), psutil.Process().cpu_times(), 0
    command = [*COMMAND, *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"wordkin {' '.join(command[3:])} failed.")
    after = psutil.Process().cpu_times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return time.perf_counter() - start, cpu, peak / 1e9


def main(corpus: str, sampled: int) -> None:
    cells = read_plan("gamallo").cells.items()
    recipes = [
        s.recipe for cell, s in cells if isinstance(s, System) and cell.fits({"task": "nouns"})
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder, builds = Path(scratch, "out"), []
        for recipe in random.Random(0).sample(recipes, sampled):
            names = (
                "contexts",
                "weighting",
                "select",
                "reduce",
                "measure",
                "max_words",
                "max_contexts",
            )
            options = [f"--{n.replace('_', '-')}={getattr(recipe, n) or 'none'}" for n in names]
            options += ["--recipe=plain", "--pos=NOUN,PROPN", "--wordlike", f"-k{recipe.k}"]
            builds.append(measured("build", corpus, "-o", folder, *options))
            print(f"{' '.join(options[:5])}: {builds[-1][0]:.1f} s")
            shutil.rmtree(folder)
        *seconds, memory = measured("grid", "gamallo", corpus, "-o", folder)
    for at, kind in enumerate(("wall", "CPU")):
        separate = len(recipes) * sum(build[at] for build in builds) / sampled
        print(
            f"{kind}: the grid {seconds[at]:.0f} s, {len(recipes)} builds {separate:.0f} s, "
            f"{separate / seconds[at]:.1f}x"
        )
    print(f"The grid's peak memory: {memory:.1f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--sampled", type=int, default=6, help="how many builds to time")
    options = parser.parse_args()
    main(options.corpus, options.sampled)
