"""Opening a thesaurus wherever it comes from: a build, another tool's file, or a wordnet."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

from wordkin.core.errors import InputError
from wordkin.core.registry import Positive
from wordkin.core.text import open_bytes
from wordkin.corpus.names import local_files
from wordkin.exchange.imports.lists import IMPORTS, format_of, start_of
from wordkin.pipeline.folder import load
from wordkin.thesaurus.thesaurus import Thesaurus

__all__ = ["IMPORTS", "open_thesaurus"]


def open_thesaurus(source: str | PathLike[str]) -> Thesaurus:
    """A build folder, or a file whose first lines show its format.

    A variant gives a format its settings, as in ``word2vec(vectors.bin, k=500)``, or makes a
    thesaurus from a wordnet, as in ``wordnet(my-build, measure=wup)``.
    """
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
    """Vectors in word2vec's text or binary format: the first max_words, ranked by cosine."""
    from wordkin.exchange.imports.vectors import read_vectors
    from wordkin.similarity.search import search

    # Any pair has a score, but there are no contexts to explain it by.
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
    from wordkin.exchange.wordnet.thesaurus import wordnet_thesaurus

    return wordnet_thesaurus(open_thesaurus(words), measure, pos=pos, k=k, file=file, root=root)


def _format(path: Path) -> str:
    with open_bytes(path) as stream:
        sizes = stream.readline(100).split()
    if len(sizes) == 2 and all(size.isdigit() for size in sizes):  # the rest may not be text
        return "word2vec"
    if name := format_of(str(path), start_of(path)):
        return name
    raise InputError(
        f"{path} is not a thesaurus in a known format. Give a build folder, a TSV or CSV "
        "export, word2vec vectors, or a file of Lin's, JoBimText's or minimantics's."
    )
