"""Grouping documents by a column of their metadata: into periods, or else into its categories."""

from itertools import count
from typing import NamedTuple

import polars as pl

from wordkin.core.errors import OptionError, unknown
from wordkin.corpus.conditions import MISSING
from wordkin.corpus.document_table import heading_of

MOST_PERIODS = 200
_USUAL_PERIODS, _USUAL_DOCUMENTS = 12, 8  # the most, and the fewest in each, without a step
_YEAR = r"\b(1\d{3}|20\d\d)(?:s\b|\b|[01]\d[0-3]\d\b)"
_CALENDAR = (
    r"(?i)\b(january|february|march|april|june|july|august|september|october|november|december"
    r"|\w+day|circa|about)\b"
)
_MONTH = r"^\d{4}-(0[1-9]|1[0-2])\b"
_ADVICE = (
    "A timeline needs metadata, such as a year for each document. Give a table of it with "
    '--metadata FILE, or take it from the files\' names with --name-pattern "{year}_*".'
)


class Periods(NamedTuple):
    """`documents` has name and subcorpus, which is a place in `labels` and in the `conditions` that
    select the same documents. They are `in_order` if
    they are stretches of time, or of any number. The `left_out` documents have no value.
    """

    labels: list[str]
    conditions: list[str]
    documents: pl.DataFrame
    in_order: bool
    left_out: int


def useful_columns(documents: pl.DataFrame) -> list[str]:
    """List the columns of metadata that part the documents into groups, those of time first."""
    found = []
    for column in documents.drop("name", "file", strict=False):
        values = _values(column)
        is_time = _numbers(values, None) is not None and values.str.contains(_YEAR).any()
        kinds = values.drop_nulls().n_unique()
        if kinds > 1 and (is_time or kinds <= min(MOST_PERIODS, documents.height - 1)):
            found.append((not is_time, column.name != "year", column.name))
    return [name for *_, name in sorted(found)]


def periods_of(documents: pl.DataFrame, by: str, step: int | None) -> Periods:
    """Group documents by a column. Numbers, and the years of dates, go in steps."""
    if step is not None and step < 1:
        raise OptionError(f"--step must be at least 1, not {step}.")
    column = next((name for name in (heading_of(by), by.lower()) if name in documents), None)
    if column is None:
        own = [name for name in documents.columns if name not in ("name", "file")]
        problem = unknown("metadata column", by, own) if own else _ADVICE
        raise OptionError(f"--by: {problem}")
    values = _values(documents[column])
    if values.null_count() == len(values):
        raise OptionError(f"No document has a value for {by}.")
    numbers = _numbers(values, step)
    if numbers is None and step is not None:
        example = values.drop_nulls()[0]
        raise OptionError(f"--step needs numbers or dates, but {by} has values like {example!r}.")
    if numbers is None:
        labels = sorted(values.drop_nulls().unique(), key=lambda value: (value.casefold(), value))
        places = values.cast(pl.Enum(labels)).to_physical()
    else:
        labels, places = _stretches(values, numbers, step)
    if len(labels) > MOST_PERIODS:
        raise OptionError(
            f"--by {by} gives {len(labels):,} groups, and a timeline can have {MOST_PERIODS}. "
            f"Choose documents with --where{'' if numbers is None else ', or a larger --step'}."
        )
    placed = documents.select("name", subcorpus=places.cast(pl.Int64), value=values).drop_nulls()
    is_numeric = (
        numbers is not None and values.cast(pl.Float64, strict=False).count() == values.count()
    )
    conditions = [
        _condition(by, placed.filter(subcorpus=at)["value"], is_numeric)
        for at in range(len(labels))
    ]
    left_out = documents.height - placed.height
    return Periods(labels, conditions, placed.drop("value"), numbers is not None, left_out)


def _condition(by: str, values: pl.Series, is_numeric: bool) -> str:
    """Write the --where that selects the documents with some values, or "" for none."""
    column = '"{}"'.format(by.lower().replace('"', '""'))
    if values.is_empty():
        return ""
    if is_numeric:
        ordered = sorted(values.unique(), key=float)
        return f"{column} between {ordered[0]} and {ordered[-1]}"
    quoted = "'" + values.unique().sort().str.replace_all("'", "''") + "'"
    return f"{column} in ({', '.join(quoted)})"


def _values(column: pl.Series) -> pl.Series:
    text = column.cast(pl.String).str.strip_chars()
    return text.set(text.str.to_lowercase().is_in(MISSING).fill_null(False), None)


def _numbers(values: pl.Series, step: int | None) -> pl.Series | None:
    """Read each value as a date's year or as a whole number, if most are one or the other."""
    numbers = values.cast(pl.Float64, strict=False).floor().cast(pl.Int64, strict=False)
    years = values.str.extract(_YEAR).cast(pl.Int64, strict=False)
    if step is None:  # "Census 1990" is a title, unless the user asks for periods
        years = years.set(
            values.str.replace_all(_CALENDAR, "").str.contains(r"\p{L}{4}").fill_null(False), None
        )
    best = min(years, numbers, key=pl.Series.null_count)
    return best if 2 * best.count() > values.count() else None


def _stretches(
    values: pl.Series, numbers: pl.Series, step: int | None
) -> tuple[list[str], pl.Series]:
    """Name the stretches from the first to the last, and give each number's place among them."""
    months = values.str.extract(_MONTH).cast(pl.Int64)
    by_month = step is None and numbers.drop_nulls().n_unique() < 3
    if by_month := by_month and months.count() == numbers.count():
        numbers, step = 12 * numbers + months - 1, 1
    most = min(max(numbers.count() // _USUAL_DOCUMENTS, 2), _USUAL_PERIODS)
    rounds = (int(s * 10**p) for p in count() for s in (1, 2, 2.5, 5))
    step = step or next(s for s in rounds if (numbers.drop_nulls() // s).n_unique() <= most)
    starts = numbers // step * step
    listed = starts.drop_nulls().unique().sort().to_list()
    # Gaps are shown too, unless one stray date would make hundreds of them.
    if (listed[-1] - listed[0]) // step < min(3 * len(listed), MOST_PERIODS):
        listed = list(range(listed[0], listed[-1] + 1, step))
    if by_month:
        labels = [f"{start // 12}-{start % 12 + 1:02}" for start in listed]
    else:
        # The first and last stretches claim no years that the corpus does not reach.
        least, most = numbers.drop_nulls().sort().gather([0, -1])
        ends = ((max(start, least), min(start + step - 1, most)) for start in listed)
        labels = [f"{first}–{last}" if last > first else str(first) for first, last in ends]
    return labels, starts.replace_strict(listed, range(len(listed)))
