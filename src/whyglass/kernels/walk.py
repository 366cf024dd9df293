"""SHAP values one row at a time, at any depth, and a whole sweep for the price of two rows.

The walk skips a subtree once every background row fails a player that the row fails too. A sweep
changes one player, so each leaf has only two states: both are solved, and added over the runs of
stops that are in them.
"""

import numpy as np

from whyglass.arrays import Floats, Ints, Words
from whyglass.kernels.compiling import kernel, lowest_bit, step, widen
from whyglass.kernels.edges import Edges, adds_nothing, cell
from whyglass.kernels.leaves import solve_by_background, solve_by_cover
from whyglass.kernels.splits import ONE, goes_left
from whyglass.trees.format import Forest

ZERO = np.uint64(0)


@kernel
def add_by_walking(
    forest: Forest,
    edges: Edges,
    deepest: int,
    rows: Floats,
    swept: int,
    every_stop: Words,
    left_rows: Words,
    every_row: Words,
    each: float,
    wider_than: int,
    pairs: bool,
    weights: Floats,
    rules: Floats,
    out: Floats,
) -> None:
    """Add what the leaves of over ``wider_than`` players give.

    ``rows`` is rows by features and ``out`` rows by cells. Unless ``swept`` is -1, the rows are
    stops that differ in that player alone, with a bit each in ``every_stop``; ``out`` then has one
    more line, and gets each stop's difference from the one before.

    ``left_rows`` has, for each node, the background rows that go left, and ``every_row`` a bit for
    each; one row weighs ``each``. With no bits, absent players follow the cover.
    """
    size, words = deepest + 1, len(every_row)
    # By depth: who fails the edge's player, which background rows remain, which stops pass.
    row_failed = np.zeros(size, np.bool_)
    failing_rows, alive = np.zeros((size, words), np.uint64), np.zeros((size, words), np.uint64)
    passing_stops = np.zeros((size, len(every_stop)), np.uint64)
    path, swept_depth = np.zeros(size, np.int64), np.zeros(size, np.int64)
    # By slot.
    latest, players = np.zeros(size, np.int64), np.zeros(size, np.int64)
    fails, shares, gains = np.zeros(size, np.bool_), np.zeros(size), np.zeros(size)
    members, apart = np.zeros(size, np.int64), np.zeros(size)
    stops, remaining = np.zeros(len(every_stop), np.uint64), np.zeros(words, np.uint64)
    for w in range(words):
        alive[0, w] = every_row[w]
    for w in range(len(every_stop)):
        passing_stops[0, w] = every_stop[w]

    start = 0
    while start < len(edges):  # one side of a tree at a time, while it is in the cache
        stop = start + edges[start].end
        for r in range(len(rows) if swept < 0 else 1):
            e, top = start, 0
            while e < stop:
                edge = edges[e]
                if adds_nothing(edge, wider_than):
                    e += edge.end
                    continue
                depth, earlier, node = np.uint64(edge.depth), np.uint64(edge.previous), edge.node
                while top >= edge.depth:
                    latest[edges[path[top]].slot] = edges[path[top]].previous
                    top -= 1
                top, path[depth], latest[edge.slot] = edge.depth, e, depth
                above = depth - ONE

                if edge.player == swept:
                    before, after = passing_stops[earlier], passing_stops[depth]
                    failed = _narrow_stops(forest, node, edge.left, rows, before, after)
                    swept_depth[depth] = depth
                else:
                    left = goes_left(forest, node, rows[r, forest.feature[node]])
                    failed = row_failed[earlier] | (left != edge.left)
                    swept_depth[depth] = swept_depth[above]
                row_failed[depth] = failed

                flip, ruled_out = ~ZERO if edge.left else ZERO, ~ZERO if failed else ZERO
                any_alive = np.uint64(words == 0 and not (failed and edge.share == 0))
                for w in range(words):
                    failing = failing_rows[earlier, w] | (left_rows[node, w] ^ flip)
                    failing_rows[depth, w] = failing
                    alive[depth, w] = alive[above, w] & ~(failing & ruled_out)
                    any_alive |= alive[depth, w]
                e += 1 if any_alive else edge.end
                if edge.end > 1 or not any_alive:
                    continue

                width, moving = widen(edge.width), swept_depth[depth]
                for slot in range(width):
                    last = np.uint64(latest[slot])
                    own = edges[np.uint64(path[last])]
                    players[slot], shares[slot], fails[slot] = (
                        own.player,
                        own.share,
                        row_failed[last],
                    )
                # In the second state the swept player fails, and rules out more of the background.
                for state in range(2 if moving and not row_failed[moving] else 1):
                    for w in range(words):
                        remaining[w] = alive[depth, w] & ~(
                            failing_rows[moving, w] * np.uint64(state)
                        )
                    if state:
                        fails[edges[path[moving]].slot] = True
                    if words:
                        pair_cells = out[r, : out.shape[1] * pairs]
                        solve_by_background(
                            edge.value * each, width, fails, failing_rows, latest, remaining,
                            weights, gains, players, pair_cells, members, apart,
                        )  # fmt: skip
                    else:
                        solve_by_cover(edge.value, width, fails, shares, rules, gains)
                    if moving and not row_failed[moving]:
                        for w in range(len(stops)):
                            stops[w] = passing_stops[moving, w] ^ (every_stop[w] * np.uint64(state))
                        _add_over_runs(stops, width, players, gains, out)
                    else:
                        for slot in range(width):
                            out[r, cell(players[slot], players[slot], pairs)] += gains[slot]
        start = stop


@step
def _narrow_stops(
    forest: Forest, node: int, left: bool, rows: Floats, before: Words, after: Words
) -> bool:
    """Keep the stops that take this side of the node. Return whether none is left."""
    feature, any_left = forest.feature[node], ZERO
    for w in range(len(before)):
        waiting, kept = before[w], ZERO
        while waiting:
            bit = lowest_bit(waiting)
            passes = goes_left(forest, node, rows[64 * w + bit, feature]) == left
            kept |= np.uint64(passes) << np.uint64(bit)
            waiting &= waiting - ONE
        after[w] = kept
        any_left |= kept
    return any_left == ZERO


@step
def _add_over_runs(stops: Words, width: int, players: Ints, gains: Floats, out: Floats) -> None:
    """Add the gains where each run of stops begins, and take them away where it ends."""
    carry, sign = ZERO, 1.0
    for w in range(len(stops)):
        turns = stops[w] ^ ((stops[w] << ONE) | carry)
        carry = stops[w] >> np.uint64(63)
        while turns:
            line = out[64 * w + lowest_bit(turns)]
            for slot in range(width):
                line[np.uint64(players[slot])] += sign * gains[slot]
            turns, sign = turns & (turns - ONE), -sign
