"""What the benchmarks share: clocks, peak memory and tables."""

import subprocess
import sys
import threading
import time

import psutil


def best_of(runs, work):
    """The shortest time, and the last result."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def watch(*arguments):
    """Run the command. Returns its seconds and peak resident bytes: in all, then for each stage."""
    command = [sys.executable, "-m", "wordkin", *map(str, arguments)]
    start = time.perf_counter()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    stages = [["Starting", start, 0]]

    def follow():
        for line in process.stderr:
            stages.append([line.strip().rstrip("."), time.perf_counter(), 0])

    reader = threading.Thread(target=follow)
    reader.start()
    while process.poll() is None:
        try:
            stages[-1][2] = max(stages[-1][2], process.memory_info().rss)
        except psutil.Error:
            break
        time.sleep(0.02)
    reader.join()
    end = time.perf_counter()
    if process.wait():
        sys.exit(stages[-1][0])
    ends = [began for _, began, _ in stages[1:]] + [end]
    each = {
        name: (ended - began, peak) for (name, began, peak), ended in zip(stages, ends, strict=True)
    }
    return (end - start, max(peak for *_, peak in stages)), each


def row(*cells):
    """A line of a Markdown table."""
    shown = (
        f"{c:,.2f}" if isinstance(c, float) else f"{c:,}" if isinstance(c, int) else c
        for c in cells
    )
    print("|", " | ".join(shown), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
