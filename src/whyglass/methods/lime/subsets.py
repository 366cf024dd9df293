"""LIME's samples for an input made of parts, such as tokens or segments."""

import numpy as np
from scipy.special import comb

from whyglass.arrays import Bools, Floats
from whyglass.methods.lime.surrogate import Surrogate, fit, nearness

# Over the cosine distance between a subset and the whole, as in the lime package.
KERNEL_WIDTH = 0.25


class Subsets:
    """Which players each sample keeps. Every number of kept players is equally likely.

    Where ``samples`` allows it, they are all subsets, once each, and ``exact`` is true.
    """

    def __init__(self, players: int, samples: int, seed: int) -> None:
        self.exact = 2**players <= samples
        self.present: Bools
        if self.exact:
            self.present = (np.arange(2**players)[:, None] >> np.arange(players)) & 1 == 1
        else:
            draws = np.random.default_rng(seed).random((samples, players + 1), dtype=np.float32)
            self.present = draws[:, 1:] < draws[:, :1]

    def fit(self, outputs: Floats) -> Surrogate:
        """The surrogate of the first samples, as many as there are ``outputs`` for."""
        present = self.present[: len(outputs)]
        kept, players = present.sum(axis=1), present.shape[1]
        importance = nearness((1 - np.sqrt(kept / max(players, 1))) ** 2, KERNEL_WIDTH)
        if self.exact:
            importance /= comb(players, kept)
        return fit(present, outputs, importance, self.exact)
