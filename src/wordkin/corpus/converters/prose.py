"""What a converter gives."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

PARAGRAPH = "\n\n"
_DATE = re.compile(r"(?<!\d)([12]\d{3})(?:-?([01]\d)-?([0-3]\d)|(?!\d))")


class Prose(NamedTuple):
    """A document's `parts`, which are plain text or else `html`; or why it is `skipped`."""

    parts: Sequence[str] = ()
    metadata: Mapping[str, str] = {}
    html: bool = False
    skipped: str = ""
    counts: Mapping[str, int] = {}


def metadata_of(date: str = "", /, **fields: str) -> dict[str, str]:
    """Make metadata of the fields that are filled, and of the day and the year in a date."""
    if found := _DATE.search(date):
        fields |= {"year": found[1], "date": "-".join(found.groups()) if found[2] else ""}
    return {key: " ".join(value.split()) for key, value in fields.items() if value.strip()}
