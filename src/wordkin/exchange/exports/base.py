"""The base of every export format, and the data that it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO, ClassVar, Literal

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.registry import Registry
from wordkin.review.candidates import is_among, pair_keys
from wordkin.review.decisions import REJECT, Decision, verdicts
from wordkin.thesaurus.filters import Filter, chosen_relations, entry_spelling, word_keys
from wordkin.thesaurus.thesaurus import Thesaurus

# No format's lines can hold these, and XML cannot even escape them.
_UNWRITABLE = r"[\x00-\x08\x0e-\x1f\x{fffe}\x{ffff}]"
_BREAKS = r"[\t-\r]"
_ROWS_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class ExportData:
    """What an `Export` writes: a thesaurus, with the user's filters and review decisions.

    `name` is the output file's name. Synonym files hold undecided pairs only if `unreviewed`.
    The pairs of `unclear` rows are left out, as one may be a mistyped rejection.
    """

    thesaurus: Thesaurus
    filter: Filter = field(default_factory=Filter)
    decisions: Sequence[Decision] = ()
    unreviewed: bool = False
    name: str = ""
    unclear: Sequence[Decision] = ()

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """The rows of `Lists.pairs` that pass the filter and are not rejected."""
        pairs = self.filter.pairs(self.thesaurus)
        if rows := [*self.decisions, *self.unclear]:
            pairs = pairs.filter(verdicts(self.thesaurus, pairs, rows).fill_null(True))
        return pairs

    @cached_property
    def words(self) -> pl.DataFrame:
        """The words in any pair, as row, word, pos and count."""
        rows = pl.concat([self.pairs["row"].unique(), self.pairs["neighbor_row"].unique()])
        words = self.thesaurus.words.with_columns(pl.col("pos").cast(pl.String))
        return words.with_row_index("row")[rows.unique().sort()]

    @cached_property
    def relations(self) -> pl.DataFrame:
        """The pairs that have a kind, if either side passes the filter, unless rejected."""
        pairs = chosen_relations(self.thesaurus, self.filter)
        rejected = [row for row in self.decisions if row.decision == REJECT]
        if rows := [*rejected, *self.unclear]:
            sides = pairs.select(
                entry_spelling("word", "entry"), entry_spelling("other", "other_entry")
            )
            pairs = pairs.filter(~is_among(pair_keys(*map(word_keys, sides)), rows))
        return pairs

    def to_frame(self, spelling: pl.Expr | None = None) -> pl.DataFrame:
        """List the pairs that pass the filters and are not rejected, best first for each word.

        Args:
            spelling: An expression that rewrites the column word, for example to escape it. It is
                applied once to each word, and serves words and neighbors alike.

        Returns:
            The columns word, pos, neighbor, neighbor_pos and score.

        Example:
            >>> wk.ExportData(thesaurus).to_frame().columns
            ['word', 'pos', 'neighbor', 'neighbor_pos', 'score']
        """
        words = self.thesaurus.words
        words = words if spelling is None else words.with_columns(word=spelling)
        return replace(self.thesaurus.lists, words=words).to_frame(self.pairs)


class Export(ABC):
    """An export format. Register a subclass in `EXPORTS`; its keyword-only fields are settings.

    `suffixes` are the endings of file names that choose the format. `kind` is text, binary or
    folder, and only text can go to standard output.
    """

    suffixes: ClassVar[tuple[str, ...]] = ()
    kind: ClassVar[Literal["text", "binary", "folder"]] = "text"

    @abstractmethod
    def write(self, data: ExportData, path: Path) -> None:
        """Write the export.

        Args:
            data: The thesaurus, with its filters and review.
            path: A new file or folder to make. It gets the user's name once it is whole.

        Returns:
            None.

        Example:
            >>> import polars as pl
            >>> class Best(wk.Export):
            ...     def write(self, data, path):
            ...         data.to_frame().filter(pl.col("score") > 0.5).write_csv(path)
            >>> Best().write(wk.ExportData(thesaurus), "best.csv")
        """


EXPORTS: Registry[Export] = Registry("export")


def inflections(thesaurus: Thesaurus) -> pl.DataFrame:
    """List the entries' other forms in the corpus as form, word, pos and count, commonest first."""
    if not thesaurus.corpus_words:
        raise OptionError("inflect=true needs a corpus's forms, and this thesaurus has none.")
    form = pl.col("form")
    # A clitic such as 's is a form of several unrelated words.
    seen = thesaurus.corpus_words.forms.filter(
        pl.col("count") > 0, form != pl.col("word").str.to_lowercase(), ~form.str.starts_with("'")
    )
    seen = seen.with_columns(pl.col("pos").cast(pl.String))
    return seen.sort("count", "form", "word", "pos", descending=[True, *[False] * 3]).collect()


def spelled(words: pl.Series, spell: Callable[[str], str]) -> pl.Series:
    return pl.Series(words.name, [spell(word) for word in words], pl.String)


def capitalized(column: str) -> pl.Expr:
    """Spell a column's words as at the start of a sentence."""
    return pl.col(column).str.head(1).str.to_uppercase() + pl.col(column).str.slice(1)


def on_one_line(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_BREAKS, " ")


def printable(text: pl.Expr) -> pl.Expr:
    return on_one_line(text).str.replace_all(_UNWRITABLE, "\ufffd")


def write_lines(file: IO[bytes], rows: pl.DataFrame, *pieces: str | pl.Expr) -> None:
    """Write the pieces, then a line feed, for each row. A string stands for itself."""
    line = pl.concat_str(pl.lit(piece) if isinstance(piece, str) else piece for piece in pieces)
    for some in rows.iter_slices(_ROWS_AT_ONCE):
        some.select(line).write_csv(file, include_header=False, quote_style="never")
