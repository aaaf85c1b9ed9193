"""Adam's steps (Kingma and Ba, 2015), at a rate that falls evenly to 0."""

from collections.abc import Sequence

import numpy as np

from wordkin.core.arrays import Array


class Adam:
    """Changes the `learnt` arrays in place, in so many `steps`."""

    def __init__(self, learnt: Sequence[Array], rate: float, steps: int) -> None:
        self.learnt, self.rate, self.steps, self.done = learnt, rate, steps, 0
        self.means, self.squares = ([np.zeros_like(values) for values in learnt] for _ in range(2))

    def step(self, gradients: Sequence[Array]) -> float:
        """Take a step, and give its rate."""
        self.done = step = self.done + 1
        rate = self.rate * (1 - step / (self.steps + 1))
        each = zip(self.learnt, gradients, self.means, self.squares, strict=True)
        for values, gradient, mean, square in each:
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            values -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        return rate
