"""Learning a language from a treebank: its spelling, tags, lemmas and syntax."""
