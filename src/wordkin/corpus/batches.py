"""From pieces to shards. Small files share a shard, since each shard has a fixed cost."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from wordkin.core.registry import Variant
from wordkin.corpus.formats import Format, ParseOptions
from wordkin.corpus.shard import Piece, ShardSummary
from wordkin.corpus.sources import Source, Stored, Unread, piece_key


@dataclass(frozen=True)
class SplitFile:
    """One file's pieces. If it has only a `small` one, that may share a shard."""

    format: Variant[Format]
    pieces: Iterator[Piece]
    small: Piece | None
    size: int

    @classmethod
    def of(cls, format: Variant[Format], pieces: Iterator[Piece], size: int) -> "SplitFile":
        first = list(islice(pieces, 1))
        if first and 2 * len(first[0].data) < size:
            first += islice(pieces, 1)
            if len(first) == 1:
                return cls(format, iter(first), first[0], size)
        return cls(format, chain(first, pieces), None, size)


def batched(split_files: Iterable[SplitFile], options: ParseOptions) -> Iterator[Source]:
    """Gather small files into shards. A large file's shards come in their order."""
    batches: dict[Variant[Format], list[Piece]] = {}
    filled, size = Counter[Variant[Format]](), 0

    def taken(*formats: Variant[Format]) -> Iterator[Source]:
        for format in formats:
            del filled[format]
            for half in _halves(batches.pop(format), size):
                yield Unread(half, format, options)

    for file in split_files:
        if file.small:
            batches.setdefault(file.format, []).append(file.small)
            filled[file.format] += len(file.small.data)
            size = file.size
            # The few files of a rare format wait for more.
            if filled.total() >= 1.5 * size:
                yield from taken(filled.most_common(1)[0][0])
        for piece in () if file.small else file.pieces:
            yield from taken(*batches)
            yield Unread([piece], file.format, options)
    yield from taken(*batches)


def _halves(pieces: list[Piece], size: int) -> list[list[Piece]]:
    """Cut a batch in two, unless it is tiny, so that even a small corpus keeps two cores busy."""
    ends = np.cumsum([len(piece.data) for piece in pieces])
    middle = int(np.abs(ends - ends[-1] / 2).argmin()) + 1
    if 4 * ends[-1] < size or middle == len(pieces):
        return [pieces]
    return [pieces[:middle], pieces[middle:]]


def sources_of(
    split_files: Callable[[Collection[str] | None], Iterable[SplitFile]],
    options: ParseOptions,
    stored: Sequence[Stored],
) -> Iterator[Source]:
    """Reuse each stored shard whose pieces all turn up again, and batch only the other files.

    Whether a shard is whole is known only at the end. So that no text waits in memory until then,
    the files of a shard that proves incomplete are split a second time.
    """
    holdings = {shard: ShardSummary.load(shard.folder).pieces for shard in stored}
    held = {key for keys in holdings.values() for key in keys}
    met: dict[str, str] = {}

    def new_files() -> Iterator[SplitFile]:
        for file in split_files(None):
            if file.small and (key := piece_key(file.small, file.format, options)) in held:
                met[key] = file.small.file
            else:
                yield file

    yield from batched(new_files(), options)
    for shard, keys in holdings.items():
        if all(key in met for key in keys):
            yield shard
            for key in keys:
                del met[key]
    if met:
        yield from batched(split_files(set(met.values())), options)
