"""Everything on offer, by the option that chooses it."""

from typing import Any

from wordkin.annotation.parsers import PARSERS
from wordkin.core.registry import Registry
from wordkin.corpus.formats import FORMATS
from wordkin.counting.contexts import CONTEXTS
from wordkin.evaluation.gold import GOLDS
from wordkin.exchange.exports import EXPORTS
from wordkin.exchange.imports.opening import IMPORTS
from wordkin.pipeline.recipe import recipe_files
from wordkin.similarity.blending import BLENDS
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.reranking import RERANKERS
from wordkin.space.reduction import REDUCTIONS
from wordkin.space.selection import SELECTIONS
from wordkin.space.weighting import WEIGHTINGS

_REGISTRIES: dict[str, Registry[Any]] = {
    "--format": FORMATS,
    "--parser": PARSERS,
    "--contexts": CONTEXTS,
    "--weighting": WEIGHTINGS,
    "--select": SELECTIONS,
    "--reduce": REDUCTIONS,
    "--measure": MEASURES,
    "--rerank": RERANKERS,
    "--blend": BLENDS,
    "--to": EXPORTS,
    "--gold": GOLDS,
    "THESAURUS": IMPORTS,
}


def variants() -> dict[str, dict[str, str]]:
    """List everything on offer, as ``wordkin info`` does. Plugins are included.

    Returns:
        For each option, its variants' text forms with default settings, and their summaries.

    Example:
        >>> "cosine" in wk.variants()["--measure"]
        True
    """
    recipes = {
        name: path.read_text(encoding="utf-8").splitlines()[0].lstrip("# ")
        for name, path in recipe_files().items()
    }
    return {"--recipe": recipes} | {flag: kind.describe() for flag, kind in _REGISTRIES.items()}
