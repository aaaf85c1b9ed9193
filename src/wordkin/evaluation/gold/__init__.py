"""Gold standards. Importing a module registers its own."""

from wordkin.evaluation.gold import kinds, pairs, questions, related  # noqa: F401
from wordkin.evaluation.gold.task import GOLDS, Gold, KindGold, Task

__all__ = ["GOLDS", "Gold", "KindGold", "Task"]
