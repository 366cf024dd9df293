"""Rows as small whole numbers that every split divides as it divides the values themselves.

The kernels that take many rows at once compare each with every split, and a vector holds four
times as many codes as values. Missing is 0. A number's code is one more than the count of its
feature's thresholds below it, and a level's is one more than the level.
"""

from typing import Any

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.kernels.compiling import kernel, step
from whyglass.trees.format import Forest


class Coder:
    """``forest`` is the forest with codes for thresholds."""

    def __init__(self, forest: Forest, features: int) -> None:
        nodes = np.flatnonzero((forest.left >= 0) & (forest.level_count == 0))
        nodes = nodes[np.argsort(forest.threshold[nodes])]
        # On the smallest type, a stable sort is a radix sort.
        owners = forest.feature[nodes].astype(np.min_scalar_type(features))
        nodes = nodes[np.argsort(owners, kind="stable")]
        feature, threshold = forest.feature[nodes], forest.threshold[nodes]
        is_new = np.ones(len(nodes), bool)
        is_new[1:] = (feature[1:] != feature[:-1]) | (threshold[1:] != threshold[:-1])
        self._cuts = threshold[is_new]
        self._starts = np.searchsorted(feature[is_new], np.arange(features + 1))
        codes = np.zeros(len(forest.left))
        codes[nodes] = np.cumsum(is_new) - self._starts[feature]
        self.forest = forest._replace(threshold=codes)
        self._most = int(max(codes.max(initial=0), forest.level_count.max(initial=0)))

    def __call__(self, rows: Floats) -> Ints:
        """Features by rows, for encoded rows by features."""
        codes = np.empty(rows.shape[::-1], np.int16 if self._most < 2**15 - 1 else np.int32)
        rows = np.require(rows, requirements=["C", "W"])
        _fill_codes(rows, self._cuts, self._starts, self._most, codes)
        return codes


@kernel
def _fill_codes(rows: Floats, cuts: Floats, starts: Ints, most: int, out: Ints) -> None:
    tile = 256
    values, below = np.empty(tile), np.empty(tile, np.uint64)
    for first in range(0, len(rows), tile):
        count = min(tile, len(rows) - first)
        for feature in range(rows.shape[1]):
            own, codes = cuts[starts[feature] : starts[feature + 1]], out[feature, first:]
            for r in range(count):
                values[r], below[r] = rows[first + r, feature], 0
            # All rows take each step of a binary search together, so that none waits for a branch.
            span = len(own)
            while span:
                half = np.uint64((span + 1) // 2)
                for r in range(count):
                    below[r] += half * np.uint64(own[below[r] + half - np.uint64(1)] < values[r])
                span //= 2
            for r in range(count):
                x = values[r]
                place = float(below[r]) if len(own) else min(max(x, 0.0), most)
                codes[r] = 0 if x != x else int(place) + 1


@step
def mark_failures(
    forest: Forest, node: int, left: bool, codes: Any, before: Ints, after: Ints, bit: int
) -> None:
    """Copy each row's 16 flags, setting ``bit`` where the row does not take this side."""
    flag, clear = np.uint16(1 << bit), np.uint16(0)
    if_left, if_right = (clear, flag) if left else (flag, clear)
    missing_left, levels = forest.missing_left[node], forest.level_count[node]
    if levels:
        sides = forest.level_left[forest.level_start[node] :]
        for r in range(len(codes)):
            is_left = sides[min(codes[r], levels) - 1] if codes[r] else missing_left
            after[r] = before[r] | (if_left if is_left else if_right)
        return
    low, high = codes.dtype.type(not missing_left), codes.dtype.type(forest.threshold[node])
    for r in range(len(codes)):
        after[r] = before[r] | (if_left if (low <= codes[r]) & (codes[r] <= high) else if_right)


@step
def same_test(forest: Forest, first: int, second: int) -> bool:
    """Whether two nodes are known to send every row the same way."""
    return first == second or (
        forest.feature[first] == forest.feature[second]
        and forest.threshold[first] == forest.threshold[second]
        and forest.missing_left[first] == forest.missing_left[second]
        and forest.level_count[first] + forest.level_count[second] == 0
    )
