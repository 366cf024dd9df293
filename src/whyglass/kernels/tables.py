"""SHAP values of many rows at leaves with few players, by looking them up.

What a leaf gives a row depends only on which of its players the row fails, so one transform over
subsets solves the leaf for every row there can be. Neighbouring leaves share a table, keyed by the
failures above them and the tests among them. A row then costs one lookup for each such block.
"""

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.kernels.codes import mark_failures, same_test
from whyglass.kernels.compiling import LANES, add_lanes, count_bits, kernel, step, widen
from whyglass.kernels.edges import Edges, cell
from whyglass.kernels.lookups import GROUP, KEYS, START, TOGETHER, look_up_lines
from whyglass.trees.format import Forest

MOST_BITS = 12
WAITING_BLOCKS = 32  # whose lookups are made together


@kernel
def add_from_tables(
    forest: Forest,
    edges: Edges,
    deepest: int,
    rows: Ints,
    background: Ints,
    widest: int,
    key_bits: int,
    pairs: bool,
    weights: Floats,
    out: Floats,
) -> None:
    """Add what the leaves of at most ``widest`` players give.

    ``rows`` and ``background`` are codes, features by rows; an empty background means following
    the cover. ``out`` is groups of cells by rows by ``LANES``. Leaves share a table while its key
    fits in ``key_bits``.
    """
    most_cells = widest * (widest + 1) // 2 if pairs else widest
    path, tests = np.empty(deepest + 1, np.int64), np.empty(widest, np.int64)
    row_failures = np.zeros((deepest + widest + 1, rows.shape[1]), np.uint16)
    background_failures = np.zeros((deepest + 1, background.shape[1]), np.uint16)
    key_failures = np.zeros((deepest + 1, 1 << widest), np.uint16)
    worth, solved = np.empty(1 << widest), np.empty((most_cells + LANES) << widest)
    cells, waiting = np.empty(most_cells, np.int64), np.empty(TOGETHER, np.int64)
    players, shares = np.empty(widest, np.int64), np.empty(widest)
    row_keys = np.zeros((WAITING_BLOCKS, rows.shape[1]), np.uint16)
    lines = np.empty((WAITING_BLOCKS * most_cells + 1, 3), np.int64)
    room = WAITING_BLOCKS * TOGETHER * LANES << max(key_bits, 6)
    entries = np.empty(room + (most_cells * LANES << widest))

    e = block = block_end = keys = above = count = first_line = used = 0
    lines[0, START] = 0
    while e < len(edges):
        edge = edges[e]
        if edge.width > widest:
            e += edge.end
            continue
        depth, node, left, slot = edge.depth, widen(edge.node), edge.left, widen(edge.slot)
        path[depth] = e
        before, after = background_failures[depth - 1], background_failures[depth]
        mark_failures(forest, node, left, background[forest.feature[node]], before, after, slot)
        if e < block_end:
            bit = above + _find_test(forest, tests, count, node)
            before, after = key_failures[depth - 1], key_failures[depth]
            for key in range(keys):
                after[key] = before[key] | ((((key >> bit) & 1) == left) << slot)
        else:
            above = widen(edge.width)
            most = (widest if edge.end <= 3 else key_bits) - above
            count = _list_tests(forest, edges[e + 1 : e + edge.end], most, tests)
            # The edge's own failures, and where a block begins, a bit for each of its tests.
            for k in range(max(count, 0) + 1):
                at, side, bit = (tests[k - 1], True, above + k - 1) if k else (node, left, slot)
                before = row_failures[depth + k - 1]
                after = row_keys[block] if k == count else row_failures[depth + k]
                mark_failures(forest, at, side, rows[forest.feature[at]], before, after, bit)
            if count >= 0:
                block_end, keys, first_line = e + edge.end, 1 << (above + count), used
                for key in range(keys):
                    key_failures[depth, key] = key & ((1 << above) - 1)
        if edge.end == 1 and edge.value != 0:
            width = widen(edge.width)
            for d in range(1, depth + 1):
                own = edges[path[d]]
                players[own.slot], shares[own.slot] = own.player, own.share
            _coalition_worths(edge.value, width, shares, background_failures[depth], worth)
            filled = cells[: _solve_leaf(worth, width, players, pairs, weights, cells, solved)]
            failures = key_failures[depth, :keys]
            used = _add_to_lines(solved, width, filled, failures, lines, first_line, used, entries)
        e += 1
        if e == block_end:
            for line in range(first_line, used):
                lines[line, KEYS] = block
            block += 1
            if block == WAITING_BLOCKS or lines[used, START] > room:
                look_up_lines(lines[:used], entries, row_keys, waiting, out)
                block = used = 0
    look_up_lines(lines[:used], entries, row_keys, waiting, out)


@step
def _list_tests(forest: Forest, edges: Edges, most: int, tests: Ints) -> int:
    """List a node for each distinct test of these edges. Return how many, or -1 over ``most``."""
    count = 0
    for e in range(len(edges)):
        if edges[e].left and _find_test(forest, tests, count, widen(edges[e].node)) == count:
            if count >= most:
                return -1
            tests[count] = edges[e].node
            count += 1
    return count


@step
def _find_test(forest: Forest, tests: Ints, count: int, node: int) -> int:
    at = 0
    while at < count and not same_test(forest, tests[at], node):
        at += 1
    return at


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
def _add_to_lines(
    solved: Floats,
    width: int,
    cells: Ints,
    failures: Ints,
    lines: Ints,
    first: int,
    used: int,
    entries: Floats,
) -> int:
    """Add a leaf's values for every key to its block's lines, ``lines[first:used]``.

    Return where they end now. The line after the last says where free entries start.
    """
    stride, everyone = _padded(len(cells)), (1 << width) - 1
    for c in range(len(cells)):
        group, lane, line = cells[c] // LANES, cells[c] % LANES, first
        while line < used and lines[line, GROUP] != group:
            line += 1
        table = entries[lines[line, START] :]
        if line == used:
            lines[line, GROUP], used = group, used + 1
            lines[used, START] = lines[line, START] + LANES * len(failures)
            for at in range(LANES * len(failures)):
                table[at] = 0.0
        for key in range(len(failures)):
            passing = everyone - widen(failures[key])
            table[np.uint64(LANES * key + lane)] += solved[np.uint64(passing * stride + c)]
    return used
