"""Metadata in the names of files, found by a pattern such as ``ENG{year}*_{author}``."""

import re
from itertools import pairwise

import polars as pl

from wordkin.core.errors import InputError, OptionError
from wordkin.core.strings import normalize, normalized
from wordkin.corpus.document_index import DocumentIndex
from wordkin.corpus.document_table import heading_of
from wordkin.corpus.notes import Notes

_FIELD = re.compile(r"\{ *([^\W\d]\w*) *(?:: *([1-9]\d?) *)?\}")
_ANY = "[^/]*?"
_ENDINGS = r"(?:\.\w+)?(?:\.(?:gz|bz2|xz|zstd?))?$"
_ADVICE = (
    'Write it as in "ENG{year}*_{author}": {year} is four digits, {code:3} three characters, '
    "any other {field} what lies between its neighbors, and * anything."
)


class NamePattern:
    """A pattern for a file's name, and for as many of its folders as it has slashes."""

    def __init__(self, text: str) -> None:
        self.text, self._fields = text, list[str]()
        parts = re.findall(r"\{[^{}]*\}|\*+|.", normalize(text).strip().replace("\\", "/"))
        expressions = list(map(self._expression, parts))
        if not self._fields:
            raise self._error("it has no field")
        for pair in pairwise(expressions):
            if all(expression in (_ANY, "([^/]+?)") for expression in pair):
                raise self._error("nothing says where one of its fields ends")
        self._regex = f"(?i)(?:^|/){''.join(expressions)}{_ENDINGS}"

    def _expression(self, part: str) -> str:
        if part[0] not in "{}":
            return {"*": _ANY, "?": "[^/]"}.get(part[0]) or pl.escape_regex(part)
        if not (field := _FIELD.fullmatch(part)):
            raise self._error(f"{part} is not a field")
        if (heading := heading_of(field[1])) in self._fields:
            raise self._error(f"it has {part} twice")
        self._fields.append(heading)
        if field[2]:
            return f"([^/]{{{field[2]}}})"
        return "([0-9]{4})" if heading == "year" else "([^/]+?)"

    def _error(self, problem: str) -> OptionError:
        return OptionError(f"--name-pattern {self.text!r}: {problem}. {_ADVICE}")

    def describe(self, index: DocumentIndex) -> DocumentIndex:
        """Add the fields to the documents. Their values win over the documents' own."""
        documents, notes = index.documents, Notes()
        files = normalized(documents["file"]).str.replace_all("\\", "/", literal=True)
        found = files.str.extract_groups(self._regex).struct.rename_fields(self._fields)
        added = found.struct.unnest()
        unmatched = added.to_series().is_null()
        if len(files) and unmatched.all():
            problem = f"--name-pattern {self.text!r} fits no file, such as {files[0]!r}."
            raise InputError(f"{problem} {_ADVICE}")
        notes.count("documents do not fit --name-pattern", index.count_documents(unmatched))
        return index.with_metadata(added, notes)
