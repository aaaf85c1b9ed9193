"""The home page: what the corpus is about, and a way into each feature."""

import polars as pl

from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.views import Data
from wordkin.queries.options import TermOptions
from wordkin.queries.terms import chosen_terms

_SHOWN = 14
_TOPICS: dict[str, TermOptions] = {
    "words": {"pos": ["NOUN", "_"], "multiword": False},
    "terms": {"pos": ["NOUN", "_"], "multiword": True},
    "names": {"pos": ["PROPN"], "multiword": None},
    "verbs": {"pos": ["VERB"], "multiword": None},
}


def home(build: LoadedBuild) -> Data:
    """A build's size and metadata, its most typical words, and some words to start from."""
    corpus, ranked = build.opened.manifest.corpus, build.ranked_terms(None).filter("has_entry")
    topics = {
        name: chosen_terms(ranked, **choice).head(_SHOWN).select("word", "pos", "count")
        for name, choice in _TOPICS.items()
    }
    example = None
    if (
        best := pl.concat([*topics.values(), ranked.select("word", "pos", "count").head(1)])
    ).height:
        example = build.thesaurus.similar(best[0, "word"], best[0, "pos"], 2).to_dict()
    return {
        "entries": len(build.thesaurus),
        "tokens": corpus.tokens,
        "documents": corpus.documents,
        "has_text": not build.quoter.unavailable_reason,
        "indexed": build.quoter.indexed,
        "columns": build.columns,
        "topics": {name: words.to_dicts() for name, words in topics.items() if words.height},
        "example": example,
        "samples": build.samples,
    }
