"""Why two words score as they do."""

from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import polars as pl

from wordkin.core.layout import cell_text
from wordkin.thesaurus.display import ROWS_SHOWN, table_html
from wordkin.thesaurus.relations import Relation


class Step(NamedTuple):
    """One line of a score's working. The last step's value is the score."""

    name: str
    meaning: str
    value: float


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why two words score as they do: the score's steps, and three tables of contexts.

    Each table has relation, context and context_pos, and is sorted strongest first.

    `shared` adds weight, other_weight and part. For a similarity the parts sum to the measure's
    score; for a distance each is what the context takes off a + b. After SVD no context has a part
    of its own, and they are null. `only_word` and `only_other` add the one word's weight.

    `relation` has the pair's kind with its evidence, or is None if it has none.
    """

    word: str
    other: str
    pos: str
    measure: str
    steps: list[Step]
    shared: pl.DataFrame
    only_word: pl.DataFrame
    only_other: pl.DataFrame
    relation: Relation | None = None

    @property
    def score(self) -> float:
        """The last step's value, which is what the list of `word` gives `other`."""
        return self.steps[-1].value

    def _repr_html_(self) -> str:
        steps = [(step.name, step.meaning, cell_text(step.value)) for step in self.steps]
        names = ("relation", "context")
        shared = f"They share {self.shared.height:,} contexts"
        tables = [
            (shared, (*names, self.word, self.other, "part"), self.shared),
            (
                f"Typical of {self.word} alone: {self.only_word.height:,}",
                (*names, "weight"),
                self.only_word,
            ),
            (
                f"Typical of {self.other} alone: {self.only_other.height:,}",
                (*names, "weight"),
                self.only_other,
            ),
        ]
        working = table_html(
            f"{self.word} and {self.other} ({self.pos})", ("step", "", "value"), steps
        )
        kind = "".join(f"<p>{escape(line)}</p>" for line in kind_lines(self.relation))
        return (
            kind
            + working
            + "".join(
                table_html(title, header, table.head(ROWS_SHOWN).drop("context_pos").rows())
                for title, header, table in tables
            )
        )

    def to_dict(self, contexts: int | None = None) -> dict[str, Any]:
        """Convert the explanation to plain data.

        Args:
            contexts: The most rows to keep of each table.

        Returns:
            What `wordkin explain --json` prints, apart from the sentences.

        Example:
            >>> len(thesaurus.explain("car", "van").to_dict(2)["shared"])
            2
        """
        tables = {"shared": self.shared, "only_word": self.only_word, "only_other": self.only_other}
        return {
            "word": self.word,
            "other": self.other,
            "pos": self.pos,
            "measure": self.measure,
            "score": self.score,
            "relation": self.relation and self.relation._asdict(),
            "steps": [step._asdict() for step in self.steps],
            "shared_contexts": self.shared.height,
            **{name: table[:contexts].to_dicts() for name, table in tables.items()},
        }


def kind_lines(relation: Relation | None) -> list[str]:
    """Put a pair's kind, its reasons and its sentence in words."""
    if not relation:
        return []
    said = f"{relation} ({relation.kind}, confidence {relation.confidence:.2f})"
    lines = [f"{said}: {relation.reasons}" if relation.reasons else said]
    return [*lines, f"{relation.sentence}  [{relation.document}]"] if relation.sentence else lines
