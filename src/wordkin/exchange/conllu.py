"""A parsed corpus as CoNLL-U."""

from functools import partial

import polars as pl

from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.store import Store
from wordkin.core.tokens import NONE
from wordkin.corpus.corpus import Corpus, Source, shard_sources, summarize
from wordkin.corpus.corrections import corrected
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import Annotation, Shard, ShardSummary
from wordkin.corpus.summary import CorpusSummary
from wordkin.exchange.guard import File, check_target
from wordkin.exchange.output import open_output, target_of


@checked
def write_conllu(
    corpus: Corpus, path: File, *, threads: int | Executor | None = None
) -> CorpusSummary:
    """Write a corpus with its tags, lemmas and trees, in Universal Dependencies' labels.

    Args:
        corpus: The corpus, which is parsed now if it is raw text.
        path: The file to write, or "-" for standard output.
        threads: The number of threads, or an executor. The default is every core.

    Returns:
        The summary of the corpus, with the choices that were made for you in reading it.

    Example:
        >>> wk.write_conllu(build.corpus, "parsed.conllu").annotation
        'parsed'
    """
    if target := target_of(path):
        check_target(target, corpus.inputs)
    notes, shards = Notes(), list[tuple[ShardSummary, pl.Series]]()
    store, executor = Store.temporary(), Executor.of(threads)
    executor.check_shared(store.folder)
    sources = shard_sources(corrected(corpus, store, executor), notes)
    results = executor.map(_parse, sources, "Writing", corpus.shard_count)
    written, document = 0, None
    with open_output(target) as draft, draft.open("wb") as file:
        for sentences, summary, names in results:
            shards.append((summary, names))
            name = pl.col("name")
            opens = name.ne_missing(name.shift(fill_value=document))
            lines = sentences.select(
                pl.concat_str(
                    pl.when(opens).then("# newdoc id = " + name + "\n"),
                    pl.format("# sent_id = {}\n", pl.int_range(pl.len()) + written + 1),
                    "# text = " + pl.col("text") + "\n",
                    pl.col("lines"),
                    ignore_nulls=True,
                )
            )
            lines.write_csv(file, include_header=False, quote_style="never")
            written += sentences.height
            document = sentences[-1, "name"] if sentences.height else document
    return summarize(corpus, notes, shards)


def _parse(source: Source) -> tuple[pl.DataFrame, ShardSummary, pl.Series]:
    shard = source.load()
    return _sentences(shard), shard.summary(), shard.documents["name"]


def _sentences(shard: Shard) -> pl.DataFrame:
    """Make each sentence's document name, text and word lines."""
    if shard.annotation is Annotation.TRIPLES:
        raise InputError("Triples are counts, with no sentences to write.")
    col = pl.col
    contraction = col("surface").shift(-1).eq_missing("") & col("surface").ne_missing("")
    split = contraction | col("surface").eq_missing("")
    form = pl.when(split).then("form").otherwise(pl.coalesce("surface", "form"))
    words = shard.table.cast({pl.Enum: pl.String}).with_columns(
        id=pl.int_range(1, pl.len() + 1).over("sentence"),
        token=col("surface").ne_missing("").cum_sum(),
    )
    head = pl.when(col("head") != 0).then(col("id") + col("head")).otherwise(0).cast(pl.String)
    blank = pl.lit(NONE)

    def misc(space: pl.Expr) -> pl.Expr:
        return pl.when(space).then(blank).otherwise(pl.lit("SpaceAfter=No"))

    fields = partial(pl.concat_str, separator="\t")
    span = pl.format("{}-{}", "id", col("id").last().over("token"))
    range_line = fields(span, "surface", *[blank] * 7, misc(col("space").last().over("token")))
    word_line = fields(
        "id", form, "lemma", "upos", blank, blank,
        pl.when(col("relation") != NONE).then(head).otherwise(blank), "relation", blank,
        misc(col("space") | split),
    )  # fmt: skip
    words = words.with_columns(
        lines=pl.when(contraction).then(range_line + "\n").otherwise(pl.lit("")) + word_line + "\n",
        text=pl.coalesce("surface", "form")
        + pl.when("space").then(pl.lit(" ")).otherwise(pl.lit("")),
    )
    sentences = words.group_by("sentence", maintain_order=True).agg(
        col("document").first(),
        col("text").str.join("").str.strip_chars_end(" "),
        col("lines").str.join(""),
    )
    names = shard.documents["name"].str.replace_all(r"\s", " ")
    return sentences.with_columns(name=names.gather(sentences["document"]))
