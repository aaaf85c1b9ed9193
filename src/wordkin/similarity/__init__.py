"""Vectors to ranked neighbors: measures, exact search, re-ranking and explanation."""
