"""A word's frequency and neighbors in each period of one build, and which shifts are not chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, starmap
from typing import Any, NamedTuple, Unpack

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array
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
from wordkin.queries.periods import periods_of
from wordkin.queries.sentences.quoter import Quote, Quoter
from wordkin.queries.shift import lost_and_gained
from wordkin.queries.subcorpora import Subcorpus, count_subcorpora
from wordkin.queries.timeline_plot import timeline_svg
from wordkin.terminology.terms import Terms
from wordkin.thesaurus.entry import Neighbor
from wordkin.thesaurus.thesaurus import Thesaurus

_FREQUENT = 1500  # so many of the commonest words are candidates, beside the word's own neighbors
_PANEL = 32  # the word, and others about as frequent, from which its noise is estimated
_LEAST_LISTED = 5  # the uses in a period that a word needs to have neighbors, or to be one
_REFERENCES = 5  # each category is compared with so many, which use the word most
_DIFFERENCES = 5
_SHIFTS = {
    **dict.fromkeys(("first", "second"), pl.String),
    **dict.fromkeys(("change", "z"), pl.Float64),
    "confident": pl.Boolean,
    **dict.fromkeys(("lost", "gained"), pl.List(pl.String)),
}


class Period(NamedTuple):
    """A word in one period or category, whose name is `period` and whose documents `where` selects.

    The period has so many `documents` and `tokens`, and the word's `count` uses are spread over
    `documents_with_word`. `thin` says why there is too little text to judge a shift, or is None.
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
        shifts: A row for each pair of periods that was compared: first, second, change, z, whether
            that is `confident`, and the neighbors that were lost and gained.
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
        kinds = [pl.String, pl.String, *numbers, pl.Float64, pl.Int64, pl.String, *texts]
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

    Each period is compared with the one before and with the first, as far as they have enough
    text, and each category with those that use the word most. Shifts are judged as by `changes`.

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
    thin = [_why_thin(*each) for each in zip(members, uses, strict=True)]
    distance = np.abs(np.log1p(uses.sum(axis=0)) - np.log1p(uses[:, 0].sum()))
    panel = np.argsort(distance, kind="stable")[:_PANEL]
    listed = np.flatnonzero(uses[:, 0] >= _LEAST_LISTED).tolist()
    jobs = [(counted.subcorpora[at], thin[at] is None) for at in listed]
    found = executor.map(partial(_similarities, panel), jobs, "Comparing periods")
    scores = dict(zip(listed, found, strict=True))
    pairs = _pairs([at for at in listed if not thin[at]], uses[:, 0], periods.in_order)
    shifts = _shifts(pairs, scores, uses, panel, words["word"], periods.labels)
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
            thin=thin[at],
            differs_from=shifts.filter("confident", second=label)["first"].to_list(),
            neighbors=_neighbors(scores[at][0], uses[at], words, k) if at in scores else [],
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


def _why_thin(documents: pl.DataFrame, uses: Array) -> str | None:
    if documents.is_empty():
        return "no text"
    if uses[0] < noise.LEAST_COUNT:
        return f"under {noise.LEAST_COUNT} uses"
    if documents["group"].n_unique() < noise.LEAST_DOCUMENTS:
        return f"under {noise.LEAST_DOCUMENTS} different documents"
    return "too few other words" if (uses >= noise.LEAST_COUNT).sum() < noise.LEAST_WORDS else None


def _similarities(panel: Array, job: tuple[Subcorpus, bool]) -> list[Array]:
    """Give the cosines of the panel with every word: in a whole period, then in its halves."""
    subcorpus, with_halves = job
    vectors = subcorpus.vectors(whole=True)
    whole = _cosines(next(vectors), panel[:1])
    return [whole, *(_cosines(half, panel) for half in (vectors if with_halves else ()))]


def _cosines(vectors: sparse.csc_array, rows: Array) -> Array:
    lengths = np.sqrt(np.bincount(vectors.indices, vectors.data**2, vectors.shape[0])).clip(1e-12)
    own = vectors[rows]
    columns = np.flatnonzero(np.diff(own.indptr))
    products = vectors[:, columns] @ own[:, columns].T.toarray()
    cosines: Array = products.T / lengths / lengths[rows, None]
    cosines[np.arange(len(rows)), rows] = 0
    return cosines.astype(np.float32)


def _nearest(scores: Array, allowed: Array, k: int) -> Array:
    """List the `k` best allowed words for each row of scores, with -1 where there are no more."""
    places = np.flatnonzero(allowed)
    best = places[np.argsort(-scores[:, places], axis=1, kind="stable")[:, :k]]
    return np.where(np.take_along_axis(scores, best, 1) > 0, best, -1)


def _neighbors(scores: Array, uses: Array, words: pl.DataFrame, k: int) -> list[Neighbor]:
    rows = _nearest(scores, uses >= _LEAST_LISTED, k)[0]
    return [
        Neighbor(words[row, "word"], words[row, "pos"], float(scores[0, row]), int(uses[row]))
        for row in rows[rows >= 0].tolist()
    ]


def _pairs(judged: list[int], counts: Array, in_order: bool) -> list[tuple[int, int]]:
    """Choose the periods to compare. A slow drift shows only against the first."""
    if in_order:
        pairs = {*pairwise(judged), *((judged[0], later) for later in judged[1:])}
    else:
        ranked = sorted(judged, key=lambda at: -counts[at])
        pairs = {(a, b) for n, a in enumerate(ranked[:_REFERENCES]) for b in ranked[n + 1 :]}
    return sorted(pairs, key=lambda pair: pair[::-1])


def _shifts(
    pairs: list[tuple[int, int]],
    scores: dict[int, list[Array]],
    uses: Array,
    panel: Array,
    words: pl.Series,
    labels: list[str],
) -> pl.DataFrame:
    """Judge the whole panel between each pair of periods, and keep the word's own rows."""
    tables, described = [], []
    for pair in pairs:
        # A word that one period lacks would make all its neighbors seem to change.
        counts = uses[list(pair)].min(axis=0)
        shared = counts >= noise.LEAST_COUNT
        if shared.sum() < noise.LEAST_WORDS:
            continue
        judged = shared[panel]
        first, second = (
            [_nearest(half[judged], shared, noise.DEPTH) for half in scores[at][1:]] for at in pair
        )
        tables.append(noise.judge(first, second, counts[panel[judged]]).with_row_index())
        rows = (_nearest(scores[at][0], shared, noise.DEPTH)[0] for at in pair)
        lost, gained = lost_and_gained(*(words.gather(r[r >= 0]).to_list() for r in rows))
        described.append((*(labels[at] for at in pair), lost[:_DIFFERENCES], gained[:_DIFFERENCES]))
    if not tables:
        return pl.DataFrame(schema=_SHIFTS)
    every = pl.concat(tables)
    own = every.with_columns(noise.confident(every["z"])).filter(index=0)
    names = {name: _SHIFTS[name] for name in ("first", "second", "lost", "gained")}
    return own.hstack(pl.DataFrame(described, names, orient="row")).select(*_SHIFTS)
