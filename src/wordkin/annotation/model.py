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
from wordkin.annotation.language import Language
from wordkin.annotation.lemmas import Endings
from wordkin.annotation.lexicon import Lexicon
from wordkin.core.errors import InputError
from wordkin.core.files import fingerprint
from wordkin.core.strings import codes
from wordkin.core.tokens import TAGS, UPOS

_FORMAT = fingerprint(tagger.FINE_TAGS, tagger.TEMPLATES.tolist())


@dataclass(frozen=True)
class Model:
    """Tags and lemmatises token tables. `dictionary` is the language of the one that checks it."""

    lexicon: Lexicon
    weights: NDArray[np.int8]
    endings: Endings
    dictionary: str = ""

    def tag(self, tokens: pl.DataFrame, language: Language) -> tuple[pl.DataFrame, Bytes]:
        """Set a table's lemma and upos. Also returns each word's index into `FINE_TAGS`."""
        spellings, fine = self._tags(tokens, np.zeros(tokens.height, np.uint8))
        coarse = tagger.COARSE[fine]
        lemma = self.endings.lemmas(spellings.strings, spellings.word, coarse, language)
        return tokens.with_columns(
            lemma=lemma, upos=pl.Series(TAGS, dtype=UPOS).gather(coarse)
        ), fine

    def refine(self, tokens: pl.DataFrame) -> Bytes:
        """Give each word's index into `FINE_TAGS`, in agreement with the table's own upos."""
        return self._tags(tokens, codes(tokens["upos"]).astype(np.uint8))[1]

    def _tags(self, tokens: pl.DataFrame, given: Bytes) -> tuple[tagger.Spellings, Bytes]:
        sentence = tokens["sentence"].to_numpy(writable=True)
        spellings = tagger.Spellings.of(tokens["form"], sentence, self.lexicon)
        words = tagger.describe(spellings, self.lexicon, self.endings)
        return spellings, tagger.tag(words, self.weights, spellings.word, sentence, given)

    def save(self, path: Path) -> None:
        values = {"format": _FORMAT, "weights": self.weights, "dictionary": self.dictionary}
        arrays: dict[str, Any] = values | vars(self.lexicon) | vars(self.endings)
        for name, value in arrays.items():
            if isinstance(value, pl.Series):
                arrays[name] = np.frombuffer("\n".join(value).encode(), np.uint8)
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

    def part(kind: Any, **values: Any) -> Any:
        # Older models lack the fields that have defaults.
        for field in (field for field in fields(kind) if field.name in arrays):
            value = arrays[field.name]
            if field.type is pl.Series:
                value = pl.Series([value.tobytes().decode()]).str.split("\n").explode()
            values[field.name] = str(value) if field.type is str else value
        return kind(**values)

    model: Model = part(Model, lexicon=part(Lexicon), endings=part(Endings))
    return model
