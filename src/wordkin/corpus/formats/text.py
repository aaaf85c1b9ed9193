"""Plain text."""

from collections.abc import Sequence

import polars as pl

from wordkin.annotation.language import check_language
from wordkin.corpus.formats.base import FORMATS, Format, Reading
from wordkin.corpus.shard import Piece, Shard


@FORMATS.register("text")
class Text(Format):
    """Raw text, a document to a file."""

    suffixes = (".txt", ".text", ".md", "")
    shard_bytes = 8 << 20
    boundaries = (b"\n\n", b".\n", b"\n", b". ", b" ")

    def read(self, pieces: Sequence[Piece], reading: Reading) -> Shard:
        texts = [piece.text() for piece in pieces]
        return annotated(texts, pl.DataFrame({"name": [piece.file for piece in pieces]}), reading)


def annotated(texts: Sequence[str], documents: pl.DataFrame, reading: Reading) -> Shard:
    """The shard for raw documents, from whichever format."""
    check_language(_sample(texts), reading.lang)
    return Shard(reading.parser.annotate(texts), documents)


def _sample(texts: Sequence[str], places: int = 40, length: int = 500) -> str:
    """Stretches from all over, so that one foreign preface does not decide."""
    whole = "\n".join(texts)
    step = max(length, len(whole) // places)
    return " ".join(whole[start : start + length] for start in range(0, len(whole), step))
