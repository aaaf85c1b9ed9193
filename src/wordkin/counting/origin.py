"""How counts, a space or a thesaurus were made. Each stage adds its own choices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Plain data, which a build's manifest can be written from. What is not known is empty."""

    recipe: Mapping[str, Any] = field(default_factory=dict)  # some fields of a `Recipe`
    corpus: Mapping[str, Any] = field(default_factory=dict)  # the manifest's summary of it
    removed: Mapping[str, int] = field(default_factory=dict)  # what each cut took
    inputs: Sequence[str] = ()  # the files that it was made from, which no output may replace
    language: str | None = None  # a code such as "pt"
    review: Path | None = None  # the file of decisions that a thesaurus's exports obey
    differences: Mapping[str, Any] = field(default_factory=dict)  # from a build that it replaced

    def with_choices(self, **choices: object) -> "Origin":
        """Add a stage's choices to the recipe.

        Args:
            choices: Fields of `Recipe`, as plain data.

        Returns:
            A new origin.

        Example:
            >>> wk.Origin().with_choices(measure="lin").recipe
            {'measure': 'lin'}
        """
        return replace(self, recipe={**self.recipe, **choices})
