"""A thesaurus in the formats that other tools load: importing a module registers its own."""

from wordkin.exchange.exports import (  # noqa: F401
    graphml,
    libreoffice,
    lin,
    lmf,
    matrix,
    readable,
    relations,
    review,
    share,
    skos,
    solr,
    sqlite,
    tables,
    word2vec,
)
from wordkin.exchange.exports.base import EXPORTS, Export, ExportData

__all__ = ["EXPORTS", "Export", "ExportData"]
