"""A language's trained model, in one ``.npz`` file that holds only numbers and text."""

import io
import re
import zipfile
import zlib
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation import tagger
from wordkin.annotation.characters import Bytes
from wordkin.annotation.contractions import Splitter
from wordkin.annotation.dictionary import has_dictionary
from wordkin.annotation.language import Language, with_learnt
from wordkin.annotation.lemmas import Endings
from wordkin.annotation.lexicon import Lexicon
from wordkin.core.errors import InputError
from wordkin.core.files import fingerprint
from wordkin.core.jit import aligned
from wordkin.core.strings import codes
from wordkin.core.tokens import TAGS, UPOS

_FORMAT = fingerprint(tagger.FINE_TAGS[: tagger.BASIC], tagger.TEMPLATES.tolist())
_LARGEST = 2 << 30  # bytes, unpacked
_DAMAGE = (
    EOFError, LookupError, ValueError, TypeError, AttributeError, OSError, RuntimeError,
    re.error, zipfile.BadZipFile, zlib.error, pl.exceptions.PolarsError,
)  # fmt: skip


class Header(msgspec.Struct, frozen=True):
    """What is read of a model before its arrays are needed. Those of version 0.1.0 have none."""

    lang: str = ""
    learnt: dict[str, Any] = {}  # fields of `Language`
    rules: str = ""


class ModelFile(NamedTuple):
    """A model's bytes, and the name to report a fault by."""

    data: bytes
    path: Path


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
        lemma = self.endings.lemmas(
            spellings.strings, spellings.word, coarse, language, self.lexicon
        )
        return tokens.with_columns(lemma=lemma, upos=pl.Series(coarse).cat.to(UPOS)), fine

    def refine(self, tokens: pl.DataFrame) -> Bytes:
        """Give each word's index into `FINE_TAGS`, in agreement with the table's own upos."""
        return self._tags(tokens, codes(tokens["upos"]).astype(np.uint8))[1]

    def _tags(self, tokens: pl.DataFrame, given: Bytes) -> tuple[tagger.Spellings, Bytes]:
        sentence = tokens["sentence"].to_numpy(writable=True)
        spellings = tagger.Spellings.of(tokens["form"], sentence, self.lexicon)
        words = tagger.describe(spellings, self.lexicon, self.endings)
        return spellings, tagger.tag(words, self.weights, spellings.word, sentence, given)

    def packed(self, header: Header) -> bytes:
        """Give the bytes of the model's file. The same model gives the same bytes."""
        values = {"format": _FORMAT, "weights": self.weights, "dictionary": self.dictionary}
        values |= {"header": np.frombuffer(msgspec.json.encode(header), np.uint8)}
        arrays: dict[str, Any] = values | vars(self.lexicon) | vars(self.endings)
        for name, value in arrays.items():
            if isinstance(value, pl.Series):
                arrays[name] = np.frombuffer("\n".join(value).encode(), np.uint8)
        file = io.BytesIO()
        np.savez_compressed(file, **{name: a for name, a in arrays.items() if a is not None})
        return file.getvalue()

    def is_sound(self) -> bool:
        """Tell whether the arrays agree, as the compiled loops take for granted."""
        lexicon, endings, (size, width) = self.lexicon, self.endings, self.weights.shape
        words, nodes = (len(lexicon.words),), endings.letter.shape
        names = [] if lexicon.names is None else [(lexicon.names, np.bool_, words, 2)]
        arrays: list[tuple[NDArray[Any], Any, tuple[int, ...], int]] = [
            *names,
            (lexicon.tags, np.int32, words, 1 << len(TAGS)),
            (lexicon.usual, np.uint8, words, len(TAGS)),
            (lexicon.sure, np.uint8, words, width),
            (endings.children, np.int32, (len(endings.letter) + 1,), len(endings.letter) + 1),
            (endings.letter, np.uint8, nodes, 256),
            (endings.cut, np.uint8, nodes, 256),
            (endings.add, np.int32, nodes, len(endings.additions)),
        ]
        return (
            all(
                (array.dtype, array.shape) == (kind, shape)
                and 0 <= array.min() <= array.max() < stop
                for array, kind, shape, stop in arrays
            )
            and (len(nodes), self.weights.dtype.name, size.bit_count()) == (1, "int8", 1)
            and len(TAGS) <= nodes[0]
            and width in (tagger.BASIC, len(tagger.FINE_TAGS))
            and not lexicon.words.is_duplicated().any()
            and (endings.trusted is None or bool(lexicon.helped_by))
            and all(map(has_dictionary, filter(None, (self.dictionary, lexicon.helped_by))))
        )


def open_model(path: Path) -> ModelFile:
    try:
        return ModelFile(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None


def read_header(file: ModelFile) -> Header:
    """Read a model's header, and refuse a file that this version cannot load."""
    try:
        arrays = np.load(io.BytesIO(file.data))
        size = sum(member.file_size for member in arrays.zip.infolist())
        if size <= _LARGEST and str(arrays["format"]) == _FORMAT:
            if "header" not in arrays:
                return Header()
            header = msgspec.json.decode(arrays["header"].tobytes(), type=Header)
            Splitter(with_learnt(header.lang, header.learnt))  # compiles its patterns
            return header
    except _DAMAGE:
        pass
    raise _damaged(file)


@lru_cache(maxsize=8)
def load_model(file: ModelFile) -> Model:
    """Load a model whose header has been read."""

    def part(kind: Any, **values: Any) -> Any:
        # Older models lack the fields that have defaults.
        for field in (field for field in fields(kind) if field.name in arrays):
            value = arrays[field.name]
            if field.type in (pl.Series, pl.Series | None):
                value = pl.Series([value.tobytes().decode()]).str.split("\n").explode()
            values[field.name] = field.type(value) if field.type in (str, bool) else value
        return kind(**values)

    try:
        arrays = np.load(io.BytesIO(file.data))
        model: Model = part(Model, lexicon=part(Lexicon), endings=part(Endings))
        if model.is_sound():
            return replace(model, weights=aligned(model.weights))
    except _DAMAGE:
        pass
    raise _damaged(file)


def _damaged(file: ModelFile) -> InputError:
    return InputError(
        f"{file.path} is damaged, or is not a model for this version. Make one with wordkin train."
    )
