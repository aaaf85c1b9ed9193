"""How good a thesaurus is, and how far two of them agree."""
