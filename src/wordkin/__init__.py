"""wordkin turns a corpus into a distributional thesaurus.

    files -> Corpus -> Counts -> Space -> Thesaurus -> Report

`build` does it all; `read_corpus`, `count`, `weigh` and `search` do a stage each.
"""

from importlib import import_module
from typing import Any

# Each name is imported when first used, so that looking a word up loads neither SciPy nor Numba.
_EXPORTS = {
    "core.errors": (
        "BuildError",
        "ClusterError",
        "InputError",
        "OptionError",
        "UnknownWordError",
        "WordkinError",
    ),
    "core.executor": ("Executor",),
    "corpus.corpus": ("Corpus", "read_corpus"),
    "corpus.writing": ("write_conllu",),
    "counting.counts": ("Counts", "count"),
    "space.space": ("Space",),
    "space.weigh": ("weigh",),
    "thesaurus.thesaurus": ("Thesaurus",),
    "thesaurus.review": ("Review",),
    "similarity.search": ("search",),
    "evaluation.report": ("Report",),
    "evaluation.evaluate": ("evaluate",),
    "evaluation.compare": ("compare",),
    "evaluation.wordnet.thesaurus": ("wordnet_thesaurus",),
    "lab.sources": ("open_thesaurus",),
    "lab.grid.run": ("run_grid",),
    "lab.recipe": ("Recipe",),
    "lab.build": ("build",),
    "lab.opened": ("Build", "load", "open_build"),
    "lab.exports": ("export",),
    "lab.sketch": ("strongest_contexts",),
    "lab.sentences.passages": ("Use",),
    "lab.sentences.quoter": ("Quoter",),
    "lab.change": ("changes", "shift"),
    "explorer.server": ("serve",),
    "lab.demo": ("demo_corpus",),
    "lab.variants": ("variants",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wordkin' has no attribute {name!r}")
    return getattr(import_module(f"wordkin.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
