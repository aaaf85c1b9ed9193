"""What kind of pair two words are: the stored table, and what a look-up in it gives."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from wordkin.core.errors import OptionError, unknown
from wordkin.core.files import save_table, scan_table
from wordkin.core.strings import fold, folded
from wordkin.thesaurus.display import ROWS_SHOWN, table_html
from wordkin.thesaurus.groups import Groups

# Each kind, with what it says between a pair's word and its other word.
KINDS = {
    "variant": "is also spelled",
    "abbreviation": "stands for",
    "synonym": "means the same as",
    "opposite": "is the opposite of",
    "broader": "is a kind of",
    "narrower": "includes",
    "sibling": "is of the same class as",
}
# The kinds whose two sides mean the same.
EQUIVALENTS = ("variant", "abbreviation", "synonym")
CONVERSES = {"broader": "narrower", "narrower": "broader"}
# From the first confidence on, a neighbor is marked with its kind. From the second on, a pair may
# be used without review.
MARKED, CONFIDENT = 0.3, 0.7
NO_RELATIONS = (
    "This thesaurus has no relations. Only `wordkin build` finds them, since version 0.2; "
    "`wordkin build DIR -o DIR` adds them to an earlier build that holds its text."
)
PAIRS = pl.Schema(
    dict.fromkeys(["word", "pos", "other", "other_pos", "kind"], pl.String())
    | {"confidence": pl.Float64(), "count": pl.Int64()}
    | dict.fromkeys(["reasons", "sentence", "document", "entry", "other_entry"], pl.String())
)
FORMS = pl.Schema(dict.fromkeys(["key", "word", "entry"], pl.String()))

# These hold between spellings, whatever their part of speech.
OF_SPELLING = ("variant", "abbreviation")
_HEADING_OF = {kind: max(place, len(EQUIVALENTS) - 1) for place, kind in enumerate(KINDS)}
_SIDES = {"word": "other", "pos": "other_pos", "entry": "other_entry"}
_NAMES = ("word", "other", "entry", "other_entry")
_IGNORED = " -."
_WITHOUT_IGNORED = str.maketrans("", "", _IGNORED)


class Relation(NamedTuple):
    """A pair of words and its kind.

    For `abbreviation`, `word` is the short form; `broader` means that `other` is the broader word.
    `confidence` estimates the chance that the pair is right. `count` is how often the corpus shows
    it: an abbreviation's definitions, the uses of the rarer variant, or else the sentences with
    both words. `entry` and `other_entry` spell each side as its entry does, and are None where it
    has none.
    """

    word: str
    pos: str
    other: str
    other_pos: str
    kind: str
    confidence: float
    count: int  # type: ignore[assignment]
    reasons: str
    sentence: str | None
    document: str | None
    entry: str | None
    other_entry: str | None

    def __str__(self) -> str:
        return f"{self.word} {KINDS[self.kind]} {self.other}"


@dataclass(frozen=True, eq=False, repr=False)
class Relations:
    """Pairs of words with their kinds. Iterating gives each `Relation`."""

    _pairs: pl.DataFrame | list[Relation]  # one word's few pairs are quicker as a list

    def __iter__(self) -> Iterator[Relation]:
        pairs = self._pairs
        return iter(pairs) if isinstance(pairs, list) else map(Relation._make, pairs.iter_rows())

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, rank: int) -> Relation:
        if not -len(self) <= rank < len(self):
            raise IndexError(rank)
        pairs = self._pairs
        return pairs[rank] if isinstance(pairs, list) else Relation._make(pairs.row(rank))

    def __repr__(self) -> str:
        return f"<Relations of {len(self):,} pairs>"

    def _repr_html_(self) -> str:
        shown = self.to_frame().select("word", "other", "kind", "confidence").head(ROWS_SHOWN)
        return table_html(repr(self).strip("<>"), shown.columns, shown.rows())

    def to_frame(self) -> pl.DataFrame:
        """List the pairs in a table.

        Returns:
            A Polars frame with the fields of `Relation`.

        Example:
            >>> thesaurus.relations().to_frame().columns[:6]
            ['word', 'pos', 'other', 'other_pos', 'kind', 'confidence']
        """
        pairs = self._pairs
        return pl.DataFrame(pairs, PAIRS, orient="row") if isinstance(pairs, list) else pairs

    def to_dict(self) -> dict[str, Any]:
        """Convert the pairs to plain data.

        Returns:
            What `wordkin relations --json` prints.

        Example:
            >>> list(thesaurus.relations().to_dict())
            ['relations']
        """
        return {"relations": [relation._asdict() for relation in self]}


@dataclass(frozen=True, eq=False)
class RelationTable:
    """All of a thesaurus's relations, read only when they are asked for.

    `pairs` has each pair once, most confident first, as `PAIRS`. Its reasons name no third word, so
    that they can be shared. `forms` finds the sides that the resolver cannot: each `form_keys`
    key has such a word, and for a rare variant the entry that it leads to.

    The first look-up makes an index, unless it is told to `scan`, which is quicker for a few.
    """

    pairs: pl.LazyFrame
    forms: pl.LazyFrame

    @classmethod
    def of(cls, pairs: list[pl.DataFrame], forms: list[pl.DataFrame]) -> "RelationTable":
        """Put together the rows of several kinds. A column that some lack is null there."""
        every, keys = (
            pl.concat([schema.to_frame(), *tables], how="diagonal_relaxed").select(*schema)
            for schema, tables in ((PAIRS, pairs), (FORMS, forms))
        )
        order = [-pl.col("confidence"), -pl.col("count"), *list(PAIRS)[:5]]
        every = every.with_columns(pl.col("confidence").round(2)).sort(order)
        # Each kind counts something else, so the kinds of one confidence take turns.
        turn = pl.int_range(pl.len()).over("confidence", "kind")
        every = every.sort(-pl.col("confidence"), turn, "kind")
        return cls(every.lazy(), keys.unique().sort(pl.all()).lazy())

    @classmethod
    def load(cls, folder: Path) -> "RelationTable":
        return cls(scan_table(folder / "pairs.parquet"), scan_table(folder / "forms.parquet"))

    def save(self, folder: Path) -> None:
        save_table(self.pairs.collect(), folder / "pairs.parquet")
        save_table(self.forms.collect(), folder / "forms.parquet")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the rows themselves, as their files may be gone when they are next read."""
        return RelationTable, (self.pairs.collect().lazy(), self.forms.collect().lazy())

    @cached_property
    def frame(self) -> pl.DataFrame:
        """All the `pairs`, in memory."""
        return self.pairs.collect().rechunk()

    def named(self, typed: str, scan: bool) -> list[str]:
        """Find the sides that a typed word is a form of."""
        if scan:
            return self.forms.filter(key=form_key(typed)).collect()["word"].to_list()
        return self._sides.values(form_key(typed))

    def about(
        self, entries: Collection[tuple[str, str]], sides: Collection[str], scan: bool
    ) -> list[Relation]:
        """Find the pairs of some entries (word and pos) or sides, turned to start from those."""
        words, found = {word for word, _ in entries}, []

        def starts_there(pair: Relation) -> bool:
            if pair.kind in OF_SPELLING:
                return pair.entry in words or pair.word in sides
            return (pair.entry, pair.pos) in entries

        for pair, back in self._naming([*words, *sides], scan):
            if starts_there(pair):
                found.append(pair)
            elif starts_there(back):
                found.append(pair if pair.kind == "abbreviation" else back)
        return found

    def _naming(self, names: list[str], scan: bool) -> Iterable[tuple[Relation, Relation]]:
        """Find the pairs that have any of some names on either side, each in `_both_ways`."""
        if scan:
            found = self.pairs.filter(pl.any_horizontal(pl.col(_NAMES).is_in(names))).collect()
            return map(_both_ways, found.rows())
        rows, pair_at = self._index
        return map(pair_at, sorted({row for name in names for row in rows.values(name)}))

    @cached_property
    def _index(self) -> tuple[Groups, Callable[[int], tuple[Relation, Relation]]]:
        """The rows that have each name, and a function that reads a row when it is first needed."""
        table = self.frame
        numbered = table.lazy().with_row_index()
        spellings = numbered.filter(pl.col("kind").is_in(OF_SPELLING))
        names = pl.concat(
            (numbered if name.endswith("entry") else spellings).select(
                pl.col(name).alias("name"), "index"
            )
            for name in _NAMES
        )
        return Groups.of_pairs(names.drop_nulls()), cache(lambda row: _both_ways(table.row(row)))

    @cached_property
    def _sides(self) -> Groups:
        return Groups.of_pairs(self.forms.select("key", "word"))

    def for_sharing(self) -> "RelationTable":
        """Keep only the pairs of two entries, spelled as those are, and quote nothing."""
        pairs = self.pairs.drop_nulls(["entry", "other_entry"]).with_columns(
            word="entry",
            other="other_entry",
            sentence=pl.lit(None, pl.String),
            document=pl.lit(None, pl.String),
        )
        pairs = pairs.unique(list(PAIRS)[:5], keep="first", maintain_order=True)
        return RelationTable(pairs, self.forms.clear())


