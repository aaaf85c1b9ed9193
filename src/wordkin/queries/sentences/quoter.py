"""Example sentences: a few good ones for a word, or for a word in a context."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from wordkin.core.coded_tokens import Array
from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.counting.contexts.base import Context
from wordkin.counting.contexts.dependencies import Syntax
from wordkin.counting.contexts.windows import Window
from wordkin.counting.mix import parse_mix
from wordkin.pipeline.folder import Build
from wordkin.queries.sentences.index import is_open, why_no_text
from wordkin.queries.sentences.passages import extent, passages, plain
from wordkin.queries.sentences.uses import Finder, Located, Use
from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.explanation import Explanation

# A quotation shows at most so many tokens beyond the words that it marks.
_REACH = 25
# So many sentences are tried first for each that is wanted, and so many times more in each round.
_TRIED = 24
# A very common word's first sentences nearly always have what is wanted.
_POOL = 20_000


class Quote(NamedTuple):
    """A sentence that shows a `use`, from the document named `source`.

    `parts` are stretches of its text, each with its role: "word", "context" or "".
    """

    use: Use
    source: str
    parts: list[tuple[str, str]]

    @property
    def text(self) -> str:
        """The sentence as plain text."""
        return plain(self.parts)

    def to_dict(self) -> dict[str, Any]:
        """Give the quote as the JSON API does.

        Returns:
            The fields of its use, with `text`, `source` and `parts`.

        Example:
            >>> quote, *_ = wk.Quoter(build).evidence(thesaurus.explain("car", "van"))
            >>> quote.to_dict()["word"]
            'car'
        """
        return {**self.use._asdict(), "text": self.text, "source": self.source, "parts": self.parts}


class Quoter:
    """Finds the sentences in which a build counted a word in a context.

    A build without text, such as a shared one, gives none, and `unavailable_reason` says why.
    The same holds if it was counted with a context that is not registered here.

    Args:
        build: An open build.

    Example:
        >>> wk.Quoter(build).unavailable_reason is None
        True
    """

    def __init__(self, build: Build) -> None:
        self._build, self._finder = build, Finder(build)
        contexts = build.manifest.recipe.contexts
        self.unavailable_reason: str | None = why_no_text(build) or _unknown_contexts(contexts)

    @property
    def indexed(self) -> bool:
        """Whether the build's text is open for searching, as it is after the first question."""
        return is_open(self._build)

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
        return {use: found[0] for use, found in self.concordance(uses, 1).items() if found}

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
        """Find several sentences for each use, best first.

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
        if self.unavailable_reason:
            return found
        pools = {use.word: self._finder.sentences_with(use.word) for use in found}
        found |= self._in_pools(found, {word: pool[:_POOL] for word, pool in pools.items()}, most)
        lacking = [use for use in found if len(found[use]) < most and len(pools[use.word]) > _POOL]
        return found | self._in_pools(lacking, pools, most)

    def sentences_in(
        self, word: str, pos: str, documents: Collection[str], most: int = 3
    ) -> list[Quote]:
        """Find good sentences for a word or a term within some documents.

        Args:
            word: Spelled as the build spells it.
            pos: Its part of speech.
            documents: Their names.
            most: The most sentences to return.

        Returns:
            Quotes of different sentences, best first.

        Example:
            >>> wk.Quoter(build).sentences_in("soup", "NOUN", ["0-2.txt"])[0].source
            '0-2.txt'
        """
        if why_no_text(self._build):
            return []
        use, sentences = Use(word, pos, "", "", ""), self._finder.sentences_with(word)
        chosen = self._by_length(sentences[self._within(sentences, documents)])
        return self._best({use: chosen}, most, ())[use]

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
        if why_no_text(self._build) or not wanted:
            return found
        shards = takewhile(
            lambda _: len(found) < len(wanted), range(len(self._finder.index.shards))
        )
        jobs = ((shard, wanted - found.keys()) for shard in shards)
        for quotes in Executor.of(threads).map(self._best_in_shard, jobs, "Finding examples"):
            for quote in quotes:
                found.setdefault(quote.use[:2], quote)
        return found

    def _best_in_shard(self, job: tuple[int, set[tuple[str, str]]]) -> list[Quote]:
        (shard, wanted), index = job, self._finder.index
        sentences = self._finder.sentences_of_any(index.shards[shard], {word for word, _ in wanted})
        located = self._finder.locate(sentences + index.first_sentences[shard], wanted)
        return self._quotes(located.hits, self._ranked(located).filter(pl.col("rank") == 0))

    def _in_pools(
        self, uses: Collection[Use], pools: dict[str, Array], most: int
    ) -> dict[Use, list[Quote]]:
        """Quote uses from the sentences in their words' pools that have their contexts too."""
        candidates: dict[Use, Array] = {}
        for word in {use.word for use in uses}:
            own, pool = [use for use in uses if use.word == word], pools[word]
            held = self._finder.holding_words(pool, [use.context for use in own])
            for use, likely in zip(own, held, strict=True):
                others = (
                    self._for_label(pool[~likely], use.context) if self._has_labels else pool[:0]
                )
                candidates[use] = np.append(self._by_length(pool[likely]), others)
        return self._best(candidates, most, self._contexts)

    def _best(
        self, candidates: dict[Use, Array], most: int, contexts: Sequence[Context]
    ) -> dict[Use, list[Quote]]:
        """Try ever more of each use's candidate sentences, until it has enough or none are left."""
        found: dict[Use, list[Quote]] = {use: [] for use in candidates}
        tried = _TRIED * most
        while candidates := {u: each for u, each in candidates.items() if len(each) and most > 0}:
            sentences = np.unique(np.concatenate([each[:tried] for each in candidates.values()]))
            located = self._finder.locate(sentences, {use[:2] for use in candidates}, contexts)
            wanted = pl.DataFrame(list(candidates), list(Use._fields), orient="row")
            best = self._ranked(located, wanted).filter(pl.col("rank") < most)
            found |= {use: [] for use in candidates}
            for quote in self._quotes(located.hits, best):
                found[quote.use].append(quote)
            candidates = {
                use: each
                for use, each in candidates.items()
                if len(found[use]) < most and len(each) > tried
            }
            tried *= _TRIED
        return found

    def _ranked(self, located: Located, wanted: pl.DataFrame | None = None) -> pl.DataFrame:
        """Number each use's sentences by `rank`, best first, with the `row` of one hit in each."""
        sentence = self._finder.index.sentence_at(located.hits["first"])
        table = located.table.lazy().with_row_index("row").with_columns(sentence=sentence)
        if wanted is not None:
            table = table.join(wanted.lazy(), Use._fields, "semi")
        table = table.sort("faults", "sentence", "row")
        table = table.unique([*Use._fields, "sentence"], keep="first", maintain_order=True)
        return table.with_columns(rank=pl.int_range(pl.len()).over(Use._fields)).collect()

    def _quotes(self, hits: Array, chosen: pl.DataFrame) -> list[Quote]:
        index, hits = self._finder.index, hits[chosen["row"].to_numpy()]
        sentence, (first, end) = chosen["sentence"].to_numpy(), extent(hits)
        opens, closes = index.sentence_starts[sentence], index.sentence_starts[sentence + 1]
        starts, ends = np.maximum(first - _REACH, opens), np.minimum(end + _REACH, closes)
        uses = map(Use._make, chosen[Use._fields].rows())
        sources = index.citations["name"].gather(index.document_at(first))
        cuts = zip(passages(index, hits, starts, ends), starts > opens, ends < closes, strict=True)
        parts = (
            [("… ", "")] * int(left) + own + [(" …", "")] * int(right) for own, left, right in cuts
        )
        return list(map(Quote, uses, sources, parts))

    def _by_length(self, sentences: Array) -> Array:
        return sentences[np.argsort(self._finder.misfit(sentences), kind="stable")]

    def _within(self, sentences: Array, documents: Collection[str]) -> Array:
        index = self._finder.index
        return index.named(documents).take(index.document_at(index.sentence_starts[sentences]))

    def _for_label(self, sentences: Array, label: str) -> Array:
        """Order sentences for a context that is no word. It may be the name of their document."""
        ordered = self._by_length(sentences)
        return ordered[np.argsort(~self._within(ordered, [label]), kind="stable")]

    @cached_property
    def _contexts(self) -> list[Context]:
        return [variant() for variant in parse_mix(self._build.manifest.recipe.contexts)]

    @property
    def _has_labels(self) -> bool:
        """Whether a context may be something other than a word of the sentence."""
        return not all(isinstance(context, Syntax | Window) for context in self._contexts)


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
