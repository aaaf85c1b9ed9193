"""Token tables to word-by-context counts."""
