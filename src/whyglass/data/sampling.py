"""Choosing rows to stand for a table."""

import numpy as np

from whyglass.arrays import Floats, Ints


def sample_rows(length: int, most: int, seed: int) -> Ints:
    """The positions of all rows, or of a seeded sample when there are over ``most``."""
    if length <= most:
        return np.arange(length)
    return np.sort(np.random.default_rng(seed).choice(length, most, replace=False))


def spread_rows(keys: Floats, count: int) -> Ints:
    """The positions of ``count`` rows at even steps through the order of ``keys``."""
    ranks = ((np.arange(count) + 0.5) * len(keys) / count).astype(int)
    return np.sort(np.argsort(keys, kind="stable")[ranks])
