"""The home page: what the corpus is about, and a way into each feature."""

from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.views import Data


def home(build: LoadedBuild) -> Data:
    """A build's size and metadata, its most typical words, and some words to start from."""
    corpus, topics, example = build.opened.manifest.corpus, build.topics, None
    if best := next(iter(topics.values()), None) or _first_entry(build):
        example = build.thesaurus.similar(best[0]["word"], best[0]["pos"], 2).to_dict()
    return {
        "entries": len(build.thesaurus),
        "tokens": corpus.tokens,
        "documents": corpus.documents,
        "has_text": not build.quoter.unavailable_reason,
        "indexed": build.quoter.indexed,
        "columns": build.columns,
        "topics": topics,
        "example": example,
        "samples": build.samples,
    }


def _first_entry(build: LoadedBuild) -> list[Data]:
    return build.ranked_terms(None).filter("has_entry").head(1).to_dicts()
