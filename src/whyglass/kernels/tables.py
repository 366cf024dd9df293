"""SHAP values of many rows at leaves with few players, by looking them up.

What a leaf gives a row depends only on which of its players the row fails, so one transform over
subsets solves the leaf for every row there can be. Neighbouring leaves share a table, keyed by the
failures above them and the splits among them. A row then costs one lookup for each such block.
"""

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.kernels.compiling import LANES, add_lanes, count_bits, kernel, step, widen
from whyglass.kernels.edges import Edges, cell
from whyglass.kernels.splits import mark_failures
from whyglass.trees.format import Forest

MOST_BITS = 12


@kernel
def add_from_tables(
    forest: Forest,
    edges: Edges,
    deepest: int,
    rows: Floats,
    background: Floats,
    widest: int,
    key_bits: int,
    pairs: bool,
    weights: Floats,
    out: Floats,
) -> None:
    """Add what the leaves of at most ``widest`` players give.

    ``rows`` and ``background`` are features by rows; an empty background means following the
    cover. ``out`` is groups of cells by rows by ``LANES``. Leaves share a table while its key
    fits in ``key_bits``.
    """
    most_cells = widest * (widest + 1) // 2 if pairs else widest
    path, split_bit = np.empty(deepest + 1, np.int64), np.empty(deepest + 1, np.int64)
    row_failures = np.zeros((deepest + widest + 1, rows.shape[1]), np.uint16)
    background_failures = np.zeros((deepest + 1, background.shape[1]), np.uint16)
    key_failures = np.zeros((deepest + 1, 1 << widest), np.uint16)
    worth, solved = np.empty(1 << widest), np.empty((most_cells + LANES) << widest)
    cells, groups = np.empty(most_cells, np.int64), np.empty(most_cells, np.int64)
    players, shares = np.empty(widest, np.int64), np.empty(widest)
    table = np.empty((most_cells, LANES << widest))

    e = block_end = keys = key_row = next_bit = used = 0
    while e < len(edges):
        edge = edges[e]
        if edge.width > widest:
            e += edge.end
            continue
        depth, node, left, slot = edge.depth, edge.node, edge.left, widen(edge.slot)
        values = rows[forest.feature[node]]
        path[depth] = e
        before, after = background_failures[depth - 1], background_failures[depth]
        mark_failures(forest, node, left, background[forest.feature[node]], before, after, slot)
        if e < block_end:
            if left:
                before, after = row_failures[key_row], row_failures[key_row + 1]
                mark_failures(forest, node, left, values, before, after, next_bit)
                split_bit[depth], next_bit, key_row = next_bit, next_bit + 1, key_row + 1
            before, after = key_failures[depth - 1], key_failures[depth]
            for key in range(keys):
                after[key] = before[key] | ((((key >> split_bit[depth]) & 1) == left) << slot)
        else:
            before, after = row_failures[depth - 1], row_failures[depth]
            mark_failures(forest, node, left, values, before, after, slot)
            splits = edge.end // 2
            if edge.width + splits <= (widest if splits <= 1 else key_bits):
                block_end, keys = e + edge.end, 1 << (edge.width + splits)
                key_row, next_bit, used = depth, widen(edge.width), 0
                for key in range(keys):
                    key_failures[depth, key] = key & ((1 << edge.width) - 1)
        if edge.end == 1 and edge.value != 0:
            width = widen(edge.width)
            for d in range(1, depth + 1):
                above = edges[path[d]]
                players[above.slot], shares[above.slot] = above.player, above.share
            _coalition_worths(edge.value, width, shares, background_failures[depth], worth)
            count = _solve_leaf(worth, width, players, pairs, weights, cells, solved)
            failures = key_failures[depth, :keys]
            used = _add_to_table(solved, width, cells[:count], failures, groups, used, table)
        e += 1
        if e == block_end:
            for k in range(used):
                look_up(table[k], row_failures[key_row], out[groups[k]])


@step
def _coalition_worths(
    value: float, width: int, shares: Floats, failures: Ints, out: Floats
) -> None:
    """For each set of players, the value times the chance that all the others pass."""
    if len(failures) == 0:
        out[0] = value
        for slot in range(width):
            for subset in range(1 << slot):
                out[subset + (1 << slot)] = out[subset]
                out[subset] *= shares[slot]
        return
    for subset in range(1 << width):
        out[subset] = 0.0
    each = value / len(failures)
    for failed in failures:
        out[failed] += each
    for slot in range(width):
        for half in range(1 << (width - 1)):
            without = _with_clear_bit(half, slot)
            out[without + (1 << slot)] += out[without]


@step
def _with_clear_bit(number: int, bit: int) -> int:
    """Make room for a zero at ``bit``: counting up gives each set that lacks that player."""
    return number + (number >> bit << bit)


@step
def _padded(count: int) -> int:
    return (count + LANES - 1) // LANES * LANES


@step
def _solve_leaf(
    worth: Floats, width: int, players: Ints, pairs: bool, weights: Floats, cells: Ints, out: Floats
) -> int:
    """For each set of players that a row can pass, every cell's value. Return how many cells.

    A coalition has its worth only if the row passes all of it, so Shapley's formula is a sum over
    the subsets of the passing set.
    """
    stride = _padded(width * (width + 1) // 2 if pairs else width)
    for at in range(stride << width):
        out[at] = 0.0
    count = 0
    for first in range(width):
        for second in range(0 if pairs else first, first + 1):
            members = (1 << first) | (1 << second)
            order = count_bits(members)
            for subset in range(1 << width):
                inside = count_bits(subset & members)
                others = count_bits(subset) - inside
                sign = 1 - 2 * ((order - inside) & 1)
                weight = weights[np.uint64(others), np.uint64(width - order - others)]
                out[np.uint64(subset * stride + count)] = sign * weight * worth[subset]
            cells[count] = cell(players[first], players[second], pairs)
            count += 1
    for slot in range(width):
        span = stride << slot
        for block in range(1 << (width - slot - 1)):
            for k in range(span // LANES):
                at = 2 * span * block + LANES * k
                add_lanes(out, at + span, out, at, 1.0)
    return count


@step
def _add_to_table(
    solved: Floats, width: int, cells: Ints, failures: Ints, groups: Ints, used: int, table: Floats
) -> int:
    """Add a leaf's values for every key. The table has a line for each group of cells in use."""
    stride, everyone = _padded(len(cells)), (1 << width) - 1
    for c in range(len(cells)):
        group, lane, line = cells[c] // LANES, cells[c] % LANES, 0
        while line < used and groups[line] != group:
            line += 1
        entries = table[line]
        if line == used:
            groups[line], used = group, used + 1
            for at in range(LANES * len(failures)):
                entries[at] = 0.0
        for key in range(len(failures)):
            passing = everyone - widen(failures[key])
            entries[np.uint64(LANES * key + lane)] += solved[np.uint64(passing * stride + c)]
    return used


@step
def look_up(entries: Floats, keys: Ints, out: Floats) -> None:
    """Add to each row's lanes the entry for its key."""
    for r in range(len(keys)):
        add_lanes(out, LANES * r, entries, LANES * widen(keys[r]), 1.0)
