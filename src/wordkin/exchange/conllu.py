"""A parsed corpus as CoNLL-U."""

import numpy as np
import polars as pl

from wordkin.core.coded_tokens import Tokens
from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.store import Store
from wordkin.core.tokens import NONE, RELATIONS
from wordkin.corpus.corpus import Corpus, Source, shard_sources, summarize
from wordkin.corpus.corrections import corrected
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import Annotation, Shard, ShardSummary
from wordkin.corpus.summary import CorpusSummary
from wordkin.exchange.guard import File, check_target
from wordkin.exchange.output import open_output, target_of

_MISC = ("SpaceAfter=No", NONE)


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
        for sentences, words, summary, names in results:
            shards.append((summary, names))
            name, firsts = pl.col("name"), sentences["first"]
            opens = name.ne_missing(name.shift(fill_value=document))
            headed = sentences.select(
                pl.concat_str(
                    pl.when(opens).then("# newdoc id = " + name + "\n"),
                    pl.format("# sent_id = {}\n", pl.int_range(pl.len()) + written + 1),
                    "# text = " + pl.col("text") + "\n",
                    words["id"].gather(firsts),
                    ignore_nulls=True,
                )
            )
            words.with_columns(words["id"].scatter(firsts, headed.to_series())).write_csv(
                file, include_header=False, separator="\t", null_value=NONE, quote_style="never"
            )
            written += sentences.height
            document = sentences[-1, "name"] if sentences.height else document
    return summarize(corpus, notes, shards)


def _parse(source: Source) -> tuple[pl.DataFrame, pl.DataFrame, ShardSummary, pl.Series]:
    shard = source.load()
    if shard.annotation is Annotation.TRIPLES:
        raise InputError("Triples are counts, with no sentences to write.")
    return _sentences(shard), _words(shard.tokens), shard.summary(), shard.documents["name"]


def _sentences(shard: Shard) -> pl.DataFrame:
    """List each sentence's text, its document's name and its first token."""
    tokens = shard.tokens
    written = tokens.types["surface"].fill_null(tokens.types["form"])
    pieces = pl.concat([written, written + " "], rechunk=True)
    text = pieces.gather(tokens.type + len(written) * tokens.space)
    table = pl.DataFrame({"sentence": pl.Series(tokens.sentence).set_sorted(), "text": text})
    table = table.group_by("sentence", maintain_order=True).agg(pl.col("text").str.join(""))
    names = shard.documents["name"].str.replace_all(r"\s", " ")
    return table.with_columns(
        pl.col("text").str.strip_chars_end(" "),
        name=names.gather(tokens.sentence_documents),
        first=tokens.sentence_starts[:-1],
    )


def _words(tokens: Tokens) -> pl.DataFrame:
    """Make each word's line, as stretches of fields that are spelled once for each distinct one.

    A contraction's line comes before its first word's id, and a blank one after a sentence's last.
    """
    starts, types = tokens.sentence_starts.astype(np.intp), tokens.types
    ids = np.arange(len(tokens)) - np.repeat(starts[:-1] - 1, np.diff(starts))
    continues = tokens.spread(types["surface"].eq_missing(""))
    split = continues | np.roll(continues, -1)
    opens, wholes = np.flatnonzero(split & ~continues), np.flatnonzero(np.append(~continues, True))
    closes = wholes[wholes.searchsorted(opens, "right")] - 1
    ranges = pl.select(
        pl.format(
            "{}-{}\t{}" + "\t_" * 7 + "\t{}\n{}",
            *(pl.Series(ids[opens]), pl.Series(ids[closes]), tokens.strings("surface", opens)),
            pl.Series(_MISC).gather(tokens.space[closes].astype(np.intp)),
            pl.Series(ids[opens]),
        )
    )
    forms = pl.concat(
        types.select(form=pl.format("{}\t{}\t{}\t_\t_", form, "lemma", "upos"))
        for form in (pl.coalesce("surface", "form"), "form")
    )
    ends = [f"{r}\t_\t{misc}{end}" for r in RELATIONS for misc in _MISC for end in ("", "\n")]
    end = 4 * tokens.relation.astype(np.intp) + 2 * (tokens.space | split)
    end[starts[1:] - 1] += 1
    heads = pl.Series(np.where(tokens.head == 0, 0, ids + tokens.head))
    return pl.DataFrame(
        {
            "id": pl.Series(ids).cast(pl.String).scatter(opens, ranges.to_series()),
            "form": forms.to_series().gather(tokens.type + types.height * split),
            "head": heads.set(pl.Series(tokens.relation == RELATIONS.index(NONE)), None),
            "end": pl.Series(ends).gather(end),
        }
    )
