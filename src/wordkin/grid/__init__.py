"""Grids: every combination of some choices, built and measured in one run.

`plan` reads the TOML file into cells. `run` builds them, sharing each stage's result, and keeps
each one in `results`. Each `Display` (in `scores`, `comparisons` and `neighbors`) turns those into
a table or a plot, and `output` writes them.
"""
