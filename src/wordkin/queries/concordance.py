"""A concordance: every use of a word or a phrase, each with the text around it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from typing import Any, NamedTuple, Unpack

import numpy as np
import polars as pl

from wordkin.core.coded_tokens import Array
from wordkin.core.errors import OptionError
from wordkin.core.options import checked, flag
from wordkin.core.spreadsheets import guarded, guarded_cell
from wordkin.core.strings import normalize
from wordkin.pipeline.folder import Build, BuildSource, opened
from wordkin.queries import hit_order
from wordkin.queries.options import ConcordanceOptions, SearchOptions
from wordkin.queries.sentences.index import Index, index_of
from wordkin.queries.sentences.passages import Parts, extent, joined, passages, plain, sides
from wordkin.queries.sentences.patterns import Pattern, parse, tag_named

WIDTH, WIDEST = 10, 2000
# What one answer may hold: as many lines as a spreadsheet, and so many tokens in them all.
MOST_LINES, MOST_TOKENS = 1_000_000, 25_000_000
MOST_SORTED = 5_000_000
_BATCH = 500_000  # tokens that are spelled at once
_TEXT = ("left", "match", "right", "document")


class Line(NamedTuple):
    """One use: the `match`, the text `left` and `right` of it, and its `document`'s name.

    `metadata` is the document's. `parts` are stretches of the line's exact text, each with its
    role: "word", "context" for a collocate, or "".
    """

    left: str
    match: str
    right: str
    document: str
    metadata: dict[str, str]
    parts: list[tuple[str, str]]


@dataclass(frozen=True, eq=False, repr=False)
class Concordance:
    """Some lines of a concordance. Iterating gives a `Line` for each.

    Attributes:
        query: What was looked for.
        count: How many uses the corpus has.
        total: How many lines there are to page through: the count, or the size of the sample.
        start: How many of those come before these.
    """

    query: str
    count: int
    total: int
    start: int
    _index: Index
    _hits: Array
    _width: int
    _inputs: Sequence[str]

    def __repr__(self) -> str:
        return f"<Concordance of {self.query}: {len(self):,} of {self.count:,} lines>"

    def __len__(self) -> int:
        return len(self._hits)

    def __iter__(self) -> Iterator[Line]:
        for texts, documents in self._batches():
            rows = {at: self._index.citations.row(at, named=True) for at in set(documents.tolist())}
            for parts, row in zip(texts, map(rows.__getitem__, documents.tolist()), strict=True):
                metadata = {key: text for key, text in row.items() if text is not None}
                yield Line(*_three_texts(parts), metadata.pop("name"), metadata, parts)

    @cached_property
    def lines(self) -> list[Line]:
        """The lines, as a list."""
        return list(self)

    def to_frame(self) -> pl.DataFrame:
        """List the lines as a table.

        Returns:
            A data frame of left, match, right and document, and then the documents' metadata.

        Example:
            >>> wk.concordance(build, "soup", n=3).to_frame().columns
            ['left', 'match', 'right', 'document', 'file']
        """
        schema, tables = dict.fromkeys(_TEXT[:3], pl.String), []
        for texts, numbers in self._batches():
            documents = self._index.citations[numbers]
            lines = pl.DataFrame(list(map(_three_texts, texts)), schema, orient="row")
            taken = {name: f"document_{name}" for name in _TEXT if name in documents}
            tables.append(lines.hstack(documents.rename(taken | {"name": "document"})))
        return pl.concat(tables).select(*_TEXT, pl.exclude(_TEXT))

    def to_dict(self) -> dict[str, Any]:
        """Give the lines as ``wordkin concordance --json`` prints them.

        Returns:
            The attributes, and the `lines`.

        Example:
            >>> wk.concordance(build, '"soups"', n=1).to_dict()["lines"][0]["match"]
            'soups'
        """
        about = {"query": self.query, "count": self.count, "total": self.total, "start": self.start}
        return about | {"lines": [line._asdict() for line in self]}

    @checked
    def write(self, path: str | PathLike[str], *, semicolons: bool = False) -> None:
        """Write the lines as CSV, in which no text becomes a formula.

        Args:
            path: The file, or "-" for standard output.
            semicolons: Part the cells by semicolons, for countries with a decimal comma.

        Example:
            >>> wk.concordance(build, "soup", n=None).write("soup.csv")
        """
        from wordkin.exchange.exports.tables import Csv
        from wordkin.exchange.guard import check_target
        from wordkin.exchange.output import open_output, target_of

        if target := target_of(path):
            check_target(target, self._inputs)
        # A year or a number stays one, so that the sheet can be sorted by it.
        table = self.to_frame()
        is_number = pl.exclude(_TEXT).str.contains(r"^(0|[1-9][0-9]{0,14})$")
        metadata = pl.when(is_number).then(pl.exclude(_TEXT)).otherwise(guarded(pl.exclude(_TEXT)))
        table = table.select(guarded(pl.col(_TEXT)), metadata).rename(guarded_cell)
        with open_output(target) as draft:
            Csv(semicolons=semicolons).write_table(table, draft)

    def _batches(self) -> Iterator[tuple[Iterable[Parts], Array]]:
        """Give some lines' text and documents at a time. Context ends with its document."""
        index, size = self._index, _BATCH // (2 * self._width + 1)
        for at in range(0, max(len(self), 1), size):
            hits = self._hits[at : at + size]
            documents, (first, end) = index.document_at(hits["first"]), extent(hits)
            starts = np.minimum(hits["first"] - self._width, first)
            ends = np.maximum(hits["last"] + 1 + self._width, end)
            starts = np.maximum(starts, index.document_starts[documents])
            ends = np.minimum(ends, index.document_starts[documents + 1])
            yield passages(index, hits, starts, ends), documents


