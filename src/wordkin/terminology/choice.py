"""The value of ``--terms``: none, "discover", or a list, which may hold "discover" too."""

from collections.abc import Iterable
from os import PathLike
from typing import Final, Literal

from wordkin.core.tables import word_list

DISCOVER: Final = "discover"
KEYWORDS = (DISCOVER, "none")

TermsChoice = tuple[str, ...] | Literal["discover"] | None


def terms_choice(
    given: Iterable[str] | str | PathLike[str] | None, before: TermsChoice = None
) -> TermsChoice:
    """Read the option as a user gives it. A list adds to the discovery that was chosen `before`."""
    if given is None or (isinstance(given, str) and given.strip().lower() in KEYWORDS):
        return DISCOVER if given and given.strip().lower() == DISCOVER else None
    return tuple(dict.fromkeys([DISCOVER] * discovers(before) + [*word_list(given)]))


def discovers(choice: TermsChoice) -> bool:
    return choice == DISCOVER or DISCOVER in (choice or ())


def listed_terms(choice: TermsChoice) -> list[str]:
    return [term for term in choice if term != DISCOVER] if isinstance(choice, tuple) else []
