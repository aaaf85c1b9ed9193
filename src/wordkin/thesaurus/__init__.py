"""Ranked neighbors, and the files that hold them."""
