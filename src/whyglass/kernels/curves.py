"""A forest's output for rows with two players set to every pair of grid values.

The rows and the two grids go down each tree together. A split divides only the one of them that
owns its feature, so the walk forks at the grids' splits alone.
"""

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.kernels.compiling import kernel, step, widen
from whyglass.kernels.splits import partition
from whyglass.trees.format import Forest


@kernel
def trace_curves(forest: Forest, items: Floats, owner: Ints, bounds: Ints, out: Floats) -> None:
    """Fill ``out``, which is zeros of first grid by second grid by rows.

    ``items`` is features by the rows, then the first grid's points, then the second's; ``bounds``
    says where each of the three begins and the last ends. ``owner`` says which of them each
    feature is read from.
    """
    order = np.empty(bounds[3], np.uint32)
    # A node, then the start and stop in `order` of each of the three that reach it.
    stack = np.empty((len(forest.left) + 1, 7), np.int64)
    turns = np.empty((2, bounds[3] + 1), np.int64)
    present = np.zeros(bounds[3] + 1, np.bool_)
    for root in forest.roots:
        for k in range(bounds[3]):
            order[k] = k
        stack[0, 0] = root
        for part in range(3):
            stack[0, 1 + 2 * part], stack[0, 2 + 2 * part] = bounds[part], bounds[part + 1]
        top = 0
        while top >= 0:
            entry = stack[top]
            node = entry[0]
            if forest.left[node] < 0:
                top -= 1
                firsts = _turns(order[entry[3] : entry[4]], bounds[1], bounds[2], present, turns[0])
                seconds = _turns(
                    order[entry[5] : entry[6]], bounds[2], bounds[3], present, turns[1]
                )
                rows = order[entry[1] : entry[2]]
                _add_corners(forest.value[node], rows, turns[0, :firsts], turns[1, :seconds], out)
                continue
            at = 1 + 2 * owner[forest.feature[node]]
            start, stop = entry[at], entry[at + 1]
            middle = partition(forest, node, items[forest.feature[node]], order, start, stop)
            if start < middle < stop:
                top += 1
                for k in range(7):
                    stack[top, k] = entry[k]
                stack[top, 0], stack[top, at + 1] = forest.left[node], middle
                entry[0], entry[at] = forest.right[node], middle
            else:
                entry[0] = forest.left[node] if middle == stop else forest.right[node]
    _accumulate(forest.intercept, out)


@step
def _turns(points: Ints, start: int, stop: int, present: Ints, out: Ints) -> int:
    """The places along a grid where a run of ``points`` begins or ends. Return how many."""
    if len(points) == stop - start:
        out[0] = 0
        return 1
    low, high = stop, start
    for point in points:
        present[point] = True
        low, high = min(low, widen(point)), max(high, widen(point))
    count, inside = 0, False
    for place in range(low, min(high + 2, stop)):
        out[count] = place - start
        count += present[place] != inside
        inside, present[place] = present[place], False
    return count


@step
def _add_corners(value: float, rows: Ints, firsts: Ints, seconds: Ints, out: Floats) -> None:
    for i in range(len(firsts)):
        for j in range(len(seconds)):
            line, change = out[firsts[i], seconds[j]], -value if (i + j) & 1 else value
            for row in rows:
                line[row] += change


@step
def _accumulate(intercept: float, out: Floats) -> None:
    """From differences at the corners to values."""
    for r in range(out.shape[2]):
        out[0, 0, r] += intercept
    for i in range(out.shape[0]):
        for j in range(1, out.shape[1]):
            line, before = out[i, j], out[i, j - 1]
            for r in range(len(line)):
                line[r] += before[r]
    for i in range(1, out.shape[0]):
        for j in range(out.shape[1]):
            line, before = out[i, j], out[i - 1, j]
            for r in range(len(line)):
                line[r] += before[r]
