"""Choosing a corpus's terms, in tasks of bounded size.

Candidates are counted as hashes, and summed a range of hashes at a time. Only the commonest are
then looked up again, with the user's own, to learn how they are written.
"""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.annotation.contractions import Splitter
from wordkin.annotation.language import Language, TermShape
from wordkin.core.arrays import Array
from wordkin.core.coded_tokens import Tokens
from wordkin.core.executor import Executor
from wordkin.core.files import load_arrays, load_table, save_arrays, save_table
from wordkin.core.store import Store, part_name
from wordkin.core.strings import normalize
from wordkin.core.sums import summed
from wordkin.core.tokens import CONTENT_TAGS, NONE, UPOS
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.corpus.shard import Annotation
from wordkin.corpus.sources import Source
from wordkin.terminology.abbreviations import stored_definitions
from wordkin.terminology.candidates import find_candidates
from wordkin.terminology.function_words import (
    form_counts,
    frequent_forms,
    likeliest_language,
    shard_forms,
)
from wordkin.terminology.spans import (
    Spans,
    find_phrases,
    identities,
    in_running_text,
    phrase_hashes,
    span_hashes,
    spellings,
    tree_heads,
    word_hashes,
)
from wordkin.terminology.terms import FORMS, TERMS, Terms

# A candidate is seen so often, and at least this share of its uses end a noun phrase.
LEAST_COUNT, LEAST_ENDING = 2, 0.1
# Only so many of the commonest are kept, or this many times the root of all candidates' uses if
# that is more: like the vocabulary, the terms then grow with the root of the corpus's size.
MOST_TERMS, TERMS_PER_ROOT = 10_000, 5
# In untagged text, a term's words have at least this normalised PMI.
LEAST_ASSOCIATION = 0.3
# A term is spelled with its head's lemma if at least this share of its uses are.
_PLAIN_SHARE = 0.1
# A range of hashes is read from every run, so only so many runs are merged at a time.
_RANGE_CANDIDATES, _FAN_IN = 1 << 22, 64
_FORMS = "forms.parquet"
_CANDIDATES = pl.Schema(
    {"hash": pl.UInt64, "opening": pl.UInt64, "length": pl.UInt16, "place": pl.Int8}
    | dict.fromkeys(("count", "free", "ends", "defined"), pl.Int64)
)
_TOTALS = (
    pl.col("opening", "length", "place").max(),
    pl.col("count", "free", "ends", "defined").sum(),
)
_SPELLINGS = pl.Schema(
    {
        "row": pl.Int64(),
        "listed": pl.Boolean(),
        "key": pl.String(),
        "written": pl.String(),
        "place": pl.Int64(),
        "pos": UPOS,
        "plain": pl.Boolean(),
        "running": pl.Boolean(),
        "count": pl.Int64(),
    }
)
# What a tokenizer parts from a word: a possessive, an elided word as in "d'offres", and marks.
_PARTED = re.compile(r"(?<=\w)(?='s\b)|(?<=\w')(?=\w\w)|(?=[,()])|(?<=[,()])")


class _Run(NamedTuple):
    """Candidates in order of hash, in folders that hold equal ranges of hashes."""

    folders: list[Path]
    rows: int


class _Range(NamedTuple):
    """The hashes from `start` up to `end`, and the folders that may hold some."""

    folders: list[Path]
    start: int
    end: int


def find_terms(
    corpus: Corpus, listed: Sequence[str], discover: bool, store: Store, executor: Executor
) -> Terms:
    """Find the `listed` terms in a corpus and, if asked to, `discover` its own."""
    if not (listed or discover) or next(iter(shard_sources(corpus)), None) is None:
        return Terms.none()
    if discover:
        chosen, forms = _commonest(corpus, store, executor)
    else:
        chosen, forms = _no_candidates(), form_counts(corpus, executor)
    language = _language_of(corpus, forms)
    own = _listed_phrases(listed, language)
    task = partial(_count_spellings, chosen, own)
    seen = summed(executor.map(task, shard_sources(corpus), "Spelling terms", corpus.shard_count))
    return _terms_of(seen, chosen, own, forms.filter("untagged"), language.terms)


