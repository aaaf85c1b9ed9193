"""wordkin turns a corpus into a distributional thesaurus.

    files -> Corpus -> Counts -> Space -> Thesaurus -> Report

`build` does it all; `read_corpus`, `count`, `weigh` and `search` do a stage each.
"""

import lazy_loader

# Each name is imported when first used, so that looking a word up loads neither SciPy nor Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
