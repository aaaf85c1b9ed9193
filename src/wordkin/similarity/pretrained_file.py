"""Pretrained vectors from a file of word2vec's, GloVe's or fastText's."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.similarity.pretrained import Pretrained, checksum_of
from wordkin.space.vector_files import iter_vectors


@dataclass(frozen=True, kw_only=True)
class VectorFile(Pretrained):
    """The vectors in a word2vec, GloVe or fastText (.vec) file."""

    file: str
    revision: str | None = None

    def pin(self, language: str | None, executor: Executor) -> dict[str, str]:
        path = Path(self.file).expanduser().absolute()
        revision = checksum_of(path, [path], self.revision)
        next(iter_vectors(str(path)))
        return {"file": str(path), "revision": revision}

    def vectors(self, words: pl.DataFrame, language: str | None, executor: Executor) -> Array:
        """Look each word up. A term that the file lacks gets the sum of its words' vectors."""
        entries = words.select("word", "pos").rows()
        wanted = {
            key.lower()
            for word, pos in entries
            for part in (word, *word.split())
            for key in _keys(part, pos)
        }
        report = executor.progress or (lambda *_: None)
        report("Reading vectors", 0, 1)
        known = self._read(wanted)
        report("Reading vectors", 1, 1)

        def find(word: str, pos: str) -> Array | None:
            spellings = (each for key in _keys(word, pos) for each in (key, key.lower()))
            return next((known[key] for key in spellings if key in known), None)

        found = {}
        for row, (word, pos) in enumerate(entries):
            whole = find(word, pos)
            parts = [find(part, pos) for part in word.split()] if whole is None else [whole]
            if all(part is not None for part in parts):
                found[row] = np.array(parts).sum(axis=0)
        if not found:
            raise InputError(f"{self.file} has none of the corpus's words. Check its language.")
        rows = np.array(list(found.values()))
        if not np.isfinite(rows).all():
            raise InputError(f"{self.file} holds NaN or infinity.")
        matrix = np.zeros((len(entries), rows.shape[1]), np.float32)
        matrix[list(found)] = rows
        return matrix

    def _read(self, wanted: set[str]) -> dict[str, Array]:
        """Keep the wanted keys, of what may be millions. A key stands in for its lower case."""
        known: dict[str, Array] = {}
        for written, vector in iter_vectors(self.file):
            key = unicodedata.normalize("NFC", written)
            if key.lower() in wanted:
                known.setdefault(key, vector.copy())
        return {key.lower(): vector for key, vector in reversed(known.items())} | known


def _keys(word: str, pos: str) -> list[str]:
    """List the keys that a file may give a word, best first."""
    joined = word.replace(" ", "_")
    return [f"{joined}_{pos}", f"{joined}|{pos}", joined, word]
