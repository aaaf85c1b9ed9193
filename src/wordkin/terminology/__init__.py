"""Multiword terms, keywords, abbreviations and spelling variants."""
