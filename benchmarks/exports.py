"""Time a build's exports, as whole commands: python benchmarks/exports.py BUILD [FORMAT...]"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wordkin.core.files import files_in
from wordkin.exchange.exports import EXPORTS


def main(build: str, *chosen: str) -> None:
    print("| `--to` | Seconds | MB |\n|---|--:|--:|")
    formats = {EXPORTS.parse(name).definition: name for name in reversed(list(EXPORTS))}
    for name in chosen or sorted(formats.values()):
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch, "export")
            arguments = ["export", build, "--to", name, "--unreviewed", "-o", output]
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "wordkin", *arguments], check=True)
            seconds = time.perf_counter() - start
            size = sum(file.stat().st_size for file in files_in(output))
        print(f"| `{name}` | {seconds:.1f} | {size / 1e6:,.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
