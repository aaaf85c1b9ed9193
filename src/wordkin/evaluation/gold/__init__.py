"""Gold standards. Importing a module registers its own."""

from wordkin.evaluation.gold import pairs, questions, related  # noqa: F401
from wordkin.evaluation.gold.task import GOLDS, Gold, Task

__all__ = ["GOLDS", "Gold", "Task"]
