"""From a few seed words to their class, with the contexts that define it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, row_sums
from wordkin.core.errors import OptionError, UnknownWordError
from wordkin.core.options import checked
from wordkin.exchange.guard import File
from wordkin.exchange.word_list import write_word_list
from wordkin.pipeline.folder import BuildSource, opened
from wordkin.review.word_lists import SavedList
from wordkin.similarity.growth import Graph, by_syntax
from wordkin.space.space import Vectors, vectors_at
from wordkin.thesaurus.display import table_html
from wordkin.thesaurus.entry import Neighbor
from wordkin.thesaurus.filters import word_key
from wordkin.thesaurus.thesaurus import Thesaurus

_NO_SEED = "Give at least one seed: a word of the class that has an entry."
_PAST_THE_STOP = 10
_CONTEXTS = 12
_MOST_DEFINING = 50  # words, beside the seeds
_CONTEXT_COLUMNS = {
    **dict.fromkeys(("relation", "context", "context_pos"), pl.String),
    "members": pl.Int64,
    "weight": pl.Float64,
}


class _Class(NamedTuple):
    thesaurus: Thesaurus
    rows: Array


@dataclass(frozen=True, eq=False, repr=False)
class Expansion:
    """More words of the seeds' class. Iterating gives the `words`.

    Attributes:
        seeds: The entries that the seeds were taken to mean.
        negative: Those of the words that were said not to belong.
        pos: The part of speech of them all.
        words: Best first, without the seeds. The first scores 1.
        stop: How many words seem to belong. It may be more than were asked for.
        missing: The accepted words of a saved list that have no entry in this part of speech.
    """

    seeds: list[str]
    negative: list[str]
    pos: str
    words: list[Neighbor]
    stop: int
    missing: list[str]
    _class: _Class = field(kw_only=True)

    def __repr__(self) -> str:
        first = ", ".join(word.word for word in self.words[:5])
        return f"<Expansion of {', '.join(self.seeds)}: {first}{', ...' * (len(self) > 5)}>"

    def _repr_html_(self) -> str:
        title = f"Like {', '.join(self.seeds)}. Suggested stop: after {self.stop}"
        rows = [(word.word, word.count, word.score) for word in self]
        return table_html(title, ("word", "count", "score"), rows)

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Neighbor]:
        return iter(self.words)

    @cached_property
    def contexts(self) -> pl.DataFrame:
        """The contexts that define the class: many of its words have them, and few others do.

        The columns are relation, context, context_pos, members (how many of the seeds and the
        first words have it) and weight. Imported lists have no contexts, and give no rows.
        """
        return _defining_contexts(*self._class)

    def to_frame(self) -> pl.DataFrame:
        """List the words as a table.

        Returns:
            The columns word, pos, score, count and before_stop.

        Example:
            >>> wk.expand(build, ["car", "van"], n=2).to_frame().shape
            (2, 5)
        """
        schema = {"word": pl.String, "pos": pl.String, "score": pl.Float64, "count": pl.Int64}
        table = pl.DataFrame([word[:4] for word in self.words], schema, orient="row")
        return table.with_columns(before_stop=pl.int_range(pl.len()) < self.stop)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as ``wordkin expand --json`` prints it.

        Returns:
            Values that JSON can hold.

        Example:
            >>> list(wk.expand(build, ["car", "van"]).to_dict())
            ['seeds', 'negative', 'pos', 'stop', 'missing', 'words', 'contexts']
        """
        asked = {
            name: getattr(self, name) for name in ("seeds", "negative", "pos", "stop", "missing")
        }
        return asked | {"words": self.to_frame().to_dicts(), "contexts": self.contexts.to_dicts()}

    @checked
    def write(self, path: File, n: int | None = None) -> None:
        """Write the seeds and the first words as a word list, which `words=` and --words read.

        Args:
            path: The file, or "-" for standard output.
            n: How many of the `words` to write. By default, those before the `stop`.

        Example:
            >>> wk.expand(build, ["car", "van"]).write("vehicles.txt")
        """
        words = [word.word for word in self.words[: self.stop if n is None else n]]
        write_word_list(
            [*self.seeds, *self.missing, *words], path, self._class.thesaurus.origin.inputs
        )


