"""Kinds of context. Each file defines and registers one family."""

from wordkin.counting.contexts import dependencies, document, windows
from wordkin.counting.contexts.base import CONTEXTS, Context, Cooccurrences

__all__ = ["CONTEXTS", "Context", "Cooccurrences", "dependencies", "document", "windows"]
