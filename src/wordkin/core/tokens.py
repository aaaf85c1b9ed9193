"""The token table: the one shape in which annotated text passes between stages.

It is a Polars frame with a row for each syntactic word, and these columns:

form      coded string (see `strings`): the word as written, normalised
lemma     coded string; in untagged text, the lower-cased form
upos      `UPOS`; ``_`` in untagged text
head      Int32: the head's row minus this row; 0 for a root, or where there is no tree
relation  `RELATION`, in Universal Dependencies style; ``_`` where there is no tree
sentence  UInt32, counted from 0 without gaps
document  UInt32, never falling: which of the table's documents the sentence is in
space     Boolean: whether a space follows when the sentence is shown
surface   String: null, except in a contraction such as "del" (de + el), whose first word holds
          the whole spelling and whose other words hold ""

Where the lemmas and tags are the built-in tagger's guesses and are yet to be corrected, a last
column, `DICTIONARY`, names the language.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import unknown

COLUMNS = ("form", "lemma", "upos", "head", "relation", "sentence", "document", "space", "surface")
DICTIONARY = "dictionary"

NONE = "_"
TAGS = (
    NONE, "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON",
    "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
RELATIONS = (
    NONE, "root", "acl", "acl:relcl", "advcl", "advmod", "amod", "appos", "aux", "aux:pass", "case",
    "cc", "ccomp", "clf", "compound", "compound:prt", "conj", "cop", "csubj", "csubj:pass", "dep",
    "det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "mark",
    "nmod", "nmod:poss", "nsubj", "nsubj:pass", "nummod", "obj", "obl", "obl:agent", "orphan",
    "parataxis", "punct", "reparandum", "vocative", "xcomp",
)  # fmt: skip
UPOS = pl.Enum(TAGS)
RELATION = pl.Enum(RELATIONS)

# The parts of speech that get entries in a thesaurus.
CONTENT_TAGS = (NONE, "ADJ", "ADV", "NOUN", "PROPN", "VERB")


def among(names: tuple[str, ...], *members: str) -> NDArray[np.bool_]:
    """Make a mask over the codes of `TAGS` or `RELATIONS`, to be indexed by a column's codes."""
    mask = np.zeros(len(names), dtype=np.bool_)
    mask[[names.index(member) for member in members]] = True
    return mask


def is_among(column: NDArray[Any], names: tuple[str, ...], *members: str) -> NDArray[np.bool_]:
    """Mark the members among a column's one-byte codes. Translating bytes beats any indexing."""
    table = among(names, *members).tobytes().ljust(256, b"\0")
    return np.frombuffer(bytearray(column.astype(np.uint8, copy=False)).translate(table), np.bool_)


def content_tags(tags: str | Iterable[str]) -> tuple[str, ...]:
    """Check parts of speech as a user typed them, such as ``"noun, VERB"``."""
    typed = tags.replace(",", " ").split() if isinstance(tags, str) else list(tags)
    for tag in typed:
        if tag.upper() not in CONTENT_TAGS:
            raise unknown("part of speech", tag.upper(), CONTENT_TAGS)
    return tuple(tag for tag in CONTENT_TAGS if tag in {t.upper() for t in typed})
