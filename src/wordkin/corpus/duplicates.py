"""Finding repeated documents and paragraphs.

Most formats do not mark paragraphs, so a repeated paragraph is a run of sentences that have all
been seen before. The copy that stays is the first, with documents in the order of their names.
"""

import polars as pl

from wordkin.corpus.outline import Outline

# Tokens. A shorter run, such as "Yes." or "Thank you very much.", recurs by nature.
SHORTEST_PASSAGE = 10


def without_duplicates(outline: Outline) -> Outline:
    digest, name = pl.col("digest"), pl.col("name")
    names = outline.documents["name"].rank("dense").gather(outline.sentences["document"])
    sentences = outline.sentences.with_columns(names).sort("name", maintain_order=True)
    documents = sentences.group_by("name", maintain_order=True).agg(digest)
    originals = documents.filter(digest.is_first_distinct())["name"]
    sentences = sentences.filter(name.is_in(originals.implode()))
    runs = sentences.with_columns(new=digest.is_first_distinct()).with_columns(
        run=((name != name.shift()) | (pl.col("new") != pl.col("new").shift())).cum_sum()
    )
    kept = runs.filter(pl.col("new") | (pl.col("length").sum().over("run") < SHORTEST_PASSAGE))
    return Outline(outline.documents, kept.select(outline.sentences.columns))
