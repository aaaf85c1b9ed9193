"""Gold standards. Importing a module registers its own."""

from wordkin.evaluation.gold import pairs, questions, related  # noqa: F401
from wordkin.evaluation.gold.exam import GOLDS, Exam, Gold

__all__ = ["GOLDS", "Exam", "Gold"]
