"""Both papers' grids, and Gamallo's again for each reading of his windows and each parser.

    python benchmarks/papers.py CONLLU TEXT FOLDER

CONLLU and TEXT are the same corpus, parsed and raw. The reports stay in FOLDER, and a second run
builds only what is missing there.
"""

import argparse
from pathlib import Path

import polars as pl
from timing import heading, row

import wordkin as wk
from wordkin.grid.plan import grid_files

ADJACENT = """
WO-all = "ordered-adjacent-window(size=2)"
BOW-all = "adjacent-window(size=2)"
"""
READINGS = {"content words": ["SYN", "WO", "BOW"], "all words": ["SYN", "WO-all", "BOW-all"]}


def both_readings(folder):
    """Write Gamallo's grid with both kinds of window, and his rankings for each."""
    text = grid_files()["gamallo"].read_text(encoding="utf-8")
    last = 'BOW = "window(size=2)"\n'
    text = text.replace(last, last + ADJACENT).replace('["SYN", "WO"]', '["SYN", "WO", "WO-all"]')
    for name, contexts in READINGS.items():
        for by in ([], ["measure", "contexts", "model"]):
            text += (
                f'\n[[show]]\nkind = "ranking"\ntitle = "Windows of {name}"\nover = "task"\n'
                f"by = {by}\nwhere = {{ contexts = {contexts} }}\n"
            )
    (folder / "readings.toml").write_text(text, encoding="utf-8")
    return folder / "readings.toml"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("conllu", "text", "folder"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    print(wk.run_grid("padro", options.conllu, options.folder / "padro"), flush=True)
    grid, best = both_readings(options.folder), []
    for name, corpus in (("given trees", options.conllu), ("our rules", options.text)):
        report = wk.run_grid(grid, corpus, options.folder / name.replace(" ", "-"))
        print(report, flush=True)
        scores = report.figures.filter(group="all", metric="mean_ap")
        best.append(scores.with_columns(parser=pl.lit(name)))
    heading("Parser", "Task", "Contexts", "Best mean AP")
    keys = "parser", "task", "contexts"
    for cells in pl.concat(best).group_by(keys, maintain_order=True).agg(pl.max("value")).rows():
        row(*cells)


if __name__ == "__main__":
    main()
