"""Quoting a build's corpus: from the index where there is one, and else by a scan."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import repeat, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.core.files import fingerprint
from wordkin.core.store import Store, fault_in
from wordkin.core.strings import codes, distinct
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.corpus.corpus import Source, shard_sources
from wordkin.corpus.shard import Shard
from wordkin.counting.mix import parse_mix
from wordkin.counting.words import Words
from wordkin.pipeline.folder import Build
from wordkin.queries.sentences.passages import Passages, Quote
from wordkin.queries.sentences.uses import Use, key_of, locate_uses
from wordkin.terminology.function_words import function_words
from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.explanation import Explanation

if TYPE_CHECKING:
    from wordkin.queries.sentences.index import SentenceIndex

_INDEX_VERSION = 2


class Quoter:
    """Finds the sentences in which a build counted a word in a context.

    A build without text, such as a shared one, gives none, and `unavailable_reason` says why.
    The same holds if it has no index and was counted with a context that is not registered here.

    Args:
        build: An open build.

    Example:
        >>> wk.Quoter(build).unavailable_reason is None
        True
    """

    def __init__(self, build: Build) -> None:
        self._build = build
        self._index: SentenceIndex | None = None
        self._name = f"sentences-{fingerprint(_INDEX_VERSION, build.manifest.parts['space'])}"
        corpus = build.manifest.corpus
        self.unavailable_reason: str | None = None
        if corpus.annotation == "triples":
            self.unavailable_reason = "This build was made from counts, so it has no sentences."
        elif not corpus.shards:
            self.unavailable_reason = "This build holds no corpus text, so it has no sentences."
        elif not fault_in(Store(build.folder).path(self._name), thorough=False):
            self._open(Store(build.folder))
        else:
            self.unavailable_reason = _unknown_contexts(build.manifest.recipe.contexts)

    @property
    def indexed(self) -> bool:
        """Whether `make_index` has been run on this build."""
        return self._index is not None

    def make_index(self, threads: int | Executor | None = None) -> None:
        """Make `examples` take constant time, here and in later runs, until the next rebuild.

        If the build's folder cannot be written, the index lasts only as long as this object.

        Args:
            threads: How many threads to use, or an `Executor`. The default is one for each core.

        Returns:
            Nothing. The index is stored in the build's folder.

        Example:
            >>> quoter = wk.Quoter(build)
            >>> quoter.make_index()
            >>> quoter.indexed
            True
        """
        if self.unavailable_reason or self.indexed:
            return
        from wordkin.queries.sentences.index import write_index

        write = partial(write_index, self._build, self._words, Executor.of(threads))
        store = Store(self._build.folder)
        try:
            # Another process may have made it meanwhile.
            if not store.has(self._name):
                store.put(self._name, write)
        except OSError:
            if fault_in(store.path(self._name), thorough=False):
                self._scratch = tempfile.TemporaryDirectory(None, "wordkin-", None, True)
                store = Store(Path(self._scratch.name))
                store.path(self._name).parent.mkdir()
                store.put(self._name, write)
        self._open(store)
        if store.folder != self._build.folder:
            # Where open files may be deleted, not even a killed process then leaves text behind.
            shutil.rmtree(store.folder, ignore_errors=True)

    def examples(self, uses: Sequence[Use]) -> dict[Use, Quote]:
        """Find one good sentence for each use.

        Args:
            uses: Words in contexts, spelled as the build spells them.

        Returns:
            A quote for each use that has one.

        Example:
            >>> use = wk.Use("soup", "NOUN", "object-of", "stir", "VERB")
            >>> wk.Quoter(build).examples([use])[use].text
            'The ... stirred the ... soup...'
        """
        if not self._index:
            return {use: found[0] for use, found in self.concordance(uses, 1).items() if found}
        rows = self._build.thesaurus.resolver.rows
        quotes = (self._index.quote(row, use) for use in uses for row in rows(use.word, use.pos))
        return {quote.use: self._cited(quote) for quote in quotes if quote}

    def evidence(self, why: Explanation, contexts: int = 3) -> list[Quote]:
        """Quote two words in the strongest contexts that they share.

        Args:
            why: What `Thesaurus.explain` gives for the two words.
            contexts: How many contexts to quote.

        Returns:
            For each context, a quote of the first word and then one of the second.

        Example:
            >>> quotes = wk.Quoter(build).evidence(thesaurus.explain("car", "van"), 1)
            >>> [quote.use.word for quote in quotes]
            ['car', 'van']
        """
        shared = _informative(why.shared, contexts)
        uses = [
            Use(word, why.pos, *context) for context in shared for word in (why.word, why.other)
        ]
        return list(self.examples(uses).values())

    def illustrations(self, entry: Entry, contexts: pl.DataFrame, most: int = 5) -> list[Quote]:
        """Quote a word in several contexts.

        Args:
            entry: The word's entry.
            contexts: Its contexts, best first, as `strongest_contexts` gives them.
            most: The most sentences to return.

        Returns:
            Quotes of different sentences.

        Example:
            >>> entry, contexts = thesaurus.similar("soup"), wk.strongest_contexts(build, "soup")
            >>> [quote.text for quote in wk.Quoter(build).illustrations(entry, contexts, 1)]
            ['The ... soup...']
        """
        uses = [Use(entry.word, entry.pos, *context) for context in _informative(contexts, most)]
        return list({quote.text: quote for quote in self.examples(uses).values()}.values())

    def concordance(self, uses: Iterable[Use], most: int) -> dict[Use, list[Quote]]:
        """Find several sentences for each use, by a scan that stops as soon as it has them.

        Args:
            uses: Words in contexts, spelled as the build spells them.
            most: The most sentences for each use.

        Returns:
            Each use's quotes.

        Example:
            >>> use = wk.Use("soup", "NOUN", "object-of", "stir", "VERB")
            >>> len(wk.Quoter(build).concordance([use], 3)[use])
            3
        """
        found: dict[Use, list[Quote]] = {use: [] for use in uses}
        for source in () if self.unavailable_reason else shard_sources(self._build.corpus):
            if not (wanted := [use for use, quotes in found.items() if len(quotes) < most]):
                break
            for quote in self._scan(source, wanted, most):
                if len(found[quote.use]) < most:
                    found[quote.use].append(self._cited(quote))
        return found

    def sentences(
        self, words: Iterable[tuple[str, str]], threads: int | Executor | None = None
    ) -> dict[tuple[str, str], Quote]:
        """Find a good sentence for each word or term, by a scan that stops when it has them.

        Args:
            words: Each with its part of speech, spelled as the build spells it.
            threads: Their number, or an `Executor`.

        Returns:
            A quote for each that the corpus has.

        Example:
            >>> wk.Quoter(build).sentences([("soup", "NOUN")])["soup", "NOUN"].text
            'The ... soup...'
        """
        wanted, found = set(words), dict[tuple[str, str], Quote]()
        corpus = self._build.manifest.corpus
        if corpus.annotation == "triples" or not corpus.shards:
            return found
        sources = takewhile(lambda _: len(found) < len(wanted), shard_sources(self._build.corpus))
        jobs = ((source, wanted - found.keys()) for source in sources)
        for quotes in Executor.of(threads).map(self._best_sentences, jobs, "Finding examples"):
            for quote in quotes:
                found.setdefault(quote.use[:2], self._cited(quote))
        return found

    def _best_sentences(self, job: tuple[Source, set[tuple[str, str]]]) -> list[Quote]:
        source, wanted = job
        shard = _sentences_with(source.load(), {word for word, _ in wanted})
        if shard.table.is_empty():
            return []
        words = self._words(shard)
        passages, names = Passages.of(words), words.vocabulary.select("word", "pos").rows()
        own = np.append(words.word, words.terms.word)
        tokens = np.append(np.arange(len(words.word)), words.terms.head)
        used = np.array([*(name in wanted for name in names), False])[own]
        own, tokens = own[used], tokens[used]
        order = np.argsort(255 - passages.example_scores()[words.sentence[tokens]], kind="stable")
        best = order[np.unique(own[order], return_index=True)[1]]
        uses = (Use._make((*names[row], "", "", "")) for row in own[best].tolist())
        quotes = map(passages.quote, uses, tokens[best].tolist(), repeat(0))
        return [quote for quote in quotes if quote]

    def _scan(self, source: Source, uses: list[Use], most: int) -> Iterable[Quote]:
        shard = _sentences_with(source.load(), {use.word for use in uses})
        if shard.table.is_empty():
            return
        words = self._words(shard)
        passages, vocabulary = Passages.of(words), words.vocabulary
        scores = passages.example_scores().astype(np.int64)
        found = locate_uses(words, self._build.manifest.recipe.contexts)
        own, tokens, keys, distances = map(np.concatenate, zip(*found, strict=True))
        for use in uses:
            is_word = ((vocabulary["word"] == use.word) & (vocabulary["pos"] == use.pos)).to_numpy()
            hits = np.flatnonzero(keys == key_of(use))
            hits = hits[is_word[own[hits]]]
            sentences, firsts = np.unique(words.sentence[tokens[hits]], return_index=True)
            for hit in hits[firsts][np.argsort(-scores[sentences], kind="stable")][:most]:
                if quote := passages.quote(use, int(tokens[hit]), int(distances[hit])):
                    yield quote

    def _words(self, shard: Shard) -> Words:
        return Words.of(shard, self._function_words, self._build.terms)

    @cached_property
    def _function_words(self) -> pl.Series | None:
        untagged = self._build.manifest.corpus.annotation == "untagged"
        return function_words(self._build.corpus, Executor()) if untagged else None

    def _open(self, store: Store) -> None:
        from wordkin.queries.sentences.index import SentenceIndex

        self._index = SentenceIndex.load(store.path(self._name))

    def _cited(self, quote: Quote) -> Quote:
        return quote._replace(source=quote.source.removeprefix(self._root))

    @cached_property
    def _root(self) -> str:
        """The folder that all the files are in, which says nothing about any one of them."""
        files = self._build.manifest.corpus.files or [""]
        first, last = (re.findall(r".*?[/\\]", file) for file in (min(files), max(files)))
        pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
        return "".join(folder for folder, _ in pairs)


def _unknown_contexts(contexts: str) -> str | None:
    """Say why a build's contexts cannot be found again in its text, if they cannot."""
    try:
        parse_mix(contexts)
    except OptionError as error:
        return f"To quote sentences, register or install the build's contexts. {error}"
    return None


def _informative(contexts: pl.DataFrame, most: int) -> list[tuple[str, str, str]]:
    """Take the first contexts with different words. Function words say little, and come last."""
    rows = [row[:3] for row in contexts.head(10 * most).rows()]
    first: dict[str, tuple[str, str, str]] = {}
    for row in sorted(rows, key=lambda row: row[2] not in CONTENT_TAGS):
        first.setdefault(row[1], row)
    return list(first.values())[:most]


def _sentences_with(shard: Shard, words: set[str]) -> Shard:
    """Keep the sentences that may hold any of the words, so that only they are searched."""
    table = shard.table
    parts = [part for word in words for part in (word.lower(), *re.split("[ ']", word.lower()))]
    holds = np.zeros(table.height, np.bool_)
    # A term such as "armed forces" is spelled by its forms.
    for column in table.select("lemma", "form"):
        holds |= distinct(column).str.to_lowercase().is_in(parts).to_numpy()[codes(column)]
    sentence = table["sentence"].to_numpy()
    kept = table.filter(np.isin(sentence, sentence[holds], kind="table"))
    return Shard(kept.with_columns(pl.col("sentence").rle_id()), shard.documents)
