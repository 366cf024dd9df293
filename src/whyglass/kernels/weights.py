"""The constants of Shapley's formula."""

from functools import cache

import numpy as np
from scipy.special import beta

from whyglass.arrays import Floats


@cache
def order_weights(players: int) -> Floats:
    """``p! q! / (p + q + 1)!``: the chance that p given players precede one and q follow it."""
    counts = np.arange(1, players + 2)
    return beta(counts[:, None], counts)


@cache
def quadrature_rules(players: int) -> Floats:
    """Gauss-Legendre points and weights on (0, 1), indexed by ``[number of points, 0 or 1]``.

    Half as many points as players integrate a leaf's polynomial exactly.
    """
    most = max(1, (players + 1) // 2)
    rules = np.zeros((most + 1, 2, most))
    for count in range(1, most + 1):
        points, weights = np.polynomial.legendre.leggauss(count)
        rules[count, :, :count] = (points + 1) / 2, weights / 2
    return rules