def _both_ways(row: tuple[Any, ...]) -> tuple[Relation, Relation]:
    """Make a row's relation, and the same with its sides swapped."""
    word, pos, other, other_pos, kind, *grounds, entry, other_entry = row
    back = other, other_pos, word, pos, CONVERSES.get(kind, kind), *grounds, other_entry, entry
    return Relation._make(row), Relation._make(back)


def kinds_named(typed: str | Iterable[str]) -> list[str]:
    """Check the kinds that a user asks for. "equivalent" stands for all `EQUIVALENTS`."""
    names = (typed if isinstance(typed, str) else " ".join(typed)).lower().replace(",", " ").split()
    for name in names:
        if name not in (*KINDS, "equivalent"):
            raise unknown("kind", name, [*KINDS, "equivalent"])
    return [kind for name in names for kind in ([name] if name in KINDS else EQUIVALENTS)]


def chosen(
    pairs: pl.DataFrame | list[Relation], kind: str | Collection[str] | None, n: int | None
) -> Relations:
    """Keep the first `n` pairs of some kinds."""
    if n is not None and n < 1:
        raise OptionError(f"n must be at least 1, not {n}.")
    if kind is not None:
        kinds = kinds_named(kind)
        if isinstance(pairs, list):
            pairs = [pair for pair in pairs if pair.kind in kinds]
        else:
            pairs = pairs.filter(pl.col("kind").is_in(kinds))
    return Relations(pairs if n is None else pairs[: min(n, len(pairs))])


