"""Every use of one word, and every collocation in it. A sketch counts these, and a concordance
shows them, so the two always agree.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.errors import UnknownWordError
from wordkin.core.strings import normalize
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.counting.contexts.dependencies import Syntax
from wordkin.counting.contexts.windows import OrderedWindow
from wordkin.counting.corpus_words import CorpusWords
from wordkin.counting.words import Words
from wordkin.pipeline.folder import Build
from wordkin.queries.sentences.index import hashes, index_of
from wordkin.queries.sentences.patterns import tag_named
from wordkin.queries.sentences.uses import Finder, Located


class Reading(NamedTuple):
    """A word as the build spells it, with its part of speech."""

    word: str
    pos: str


class _AllLinks(Syntax):
    """The links of function words too."""

    def entries(self, words: Words) -> Array:
        return words.lexical


def collocations(build: Build, reading: Reading) -> Located:
    """Find a word's uses, and its links; or in a corpus without trees, the words near it."""
    finder = Finder(build)
    context = _AllLinks() if build.manifest.corpus.annotation == "parsed" else OrderedWindow()

    def find() -> Located:
        return finder.locate(finder.sentences_with(reading.word), {reading}, [context])

    # A sketch's counts lead to its lines, and a difference has two words.
    return finder.index.remember("collocations", reading, find, most=2)


def word_counts(build: Build) -> pl.DataFrame:
    """List every word of the corpus, with or without an entry, as word, pos and count."""

    def load() -> pl.DataFrame:
        thesaurus = build.thesaurus
        others = (thesaurus.corpus_words or CorpusWords.of(thesaurus.words)).removed
        columns = "word", pl.col("pos").cast(pl.String), pl.col("count").cast(pl.Int64)
        return pl.concat([t.select(columns) for t in (thesaurus.words.lazy(), others)]).collect()

    return index_of(build).remember("word counts", None, load)


def reading_of(build: Build, typed: str, pos: str | None = None) -> Reading:
    """Find the entry that a typed word means, or else its commonest reading in the corpus."""
    index_of(build)  # a build without text says so first
    tag = tag_named(pos) if pos else None
    missing = UnknownWordError(f"The corpus has no {typed!r} as {tag}.", word=typed)
    try:
        if tag in (None, *CONTENT_TAGS):
            return _entry(build, typed, tag)
    except UnknownWordError as error:
        missing = error
    if not (found := _without_entry(build, " ".join(normalize(typed).split()), tag)):
        raise missing
    # Links carry the result, so it must lead to itself.
    with suppress(UnknownWordError):
        if found.pos in CONTENT_TAGS:
            return _entry(build, *found)
    return found


def _entry(build: Build, typed: str, pos: str | None) -> Reading:
    row = build.thesaurus.resolver.find(typed, pos)
    return Reading(*build.thesaurus.words.select("word", "pos").row(row))


def _without_entry(build: Build, typed: str, pos: str | None) -> Reading | None:
    forms, hashed = build.terms.forms, hashes([typed], index_of(build).language)
    lemmas = [typed, *forms["word"].filter(forms["form"] == typed.lower())]
    for shard in index_of(build).shards:
        lemmas.extend(shard.tokens.types["lemma"].gather(np.flatnonzero(shard.form == hashed)))
    word = pl.col("word")
    found = word_counts(build).filter(word.str.to_lowercase().is_in([w.lower() for w in lemmas]))
    found = found.filter(pos=pos) if pos else found
    exact = (word == typed) & (pos is not None)
    found = found.sort(exact, "count", "word", "pos", descending=[True, True, False, False])
    return Reading(*found.row(0)[:2]) if found.height else None
