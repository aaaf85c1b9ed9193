"""Word-by-context counts, for each part of speech."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import polars as pl

from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.store import Store
from wordkin.core.strings import distinct
from wordkin.core.tokens import NONE, UPOS, content_tags
from wordkin.corpus.corpus import Corpus
from wordkin.corpus.corrections import corrected
from wordkin.corpus.names import local_files
from wordkin.counting.count_corpus import count_corpus, resolve_terms
from wordkin.counting.count_shard import count_triples
from wordkin.counting.cuts import Cuts
from wordkin.counting.matrices import triples_of
from wordkin.counting.merge import merge_counts
from wordkin.counting.mix import parse_mix
from wordkin.counting.options import CutOptions, WordList
from wordkin.counting.origin import Origin
from wordkin.counting.view import CountView
from wordkin.terminology.choice import terms_choice
from wordkin.terminology.terms import Terms


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """A corpus's pair counts, on disk, seen through cuts. `cut` gives another view of them."""

    _view: CountView

    def __repr__(self) -> str:
        return f"<Counts of {self.words.height:,} words in {' + '.join(map(str, self._view.mix))}>"

    @classmethod
    @checked
    def from_matrix(
        cls,
        matrix: Any,
        words: Sequence[str],
        contexts: Sequence[str] | None = None,
        *,
        pos: str = NONE,
    ) -> "Counts":
        """Take your own counts, to cut, weigh and search them. A word's count is its row's sum.

        Args:
            matrix: Any SciPy or NumPy matrix of whole numbers, words by contexts.
            words: A name for each row.
            contexts: A name for each column, which explanations show. By default, its number.
            pos: The part of speech of all the words.

        Returns:
            The counts, which `weigh` takes.

        Example:
            >>> counts = wk.Counts.from_matrix([[4, 1, 0], [3, 0, 2]], ["cat", "dog"])
            >>> wk.search(wk.weigh(counts, "log")).similar("cat")[0].word
            'dog'
        """
        table, (tag,) = triples_of(matrix, words, contexts), content_tags([pos])
        tagged = pl.select(word=distinct(table["word"]), pos=pl.lit(tag, UPOS))
        # Like triples from a file, these stand in the place of syntactic contexts.
        mix, store = parse_mix("syntax"), Store.temporary()
        shard = store.get_or_create("matrix", count_triples(table, tagged, kinds=1).save)
        files = merge_counts([shard], "matrix", list(mix), Terms.none(), store, Executor())
        return cls(CountView(files, mix, Cuts()))

    @checked
    def cut(self, **cuts: Unpack[CutOptions]) -> "Counts":
        """View the same counts through other cuts, without counting again. None lifts a cut.

        Returns:
            The new view. These counts stay as they are.

        Example:
            >>> wk.count(wk.read_corpus("my-texts")).cut(pos="ADJ", max_words=3)
            <Counts of 3 words in syntax>
        """
        return Counts(replace(self._view, cuts=self._view.cuts.changed(**cuts)))

    @property
    def words(self) -> pl.DataFrame:
        """The word, pos and count of the words that pass the cuts, by tag and then frequency."""
        return self._view.words.select("word", "pos", "count")

    def to_frame(self) -> pl.DataFrame:
        """List every count that the cuts leave.

        Returns:
            A frame of word, pos, relation, context, context_pos and count.

        Example:
            >>> wk.Counts.from_matrix([[4, 0]], ["cat"], ["purr", "bark"]).to_frame().rows()
            [('cat', '_', 'column', 'purr', '_', 4)]
        """
        view, frames = self._view, []
        for tag in view.tags:
            words = self.words.filter(pos=tag).select("word", "pos")
            for block in filter(None, (view.block(variant, tag) for variant in view.mix)):
                for piece in block.slices:
                    cells = piece.counts().tocoo()
                    frame = words[cells.col].hstack(block.contexts(piece, cells.row))
                    frames.append(frame.with_columns(count=cells.data.astype(np.int64)))
        if not frames:
            raise InputError("No word has a context after the cuts.")
        return pl.concat(frames).cast({pl.Enum: pl.String}).sort(pl.exclude("count"))


def view_of(counts: Counts) -> CountView:
    """Give the later stages what users need not see."""
    return counts._view


@checked
def count(
    corpus: Corpus,
    contexts: str = "syntax",
    *,
    terms: WordList | None = None,
    threads: int | Executor | None = None,
    **cuts: Unpack[CutOptions],
) -> Counts:
    """Count how often each word meets each context. No cut applies unless it is given.

    Args:
        corpus: What `read_corpus` returns.
        contexts: One kind of context, or a weighted sum such as "syntax + 0.5 * window".
        terms: Multiword entries: "discover", a list (which may hold "discover") or its file.
        threads: Their number, or an `Executor`.

    Returns:
        The counts, which `weigh` takes.

    Example:
        >>> wk.count(wk.read_corpus("my-texts"), "window(3)", pos="ADJ", max_words=3)
        <Counts of 3 words in window(size=3)>
    """
    mix, chosen, executor = parse_mix(contexts), Cuts().changed(**cuts), Executor.of(threads)
    store = Store.temporary()
    executor.check_shared(store.folder)
    corpus = corrected(corpus, store, executor)
    choice = terms_choice(terms)
    found = resolve_terms(choice, corpus, store, executor)
    recipe = {"terms": list(choice) if isinstance(choice, tuple) else choice}
    origin = Origin(recipe=recipe, inputs=local_files(*corpus.inputs), language=corpus.lang)
    files = count_corpus(corpus, list(mix), found, store, executor)
    return Counts(CountView(files, mix, chosen, origin))
