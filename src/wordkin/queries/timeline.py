"""A word's frequency and neighbors in each period of one build, and which shifts are not chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple, Unpack

import numpy as np
import polars as pl

from wordkin.core.errors import BuildError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.spreadsheets import guarded
from wordkin.corpus.corpus import select
from wordkin.corpus.names import local_files
from wordkin.corpus.options import DocumentOptions
from wordkin.exchange.exports.tables import Csv
from wordkin.exchange.guard import File, check_target
from wordkin.exchange.output import open_output, target_of
from wordkin.pipeline.blend import without_blend
from wordkin.pipeline.folder import Build, BuildSource, opened
from wordkin.queries import noise
from wordkin.queries.halves import group_copies, random_halves
from wordkin.queries.period_shifts import PeriodVectors
from wordkin.queries.periods import periods_of
from wordkin.queries.sentences.quoter import Quote, Quoter
from wordkin.queries.subcorpora import count_subcorpora
from wordkin.queries.timeline_plot import timeline_svg
from wordkin.terminology.terms import Terms
from wordkin.thesaurus.entry import Neighbor
from wordkin.thesaurus.thesaurus import Thesaurus

_FREQUENT = 1500  # so many of the commonest words are candidates, beside the word's own neighbors


class Period(NamedTuple):
    """A word in one period or category, whose name is `period` and whose documents `where` selects.

    The period has so many `documents` and `tokens`, and the word's `count` uses are spread over
    `documents_with_word`. `thin` says why there is too little text to judge it alone, or is None.
    `differs_from` names the periods from which the neighbors differ by more than chance.
    """

    period: str
    where: str
    documents: int
    tokens: int
    count: int  # type: ignore[assignment]
    per_million: float | None
    documents_with_word: int
    thin: str | None
    differs_from: list[str]
    neighbors: list[Neighbor]
    sentences: list[Quote]


@dataclass(frozen=True, eq=False, repr=False)
class Timeline:
    """A word's history. Iterating gives its `periods`.

    Attributes:
        word: The entry that was traced.
        pos: Its part of speech.
        by: The column of metadata.
        in_order: Whether the periods follow each other, rather than being categories.
        periods: In order of time, or of name.
        shifts: A row for each comparison, from `first` to `second`, with the neighbors `lost` and
            `gained`, the `change`, its `z`, and whether that is `confident`. The `pooled` row
            compares all before a `period` with the rest, where that differs most.
        left_out: How many documents have no value in the column.
    """

    word: str
    pos: str
    by: str
    in_order: bool
    periods: list[Period]
    shifts: pl.DataFrame
    left_out: int
    _inputs: Sequence[str] = field(kw_only=True)

    def __repr__(self) -> str:
        shifts = self.shifts["confident"].sum()
        return f"<Timeline of {self.word} by {self.by}: {len(self)} periods, {shifts} shifts>"

    def _repr_html_(self) -> str:
        return self.to_svg() + self.to_frame()._repr_html_()

    def __len__(self) -> int:
        return len(self.periods)

    def __iter__(self) -> Iterator[Period]:
        return iter(self.periods)

    def to_frame(self) -> pl.DataFrame:
        """List the periods as a table.

        Returns:
            The fields of `Period`, with the neighbors and sentences as lists of text.

        Example:
            >>> found = wk.timeline(build, "soup", by="part", name_pattern="0-{part}", step=2)
            >>> found.to_frame().select("period", "documents").rows()
            [('0–1', 2), ('2–3', 2)]
        """
        rows = [
            (*p[:-2], [n.word for n in p.neighbors], [quote.text for quote in p.sentences])
            for p in self.periods
        ]
        numbers, texts = [pl.Int64] * 3, [pl.List(pl.String)] * 3
        kinds: list[Any] = [pl.String, pl.String, *numbers, pl.Float64, pl.Int64, pl.String, *texts]
        return pl.DataFrame(rows, dict(zip(Period._fields, kinds, strict=True)), orient="row")

    def to_dict(self) -> dict[str, Any]:
        """Give the timeline as ``wordkin timeline --json`` prints it.

        Returns:
            Values that JSON can hold.

        Example:
            >>> list(wk.timeline(build, "soup", by="file").to_dict())
            ['word', 'pos', 'by', 'in_order', 'left_out', 'periods', 'shifts']
        """
        periods = [
            p._asdict()
            | {"neighbors": [neighbor._asdict() for neighbor in p.neighbors]}
            | {"sentences": [quote.to_dict() for quote in p.sentences]}
            for p in self.periods
        ]
        about = {
            name: getattr(self, name) for name in ("word", "pos", "by", "in_order", "left_out")
        }
        return about | {"periods": periods, "shifts": self.shifts.to_dicts()}

    def to_svg(self) -> str:
        """Plot the word's frequency, with its shifts and the thin periods marked.

        Returns:
            An SVG image. A notebook shows it without being asked.

        Example:
            >>> wk.timeline(build, "soup", by="file").to_svg()[:4]
            '<svg'
        """
        title = f"{self.word}: uses per million tokens, by {self.by}"
        return timeline_svg(title, self.to_frame(), [p.period for p in self if p.differs_from])

    @checked
    def write(self, path: File) -> None:
        """Write the plot, or the table for a spreadsheet.

        Args:
            path: A name that ends in .svg or .csv, or "-" for CSV on standard output.

        Example:
            >>> wk.timeline(build, "soup", by="file").write("soup.svg")
        """
        target, ending = target_of(path), output_kind(path)
        if target:
            check_target(target, self._inputs)
        with open_output(target) as draft:
            if ending == ".svg":
                draft.write_bytes(f"{self.to_svg()}\n".encode())
            else:
                table = self.to_frame().with_columns(pl.col(pl.List(pl.String)).list.join(" | "))
                Csv().write_table(table.with_columns(guarded(pl.col(pl.String))), draft)


def output_kind(path: File) -> str:
    """Give the ending of a name that a timeline can be written to."""
    target = target_of(path)
    if (ending := target.suffix.lower() if target else ".csv") not in (".svg", ".csv"):
        raise OptionError(
            f"End the name in .svg for the plot or .csv for the table, not as {path}."
        )
    return ending


@checked
def timeline(
    build: BuildSource,
    word: str,
    pos: str | None = None,
    *,
    by: str = "year",
    step: int | None = None,
    k: int = 10,
    sentences: int = 2,
    threads: int | Executor | None = None,
    **documents: Unpack[DocumentOptions],
) -> Timeline:
    """Trace a word's frequency and neighbors through the periods or categories of one build.

    Each period with enough text is compared with the one before and with the first, and all before
    it with the rest. Each category is compared with those that use the word most. Shifts are
    judged as by `changes`.

    Args:
        build: An open build that holds its text, or its folder.
        word: In any form that `similar` accepts.
        pos: Its part of speech. The default is its commonest reading.
        by: A column of metadata. Numbers and dates give periods, and other text categories.
        step: The length of a period, in years or whatever the column counts. The default is a
            round number that gives up to 12 periods.
        k: The most neighbors to give for each period.
        sentences: The most sentences to quote from each.
        threads: Their number, or an `Executor`.

    Returns:
        The periods, and the shifts between them.

    Example:
        >>> _ = wk.build("novels", "dated", metadata="novels.csv", recipe="lin")
        >>> [(period.period, period.documents) for period in wk.timeline("dated", "soup", step=50)]
        [('1850–1899', 1), ('1900–1910', 1)]
    """
    if k < 1 or sentences < 0:
        raise OptionError(f"Give -k above 0 and no negative --sentences, not {k} and {sentences}.")
    own, executor = opened(build), Executor.of(threads)
    if reason := why_no_timeline(own):
        raise BuildError(reason)
    thesaurus = without_blend(own).thesaurus
    words = _candidates(thesaurus, thesaurus.resolver.find(word, pos))
    word, tag, _ = words.row(0)
    corpus = select(own.corpus, documents)
    periods = periods_of(corpus.documents(), by, step)
    placed = periods.documents.join(group_copies(corpus), "name", maintain_order="left")
    # Terms cost a search of every sentence, so they are counted only as a term's neighbors.
    terms = own.terms if " " in word and word in own.terms.table["word"] else Terms.none()
    halves = random_halves(placed, noise.SPLITS)
    counted = count_subcorpora(own, corpus, placed, halves, words, terms, executor)

    placed = placed.with_columns(tokens=counted.tokens, count=counted.uses[:, [0]].toarray()[:, 0])
    masks = [(placed["subcorpus"] == at).to_numpy() for at in range(len(periods.labels))]
    members = [placed.filter(mask) for mask in masks]
    uses = np.array([counted.uses[mask].sum(axis=0) for mask in masks])
    different = np.array([each["group"].n_unique() for each in members])
    vectors = PeriodVectors.of(periods.labels, words, uses, different, counted.subcorpora, executor)
    shifts = vectors.shifts(in_order=periods.in_order)
    quote = partial(Quoter(own).sentences_in, word, tag, most=sentences)

    def period(at: int, label: str) -> Period:
        count, tokens = int(uses[at, 0]), int(members[at]["tokens"].sum())
        using = members[at].filter(pl.col("count") > 0)["name"].to_list()
        return Period(
            period=label,
            where=periods.conditions[at],
            documents=members[at].height,
            tokens=tokens,
            count=count,
            per_million=1e6 * count / tokens if tokens else None,
            documents_with_word=len(using),
            thin=vectors.why_thin(at),
            differs_from=shifts.filter("confident", period=label)["first"].to_list(),
            neighbors=vectors.neighbors(at, k),
            sentences=quote(using) if using and sentences else [],
        )

    each, inputs = list(starmap(period, enumerate(periods.labels))), local_files(*corpus.inputs)
    return Timeline(word, tag, by, periods.in_order, each, shifts, periods.left_out, _inputs=inputs)


def why_no_timeline(build: Build) -> str | None:
    """Say why a build has no documents to part into periods, if it has none."""
    corpus = build.manifest.corpus
    if corpus.annotation == "triples":
        return "This build was made from counts, so it has no documents to part into periods."
    if not corpus.shards:
        return (
            "This build was shared or saved without its text and metadata, which a timeline "
            "needs. Use the build that was made from the texts."
        )
    return None


def _candidates(thesaurus: Thesaurus, row: int) -> pl.DataFrame:
    """List the word, and then those that may be its neighbors in some period."""
    words = thesaurus.words.with_row_index()
    frequent = words.filter(pos=words[row, "pos"])["index"].head(_FREQUENT).to_list()
    rows = dict.fromkeys([row, *frequent, *thesaurus.lists.listed(row, 100).tolist()])
    return thesaurus.words.select("word", "pos", "count")[list(rows)]
