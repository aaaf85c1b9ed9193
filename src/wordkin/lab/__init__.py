"""Whole runs: recipes, builds and experiments."""
