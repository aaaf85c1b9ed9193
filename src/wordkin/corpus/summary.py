"""The summary of a corpus that has been read, as the manifest stores it and people see it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath

import msgspec

from wordkin.corpus.notes import Notes

Rows = list[tuple[object, str]]
_MOST_ROWS, _MOST_NAMES = 20, 3


class CorpusSummary(msgspec.Struct, frozen=True, kw_only=True):
    """What was read, what was chosen for the user, and what was left out.

    Attributes:
        files: The files that were read.
        digests: For each, a digest of its name and start, by which it is known after a move.
        skipped: The files, or parts of files, that were not.
        skip_reasons: The reason for each of those.
        choices: For each choice that the user left open, such as "column", its value in each file.
        encodings: The encoding of each file that was not UTF-8.
        annotation: The least that is known of any words: triples, untagged, tagged or parsed.
        notes: Counts of what was repaired or left out.
        selection: In words, how the documents were chosen from the files.
        shards: In a build, the names of the stored shards.
        spare_shards: Those that the selection left out, which are kept for another.
    """

    files: list[str] = []
    digests: list[str] = []
    skipped: list[str] = []
    skip_reasons: dict[str, str] = {}
    choices: dict[str, dict[str, str]] = {}
    encodings: dict[str, str] = {}
    annotation: str
    documents: int
    sentences: int
    tokens: int
    notes: dict[str, int] = {}
    shards: list[str] = []
    selection: list[str] = []
    spare_shards: list[str] = []

    def describe(self) -> dict[str, Rows]:
        """Lay the summary out for people.

        Returns:
            Rows of a number and a text, under their headings.

        Example:
            >>> list(build.manifest.corpus.describe())[0]
            'Read'
        """
        counted, notes = self.annotation == "triples", notes_of(self)
        read = {
            "files": len(self.files),
            "documents": 0 if counted else self.documents,
            "sentences": self.sentences,
            "occurrences in triples" if counted else f"tokens, {self.annotation}": self.tokens,
        }
        chosen = [
            (file, f"{option} = {value}")
            for option, values in notes.choices.items()
            for file, value in values.items()
        ]
        sections: dict[str, Rows] = {
            "Read": counted_rows(read) + [(n, what) for what, n in self.notes.items() if n],
            "Selected": [("", step) for step in self.selection],
            "Chosen for you": _grouped(chosen),
            "Skipped": _grouped(notes.skipped.items()),
        }
        return {heading: rows for heading, rows in sections.items() if rows}


def counted_rows(numbers: Mapping[str, int]) -> Rows:
    """List the numbers other than 0. Each label begins with a plural, which 1 makes singular."""
    return [
        (number, re.sub(r"s\b", "", what, count=1) if number == 1 else what)
        for what, number in numbers.items()
        if number
    ]


def notes_of(summary: CorpusSummary) -> Notes:
    """Recover a summary's choices and skipped files. One from 0.1.0 has no reasons."""
    encodings = {"encoding": summary.encodings} if summary.encodings else {}
    skipped = dict.fromkeys(summary.skipped, "not corpus") | summary.skip_reasons
    return Notes(choices=summary.choices | encodings, skipped=skipped)


def _grouped(remarks: Iterable[tuple[str, str]]) -> Rows:
    """Give each distinct remark a row, with how many files it concerns and the first of them."""
    names: dict[str, list[str]] = {}
    for file, remark in remarks:
        names.setdefault(remark, []).append(file)
    rows: Rows = []
    for remark, files in names.items():
        shown = ", ".join(PurePath(file).name for file in files[:_MOST_NAMES])
        rest = ", ..." if len(files) > _MOST_NAMES else ""
        rows.append((len(files), f"{shown}{rest}: {remark}"))
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS:] = [(sum(map(len, list(names.values())[_MOST_ROWS:])), "others")]
    if len(rows) > _MOST_ROWS or any(len(files) > _MOST_NAMES for files in names.values()):
        rows.append(("", "`wordkin info --json` names them all"))
    return rows
