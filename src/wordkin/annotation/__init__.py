"""Raw text to token tables: tokens, tags, lemmas and dependencies."""
