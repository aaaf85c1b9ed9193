"""Counts made elsewhere: word, relation, context and count."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wordkin.corpus.columns import split_columns
from wordkin.corpus.formats.base import FORMATS, Format, Reading
from wordkin.corpus.shard import JoinedPieces, Piece, Shard


@FORMATS.register("triples")
class Triples(Format):
    """Word, relation, context and count, separated by tabs."""

    suffixes = (".triples",)
    shard_bytes = 32 << 20

    def read(self, pieces: Sequence[Piece], reading: Reading) -> Shard:
        lines = JoinedPieces(pieces)
        columns, widths = split_columns(lines, [0, 1, 2, 3])
        rows = np.flatnonzero(widths)
        word, relation, context, count = (column[rows] for column in columns)
        counts = count.each(lambda s: s.replace("", "1").cast(pl.Int64, strict=False).fill_null(-1))
        faulty = (counts < 0) | (widths[rows] < 3) | (widths[rows] > 4)
        if faulty.any():
            raise lines.error(rows[faulty.argmax()], "expected word, relation, context and count.")
        table = pl.DataFrame(
            {
                "word": word.coded(),
                "relation": relation.coded(),
                "context": context.coded(),
                "count": counts,
            }
        )
        return Shard(table, pl.DataFrame({"name": [piece.file for piece in pieces]}))
