"""Questions that a finished build answers: sentences, word sketches and change."""
