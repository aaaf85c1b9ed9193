"""Dense vectors in word2vec's text format, which gensim loads."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.registry import Positive
from wordkin.core.tokens import NONE
from wordkin.exchange.exports.base import EXPORTS, Export, ExportData
from wordkin.exchange.exports.spaces import chosen_vectors

if TYPE_CHECKING:
    from wordkin.space.space import Vectors


@EXPORTS.register("word2vec")
@dataclass(frozen=True, kw_only=True)
class Word2Vec(Export):
    """Vectors with keys such as dog_NOUN. A build without --reduce gets an SVD of `dimensions`.

    Each part of speech has a space of its own, and so dimensions of its own: within one, cosines
    are those of its space, and between two they are 0.
    """

    suffixes = (".vec",)

    dimensions: Positive = 100
    tags: bool = True

    def write(self, data: ExportData, path: Path) -> None:
        blocks, tables = [], []
        for part, (vectors, rows) in enumerate(chosen_vectors(data)):
            blocks.append(self._dense(vectors).astype(np.float32))
            rows = rows[np.linalg.norm(blocks[-1][rows], axis=1) > 0]  # a cosine needs a direction
            tables.append(vectors.words[rows].with_columns(part=part, row=pl.Series(rows)))
        words = pl.concat(tables).sort("count", descending=True, maintain_order=True)
        if not self.tags:
            words = words.unique("word", keep="first", maintain_order=True)
        words = words.with_columns(key=self._keys(words))
        ends = np.cumsum([0, *(block.shape[1] for block in blocks)]).tolist()
        lines = pl.concat(
            _lines(words.with_row_index().filter(part=part), block, ends[part], ends[-1])
            for part, block in enumerate(blocks)
        )
        with path.open("wb") as file:
            file.write(f"{words.height} {ends[-1]}\n".encode())
            # Readers take the first words for the most frequent.
            lines = lines.sort("index").drop("index")
            lines.write_csv(file, include_header=False, quote_style="never")

    def _dense(self, vectors: "Vectors") -> NDArray[np.floating]:
        from wordkin.space.reduction import Svd

        if isinstance(vectors.matrix, np.ndarray):
            return vectors.matrix
        return Svd(dimensions=self.dimensions).reduce(vectors.matrix)

    def _keys(self, words: pl.DataFrame) -> pl.Series:
        """Replace spaces with underscores, repeated where another key is spelled that way."""
        tags = (f"_{tag}" if self.tags and tag != NONE else "" for tag in words["pos"])
        keys = [word + tag for word, tag in zip(words["word"], tags, strict=True)]
        taken = set(keys)
        for at, key in enumerate(keys):
            if len(pieces := re.split(r"\s", key)) > 1:
                joint = "_"
                while joint.join(pieces) in taken:
                    joint += "_"
                keys[at] = joint.join(pieces)
                taken.add(keys[at])
        return pl.Series(keys, dtype=pl.String)


def _lines(words: pl.DataFrame, block: NDArray[np.float32], start: int, width: int) -> pl.DataFrame:
    numbers = pl.Series(block[words["row"].to_numpy()]).cast(pl.List(pl.String)).list.join(" ")
    before, after = " 0" * start, " 0" * (width - start - block.shape[1])
    return words.select("index", line=pl.col("key") + f"{before} " + numbers + after)