def _listed_phrases(listed: Sequence[str], language: Language) -> pl.DataFrame:
    """Key the user's terms by their words, both as typed and as a tokenizer would part them."""
    contractions, keys = Splitter(language).contractions, dict[str, str]()
    for term in sorted(" ".join(normalize(term).split()) for term in listed):
        typed = term.lower()
        parted = " ".join(contractions.get(word, word) for word in _PARTED.sub(" ", typed).split())
        keys |= dict.fromkeys((key for key in (typed, parted) if " " in key), term)
    table = pl.DataFrame(list(keys.items()), {"key": pl.String, "word": pl.String}, orient="row")
    return table.hstack(phrase_hashes(table["key"]))


def _language_of(corpus: Corpus, forms: pl.DataFrame) -> Language:
    return corpus.language or likeliest_language(forms)


def _no_candidates() -> pl.DataFrame:
    return pl.DataFrame(schema=_CANDIDATES)


def _commonest(
    corpus: Corpus, store: Store, executor: Executor
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Choose among the whole corpus's candidates. Also returns its `form_counts`."""

    def grammar(forms: pl.DataFrame) -> tuple[TermShape, list[str]]:
        return _language_of(corpus, forms).terms, frequent_forms(forms).to_list()

    # To spare a pass, one shard stands for the corpus, until all of them show otherwise.
    forms = shard_forms(next(iter(shard_sources(corpus))).load())
    if forms["untagged"].any():
        forms = form_counts(corpus, executor)
    assumed = None
    while assumed != grammar(forms):
        assumed = grammar(forms)
        task = partial(_count_candidates, store, *assumed)
        sources = shard_sources(corpus)
        shards = list(executor.map(task, sources, "Finding terms", corpus.shard_count))
        forms = summed(load_table(shard[0] / _FORMS) for shard in shards)
    most = max(MOST_TERMS, round(TERMS_PER_ROOT * sum(shard[2] for shard in shards) ** 0.5))
    runs = [_Run([folder], rows) for folder, rows, _ in shards]
    while len(runs) > _FAN_IN:
        runs = _merged(runs, store, executor)
    merge = partial(_best_in_range, most)
    chosen = _no_candidates()
    for part in executor.map(merge, _ranges(runs), "Choosing terms"):
        chosen = _first(pl.concat([chosen, part]), most)
    return chosen.sort("hash"), forms


def _first(candidates: pl.DataFrame, most: int) -> pl.DataFrame:
    """Keep the commonest, and the long forms of abbreviations. Ties go by their hashes."""
    ranked = candidates.sort("count", "free", "hash", descending=True)
    return ranked.filter((pl.int_range(pl.len()) < most) | (pl.col("defined") > 0))


def _count_candidates(
    store: Store, shape: TermShape, frequent: list[str], source: Source
) -> tuple[Path, int, int]:
    """Store a shard's candidates in order of hash. Returns their folder, number and uses."""

    def save(folder: Path) -> None:
        shard, uses = source.load(), [_no_candidates()]
        if shard.annotation is not Annotation.TRIPLES:
            uses.append(find_candidates(shard.tokens, shape, frequent).with_columns(count=1))
            uses += _long_forms(shard.tokens, stored_definitions(store, source.key, shard.tokens))
        _save(pl.concat(uses, how="diagonal_relaxed").fill_null(0), folder)
        save_table(shard_forms(shard), folder / _FORMS)

    name = part_name("candidates", source.key, shape, frequent, pl.__version__)
    folder = store.get_or_create(name, save, intermediate=True)
    (counts,) = load_arrays(folder, "count")
    return folder, len(counts), int(counts.sum())


def _long_forms(tokens: Tokens, definitions: pl.DataFrame) -> list[pl.DataFrame]:
    """List the phrases that define an abbreviation, which are terms whatever their tags."""
    found = definitions.filter(pl.col("end") - pl.col("start") > 1)
    first, end = found["start"].to_numpy(), found["end"].to_numpy()
    lemmas = tokens.types["lemma"].str.to_lowercase().hash().to_numpy()
    return [
        identities(lemmas[tokens.type[members]]).with_columns(place=-1, defined=1)
        for _, members in Spans(first, first, end - first).by_length()
    ]


def _ranges(runs: list[_Run]) -> list[_Range]:
    ranges = sum(run.rows for run in runs) // _RANGE_CANDIDATES + 1

    def overlapping(folders: list[Path], number: int) -> list[Path]:
        return folders[number * len(folders) // ranges : (number + 1) * len(folders) // ranges + 1]

    return [
        _Range(
            [folder for run in runs for folder in overlapping(run.folders, number)],
            (number << 64) // ranges,
            (number + 1 << 64) // ranges,
        )
        for number in range(ranges)
    ]


def _merged(runs: list[_Run], store: Store, executor: Executor) -> list[_Run]:
    groups = [_ranges(runs[start : start + _FAN_IN]) for start in range(0, len(runs), _FAN_IN)]
    jobs = [each for ranges in groups for each in ranges]
    stored = iter(list(executor.map(partial(_store_range, store), jobs, "Merging terms")))
    parts = ([next(stored) for _ in ranges] for ranges in groups)
    return [_Run([folder for folder, _ in own], sum(rows for _, rows in own)) for own in parts]


def _store_range(store: Store, chosen: _Range) -> tuple[Path, int]:
    inputs = [folder.name for folder in chosen.folders]
    name = part_name("candidates", inputs, str(chosen.start), str(chosen.end))
    folder = store.get_or_create(name, lambda to: _save(_in_range(chosen), to), intermediate=True)
    return folder, len(load_arrays(folder, "count")[0])


def _save(uses: pl.DataFrame, folder: Path) -> None:
    counted = uses.lazy().group_by("hash").agg(_TOTALS).cast(_CANDIDATES).sort("hash").collect()
    save_arrays(folder, **{column.name: column.to_numpy() for column in counted})


def _in_range(chosen: _Range) -> pl.DataFrame:
    parts = []
    for folder in chosen.folders:
        columns = load_arrays(folder, *_CANDIDATES)
        first = columns[0].searchsorted(np.uint64(chosen.start))
        end = columns[0].searchsorted(np.uint64(chosen.end - 1), "right")
        parts.append(pl.DataFrame([column[first:end].copy() for column in columns], _CANDIDATES))
    return pl.concat(parts)


def _best_in_range(most: int, chosen: _Range) -> pl.DataFrame:
    count = pl.col("count")
    is_phrase = (count >= LEAST_COUNT) & (pl.col("ends") >= LEAST_ENDING * count)
    uses = _in_range(chosen)
    # Most candidates are seen once. Sorting their hashes finds them far sooner than grouping does.
    hashes = np.sort(uses["hash"].to_numpy())
    again = pl.Series(hashes[1:][hashes[1:] == hashes[:-1]]).implode()
    uses = uses.filter(
        pl.col("hash").is_in(again) | (count >= LEAST_COUNT) | (pl.col("defined") > 0)
    )
    totals = uses.group_by("hash").agg(_TOTALS)
    return _first(totals.filter(is_phrase | (pl.col("defined") > 0)), most)


def _count_spellings(chosen: pl.DataFrame, own: pl.DataFrame, source: Source) -> pl.DataFrame:
    """Count how the candidates and the user's terms are written, by their rows in those tables."""
    shard, counted = source.load(), [pl.DataFrame(schema=_SPELLINGS)]
    if shard.annotation is Annotation.TRIPLES:
        return counted[0]
    tokens = shard.tokens
    lemma, sentence = word_hashes(tokens, "lemma"), tokens.sentence
    found = find_phrases(chosen, sentence, lemma, lemma, lemma)
    if len(found.first):
        place = chosen["place"].to_numpy()[found.phrase].astype(np.int64)
        counted.append(_spelled(tokens, found, place).with_columns(listed=False))
    # A listed term is found as written, as lemmas, or with its first or its last word inflected.
    form = word_hashes(tokens, "form") if own.height else lemma
    ways = (form, form, form), (lemma, form, form), (form, form, lemma), (lemma, lemma, lemma)
    found = Spans.concat([find_phrases(own, sentence, *way) for way in ways])
    if len(found.first):
        found = found.take(np.unique(np.stack(found[1:]), axis=1, return_index=True)[1])
        place = np.full(len(found.first), -1)
        counted.append(_spelled(tokens, found, place).with_columns(listed=True))
    return pl.concat(counted, how="diagonal")


def _spelled(tokens: Tokens, spans: Spans, place: Array) -> pl.DataFrame:
    """Count spans by their spellings, each of which is put together only once.

    Where the head's `place` is -1, the tree gives it. A `plain` head is written as its lemma.
    """
    exact = np.zeros(len(place), np.uint64)
    for numbers, members in spans.by_length():
        words = 2 * tokens.type[members].view(np.uint64) + 2
        words[:-1] += tokens.space[members[:-1]]
        exact[numbers] = span_hashes(words)
        if (unknown := place[numbers] < 0).any():
            place[numbers[unknown]] = tree_heads(tokens, members[:, unknown])[0]
    running = in_running_text(tokens, spans.first)
    alike = pl.DataFrame({"exact": exact, "row": spans.phrase, "place": place, "running": running})
    once = alike.with_row_index("use").group_by(alike.columns).agg(pl.first("use"), count=pl.len())
    examples = spans.take(once["use"].to_numpy())
    heads = tokens.types[tokens.type[examples.first + once["place"].to_numpy()]]
    plain = heads["form"].str.to_lowercase() == heads["lemma"].str.to_lowercase()
    counted = once.select(
        "row", "place", "running", pl.col("count").cast(pl.Int64), pos=heads["upos"], plain=plain
    )
    return counted.hstack(spellings(tokens, examples, once["running"].to_numpy()))


def _terms_of(
    seen: pl.DataFrame,
    chosen: pl.DataFrame,
    own: pl.DataFrame,
    untagged: pl.DataFrame,
    shape: TermShape,
) -> Terms:
    """Give each key its entry, from the counts of its spellings."""
    count, pos = pl.col("count"), pl.col("pos")
    listed = seen.filter("listed")
    listed = listed.with_columns(
        word=own["word"].gather(listed["row"]),
        pos=pl.when(pos.is_in(CONTENT_TAGS) & (pos != "PROPN")).then(pos).fill_null("NOUN"),
    )
    found = seen.filter(~pl.col("listed"), pos.is_in(["NOUN", NONE]))
    found = found.hstack(chosen.select("free", "defined")[found["row"]])
    found = found.with_columns(free=pl.max_horizontal("free", "defined"))
    found = found.filter(count.sum().over("key") >= LEAST_COUNT)
    weak = _weakly_associated(found.filter(pos == NONE, pl.col("defined") == 0), untagged)
    found = found.filter(~pl.col("key").is_in(weak.implode()))

    def commonest(uses: pl.DataFrame, *columns: str) -> pl.DataFrame:
        counted = uses.group_by("key", *columns).agg(count.sum())
        ranked = counted.sort("count", *columns, descending=True)
        return ranked.unique("key", keep="first").drop("count")

    # "Interest rate" is spelled so even if it is mostly plural, but not "human rights".
    is_plain = (count * pl.col("plain")).sum().over("key") >= _PLAIN_SHARE * count.sum().over("key")
    fits = (pl.when(pl.col("written").str.contains(p)).then(n) for n, p in enumerate(shape.cited))
    named = found.filter(pl.col("plain") | ~is_plain)
    named = named.with_columns(rank=pl.coalesce(*fits, len(shape.cited)))
    named = named.filter(pl.col("rank") == pl.min("rank").over("key"))
    named = named.with_columns(lower=pl.col("written").str.to_lowercase())
    named = named.join(commonest(named, "lower"), ["key", "lower"])
    # Running text decides the capitals, if the term is ever written so there.
    running = pl.col("running")
    spelled = commonest(named.filter(running | ~running.any().over("key")), "written")
    words = pl.concat([commonest(listed, "word"), spelled.rename({"written": "word"})])
    uses = pl.concat([listed, found.join(listed, "key", "anti")], how="diagonal")
    table = (
        words.unique("key", keep="first")
        .join(commonest(uses, "pos", "place", "listed"), "key")
        .join(found.select("key", "free").unique("key"), "key", "left")
        .with_columns(head=pl.col("key").str.split(" ").list.get("place"))
        .fill_null(0)
        .select(*TERMS)
        .sort("key")
    )
    forms = uses.select("key", "count", form=pl.col("written").str.to_lowercase())
    # A term that is only ever written inflected is found by its lemmas too.
    lemmas = table.select("key", count=pl.lit(0, pl.Int64), form="key")
    by_form = pl.concat([forms, lemmas]).join(table, "key").group_by("form", "word", "pos")
    other = by_form.agg(count.sum()).filter(pl.col("form") != pl.col("word").str.to_lowercase())
    return Terms(table, other.select(*FORMS).sort("form", "word", "pos"))


def _weakly_associated(uses: pl.DataFrame, words: pl.DataFrame) -> pl.Series:
    """List the keys whose first and last words meet hardly more often than by chance."""
    total, parts = float(words["count"].sum()), pl.col("key").str.split(" ")
    phrases = uses.group_by("key").agg(pl.col("count").sum())
    first, last = (
        end.replace_strict(words["word"], words["count"], default=None).log()
        for end in (parts.list.first(), parts.list.last())
    )
    surprise = (total / pl.col("count")).log()
    pmi = (pl.col("count") * total).log() - first - last
    return phrases.filter(pmi < LEAST_ASSOCIATION * surprise)["key"]
