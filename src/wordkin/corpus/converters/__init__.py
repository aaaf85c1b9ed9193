"""Functions from one document's bytes to its prose, each around a library.

They run in processes of their own, which start quickly because nothing here imports Polars.
"""
