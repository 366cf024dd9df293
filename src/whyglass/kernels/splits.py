"""Which way rows go at a node of a forest."""

from typing import Any

import numpy as np

from whyglass.arrays import Floats, Ints, Words
from whyglass.kernels.compiling import kernel, step, widen
from whyglass.trees.format import Forest

ONE = np.uint64(1)


@step
def below(x: float, threshold: float, missing_left: bool) -> bool:
    """The test of a numeric split, without a branch."""
    return (x <= threshold) | (missing_left & (x != x))


@step
def goes_left(forest: Forest, node: int, x: float) -> bool:
    levels = forest.level_count[node]
    if levels == 0 or x != x:
        return below(x, forest.threshold[node], forest.missing_left[node])
    return forest.level_left[forest.level_start[node] + int(min(x, levels - 1))]


@step
def partition(forest: Forest, node: int, values: Floats, order: Ints, start: int, stop: int) -> int:
    """Move the rows of ``order[start:stop]`` that go left to its front; return where they end."""
    end: Any = np.uint64(start)
    numeric = forest.level_count[node] == 0
    threshold, missing_left = forest.threshold[node], forest.missing_left[node]
    for k in range(np.uint64(start), np.uint64(stop)):
        row = order[k]
        x = values[np.uint64(row)]
        order[k] = order[end]
        order[end] = row
        end += np.uint64(
            below(x, threshold, missing_left) if numeric else goes_left(forest, node, x)
        )
    return widen(end)


@kernel
def find_left_rows(forest: Forest, rows: Floats, out: Words) -> None:
    """Set, for each node, a bit for every row that goes left. ``rows`` is features by rows."""
    for node in range(len(forest.left)):
        if forest.left[node] < 0:
            continue
        threshold, missing_left = forest.threshold[node], forest.missing_left[node]
        for w in range(out.shape[1]):
            values = rows[forest.feature[node], 64 * w : 64 * w + 64]
            word = np.uint64(0)
            if forest.level_count[node]:
                for r in range(len(values)):
                    word |= np.uint64(goes_left(forest, node, values[r])) << np.uint64(r)
            else:
                for r in range(len(values)):
                    word |= np.uint64(below(values[r], threshold, missing_left)) << np.uint64(r)
            out[node, w] = word
