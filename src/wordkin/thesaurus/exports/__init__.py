"""A thesaurus in the formats that other tools load: a file for each, registered by its import."""

from wordkin.thesaurus.exports import (  # noqa: F401
    csv,
    graphml,
    html,
    jsonl,
    latex,
    libreoffice,
    lin,
    parquet,
    review,
    skos,
    solr,
    sqlite,
    tsv,
)
from wordkin.thesaurus.exports.base import EXPORTS, Export, Selection

__all__ = ["EXPORTS", "Export", "Selection"]
