"""A language's trained model: lexicon, tagger weights and lemma endings, in one ``.npz`` file."""

import io
import zipfile
import zlib
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation import tagger
from wordkin.annotation.characters import Bytes
from wordkin.annotation.lemmas import Endings
from wordkin.annotation.lexicon import Lexicon
from wordkin.core.errors import InputError
from wordkin.core.files import fingerprint
from wordkin.core.strings import codes, distinct
from wordkin.core.tokens import TAGS, UPOS

_FORMAT = fingerprint(tagger.FINE_TAGS, tagger.TEMPLATES.tolist())


@dataclass(frozen=True)
class Model:
    """Tags and lemmatises token tables."""

    lexicon: Lexicon
    weights: NDArray[np.int8]
    endings: Endings

    def tag(self, tokens: pl.DataFrame) -> tuple[pl.DataFrame, Bytes]:
        """Set a table's lemma and upos. Also returns each word's index into `FINE_TAGS`."""
        spellings, word = self._words(tokens)
        fine = self._tags(spellings, word, tokens, np.zeros(len(word), np.uint8))
        coarse = tagger.COARSE[fine]
        lemma = self.endings.lemmas(spellings, word, coarse)
        return tokens.with_columns(
            lemma=lemma, upos=pl.Series(TAGS, dtype=UPOS).gather(coarse)
        ), fine

    def refine(self, tokens: pl.DataFrame) -> Bytes:
        """Each word's index into `FINE_TAGS`, in agreement with the table's own upos."""
        return self._tags(*self._words(tokens), tokens, codes(tokens["upos"]).astype(np.uint8))

    def _words(self, tokens: pl.DataFrame) -> tuple[pl.Series, NDArray[np.uint32]]:
        form = tokens["form"]
        return self.lexicon.recased(distinct(form)), codes(form).astype(np.uint32)

    def _tags(
        self, spellings: pl.Series, word: NDArray[np.uint32], tokens: pl.DataFrame, given: Bytes
    ) -> Bytes:
        words = tagger.describe(spellings, self.lexicon, self.endings)
        sentence = tokens["sentence"].to_numpy(writable=True)
        return tagger.tag(words, self.weights, word, sentence, given)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"format": np.array(_FORMAT), "weights": self.weights}
        for part in (self.lexicon, self.endings):
            for field in fields(part):
                value = getattr(part, field.name)
                if isinstance(value, pl.Series):
                    value = np.frombuffer("\n".join(value).encode(), np.uint8)
                arrays[field.name] = value
        with path.open("wb") as file:
            np.savez_compressed(file, **arrays)


def check_model(data: bytes, path: Path) -> None:
    """Raise unless these are the bytes of a model that this version can load."""
    try:
        valid = str(np.load(io.BytesIO(data))["format"]) == _FORMAT
    except (EOFError, LookupError, ValueError, zipfile.BadZipFile, zlib.error):
        valid = False
    if not valid:
        raise InputError(
            f"{path} is not a model for this version. Make one with training/train.py."
        )


@lru_cache(maxsize=8)
def load_model(data: bytes) -> Model:
    """The model in a file's bytes."""
    arrays = np.load(io.BytesIO(data))

    def part(kind: Any) -> Any:
        values = {field.name: arrays[field.name] for field in fields(kind)}
        for name in (field.name for field in fields(kind) if field.type is pl.Series):
            values[name] = pl.Series([values[name].tobytes().decode()]).str.split("\n").explode()
        return kind(**values)

    return Model(part(Lexicon), arrays["weights"], part(Endings))
