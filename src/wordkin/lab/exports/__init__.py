"""Exporting. The formats here need a whole build; `thesaurus.exports` has those that do not."""

from wordkin.lab.exports import matrix, shareable, word2vec  # noqa: F401
from wordkin.lab.exports.writing import export
from wordkin.thesaurus.exports import EXPORTS

__all__ = ["EXPORTS", "export"]
