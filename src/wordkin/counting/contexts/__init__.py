"""Kinds of context. Each file defines and registers one family."""

from wordkin.counting.contexts import dependencies, document, windows
from wordkin.counting.contexts.base import CONTEXTS, Contexts, Meetings

__all__ = ["CONTEXTS", "Contexts", "Meetings", "dependencies", "document", "windows"]
