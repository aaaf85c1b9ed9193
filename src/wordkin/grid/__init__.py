"""Grids: every combination of some choices, built and measured in one run.

`plan` reads the TOML file into cells. `run` builds them, sharing each stage's result, and keeps
each one in `results`. `displays` turns those into tables and plots, and `output` writes them.
"""
