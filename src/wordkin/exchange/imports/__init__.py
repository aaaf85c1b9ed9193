"""Other tools' thesauri and vectors, opened as a thesaurus."""
