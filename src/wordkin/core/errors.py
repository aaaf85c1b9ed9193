"""The errors that a user can repair. Each message names the cause and, if it can, the repair."""

from collections.abc import Iterable
from difflib import get_close_matches


class WordkinError(Exception):
    """An expected failure: the command prints its message, and no traceback."""


class OptionError(WordkinError, ValueError):
    """An option, a recipe or an argument is not valid."""


class InputError(WordkinError, ValueError):
    """An input file is missing, or is not what it should be."""

    @classmethod
    def at(cls, file: object, line: int, problem: str) -> "InputError":
        """Make the error for a fault in one line of a file.

        Args:
            file: The file's name.
            line: The line's number, from 1.
            problem: What is wrong there.

        Returns:
            The error, to raise.

        Example:
            >>> print(wk.InputError.at("a.log", 3, "it has no date."))
            a.log, line 3: it has no date.
        """
        return cls(f"{file}, line {line}: {problem}")


class ConflictError(WordkinError):
    """A change is refused, because what it would replace is not what its author saw."""


class BuildError(WordkinError):
    """A build folder cannot be opened or written."""


class ClusterError(WordkinError):
    """A cluster cannot be reached, or cannot do the work."""


class UnknownWordError(WordkinError, LookupError):
    """A thesaurus has no entry for a word.

    Attributes:
        suggestions: The entries that may have been meant.
        word: The word as it was typed.
        reason: Why it has no entry, where that is known.
    """

    def __init__(
        self, message: str, suggestions: Iterable[str] = (), word: str = "", reason: str = ""
    ) -> None:
        super().__init__(message)
        self.suggestions, self.word, self.reason = tuple(suggestions), word, reason


def unknown(kind: str, name: str, choices: Iterable[str]) -> OptionError:
    """Make the error for a name that is not among the choices."""
    known = list(choices)
    closest = get_close_matches(name, known, n=1)
    hint = f" Did you mean {closest[0]!r}?" if closest else ""
    return OptionError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(known) or 'none'}.")
