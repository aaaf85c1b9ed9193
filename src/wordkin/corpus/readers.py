"""Readers: plain functions from a file to its texts, each of which serves as a format."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from itertools import chain, islice
from typing import Any, TypeVar

from wordkin.core.errors import InputError, OptionError, WordkinError
from wordkin.core.options import checked
from wordkin.core.registry import Variant
from wordkin.core.strings import valid_text
from wordkin.corpus.formats.base import FORMATS, Format
from wordkin.corpus.formats.text import RECORD_LISTS, Record, Records
from wordkin.corpus.input_file import InputFile

# A text, or a text with its metadata.
Text = str | tuple[str, Mapping[str, object]]
Reader = TypeVar("Reader", bound=Callable[..., Iterable[Text]])


@checked
def register_reader(name: str, *suffixes: str, binary: bool = False) -> Callable[[Reader], Reader]:
    """Add an input format: a function that takes an `InputFile` and yields its documents.

    A document is a text, or a text and a dict of metadata. The function's keyword-only parameters
    are the format's settings, as in ``format="name(setting=value)"``, and need defaults.

    Args:
        name: What `format` calls it.
        suffixes: The endings of the files that it reads without being asked, such as ".eml".
        binary: Whether the files are not text, so that the function reads `InputFile.stream`.

    Returns:
        A decorator, which leaves the function as it is.

    Example:
        >>> @wk.register_reader("lines", ".lines")
        ... def lines(file):
        ...     for number, line in enumerate(file.lines(), 1):
        ...         yield line, {"line": number}
        >>> wk.read_corpus("terms.txt", format="lines").documents()["line"].to_list()
        ['1', '2']
    """
    endings, is_binary = tuple("." + end.lower().lstrip(".") for end in suffixes), binary
    register = FORMATS.register(name)

    def add(reader: Reader) -> Reader:
        for p in inspect.signature(reader).parameters.values():
            if p.kind is p.KEYWORD_ONLY and p.default is p.empty:
                raise OptionError(f"The setting {p.name} of the reader {name} needs a default.")

        class ReaderFormat(Records):
            suffixes, binary = endings, is_binary

            def __init__(self, settings: dict[str, Any]) -> None:
                self._settings = settings

            def records(self, file: InputFile) -> Iterator[Record]:
                return _named(file.name, _texts(name, reader, file, self._settings))

            def parsed_as(self) -> Variant[Format]:
                return RECORD_LISTS

        register(wraps(reader)(lambda **settings: ReaderFormat(settings)))
        return reader

    return add


def _texts(
    name: str, reader: Callable[..., Iterable[Text]], file: InputFile, settings: dict[str, Any]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Run a reader. Whatever goes wrong in it is a fault of this file, which --skip-bad skips."""
    try:
        result: Any = reader(file, **settings)
        alone = isinstance(result, str) or (
            isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], Mapping)
        )
        for item in [result] if alone else result:
            text, metadata = item if isinstance(item, tuple) else (item, {})
            if not isinstance(text, str):
                raise TypeError(f"it gave {type(text).__name__}, not a text")
            cells = {valid_text(k): valid_text(v) for k, v in metadata.items() if v is not None}
            yield valid_text(text), cells
    except (WordkinError, MemoryError):
        raise
    except Exception as error:
        problem = f"the reader {name} failed ({type(error).__name__}: {error})"
        raise InputError(f"Cannot read {file.name}: {problem}.") from error


def _named(file: str, texts: Iterator[tuple[str, dict[str, str]]]) -> Iterator[Record]:
    """Name a file's only document after the file, and several by their numbers too."""
    first = list(islice(texts, 2))
    for number, (text, metadata) in enumerate(chain(first, texts), 1):
        yield Record(f"{file}#{number}" if len(first) > 1 else file, text, metadata)
