"""Splits on sets of category levels, as look-up tables."""

from typing import Any, NamedTuple

import numpy as np

from whyglass.arrays import Bools, Floats, Ints


class LevelSplits(NamedTuple):
    """Each pair of ``node`` and ``code`` puts one level in that node's set."""

    by_level: Bools  # for each node, whether it splits on a set
    node: Ints
    code: Ints
    members_left: bool = True  # every other code, valid or not, goes the other way


class LevelTable(NamedTuple):
    """The level arrays of a `Forest`, and the sorted codes that each feature's sets mention."""

    start: Ints
    size: Ints
    left: Bools
    codes: dict[int, Ints]


def tabulate(splits: LevelSplits | None, feature: Ints, is_split: Bools) -> LevelTable:
    """Tables over the ranks of the codes, so that a code such as 90210 needs no long table."""
    start, count = np.zeros((2, len(feature)), dtype=np.int32)
    if splits is None:
        return LevelTable(start, count, np.zeros(0, dtype=bool), {})
    by_level = splits.by_level & is_split
    node, code = splits.node[by_level[splits.node]], splits.code[by_level[splits.node]]
    owner = feature[node]
    rank = np.zeros(len(node), dtype=np.intp)
    codes = {}
    width = np.zeros(feature.max(initial=0) + 1, dtype=np.int32)
    for position in np.unique(feature[by_level]).tolist():
        own = owner == position
        codes[position], rank[own] = np.unique(code[own], return_inverse=True)
        width[position] = len(codes[position]) + 1
    count[by_level] = width[feature[by_level]]
    start[by_level] = np.cumsum(count[by_level]) - count[by_level]
    left = np.full(count.sum(), not splits.members_left)
    left[start[node] + rank] = splits.members_left
    return LevelTable(start, count, left, codes)


def rank_codes(values: Floats, codes: Ints) -> Floats:
    """Each value's position in ``codes``; one past the last for any other, and NaN for NaN."""
    padded = np.append(codes, np.inf)
    rank = np.minimum(np.searchsorted(padded, values), len(codes))
    return np.where(np.isnan(values), np.nan, np.where(padded[rank] == values, rank, len(codes)))


def set_bits(words: Any) -> tuple[Ints, Ints]:
    """The row and the number of each set bit, in a matrix whose rows are 32-bit words."""
    as_bytes = np.ascontiguousarray(words, dtype="<u4").view(np.uint8)
    row, bit = np.nonzero(np.unpackbits(as_bytes, axis=1, bitorder="little"))
    return row, bit
