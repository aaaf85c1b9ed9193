"""The kind of each pair of words."""
