"""What reading a corpus has to tell the user: choices made for them, and what was left out."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Notes:
    """The notes of a file, a shard or a step of selection. All end up in the corpus's summary.

    A shard's notes are stored with it, so they survive reuse and the way back from a cluster.
    """

    counts: Counter[str] = field(default_factory=Counter)
    choices: dict[str, dict[str, str]] = field(default_factory=dict)  # by option, then by file
    skipped: dict[str, str] = field(default_factory=dict)  # the reason for each name

    def count(self, what: str, number: int = 1) -> None:
        """Add to a figure of the summary.

        Args:
            what: The words that follow the number.
            number: How many to add.

        Example:
            >>> wk.Notes().count("scanned pages skipped", 3)
        """
        if number:
            self.counts[what] += int(number)

    def chose(self, option: str, value: object, file: str) -> None:
        """Record a choice that the user did not make.

        Args:
            option: What there was to choose.
            value: What was chosen.
            file: The name of the file for which it holds.

        Example:
            >>> wk.Notes().chose("column", "comment", "reviews.csv")
        """
        self.choices.setdefault(option, {})[file] = str(value)

    def skip(self, name: str, reason: str) -> None:
        """Record that a file, or a part of one, was left out.

        Args:
            name: The file or the part.
            reason: A few words, or an error's message about that file.

        Example:
            >>> wk.Notes().skip("survey.xlsx#Totals", "no column of text")
        """
        reason = reason.removeprefix(f"Cannot read {name}").removeprefix(name)
        self.skipped[name] = reason.lstrip(" ,:").removeprefix("is ").removesuffix(".")

    def update(self, other: "Notes") -> None:
        """Add other notes to these.

        Args:
            other: The notes to add. Counts are summed.

        Example:
            >>> wk.Notes().update(wk.Notes(skipped={"a.pdf": "no text"}))
        """
        self.counts += other.counts
        self.skipped |= other.skipped
        for option, values in other.choices.items():
            self.choices.setdefault(option, {}).update(values)


@contextmanager
def skipping(notes: Notes, name: str, errors: tuple[type[Exception], ...]) -> Iterator[None]:
    """Skip a file, rather than stop, if reading it raises one of these errors."""
    try:
        yield
    except errors as error:
        notes.skip(name, str(error))
