"""Plain English for tags, relations and faults in a request."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

_TAGS = {
    "NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "PROPN": "name",
    "_": "word",
}  # fmt: skip

# The first pattern that matches a relation describes its contexts. {} is the word's place.
_GLOSSES = {
    r"and/or": "{} and/or …",
    r"prep-(.+)-of": r"… \1 {}",
    r"prep-(.+)": r"{} \1 …",
    r"(subject|object|complement)-of": r"{} is the \1 of",
    r"indirect-object-of": "{} is the indirect object of",
    r"(adjective|noun-modifier|adverb|oblique|determiner|number)-of": "{} modifies",
    r"(auxiliary|copula)-of": "{} is the helping verb of",
    r"expletive-of": "{} is a placeholder with",
    r"marker-of": "{} introduces a clause with",
    r"clause-of": "a clause with {} completes",
    r"subject-clause-of": "a clause with {} is the subject of",
    r"adverbial-clause-of": "a clause with {} says when, why or how of",
    r"modifying-clause-of": "a clause with {} describes",
    r"addressee-of": "{} is addressed with",
    r"apposition-of": "…, that is {}",
    r"possessor-of": "{}’s …",
    r"(subject|object|complement)": r"\1s of {}",
    r"indirect-object": "indirect objects of {}",
    r"(adjective|adverb|determiner|number)": r"\1s with {}",
    r"noun-modifier": "nouns modifying {}",
    r"oblique": "nouns that say when, where or how of {}",
    r"auxiliary": "helping verbs with {}",
    r"copula": "linking verbs with {}",
    r"expletive": "placeholders with {}",
    r"marker": "words that introduce a clause with {}",
    r"clause": "in clauses that complete {}",
    r"subject-clause": "in clauses that are the subject of {}",
    r"adverbial-clause": "in clauses that say when, why or how of {}",
    r"modifying-clause": "in clauses that describe {}",
    r"addressee": "those addressed with {}",
    r"apposition": "{}, that is …",
    r"possessor": "…’s {}",
    r"in": "documents with {}",
    r"near": "near {}",
    r"followed-by-1": "just after {}",
    r"preceded-by-1": "just before {}",
    r"followed-by-(\d+)": r"\1 words after {}",
    r"preceded-by-(\d+)": r"\1 words before {}",
}


def tag(name: str) -> str:
    return _TAGS.get(name, name)


def gloss(relation: str, word: str) -> str:
    """Describe a relation, as in "tea is the object of". A user's own relation keeps its name."""
    pattern = _gloss_pattern(relation)
    return pattern.replace("{}", word) if pattern else relation


@lru_cache(4096)
def _gloss_pattern(relation: str) -> str | None:
    matches = ((re.fullmatch(pattern, relation), text) for pattern, text in _GLOSSES.items())
    return next((match.expand(text) for match, text in matches if match), None)


def invalid_request(fault: Mapping[str, Any]) -> str:
    """Put one of Pydantic's validation errors as a sentence."""
    place, *path = fault["loc"]
    if fault["type"] == "json_invalid" or not path:
        return "The request's body must be a JSON object."
    name = path[-1]
    if fault["type"] == "missing":
        where = "address" if place == "query" else "request"
        return f"The {where} does not give “{name}”, which is needed here."
    rule = re.sub(r"^\w+ should|, unable to .*", "", fault["msg"]).strip()
    rule = rule.replace("a valid integer", "a whole number")
    return f"“{name}” must {rule.replace('a valid boolean', 'true or false')}."
