"""The one surrogate fit, for columns, tokens and segments alike."""

import threading
from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from whyglass.arrays import Bools, Floats
from whyglass.data.arguments import require_count

# Outputs that differ by less than this share of their size differ by rounding alone.
ROUNDING = 1e-12
# Enough to keep a fit defined on few samples, too little to shrink the weights noticeably.
RIDGE = 0.01

_limiting = threading.Lock()


class Surrogate(NamedTuple):
    """A linear model of each output. ``weights`` and ``stderr`` are outputs by players.

    ``effective_samples`` is the number of equally weighted samples that would say as much.
    """

    weights: Floats
    stderr: Floats
    intercept: Floats
    fidelity: Floats
    effective_samples: float


def nearness(squared_distances: Floats, width: float) -> Floats:
    """The lime package's kernel, scaled so that a narrow one cannot underflow to all zeros."""
    with np.errstate(over="ignore"):
        return np.exp((squared_distances.min() - squared_distances) / width / width / 2)


def require_samples(samples: int, fewest: int, what: str) -> None:
    """Refuse a number of samples that cannot determine the weights of ``what``."""
    require_count("samples", samples)
    if samples < fewest:
        raise ValueError(
            f"{samples} samples are too few to weigh {what}. Pass samples={fewest} at the least."
        )


def fit(present: Bools, outputs: Floats, importance: Floats, complete: bool = False) -> Surrogate:
    """Weighted least squares of every output on which players are present.

    Parameters
    ----------
    present, outputs
        Samples by players, and samples by outputs.
    importance
        How much each sample counts.
    complete
        Whether the samples are all that there are. Then the fit has no sampling error. Otherwise
        fidelity and errors come from each sample's residual in a fit made without it, so that
        overfitting cannot flatter them.
    """
    # Threaded linear algebra rounds differently for each number of threads.
    with _limiting, _thread_pools().limit(limits=1, user_api="blas"):
        return _fit(present, outputs, importance / importance.sum(), complete)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _fit(present: Bools, outputs: Floats, share: Floats, complete: bool) -> Surrogate:
    flat = np.ptp(outputs, axis=0) <= ROUNDING * np.abs(outputs).max(axis=0)
    effective = 1 / (share @ share)
    root = np.sqrt(share)[:, None]
    design = present.astype(np.float64)
    centre, level = share @ design, share @ outputs
    design -= centre
    design *= root
    response = (outputs - level) * root
    response[:, flat] = 0

    gram = design.T @ design
    if not complete:
        gram[np.diag_indices_from(gram)] += RIDGE * len(gram) / effective**2
    influence = design @ np.linalg.inv(gram)
    weights = response.T @ influence
    residuals = response - design @ weights.T
    stderr = np.zeros_like(weights)
    if not complete:
        leverage = share + np.einsum("ij,ij->i", design, influence)
        residuals /= np.maximum(1 - leverage, ROUNDING)[:, None]
        stderr = np.sqrt((residuals**2).T @ np.square(influence, out=influence))

    missed, total = (residuals**2).sum(axis=0), (response**2).sum(axis=0)
    unexplained = np.divide(missed, total, out=np.ones_like(total), where=missed < total)
    fidelity = np.where(flat, 1.0, 1 - unexplained)
    return Surrogate(weights, stderr, level - weights @ centre, fidelity, float(effective))
