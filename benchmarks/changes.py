"""Does `wordkin.changes` stay quiet when nothing changed, and find a change that was planted?

    python benchmarks/changes.py [FOLDER_OF_TEXT_FILES]

Each trial parts the files at random and compares the two halves. Then, in the second half, some
nouns trade places in pairs, and the halves are compared again. Last, each half gets copies of
its own files, until they are a third of it.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import best_of

import wordkin as wk

PLANTED = 10


def built(files: list[Path], folder: Path) -> "wk.Build":
    wk.build(files, folder)
    return wk.open_build(folder)


def swapped(files: list[Path], words: list[str], folder: Path) -> list[Path]:
    partner = dict(zip(words, reversed(words), strict=True))
    pattern = re.compile(rf"\b({'|'.join(words)})(s?)\b")
    folder.mkdir()
    for file in files:
        text = pattern.sub(lambda m: partner[m[1]] + m[2], file.read_text(encoding="utf-8"))
        (folder / file.name).write_text(text, encoding="utf-8")
    return sorted(folder.iterdir())


def with_copies(files: list[Path], folder: Path) -> list[Path]:
    folder.mkdir()
    return files + [Path(shutil.copy(file, folder)) for file in files[::2]]


def trial(files: list[Path], seed: int, scratch: Path) -> None:
    random = np.random.default_rng(seed)
    files = [files[at] for at in random.permutation(len(files))]
    first = built(files[::2], scratch / "a")
    building, second = best_of(1, lambda: built(files[1::2], scratch / "b"))
    judging, quiet = best_of(1, lambda: wk.changes(first, second))
    nouns = quiet.items.filter(pl.col("count") >= 200, pos="NOUN")["word"].sort()
    words = random.choice(nouns.to_list(), PLANTED, replace=False).tolist()
    planted = built(swapped(files[1::2], words, scratch / "texts"), scratch / "c")
    report = wk.changes(first, planted)
    copied = (with_copies(files[side::2], scratch / f"copies{side}") for side in (0, 1))
    repeated = wk.changes(*(built(half, scratch / f"d{at}") for at, half in enumerate(copied)))
    is_planted = pl.col("word").is_in(words) & (pl.col("pos") == "NOUN")
    print(
        f"seed {seed}: random halves, {quiet['confident']} of {quiet['judged']:,} words confident; "
        f"of {PLANTED} planted, {report.items.filter(is_planted, 'confident').height} confident "
        f"and {report.items.head(PLANTED).filter(is_planted).height} in the top {PLANTED}, "
        f"among {report['confident']} confident in all; with copies, {repeated['confident']}; "
        f"judging took {judging:.1f} s, and building one half from raw text {building:.1f} s",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="?", help="the default is the demo corpus")
    parser.add_argument("--trials", type=int, default=3)
    options = parser.parse_args()
    files = options.texts.glob("*.txt") if options.texts else map(Path, wk.demo_corpus().files)
    files = sorted(files)
    for seed in range(options.trials):
        with tempfile.TemporaryDirectory() as scratch:
            trial(files, seed, Path(scratch))