def _three_texts(parts: Parts) -> tuple[str, str, str]:
    left, match, right = sides(parts)
    return plain(left).strip(), plain(match), plain(right).strip()


@checked
def concordance(
    build: BuildSource, query: str, *, n: int | None = 20, **options: Unpack[ConcordanceOptions]
) -> Concordance:
    """Find every use of a word, a lemma, a term or a phrase.

    Args:
        build: An open build, or its folder. An open one answers later questions sooner.
        query: Words with spaces between. Each matches a form or a lemma, or in double quotes only
            that form. ``*`` stands for any letters, ``?`` for one, and ``run/VERB`` for the verb.
        n: The most lines to return, or None for all.

    Returns:
        The exact count, and the lines.

    Example:
        >>> found = wk.concordance(build, "stir the */ADJ soup", n=2, sort="right")
        >>> found.count > len(found), found.lines[0].match
        (True, 'stirred the ... soup...')
    """
    start, size, seed, width = _numbers(n, options)
    own, by = opened(build), options.get("sort") or "corpus"
    index, end = index_of(own), start + (MOST_LINES + 1 if n is None else n)
    search = _Search(own, query, options)
    if size is None and by == "corpus":
        count, hits = search.window(start, end)
        total = count
    else:
        if size is None:
            gather = partial(search.window, 0, MOST_SORTED)
        else:
            gather = partial(hit_order.sample, search.batches(), min(size, MOST_SORTED), seed)
        count, hits = gather()
        if (total := min(count, size or count)) > MOST_SORTED:
            raise OptionError(
                f"There are {count:,} lines, and {MOST_SORTED:,} can be sorted or sampled. "
                "Take a smaller --sample, or narrow the query."
            )
        hits = (
            hits[start:end]
            if by == "corpus"
            else hit_order.sorted_window(index, hits, by, start, end)
        )
    if len(hits) > (most := min(MOST_LINES, MOST_TOKENS // (2 * width + 1))):
        raise OptionError(
            f"There are {total:,} lines, and {most:,} of this width can be given at once. "
            "Take a --sample, or take them in parts with -n and --start."
        )
    return Concordance(query, count, total, start, index, hits, width, own.manifest.inputs)


def _numbers(n: int | None, options: ConcordanceOptions) -> tuple[int, int | None, int, int]:
    """Check the start, the size of the sample, its seed and the width."""
    given: dict[str, Any] = {"n": n, **options}
    for name, least in {"n": 0, "start": 0, "sample": 1, "seed": 0, "width": 1}.items():
        if (value := given.get(name)) is not None and value < least:
            raise OptionError(f"{flag(name)} must be at least {least}, not {value}.")
    if (width := options.get("width") or WIDTH) > WIDEST:
        raise OptionError(f"--width may be {WIDEST:,} at most, not {width:,}.")
    return options.get("start") or 0, options.get("sample"), options.get("seed") or 0, width


class _Search:
    """The hits of a pattern or of a sketch's count, in the chosen documents."""

    def __init__(self, build: Build, query: str, options: SearchOptions) -> None:
        self._index, pos = index_of(build), options.get("pos")
        self._documents = self._index.chosen(options.get("where"), options.get("document"))
        self._source: Pattern | Array
        if any(map(options.get, ("entry", "relation", "collocate", "collocate_pos"))):
            self._source = _of_sketch(build, query, options)
        else:
            words = parse(query, bool(options.get("match_case")), self._index.language)
            self._source = Pattern(self._index, words, tag_named(pos) if pos else None)

    def batches(self) -> Iterator[Array]:
        """Give all the hits in order, a shard's at a time."""
        source, shards = self._source, range(len(self._index.shards))
        if isinstance(source, Pattern):
            found = (source.hits(shard) for shard in shards if source.count(shard) != 0)
        else:
            found = (hits for hits in [source])
        if (chosen := self._documents) is None:
            return found
        return (hits[chosen.take(self._index.document_at(hits["first"]))] for hits in found)

    def window(self, start: int, end: int) -> tuple[int, Array]:
        """Count the hits, and find those from `start` up to `end`."""
        source = self._source
        if (
            not isinstance(source, Pattern)
            or not source.is_one_token
            or self._documents is not None
        ):
            return hit_order.window(self.batches(), start, end)
        # The types' counts say which shards the page is in, so no other is scanned.
        count, found = 0, []
        for shard in range(len(self._index.shards)):
            before, count = count, count + (source.count(shard) or 0)
            if max(before, start) < min(count, end):
                found.append(source.hits(shard, end - before)[max(start - before, 0) :])
        return count, joined(found)


def _of_sketch(build: Build, word: str, options: SearchOptions) -> Array:
    """Find the lines behind one of a sketch's counts."""
    from wordkin.queries.collocations import collocations, reading_of

    found = collocations(build, reading_of(build, word, options.get("pos")))
    relation, collocate, tag = map(options.get, ("relation", "collocate", "collocate_pos"))
    table = found.table.with_row_index("row")
    table = table.filter((pl.col("relation") != "") == bool(relation or collocate or tag))
    if relation:
        table = table.filter(relation=relation)
    if collocate:
        typed = normalize(str(collocate))
        lower = pl.col("context").str.to_lowercase()
        exact = typed in found.table["context"]
        table = table.filter(pl.col("context") == typed if exact else lower == typed.lower())
    if tag:
        table = table.filter(context_pos=tag_named(str(tag)))
    hits: Array = found.hits[table["row"].to_numpy()]
    return hits[np.lexsort((hits["other_first"], hits["first"]))]
