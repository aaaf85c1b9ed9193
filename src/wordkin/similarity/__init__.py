"""Vectors to ranked neighbours: measures, exact search, re-ranking and explanation."""
