"""Shapley values straight from their definition, sharing no code with the package."""

from itertools import combinations, product
from math import factorial

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse


def mixed(row, background, present):
    """The background with the columns in ``present`` taken from a one-row table."""
    if isinstance(background, pd.DataFrame):
        rows = background.reset_index(drop=True)
        own = row.iloc[[0] * len(rows)].reset_index(drop=True)
        parts = [(own if on else rows).iloc[:, [j]] for j, on in enumerate(present)]
        return pd.concat(parts, axis=1)
    repeated = row[[0] * background.shape[0]]
    if isinstance(background, pl.DataFrame):
        return pl.DataFrame(
            [(repeated if on else background)[:, j] for j, on in enumerate(present)]
        )
    if sparse.issparse(background):
        parts = [(repeated if on else background)[:, [j]] for j, on in enumerate(present)]
        return sparse.hstack(parts, format="csr")
    return np.where(present, repeated, background)


def coalition_worths(function, row, background):
    """The mean output for every coalition, from one call of ``function``."""
    coalitions = list(product([False, True], repeat=background.shape[1]))
    parts = [mixed(row, background, present) for present in coalitions]
    if isinstance(background, pd.DataFrame):
        rows = pd.concat(parts, ignore_index=True)
    elif isinstance(background, pl.DataFrame):
        rows = pl.concat(parts)
    else:
        rows = sparse.vstack(parts, "csr") if sparse.issparse(background) else np.vstack(parts)
    means = np.asarray(function(rows), float).reshape(len(coalitions), -1).mean(axis=1)
    return {
        frozenset(np.flatnonzero(present).tolist()): mean
        for present, mean in zip(coalitions, means, strict=True)
    }


def subsets(players):
    for size in range(len(players) + 1):
        yield from map(frozenset, combinations(players, size))


def shapley(worth, count):
    values = np.zeros(count)
    for i in range(count):
        for others in subsets([j for j in range(count) if j != i]):
            weight = factorial(len(others)) * factorial(count - len(others) - 1) / factorial(count)
            values[i] += weight * (worth[others | {i}] - worth[others])
    return values


def shapley_interactions(worth, count):
    """Half of each pair's interaction index off the diagonal; rows add up to Shapley values."""
    matrix = np.zeros((count, count))
    for i, j in combinations(range(count), 2):
        for rest in subsets([k for k in range(count) if k not in (i, j)]):
            weight = factorial(len(rest)) * factorial(count - len(rest) - 2) / factorial(count - 1)
            both = worth[rest | {i, j}] - worth[rest | {i}] - worth[rest | {j}] + worth[rest]
            matrix[i, j] += weight * both / 2
    matrix += matrix.T
    return matrix + np.diag(shapley(worth, count) - matrix.sum(axis=1))


def brute_force(function, rows, background, solve=shapley):
    """``solve`` for each row, through ``function``, which gives one number for each of its rows."""
    indexer = rows.iloc if isinstance(rows, pd.DataFrame) else rows
    return np.array(
        [
            solve(coalition_worths(function, indexer[[i]], background), rows.shape[1])
            for i in range(rows.shape[0])
        ]
    )
