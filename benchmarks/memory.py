"""The peak resident size of builds with long lists, beside their --memory.

    python benchmarks/memory.py BUILD --scratch FOLDER [--limits 2000:2.3GB 2000:1.5GB ...]

BUILD is a finished build, whose corpus and vectors are reused. Each limit is a -k and a --memory.
"""

import argparse
import shutil
from pathlib import Path

from timing import heading, row, watch

from wordkin.core.machine import parse_size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--limits", nargs="+", default=["2000:2.3GB", "2000:1.5GB"])
    options = parser.parse_args()
    folder = options.scratch / "long-lists"
    heading("-k", "--memory", "Peak GB", "Of the limit", "In stage", "Seconds")
    for k, memory in (limit.split(":") for limit in options.limits):
        try:
            (seconds, peak), stages = watch(
                "build", options.build, "-o", folder, "-k", k, "--memory", memory
            )
            stage = max(stages, key=lambda name: stages[name][1])
            row(k, memory, peak / 1e9, peak / parse_size(memory), stage, seconds)
        except SystemExit as refusal:
            row(k, memory, "", "", str(refusal), "")
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
