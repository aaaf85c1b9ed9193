"""Dense vectors in word2vec's text format, which gensim loads."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.registry import Positive
from wordkin.core.tokens import NONE
from wordkin.exchange.exports.base import EXPORTS, Export, ExportData, capitalized, inflections
from wordkin.exchange.exports.spaces import chosen_vectors, dense_matrices, required_space


@EXPORTS.register("word2vec")
@dataclass(frozen=True, kw_only=True)
class Word2Vec(Export):
    """Vectors with keys such as dog_NOUN. A build without --reduce gets an SVD of `dimensions`.

    Each part of speech has a space of its own, and so dimensions of its own: within one, cosines
    are those of its space, and between two they are 0. With `inflect`, each form in the corpus
    gets its entry's vector, for tools such as spaCy that look up tokens and not lemmas.
    """

    suffixes = (".vec",)

    dimensions: Positive = 100
    tags: bool = True
    inflect: bool = False

    def write(self, data: ExportData, path: Path) -> None:
        from wordkin.space.quick_svd import QuickSvd

        chosen, tables = chosen_vectors(required_space(data.thesaurus), data), []
        svd = QuickSvd(dimensions=self.dimensions)
        blocks = [m.astype(np.float32) for m in dense_matrices((v for v, _ in chosen), svd)]
        for part, (vectors, rows) in enumerate(chosen):
            rows = rows[np.linalg.norm(blocks[part][rows], axis=1) > 0]  # cosines need a direction
            tables.append(vectors.words[rows].with_columns(part=part, row=pl.Series(rows)))
        words = pl.concat(tables).sort("count", descending=True, maintain_order=True)
        if self.inflect:
            words = _with_forms(words, inflections(data.thesaurus))
        key = ["word", "pos"] if self.tags else ["word"]
        words = words.unique(key, keep="first", maintain_order=True)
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


def _with_forms(words: pl.DataFrame, forms: pl.DataFrame) -> pl.DataFrame:
    """Give each entry a row for each spelling, commonest first, and then the same capitalised."""
    entry, lemma, form = ["word", "pos"], pl.col("word"), pl.col("form")
    words = words.with_columns(pl.col("pos").cast(pl.String))
    forms = forms.join(words.drop("count"), entry, maintain_order="left")
    inflected = forms.group_by(entry).agg(inflected=pl.col("count").sum())
    words = words.join(inflected, entry, "left", maintain_order="left")
    words = words.with_columns(pl.col("count") - pl.col("inflected").fill_null(0)).drop("inflected")
    # Forms are stored in lower case, but the plural of "American" is "Americans".
    ending = form.str.strip_prefix(lemma.str.to_lowercase())
    forms = forms.with_columns(word=pl.when(ending != form).then(lemma + ending).otherwise(form))
    spellings = pl.concat([words, forms.select(words.columns)], how="vertical_relaxed")
    spellings = spellings.sort("count", descending=True, maintain_order=True)
    return pl.concat([spellings, spellings.with_columns(capitalized("word"))])


def _lines(words: pl.DataFrame, block: NDArray[np.float32], start: int, width: int) -> pl.DataFrame:
    numbers = pl.Series(block[words["row"].to_numpy()]).cast(pl.List(pl.String)).list.join(" ")
    before, after = " 0" * start, " 0" * (width - start - block.shape[1])
    return words.select("index", line=pl.col("key") + f"{before} " + numbers + after)
