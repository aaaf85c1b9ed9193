"""Keeping a parsed corpus as a file of its own."""

from pathlib import Path

from wordkin.core.executor import Executor
from wordkin.corpus.corpus import Corpus
from wordkin.corpus.writing import write_sentences
from wordkin.exchange.guard import File, check_target


def write_conllu(corpus: Corpus, path: File, *, threads: int | Executor | None = None) -> None:
    """Write the corpus with its tags, lemmas and trees, in Universal Dependencies' labels."""
    check_target(Path(path), corpus.inputs)
    write_sentences(corpus, Path(path), Executor.of(threads))
