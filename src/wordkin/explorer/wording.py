"""Tags, relations and numbers in a reader's words."""

import re
from functools import lru_cache

from wordkin.core.layout import cell_text

_TAGS = {
    "NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "PROPN": "name",
    "_": "word",
}  # fmt: skip

# The first pattern that matches a relation describes its contexts. As in a dictionary, "~" is the
# word itself.
_GLOSSES = {
    r"and/or": "~ and/or …",
    r"prep-(.+)-of": r"… \1 ~",
    r"prep-(.+)": r"~ \1 …",
    r"object-of": "~ is the object of",
    r"subject-of": "~ is the subject of",
    r"(adjective|noun-modifier|adverb)-of": "~ modifies",
    r"apposition": "~, that is …",
    r"apposition-of": "…, that is ~",
    r"possessor-of": "~’s …",
    r"possessor": "…’s ~",
    r"(adjective|adverb|determiner|number|marker)": r"\1s with ~",
    r"noun-modifier": "nouns modifying ~",
    r"(subject|object|complement|clause)": r"\1s of ~",
    r"near": "near ~",
    r"followed-by-1": "just after ~",
    r"preceded-by-1": "just before ~",
    r"followed-by-(\d+)": r"\1 words after ~",
    r"preceded-by-(\d+)": r"\1 words before ~",
}


def tag(name: str) -> str:
    return _TAGS.get(name, name)


@lru_cache(4096)
def gloss(relation: str) -> str:
    """Such as "~ is the object of". An unknown relation stands for itself."""
    matches = ((re.fullmatch(pattern, relation), text) for pattern, text in _GLOSSES.items())
    return next((match.expand(text) for match, text in matches if match), relation)


def number(value: float | None, digits: int = 3) -> str:
    return cell_text(value, digits)
