"""Correcting the built-in tagger by what a whole corpus and a dictionary show."""
