"""Ranked neighbours, and the files that hold them."""
