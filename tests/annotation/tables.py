"""Readable views of token tables, and the contract that every one of them keeps."""

import numpy as np
import polars as pl

from wordkin.core.tokens import COLUMNS, DICTIONARY, RELATION, UPOS


def sentences(table: pl.DataFrame) -> list[str]:
    grouped = table.group_by("sentence", maintain_order=True).agg(pl.col("form").cast(pl.String))
    return grouped["form"].list.join(" ").to_list()


def links(table: pl.DataFrame, column: str = "lemma") -> set[str]:
    """Each dependency as ``relation(head,dependent)``."""
    words = table[column].to_list()
    rows = enumerate(table.select("head", "relation").iter_rows())
    return {f"{relation}({words[i + head]},{words[i]})" for i, (head, relation) in rows if head}


def plain(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.col("form", "lemma").cast(pl.String))


def assert_contract(table: pl.DataFrame, parsed: bool = True) -> None:
    table = table.drop(DICTIONARY, strict=False)
    assert tuple(table.columns) == COLUMNS
    assert isinstance(table.schema["form"], pl.Enum)
    assert isinstance(table.schema["lemma"], pl.Enum)
    assert table.dtypes[2:] == [
        UPOS,
        pl.Int32,
        RELATION,
        pl.UInt32,
        pl.UInt32,
        pl.Boolean,
        pl.String,
    ]
    assert table.drop("surface").null_count().sum_horizontal().item() == 0
    assert all(word.strip() for word in [*table["form"], *table["lemma"]])
    sentence, document = table["sentence"].to_numpy(), table["document"].to_numpy()
    assert (table["sentence"].rle_id().to_numpy() == sentence).all()
    assert table["document"].is_sorted()
    assert (np.diff(sentence)[np.diff(document) != 0] == 1).all()
    above = np.arange(len(table)) + table["head"].to_numpy()
    if not parsed:
        assert not table["head"].to_numpy().any()
        assert (table["relation"] == "_").all()
        return
    roots = np.flatnonzero(table["head"] == 0)
    assert roots.tolist() == (table["relation"] == "root").arg_true().to_list()
    assert sentence[roots].tolist() == np.unique(sentence).tolist()
    for _ in range(10):
        above = above[above]
    assert (above == roots[sentence]).all()
