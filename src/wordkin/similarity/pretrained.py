"""Sources of pretrained vectors, which a build can blend with the corpus's own evidence."""

from abc import ABC, abstractmethod
from pathlib import Path

import polars as pl
import xxhash

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.core.executor import Executor


class Pretrained(ABC):
    """Gives words vectors that were learnt from other text."""

    @abstractmethod
    def pin(self, language: str | None, executor: Executor) -> dict[str, str]:
        """Check that the vectors can be had, and give the settings that name exactly these."""

    @abstractmethod
    def vectors(self, words: pl.DataFrame, language: str | None, executor: Executor) -> Array:
        """Give a row for each word and pos, once pinned. An unknown word has zeros."""


def checksum_of(path: Path, files: list[Path], expected: str | None) -> str:
    """Compute the revision of a file or a folder from its bytes, and refuse an unexpected one."""
    digest = xxhash.xxh3_64()
    for file in files:
        try:
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    if expected not in (None, digest.hexdigest()):
        raise InputError(f"{path} is not revision {expected}. Leave out revision to use it anyway.")
    return digest.hexdigest()