@checked
def expand(
    source: BuildSource | Thesaurus,
    seeds: str | Iterable[str] = (),
    *,
    negative: str | Iterable[str] = (),
    saved: SavedList | None = None,
    pos: str | None = None,
    n: int | None = None,
) -> Expansion:
    """Find more words of the class that the seeds belong to.

    Args:
        source: An open build, its folder, or any thesaurus.
        seeds: Members of the class, in any form that `similar` accepts. Three do better than one.
        negative: Words that do not belong. They are left out, and words that are far closer to
            one of them than to the class sink.
        saved: A list from `WordLists`, whose words join the seeds and the negative ones.
        pos: The part of speech. By default, the likeliest that all the seeds have.
        n: The most words to return. By default, ten more than come before the suggested stop.

    Returns:
        The words, best first and without the seeds, a place to stop, and the class's contexts.

    Raises:
        UnknownWordError: A word has no entry, or the seeds share no part of speech.

    Example:
        >>> found = wk.expand(build, ["cars", "van"], negative="soup")
        >>> found.seeds, "truck" in [word.word for word in found]
        (['car', 'van'], True)
    """
    if n is not None and n < 1:
        raise OptionError(f"-n must be at least 1, not {n}.")
    if not isinstance(source, Thesaurus):
        source = opened(source).thesaurus
    words, tags, counts = source.lists.columns
    seeds, negative = ([w] if isinstance(w, str) else list(w) for w in (seeds, negative))
    saved = saved or SavedList("", [], [], None)
    tag = _likeliest_tag(source, seeds, saved.accepted, pos or saved.pos)
    chosen, refused = _rows(source, seeds, tag), _rows(source, negative, tag)
    for word in negative:
        source.resolver.find(word)  # a typing error must not pass unnoticed
    if both := [words[row] for row in chosen if row in refused]:
        raise OptionError(f"{both[0]!r} is both a seed and a word that does not belong. Keep one.")
    # What is said now replaces what was saved.
    chosen = [r for r in _rows(source, [*saved.accepted, *seeds], tag) if r not in refused]
    refused = [
        r for r in dict.fromkeys(_spelled(source, saved.rejected, tag) + refused) if r not in chosen
    ]
    missing = [word for word in saved.accepted if not source.resolver.matches(word, tag)]
    if not chosen:
        raise OptionError(_NO_SEED)
    graph, members = Graph.of(source.lists, tag), np.array(chosen)
    rows, scores = graph.grow(members, np.array(refused, int))
    if len(rows) and (found := _with_contexts(source, rows[0])):
        rows, scores = by_syntax(*found, members, rows, scores)
    new = ~np.isin(rows, _spelled(source, (words[row] for row in chosen + refused), tag))
    rows, scores = rows[new], scores[new] / scores[new].max(initial=0)
    stop = graph.stop(members, rows)
    shown = zip(rows[: n or stop + _PAST_THE_STOP].tolist(), scores.tolist(), strict=False)
    return Expansion(
        [words[row] for row in chosen],
        [words[row] for row in refused],
        tag,
        [Neighbor(words[row], tags[row], score, counts[row]) for row, score in shown],
        stop,
        missing,
        _class=_Class(source, np.append(members, rows[: min(stop, _MOST_DEFINING)])),
    )


def _likeliest_tag(
    thesaurus: Thesaurus, seeds: Sequence[str], saved: Sequence[str], pos: str | None
) -> str:
    """Find a part of speech that all the seeds have, in which most of them and of the saved
    words are spelled as typed, or else are commonest.
    """
    resolver, (words, tags, counts) = thesaurus.resolver, thesaurus.lists.columns
    rows = [resolver.readings(seed, pos) for seed in seeds]
    rows += [resolver.matches(word, pos) for word in saved]
    # Of two readings with one tag, the first is meant.
    readings = [
        {tags[row]: (1 + (words[row] == word), np.log1p(counts[row])) for row in reversed(each)}
        for word, each in zip([*seeds, *saved], rows, strict=True)
    ]
    if not (known := sorted({tag for each in readings for tag in each})):
        raise OptionError(_NO_SEED)
    if shared := [tag for tag in known if all(tag in each for each in readings[: len(seeds)])]:
        return max(
            shared, key=lambda tag: np.sum([r.get(tag, (0, 0)) for r in readings], 0).tolist()
        )
    kinds = (f"{seed!r} is {' or '.join(r)}" for seed, r in zip(seeds, readings, strict=False))
    raise UnknownWordError(f"The seeds must share a part of speech, but {', '.join(kinds)}.")


def _rows(thesaurus: Thesaurus, typed: Iterable[str], tag: str) -> list[int]:
    """Find each word's likeliest entry in a part of speech, if it has one."""
    return list(
        dict.fromkeys(r for word in typed for r in thesaurus.resolver.matches(word, tag)[:1])
    )


def _spelled(thesaurus: Thesaurus, typed: Iterable[str], tag: str) -> list[int]:
    """Find the entries that are spelled so in any letter case, for which a decision holds alike."""
    words, keys = thesaurus.lists.columns[0], map(word_key, typed)
    matches = ((key, row) for key in keys for row in thesaurus.resolver.matches(key, tag))
    return [row for key, row in matches if word_key(words[row]) == key]


def _with_contexts(thesaurus: Thesaurus, row: int) -> tuple[Vectors, int] | None:
    """Find the unreduced vectors that hold a row, and their first row, if they have contexts."""
    if not thesaurus.space:
        return None
    vectors, first = vectors_at(thesaurus.space, row)
    plain = vectors.unreduced or vectors
    return None if plain.contexts is None else (plain, first)


def _defining_contexts(thesaurus: Thesaurus, rows: Array) -> pl.DataFrame:
    if not (found := _with_contexts(thesaurus, rows[0])):
        return pl.DataFrame(schema=_CONTEXT_COLUMNS)
    plain, first = found
    matrix = sparse.csr_array(plain.matrix[rows - first])
    matrix = matrix * (matrix > 0)
    lengths = np.sqrt(row_sums(matrix, matrix.data**2)).clip(min=1e-12)
    members = np.bincount(matrix.indices, minlength=matrix.shape[1])
    columns = np.flatnonzero(members >= min(2, len(rows)))
    share = members[columns] / len(rows)
    lift = share * plain.words.height / plain.context_words[columns]
    weight = ((1 / lengths / len(rows)) @ matrix)[columns] * np.sqrt(share) * np.log(lift)
    table = plain.context_table[columns].cast(pl.String)
    table = table.with_columns(members=members[columns], weight=weight)
    # That the words occur with each other says nothing new of them.
    own = thesaurus.words["word"].gather(rows).implode()
    table = table.filter(pl.col("weight") > 0, ~pl.col("context").is_in(own))
    table = table.sort("weight", descending=True, maintain_order=True)
    return table.unique("context", keep="first", maintain_order=True).head(_CONTEXTS)
