"""What an export must say, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO, ClassVar, Literal

import polars as pl

from wordkin.core.registry import Registry
from wordkin.review.decisions import Decision, verdicts
from wordkin.thesaurus.filters import Filter
from wordkin.thesaurus.thesaurus import Thesaurus

# No format's lines can hold these, and XML cannot even escape them.
_UNWRITABLE = r"[\x00-\x08\x0e-\x1f\x{fffe}\x{ffff}]"
_BREAKS = r"[\t-\r]"
_ROWS_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class Selection:
    """The part of a thesaurus to write, to a file of this `name`.

    Synonym files hold undecided pairs only if `unreviewed`.
    """

    thesaurus: Thesaurus
    filter: Filter = field(default_factory=Filter)
    decisions: Sequence[Decision] = ()
    unreviewed: bool = False
    name: str = ""

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """The rows of `Lists.pairs` that pass the filter and are not rejected."""
        pairs = self.filter.pairs(self.thesaurus)
        if self.decisions:
            pairs = pairs.filter(verdicts(self.thesaurus, pairs, self.decisions).fill_null(True))
        return pairs

    @cached_property
    def words(self) -> pl.DataFrame:
        """The words in any pair, as row, word, pos and count."""
        rows = pl.concat([self.pairs["row"].unique(), self.pairs["neighbor_row"].unique()])
        words = self.thesaurus.words.with_columns(pl.col("pos").cast(pl.String))
        return words.with_row_index("row")[rows.unique().sort()]

    def frame(self, spelling: pl.Expr | None = None) -> pl.DataFrame:
        """`pairs` as word, pos, neighbor, neighbor_pos and score. Each word is spelled once."""
        words = self.thesaurus.words
        words = words if spelling is None else words.with_columns(word=spelling)
        return replace(self.thesaurus.lists, words=words).to_frame(self.pairs)

    def entries(self, spell: Callable[[str], str], separator: str) -> pl.DataFrame:
        """Each word that has neighbors, as row, word, pos and its neighbors in one string."""
        words = spelled(self.thesaurus.words["word"], spell)
        listed = self.pairs.select("row", neighbors=words[self.pairs["neighbor_row"]])
        joined = listed.group_by("row", maintain_order=True).agg(
            pl.col("neighbors").str.join(separator)
        )
        tags = self.thesaurus.words["pos"].cast(pl.String)
        return joined.with_columns(word=words[joined["row"]], pos=tags[joined["row"]])


class Export(ABC):
    # The endings of file names that ask for this format.
    suffixes: ClassVar[tuple[str, ...]] = ()
    # Only text goes to standard output.
    kind: ClassVar[Literal["text", "binary", "folder"]] = "text"

    @abstractmethod
    def write(self, selection: Selection, path: Path) -> None:
        """Make the file or folder `path`, which takes the user's name for it once it is whole."""


EXPORTS: Registry[Export] = Registry("export")


def spelled(words: pl.Series, spell: Callable[[str], str]) -> pl.Series:
    return pl.Series(words.name, [spell(word) for word in words], pl.String)


def on_one_line(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_BREAKS, " ")


def printable(text: pl.Expr) -> pl.Expr:
    return on_one_line(text).str.replace_all(_UNWRITABLE, "\ufffd")


def write_lines(file: IO[bytes], rows: pl.DataFrame, *pieces: str | pl.Expr) -> None:
    """Write the pieces, then a line feed, for each row. A string stands for itself."""
    line = pl.concat_str(pl.lit(piece) if isinstance(piece, str) else piece for piece in pieces)
    for some in rows.iter_slices(_ROWS_AT_ONCE):
        some.select(line).write_csv(file, include_header=False, quote_style="never")
