"""Wordnets: their files, the words they relate, and the thesauri their taxonomies give."""
