"""A thesaurus in the formats that other tools load: a file for each, registered by its import."""

from wordkin.exchange.exports import (  # noqa: F401
    csv,
    graphml,
    html,
    jsonl,
    latex,
    libreoffice,
    lin,
    matrix,
    parquet,
    review,
    share,
    skos,
    solr,
    sqlite,
    tsv,
    word2vec,
)
from wordkin.exchange.exports.base import EXPORTS, Export, Selection

__all__ = ["EXPORTS", "Export", "Selection"]
