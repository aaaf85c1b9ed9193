"""What a corpus holds besides the words that get entries."""

from dataclasses import dataclass
from typing import Any

import polars as pl


@dataclass(frozen=True, eq=False)
class CorpusWords:
    """Tables that are read only when a look-up needs them.

    `forms` has form (lower case), word, pos and count, for the entries' inflected forms.
    `removed` has word, pos, count and reason, for the words that have no entry.
    """

    forms: pl.LazyFrame
    removed: pl.LazyFrame

    def for_sharing(self) -> "CorpusWords":
        """Leave out every word that has no entry."""
        return CorpusWords(self.forms, self.removed.clear())

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the rows themselves, as their files may be gone when they are next read."""
        return {name: table.collect() for name, table in vars(self).items()}

    def __setstate__(self, tables: dict[str, Any]) -> None:
        vars(self).update({name: table.lazy() for name, table in tables.items()})
