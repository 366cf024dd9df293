"""A forest's sums for a block of rows, as they are and with each player shuffled.

A shuffle changes a row's leaf only if the row turns the other way at some split on the shuffled
player. So each tree is walked once, and then again only from where a row first turns away.
"""

from typing import NamedTuple

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.kernels.compiling import kernel, step
from whyglass.kernels.splits import goes_left, partition
from whyglass.trees.format import Forest

FEW = 3  # so few rows are quicker to follow one by one than to partition


class Lines(NamedTuple):
    """A block of rows, as it is and shuffled.

    Attributes
    ----------
    values
        A line for each feature, by rows. Then the shuffled lines: feature ``f`` in repeat ``r`` is
        line ``first[f] + r``.
    player
        For each feature, its player, or -1 if it is not shuffled.
    """

    values: Floats
    player: Ints
    first: Ints


@kernel
def add_shuffled(forest: Forest, lines: Lines, sums: Floats, changes: Floats) -> None:
    """Add each row's leaves to ``sums``, and what each shuffle does to that sum to ``changes``.

    ``changes`` is players by repeats by rows.
    """
    length = len(sums)
    order, moved = np.empty(length, np.int32), np.empty(length, np.int32)
    leaf = np.empty(length)
    turned = np.full(changes.shape, -1, np.int32)  # the last tree in which the row turned away
    stack = np.empty((length + 1, 3), np.int64)
    splits = np.empty((len(forest.left), 4), np.int64)
    for tree, root in enumerate(forest.roots):
        count = _descend(forest, root, lines.values, order, stack, leaf, splits)
        for row in range(length):
            sums[row] += leaf[row]
        _turn(forest, tree, splits[:count], lines, order, moved, stack, leaf, turned, changes)


@step
def _turn(
    forest: Forest,
    tree: int,
    splits: Ints,
    lines: Lines,
    order: Ints,
    moved: Ints,
    stack: Ints,
    leaf: Floats,
    turned: Ints,
    changes: Floats,
) -> None:
    """At each split on a player, send the rows that its shuffles turn down the other side."""
    for at in range(len(splits)):
        node, start, middle, stop = splits[at, 0], splits[at, 1], splits[at, 2], splits[at, 3]
        own = lines.player[forest.feature[node]]
        if own < 0:
            continue
        for repeat in range(changes.shape[1]):
            line = lines.values[_line(lines, forest.feature[node], own, repeat)]
            for went_left in (True, False):
                low, high = (start, middle) if went_left else (middle, stop)
                for k in range(np.uint64(low), np.uint64(high)):
                    moved[k] = order[k]
                end = partition(forest, node, line, moved, low, high)
                low, high = (end, high) if went_left else (low, end)
                if low == high:
                    continue
                stack[0, 0] = forest.right[node] if went_left else forest.left[node]
                stack[0, 1] = low
                stack[0, 2] = _newly_turned(moved, low, high, turned[own, repeat], tree)
                _walk(forest, lines, own, repeat, moved, stack, leaf, changes[own, repeat])


@step
def _descend(
    forest: Forest, root: int, values: Floats, order: Ints, stack: Ints, leaf: Floats, splits: Ints
) -> int:
    """Find each row's leaf value, and list the splits that rows reach, parents first.

    Afterwards a split's rows are still one run of ``order``, with those that went left first.
    """
    for row in range(len(order)):
        order[row] = row
    stack[0, 0], stack[0, 1], stack[0, 2] = root, 0, len(order)
    waiting, count = 1, 0
    while waiting:
        waiting -= 1
        node, start, stop = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
        if forest.left[node] < 0:
            for k in range(np.uint64(start), np.uint64(stop)):
                leaf[np.uint64(order[k])] = forest.value[node]
            continue
        middle = partition(forest, node, values[forest.feature[node]], order, start, stop)
        splits[count, 0], splits[count, 1] = node, start
        splits[count, 2], splits[count, 3] = middle, stop
        count += 1
        waiting = _push_children(forest, node, start, middle, stop, stack, waiting)
    return count


@step
def _newly_turned(moved: Ints, start: int, stop: int, stamps: Ints, tree: int) -> int:
    """Keep the rows that had not turned away higher up; return where they end."""
    end = np.uint64(start)
    for k in range(np.uint64(start), np.uint64(stop)):
        row = moved[k]
        moved[end] = row
        end += np.uint64(stamps[np.uint64(row)] != tree)
        stamps[np.uint64(row)] = tree
    return np.int64(end)  # type: ignore[return-value]


@step
def _walk(
    forest: Forest,
    lines: Lines,
    own: int,
    repeat: int,
    moved: Ints,
    stack: Ints,
    leaf: Floats,
    change: Floats,
) -> None:
    """Take the rows at the foot of ``stack`` down to their leaves, with one player shuffled."""
    waiting = 1
    while waiting:
        waiting -= 1
        node, start, stop = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
        if forest.left[node] < 0:
            value = forest.value[node]
            for k in range(np.uint64(start), np.uint64(stop)):
                change[np.uint64(moved[k])] += value - leaf[np.uint64(moved[k])]
        elif stop - start <= FEW:
            for k in range(start, stop):
                row, at = moved[k], node
                while forest.left[at] >= 0:
                    x = lines.values[_line(lines, forest.feature[at], own, repeat), row]
                    at = forest.left[at] if goes_left(forest, at, x) else forest.right[at]
                change[row] += forest.value[at] - leaf[row]
        else:
            line = lines.values[_line(lines, forest.feature[node], own, repeat)]
            middle = partition(forest, node, line, moved, start, stop)
            waiting = _push_children(forest, node, start, middle, stop, stack, waiting)


@step
def _line(lines: Lines, feature: int, own: int, repeat: int) -> int:
    return lines.first[feature] + repeat if lines.player[feature] == own else feature


@step
def _push_children(
    forest: Forest, node: int, start: int, middle: int, stop: int, stack: Ints, waiting: int
) -> int:
    """Only a child with rows stays on the stack, so it never holds more entries than rows."""
    stack[waiting, 0], stack[waiting, 1], stack[waiting, 2] = forest.right[node], middle, stop
    waiting += stop > middle
    stack[waiting, 0], stack[waiting, 1], stack[waiting, 2] = forest.left[node], start, middle
    return waiting + (middle > start)
