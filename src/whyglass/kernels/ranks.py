"""Rank correlations of pairs of columns, each over the rows in which both are present."""

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.kernels.compiling import kernel


@kernel
def correlate(ranks: Ints, column: int, order: Ints, kendall: bool) -> Floats:
    """Spearman's rho or Kendall's tau-b of one column with itself and each column before it.

    ``ranks`` is columns by rows: dense ranks from 0, and -1 where missing. ``order`` holds the
    rows in which ``column`` is present, sorted by it. The answer is NaN where a side is constant.
    """
    first = ranks[column][order]
    a, b = np.empty_like(first), np.empty_like(first)
    size = ranks.shape[1]
    found = np.full(column + 1, np.nan)
    for other in range(column + 1):
        second, count = ranks[other], 0
        tally_a, tally_b = np.zeros(size, np.int64), np.zeros(size, np.int64)
        for at in range(len(order)):
            rank = second[order[at]]
            if rank >= 0:
                a[count], b[count] = first[at], rank
                tally_a[first[at]] += 1
                tally_b[rank] += 1
                count += 1
        if count < 2 or tally_a[a[0]] == count or tally_b[b[0]] == count:
            continue
        if kendall:
            pairs = _untied(tally_a, count) * _untied(tally_b, count)
            found[other] = _concordance(a[:count], b[:count], size) / np.sqrt(pairs)
        else:
            found[other] = _rho(a[:count], b[:count], tally_a, tally_b)
    return found


@kernel
def _untied(tally: Ints, count: int) -> float:
    tied = 0
    for own in tally:
        tied += own * own
    return (count * count - tied) / 2


@kernel
def _concordance(a: Ints, b: Ints, size: int) -> int:
    """Concordant less discordant pairs. A Fenwick tree counts the ``b`` of rows of lower ``a``."""
    tree, equal = np.zeros(size + 1, np.int32), np.zeros(size, np.int32)
    total, entered = 0, 0
    for at in range(len(a)):
        while a[entered] < a[at]:
            equal[b[entered]] += 1
            node = b[entered] + 1
            while node <= size:
                tree[node] += 1
                node += node & -node
            entered += 1
        below, node = 0, np.int64(b[at])
        while node:
            below += tree[node]
            node &= node - 1
        total += 2 * below + equal[b[at]] - entered
    return total


@kernel
def _rho(a: Ints, b: Ints, tally_a: Ints, tally_b: Ints) -> float:
    middle_a, middle_b = _centred_ranks(tally_a, len(a)), _centred_ranks(tally_b, len(a))
    both, only_a, only_b = 0.0, 0.0, 0.0
    for at in range(len(a)):
        x, y = middle_a[a[at]], middle_b[b[at]]
        both += x * y
        only_a += x * x
        only_b += y * y
    return both / np.sqrt(only_a * only_b)


@kernel
def _centred_ranks(tally: Ints, count: int) -> Floats:
    """Tied values share the mean of their ranks."""
    centred, below = np.empty(len(tally)), 0
    for rank in range(len(tally)):
        centred[rank] = below + (tally[rank] - count) / 2
        below += tally[rank]
    return centred
