"""What a look-up gives: a word, its neighbors and its senses."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from wordkin.thesaurus.display import table_html
from wordkin.thesaurus.relations import CONFIDENT

# An entry for a word seen less often than this is marked as resting on little evidence.
THIN_COUNT = 20


def hedged(text: str, confidence: float) -> str:
    return text if confidence >= CONFIDENT else f"{text}?"


class Neighbor(NamedTuple):
    """A word in another's list, with its score there and its count in the corpus.

    `kind` is what it is to the other word, such as "synonym" or "broader", or None if unknown.
    `confidence` estimates the chance that this kind is right.
    """

    word: str
    pos: str
    score: float
    count: int  # type: ignore[assignment]
    kind: str | None = None
    confidence: float | None = None

    @property
    def mark(self) -> str:
        """The kind as it is shown, with a question mark if it needs review."""
        return hedged(self.kind, self.confidence or 0) if self.kind else ""


@dataclass(frozen=True, eq=False)
class Sense:
    """Neighbors that belong together.

    Attributes:
        neighbors: Best first.
        contexts: The relation, context, context_pos and weight of the contexts typical of them.
    """

    neighbors: list[Neighbor]
    contexts: pl.DataFrame

    def to_dict(self) -> dict[str, object]:
        """Convert the sense to plain data.

        Returns:
            What `wordkin similar --senses --json` prints for it.

        Example:
            >>> list(thesaurus.senses("car")[0].to_dict())
            ['neighbors', 'contexts']
        """
        neighbors = [neighbor._asdict() for neighbor in self.neighbors]
        return {"neighbors": neighbors, "contexts": self.contexts.to_dicts()}


@dataclass(frozen=True)
class Entry:
    """A word and its neighbors. Iterating or indexing gives the neighbors."""

    word: str
    pos: str
    count: int
    neighbors: list[Neighbor]

    @property
    def thin(self) -> bool:
        """Whether the word was seen too seldom for its neighbors to be trusted."""
        return 0 < self.count < THIN_COUNT

    def __iter__(self) -> Iterator[Neighbor]:
        return iter(self.neighbors)

    def __len__(self) -> int:
        return len(self.neighbors)

    def __getitem__(self, rank: int) -> Neighbor:
        return self.neighbors[rank]

    def _repr_html_(self) -> str:
        title = f"{self.word} ({self.pos}, seen {self.count:,} times)"
        rows = [(n.word, n.mark, n.count, n.score) for n in self]
        return table_html(title, ("neighbor", "kind", "count", "score"), rows)

    def to_dict(self) -> dict[str, object]:
        """Convert the entry to plain data.

        Returns:
            Its fields and `thin`, ready for JSON.

        Example:
            >>> list(thesaurus.similar("car").to_dict())
            ['word', 'pos', 'count', 'neighbors', 'thin']
        """
        neighbors = [neighbor._asdict() for neighbor in self.neighbors]
        return {**vars(self), "neighbors": neighbors, "thin": self.thin}
