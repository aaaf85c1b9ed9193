"""``--where``: a condition on documents' metadata, in SQL's words.

Metadata is kept as text, since files have no types. The condition says how to read a column:
``year < 1900`` compares numbers, and ``year LIKE '18%'`` compares text.
"""

import re
from functools import partial
from itertools import product

import polars as pl
from polars.exceptions import PolarsError

from wordkin.core.errors import OptionError, unknown
from wordkin.core.strings import normalize, normalized

_EXAMPLE = """Write it as in: --where "year < 1900 and author = 'Eliot'"."""
MISSING = ["", "-", "?", "na", "n/a", "nan", "none", "null", "unknown", "unk"]
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_MOST_COLUMNS = 7
_QUOTED = r"'(?:[^']|'')*'"
# A document's name or file, compared with texts. Other texts are matched only to be passed over.
_NAMING = re.compile(
    rf'{_QUOTED}|(?<![\w."])"?(name|file)"?\s*(?:[=!]?=|<>|(?:not\s+)?in\s*\()(?:[\s,]*{_QUOTED})+',
    re.IGNORECASE,
)


class Condition:
    """Its wording is checked at once, and its columns when it meets the documents."""

    def __init__(self, text: str) -> None:
        self.text = text
        try:
            self._expression = _parsed(normalize(text))
        except PolarsError:
            raise OptionError(f"Cannot understand --where {text!r}. {_EXAMPLE}") from None
        self._names = list(dict.fromkeys(self._expression.meta.root_names()))
        possible = 0 < len(self._names) <= _MOST_COLUMNS
        choices = product(*map(self._types, self._names)) if possible else ()
        self._readings = list(filter(self._makes_sense, choices))
        if not self._readings:
            raise OptionError(f"--where {text!r} is not a condition on metadata. {_EXAMPLE}")

    def holds(self, documents: pl.DataFrame) -> pl.Series:
        """Test each document. The result is null where a value is missing."""
        # A document's own `name` or `file` is kept as `name_` or `file_`, and wins here.
        headings = {c: c for c in documents.columns}
        headings |= {
            own: headings.pop(f"{own}_") for own in ("name", "file") if f"{own}_" in headings
        }
        for name in self._names:
            if name.lower() not in headings:
                problem = unknown("metadata column", name, headings)
                raise OptionError(f"--where: {problem} Text goes in single quotes: '{name}'.")
        expression, refusals = _parsed(_with_full_names(normalize(self.text), documents)), []
        for kinds in self._readings:
            try:
                columns = {
                    name: _typed(documents, headings[name.lower()], kind)
                    for name, kind in zip(self._names, kinds, strict=True)
                }
                return pl.DataFrame(columns).with_columns(expression.alias("?"))["?"]
            except (OptionError, PolarsError) as error:
                refusals.append(str(error).splitlines()[0])
        raise OptionError(f"--where {self.text!r}: {refusals[0]}")

    def _types(self, name: str) -> list[type[pl.DataType]]:
        # SQL would compare `false` with text too, as the word, and so miss "False".
        truth = rf'{re.escape(name)}"?\s*([=!<>]+|is(\s+not)?)\s*(true|false)\b'
        if re.search(truth, self.text, re.IGNORECASE):
            return [pl.Boolean]
        return [pl.Float64, pl.String, pl.Boolean]

    def _makes_sense(self, kinds: tuple[type[pl.DataType], ...]) -> bool:
        trial = pl.DataFrame(schema=dict(zip(self._names, kinds, strict=True))).clear(1)
        try:
            return trial.select(self._expression).dtypes == [pl.Boolean]
        except PolarsError:
            return False


def _parsed(condition: str) -> pl.Expr:
    # The brackets make SQL refuse trailing words, which it would take for an alias.
    return pl.sql_expr(f"({condition})")


def _with_full_names(condition: str, documents: pl.DataFrame) -> str:
    """Add the folders that ``name = 'a.txt'`` leaves out, as a concordance's citations do."""

    def in_full(column: str, quoted: re.Match[str]) -> str:
        typed, names = quoted[0][1:-1].replace("''", "'"), documents[column].unique().sort()
        spelled = normalized(names)
        ends_so = spelled.str.contains(rf"[/\\]{pl.escape_regex(typed)}$")
        found = names.filter(spelled == typed if typed in spelled else ends_so)
        if len(found) > 1:
            raise OptionError(
                f"--where: {typed!r} may be {found[0]!r} or {found[1]!r}. Give its folder too."
            )
        return "'" + found[0].replace("'", "''") + "'" if len(found) else quoted[0]

    def completed(comparison: re.Match[str]) -> str:
        column = (comparison[1] or "").lower()
        if not column or f"{column}_" in documents:
            return comparison[0]
        return re.sub(_QUOTED, partial(in_full, column), comparison[0])

    return _NAMING.sub(completed, condition)


def _typed(documents: pl.DataFrame, column: str, kind: type[pl.DataType]) -> pl.Series:
    if kind is pl.String:
        return documents[column]
    text = documents[column].str.strip_chars().str.to_lowercase()
    text = text.set(text.is_in(MISSING), None)
    if kind is pl.Boolean:
        values = text.replace_strict(_TRUTHS, default=None, return_dtype=pl.Boolean)
    elif text.str.contains(r"^[-+]?\d{16,}$").any():  # more digits than a float holds
        decimals = text.str.extract(r"\.(\d{1,18})").str.len_bytes().drop_nulls().to_list()
        values = text.cast(pl.Decimal(38, max(decimals, default=0)), strict=False)
    else:
        values = text.cast(pl.Float64, strict=False)
    if (odd := documents.filter(values.is_null() & text.is_not_null())).height:
        expected = "true or false" if kind is pl.Boolean else "a number"
        raise OptionError(
            f"it needs {column} to be {expected}, but {odd[0, 'name']} has "
            f"{odd[0, column]!r}. To compare it as text, put the value in single quotes."
        )
    return values
