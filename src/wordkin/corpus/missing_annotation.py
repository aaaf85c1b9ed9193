"""Filling what annotated input leaves out: lemmas, tags and trees."""

import numpy as np
import polars as pl

from wordkin.annotation.sentences import LONGEST_SENTENCE
from wordkin.core.arrays import Array
from wordkin.core.tokens import COLUMNS, NONE, RELATION
from wordkin.corpus.columns import Column
from wordkin.corpus.formats.base import ParseOptions
from wordkin.corpus.notes import Notes
from wordkin.corpus.tagsets import universal_tags, unknown_tags


def lemmas_or_forms(lemma: Column, form: Column, upos: pl.Series, notes: Notes) -> pl.Series:
    """Replace each missing lemma by its form, in lower case unless it is a name."""
    missing = lemma.each(lambda s: s.is_in([NONE, ""]))
    if missing.any():
        missing &= lemma.each(lambda s: s == "") | form.each(lambda s: s != NONE)
        notes.count("missing lemmas replaced by their forms", int(np.count_nonzero(missing)))
        lemma = lemma.replaced(missing, lowered(form, upos))
    return lemma.coded()


def lowered(words: Column, upos: pl.Series) -> Column:
    return words.replaced(
        (upos != "PROPN").to_numpy(), words.mapped(lambda s: s.str.to_lowercase())
    )


def sentence_numbers(breaks: Array, rows: Array) -> Array:
    """Number the sentences of the words in `rows`, given the lines before which one ends.

    As in raw text, a stretch without any break is cut into bounded sentences.
    """
    first = np.diff(np.cumsum(breaks, dtype=np.int32)[rows], prepend=-1) > 0
    starts = np.flatnonzero(first)
    ends = np.append(starts[1:], len(rows))
    for long in np.flatnonzero(ends[: len(starts)] - starts > 4 * LONGEST_SENTENCE):
        first[starts[long] : ends[long] : LONGEST_SENTENCE] = True
    return np.cumsum(first, dtype=np.uint32) - np.uint32(1)


def tagged_table(
    form: Column, tag: Column, lemma: Column, columns: dict[str, Array], notes: Notes
) -> pl.DataFrame:
    """Make a token table without trees. `columns` are sentence, document and space."""
    tag = tag.compact()
    upos = universal_tags(tag, form, columns["sentence"])
    notes.count("unknown tags read as X", int(np.count_nonzero(unknown_tags(tag))))
    words = {"form": form.coded(), "lemma": lemmas_or_forms(lemma, form, upos, notes), "upos": upos}
    blanks = {"head": pl.lit(0, pl.Int32), "relation": pl.lit(NONE, RELATION)}
    table = pl.DataFrame(words | columns).with_columns(**blanks, surface=pl.lit(None, pl.String))
    return table.select(COLUMNS)


def single_rooted(head: Array, sentence: Array) -> tuple[Array, Array]:
    """Hang a sentence's other roots from the first one that has dependents, if any has.

    Heads are rows, and a root is its own. Also returns the rows that were moved.
    """
    is_root = head == np.arange(len(head))
    governs = np.zeros(len(head), np.bool_)
    governs[head[~is_root]] = True
    roots = np.flatnonzero(is_root)
    roots = roots[np.lexsort((~governs[roots], sentence[roots]))]
    first = np.diff(sentence[roots], prepend=np.int64(-1)) != 0
    head = head.copy()
    head[roots] = roots[first][np.cumsum(first) - 1]
    return head, roots[~first]


def completed(table: pl.DataFrame, options: ParseOptions) -> pl.DataFrame:
    """Give trees to the tagged sentences that have none, and leave the others as they are."""
    unlinked, sentence = (table["relation"] == NONE).to_numpy(), table["sentence"].to_numpy()
    if not unlinked.any():
        return table
    bare = np.zeros(sentence[-1] + 1, np.bool_)
    bare[sentence[(table["upos"] != NONE).to_numpy()]] = True
    bare[sentence[~unlinked]] = False
    if bare.all():
        return options.parser.attach(table)
    if not bare.any():
        return table
    rows = np.flatnonzero(bare[sentence])
    parsed = options.parser.attach(table[rows].with_columns(pl.col("sentence").rle_id()))
    return table.with_columns(
        table[name].clone().scatter(rows, parsed[name]) for name in ("head", "relation")
    )