def by_heading(pairs: list[Relation]) -> list[Relation]:
    """Order one word's pairs as a thesaurus does: equivalents first, and then as in `KINDS`."""
    return sorted(pairs, key=lambda pair: _HEADING_OF[pair.kind])


def every_pair(table: RelationTable, kind: str | Collection[str] | None) -> pl.DataFrame:
    """List each pair once. One with a converse is turned round if only that is asked for."""
    asked = (kind if isinstance(kind, str) else " ".join(kind or ())).lower()
    turn = [own for own, converse in CONVERSES.items() if converse in asked and own not in asked]
    return turned(table.frame, pl.col("kind").is_in(turn)) if turn else table.frame.clone()


def turned(pairs: pl.DataFrame, where: pl.Expr) -> pl.DataFrame:
    """Swap the sides of some pairs."""
    swapped = {a: pl.col(b) for pair in _SIDES.items() for a, b in (pair, pair[::-1])}
    swapped["kind"] = pl.col("kind").replace(CONVERSES)
    return pairs.with_columns(
        pl.when(where).then(value).otherwise(name).alias(name) for name, value in swapped.items()
    )


def form_key(typed: str) -> str:
    """Spell a word without its case, accents, spaces, hyphens and full stops."""
    return fold(typed).translate(_WITHOUT_IGNORED)


def form_keys(forms: pl.Expr) -> pl.Expr:
    """Apply `form_key` to a column."""
    return folded(forms).str.replace_many(list(_IGNORED), [""])
