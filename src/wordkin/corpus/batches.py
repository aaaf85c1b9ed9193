"""From pieces to shards. Small files share a shard, since each shard has a fixed cost."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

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
    filled = 0

    def flush() -> Iterator[Source]:
        nonlocal filled
        yield from (Unread(pieces, format, options) for format, pieces in batches.items())
        batches.clear()
        filled = 0

    for file in split_files:
        if file.small:
            batches.setdefault(file.format, []).append(file.small)
            filled += len(file.small.data)
            if 2 * filled >= file.size:
                yield from flush()
        for piece in () if file.small else file.pieces:
            yield from flush()
            yield Unread([piece], file.format, options)
    yield from flush()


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
