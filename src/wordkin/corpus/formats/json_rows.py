"""JSON and JSON Lines as a stream of rows."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import msgspec

from wordkin.core.errors import InputError
from wordkin.corpus.formats.rows import NOT_UTF8, TEXT_HEADINGS, NamedRow, flat_cells
from wordkin.corpus.input_file import LONGEST_LINE, InputFile

_MARK = re.compile(r"\S")
# Where Twitter's API puts the whole of a tweet whose `text` it has cut short.
_WHOLE_TWEETS = (
    "retweeted_status.extended_tweet.full_text",
    "extended_tweet.full_text",
    "note_tweet.text",
    "retweeted_status.full_text",
    "retweeted_status.text",
)


def json_lines_rows(file: InputFile) -> Iterator[NamedRow]:
    """Read an object to a line. Nested keys are joined with dots, and a bare string is a text."""
    decode = msgspec.json.Decoder().decode
    for line, text in enumerate(file.lines(errors="surrogateescape"), 1):
        if text.isspace():
            continue
        try:
            yield _row(file, line, decode(text))
        except UnicodeError:
            yield NamedRow(line, {}, NOT_UTF8)
        except (msgspec.DecodeError, RecursionError):
            yield NamedRow(line, {}, "this is not one JSON object.")


def json_rows(file: InputFile) -> Iterator[NamedRow]:
    """Read the items of an array, objects in a row, or the records that one object wraps."""
    if re.match(r"\s*\{.*\}[ \t]*\n\s*\{", file.start):
        yield from json_lines_rows(file)
        return
    values = _Values(file)
    try:
        first = list(islice(values, 2))
        wrapped = len(first) == 1 and not values.in_array
        for number, value in enumerate(_unwrapped(*first) if wrapped else chain(first, values), 1):
            row = _row(file, number, value)
            # Unlike msgspec, json lets half of a surrogate pair through, as in a cut emoji.
            row.cells = {_whole(key): _whole(cell) for key, cell in row.cells.items()}
            yield row
    except RecursionError:
        raise InputError(f"{file.name}: its JSON is nested too deeply.") from None


def _whole(text: str) -> str:
    return text if text.isascii() else text.encode(errors="ignore").decode()


def _row(file: InputFile, number: int, value: object) -> NamedRow:
    if not isinstance(value, str | dict):
        return NamedRow(number, {}, "this is not one JSON object.")
    cells = flat_cells({"text": value} if isinstance(value, str) else value)
    if not cells.keys().isdisjoint(_WHOLE_TWEETS):
        whole = next(key for key in _WHOLE_TWEETS if key in cells)
        cells["full_text" if "full_text" in cells else "text"] = cells[whole]
        file.notes.count(f"tweets read from {whole}")
    return NamedRow(number, cells)


def _unwrapped(value: Any) -> list[Any]:
    """Find the records that make up most of an object, or else take it for the only one."""
    if not isinstance(value, dict) or not value:
        return [value]
    parts = list(value.values())
    alike = all(isinstance(part, dict) for part in parts)
    if alike and parts[0] and all(key.isdecimal() for part in parts for key in part):
        return [{name: value[name].get(row) for name in value} for row in parts[0]]  # pandas
    if alike and len(parts) > 1 and parts[0].keys() & parts[1].keys():
        return [{"id": key} | part for key, part in value.items()]
    if any(isinstance(value.get(heading), str) for heading in TEXT_HEADINGS):
        return [value]
    sizes = {key: len(str(part)) for key, part in value.items()}
    bulk = value[key := max(sizes, key=sizes.__getitem__)]
    if isinstance(bulk, dict):
        records, keys = _unwrapped(bulk), [key]
    else:  # lists of one kind, such as "train" and "test", belong together
        keys = [
            key
            for key, part in value.items()
            if 2 * len(_keys(part) & _keys(bulk)) > len(_keys(bulk))
        ]
        records = [record for key in keys for record in value[key]]
    is_most = 2 * sum(sizes[key] for key in keys) >= sum(sizes.values())
    return records if is_most and records != [bulk] else [value]


def _keys(records: object) -> set[str]:
    """The keys of a list's first record."""
    first = records[0] if isinstance(records, list) and records else None
    return set(first) if isinstance(first, dict) else set()


class _Values:
    """Iterates over a file's top values, and in place of an array over its items."""

    def __init__(self, file: InputFile) -> None:
        self._name, self._blocks = file.name, filter(None, file.texts())
        self._text, self._at, self._line = "", 0, 1
        self._decode = json.JSONDecoder(strict=False).raw_decode
        self.in_array = False
        self._values = self._all()

    def __iter__(self) -> Iterator[Any]:
        return self._values

    def _all(self) -> Iterator[Any]:
        while self._peek():
            if not self._take("["):
                yield self._value()
                continue
            self.in_array = True
            while not self._take("]"):
                yield self._value()
                if not self._take(",") and self._peek() != "]":
                    raise self._error(self._at, "this is not JSON: expected , or ]")

    def _peek(self) -> str:
        while True:
            found = _MARK.search(self._text, self._at)
            self._at = found.start() if found else len(self._text)
            if found or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self._at += found
        return found

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, self._at = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # Only a fault at the end of what is read may be cured by what follows.
                unfinished = error.pos > len(self._text) - 20 or "Unterminated" in error.msg
                if not (unfinished and self._read_more()):
                    problem = f"this is not JSON: {error.msg.lower().removesuffix(' at')}"
                    raise self._error(error.pos, problem) from None
            except ValueError:
                raise self._error(self._at, "a number is too long") from None
            else:
                return value

    def _read_more(self) -> bool:
        """Double the unread text at least, so that a long value is decoded only a few times."""
        blocks = [self._text[self._at :]]
        if len(blocks[0]) > LONGEST_LINE:
            problem = (
                f"a JSON value is over {LONGEST_LINE >> 20} MB. Write the records that it holds "
                "as an array or as JSON Lines, as in: jq -c '.messages[]'"
            )
            raise self._error(self._at, problem)
        for block in self._blocks:
            blocks.append(block)
            if sum(map(len, blocks)) > min(2 * len(blocks[0]), LONGEST_LINE):
                break
        if len(blocks) > 1:
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = "".join(blocks), 0
        return len(blocks) > 1

    def _error(self, at: int, problem: str) -> InputError:
        return InputError.at(self._name, self._line + self._text.count("\n", 0, at), f"{problem}.")
