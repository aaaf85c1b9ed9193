"""Opening a thesaurus wherever it comes from: a build, another tool's file, or a wordnet."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

import polars as pl

from wordkin.core.errors import InputError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.registry import Positive
from wordkin.corpus.names import local_files
from wordkin.exchange.imports.lists import IMPORTS as IMPORTS
from wordkin.exchange.imports.lists import format_of, start_of
from wordkin.pipeline.folder import Build, load
from wordkin.thesaurus.thesaurus import Thesaurus

ThesaurusSource = Thesaurus | Build | str | PathLike[str]


@checked
def open_thesaurus(source: ThesaurusSource) -> Thesaurus:
    """Open a build's thesaurus, another tool's file, or a wordnet as a thesaurus.

    Args:
        source: A build or its folder; a file, whose first lines show its format; or a variant with
            settings, such as ``word2vec(vectors.bin, k=500)`` or ``wordnet(DIR, measure=wup)``.
            A thesaurus is returned as it is.

    Returns:
        The thesaurus.

    Example:
        >>> len(wk.open_thesaurus("word2vec(vectors.txt, k=3)").similar("car"))
        3
    """
    if isinstance(source, Thesaurus | Build):
        return source.thesaurus if isinstance(source, Build) else source
    if not isinstance(source, str | PathLike):
        raise OptionError(f"Give a thesaurus or its path, not a {type(source).__name__}.")
    path = Path(source)
    if path.is_dir():
        return load(path)
    if not path.exists() and str(source).endswith(")"):
        variant = IMPORTS.parse(str(source))
    else:
        variant = IMPORTS.parse(f"{_format(path)}(file=_)").with_settings(file=str(path))
    thesaurus = variant()
    read = local_files(variant.settings.get("file"))
    origin = replace(thesaurus.origin, inputs=[*thesaurus.origin.inputs, *read])
    return replace(thesaurus, origin=origin)


@IMPORTS.register("word2vec")
def word2vec(*, file: str, k: Positive = 100, max_words: Positive | None = None) -> Thesaurus:
    """Vectors from word2vec, fastText (.vec) or GloVe: the first max_words, ranked by cosine."""
    from wordkin.similarity.search import search
    from wordkin.space.vector_files import read_vectors

    return search(read_vectors(file, max_words), "cosine", k)


@IMPORTS.register("wordnet")
def wordnet(
    *,
    words: str,
    measure: Literal["lch", "wup", "path"] = "lch",
    pos: str = "VERB",
    k: Positive | None = None,
    file: str = "",
    root: bool = False,
) -> Thesaurus:
    """The verbs or nouns of another thesaurus, ranked by their distance in a wordnet."""
    return wordnet_thesaurus(words, measure, pos=pos, k=k, file=file, root=root)


@checked
def wordnet_thesaurus(
    words: ThesaurusSource | pl.DataFrame,
    measure: str = "lch",
    *,
    pos: str = "VERB",
    k: int | None = None,
    file: str | PathLike[str] = "",
    root: bool = False,
    threads: int | Executor | None = None,
) -> Thesaurus:
    """Rank the nouns or verbs of a thesaurus by their distance in a wordnet.

    Args:
        words: A thesaurus or its path, or a frame of word, pos and count.
        measure: lch (Leacock-Chodorow), wup (Wu-Palmer) or path.
        pos: NOUN or VERB.
        k: The most neighbors for each word. Without it, lists are whole.
        file: A wordnet's folder or file. The default is WordNet 3.0.
        root: Join separate taxonomies, whose senses otherwise have no score.
        threads: The number of threads, or an executor. The default is every core.

    Returns:
        A thesaurus of the words that the wordnet has.

    Example:
        >>> wk.wordnet_thesaurus(thesaurus, "wup", pos="NOUN").similar("soup")[0].word
        'broth'
    """
    from wordkin.exchange.wordnet.thesaurus import rank_by_taxonomy

    source = words if isinstance(words, pl.DataFrame) else open_thesaurus(words)
    return rank_by_taxonomy(source, measure, pos, k, str(file), root, Executor.of(threads))


def _format(path: Path) -> str:
    from wordkin.space.vector_files import holds_vectors

    if holds_vectors(str(path)):  # first, since they may not be text
        return "word2vec"
    if name := format_of(str(path), start_of(path)):
        return name
    raise InputError(
        f"{path} is not a thesaurus in a known format. Give a build folder, a TSV or CSV "
        "export, vectors from word2vec, fastText or GloVe, or a file of Lin's, JoBimText's or "
        "minimantics's."
    )
