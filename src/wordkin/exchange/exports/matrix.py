"""The weighted word-by-context matrix in Matrix Market's format, which SciPy, R and Julia read."""

from pathlib import Path

import numpy as np
import polars as pl

from wordkin.exchange.exports.base import EXPORTS, Export, ExportData, on_one_line
from wordkin.exchange.exports.spaces import chosen_vectors, space_with_contexts


@EXPORTS.register("matrix")
class Matrix(Export):
    """A folder: the sparse weights in matrix.mtx, labelled by rows.tsv and columns.tsv."""

    kind = "folder"

    def write(self, data: ExportData, path: Path) -> None:
        from scipy import io, sparse

        words, contexts, blocks, kept = [], [], [], []
        for vectors, rows in chosen_vectors(space_with_contexts(data.thesaurus), data):
            plain = vectors.unreduced or vectors
            block = sparse.csr_array(plain.matrix)[rows]
            used = np.flatnonzero(np.bincount(block.indices, minlength=block.shape[1]))
            words.append(vectors.words[rows])
            contexts.append(plain.context_table[used].cast(pl.String))
            blocks.append(block)
            kept.append(used)
        # Parts of speech have columns of their own. Those for the same context become one.
        labels = pl.concat(contexts)
        columns = labels.unique(maintain_order=True).with_row_index()
        merged = labels.join(columns, on=labels.columns, maintain_order="left")["index"].to_numpy()
        for at, (block, used) in enumerate(zip(blocks, kept, strict=True)):
            column = np.zeros(block.shape[1], np.int32)
            column[used], merged = np.split(merged, [len(used)])
            shape = block.shape[0], columns.height
            blocks[at] = sparse.csr_array((block.data, column[block.indices], block.indptr), shape)
        matrix = sparse.vstack(blocks, "csr").tocoo(copy=False)
        path.mkdir()
        with (path / "matrix.mtx").open("wb") as file:
            io.mmwrite(file, matrix, symmetry="general")
        for name, table in (("rows", pl.concat(words)), ("columns", columns.drop("index"))):
            with (path / f"{name}.tsv").open("wb") as file:
                table = table.with_columns(on_one_line(pl.col(pl.String)))
                table.write_csv(file, separator="\t", quote_style="never")
