"""Cells as spreadsheets write them, for every reader of tables."""

import csv
from collections.abc import Iterable, Iterator

from wordkin.core.errors import InputError


def csv_rows(name: str, lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells, which may be quoted and then run over several lines."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError.at(name, line, "a quotation mark is not closed at a cell's end.") from None


def unquoted(cell: str) -> str:
    """Outside CSV, a lone quotation mark is text; a pair around a cell is a spreadsheet's."""
    wrapped = len(cell) > 1 and cell[0] == cell[-1] == '"'
    if wrapped and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"')
    return cell
