"""wordkin turns a corpus into a distributional thesaurus.

    files -> Corpus -> Counts -> Space -> Thesaurus -> Report

`build` does it all; `read_corpus`, `count`, `weigh` and `search` do a stage each.
"""

from importlib.util import find_spec

import lazy_loader

from wordkin.core import forks  # noqa: F401  It must be watching before any fork.

__version__ = "0.2.0"

# Each name is imported when first used, so that looking a word up loads neither SciPy nor Numba.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)
if not find_spec("sklearn"):
    __all__.remove("TextVectorizer")  # so that `import *` and help() work without the extra


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
