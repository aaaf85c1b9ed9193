"""Everything on offer, by the option that chooses it."""

from typing import Any

from wordkin.annotation.dictionary import has_dictionary
from wordkin.annotation.language import Language, has_model, languages
from wordkin.annotation.parsers import PARSERS
from wordkin.annotation.segmenting import SEGMENTERS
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
        Under ``--lang`` are the languages' codes, each with its name and what its raw text gets.

    Example:
        >>> "cosine" in wk.variants()["--measure"]
        True
        >>> wk.variants()["--lang"]["pl"]
        'Polish: lemmas from a dictionary'
    """
    recipes = {
        name: path.read_text(encoding="utf-8").splitlines()[0].lstrip("# ")
        for name, path in recipe_files().items()
    }
    kinds = {flag: kind.describe() for flag, kind in _REGISTRIES.items()}
    known = {code: f"{each.name}: {_support(each)}" for code, each in languages().items()}
    return {"--recipe": recipes, **kinds, "--lang": known}


def _support(language: Language) -> str:
    """Say what the default parser makes of a language's raw text."""
    if has_model(language.code):
        return "tags, lemmas and trees"
    if not (library := SEGMENTERS.get(language.segmenter)):
        return "lemmas from a dictionary" if has_dictionary(language.code) else "words as written"
    gets = f"{library.finds} found by {language.segmenter}"
    return gets if library.versions() else f"{gets}, with {library.how_to_install()}"
