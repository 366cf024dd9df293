"""What one leaf gives one row, for any number of players.

Both solvers write a value for each slot into ``gains``.
"""

import numpy as np

from whyglass.arrays import Bools, Floats, Ints, Words
from whyglass.kernels.compiling import count_bits, step
from whyglass.kernels.edges import cell
from whyglass.kernels.quadrature import failing_slope, passing_slope
from whyglass.kernels.splits import ONE


@step
def solve_by_cover(
    value: float, width: int, fails: Bools, shares: Floats, rules: Floats, gains: Floats
) -> None:
    """Absent players pass in proportion to the training cover."""
    points = (width + 1) // 2
    for slot in range(width):
        gains[slot] = 0.0
    for q in range(points):
        t, product = rules[points, 0, q], value * rules[points, 1, q]
        for slot in range(width):
            product *= shares[slot] * (1 - t) + (0.0 if fails[slot] else t)
        loss = failing_slope(t)
        for slot in range(width):
            slope = passing_slope(shares[slot], t)
            gains[slot] += product * (loss if fails[slot] else slope)


@step
def solve_by_background(
    value: float,
    width: int,
    fails: Bools,
    failing_rows: Words,
    latest: Ints,
    alive: Words,
    weights: Floats,
    gains: Floats,
    players: Ints,
    pair_cells: Floats,
) -> None:
    """Absent players come from background rows.

    A background row is alive if it fails no player that the row fails. The leaf is then reached
    when the players that it fails are present and those that the row fails are absent. Rows that
    fail the same players are counted together. ``failing_rows[latest[slot]]`` has a bit for each
    row that fails the slot. Unless ``pair_cells`` is empty, interactions are added to it.
    """
    absent = 0
    for slot in range(width):
        gains[slot] = 0.0
        absent += fails[slot]
    loss = 0.0
    for w in range(len(alive)):
        remaining = alive[w]
        while remaining:
            first = remaining & (~remaining + ONE)
            alike, present = remaining, 0
            for slot in range(width):
                failing = failing_rows[np.uint64(latest[slot]), w]
                needed = (failing & first) != 0
                alike &= failing if needed else ~failing
                present += needed
            remaining ^= alike
            worth = value * count_bits(alike)
            if absent:
                loss += worth * weights[absent - 1, present]
            if present:
                gain = worth * weights[present - 1, absent]
                for slot in range(width):
                    needed = (failing_rows[np.uint64(latest[slot]), w] & first) != 0
                    gains[slot] += gain * needed
            for slot in range(width if len(pair_cells) else 0):
                if not (fails[slot] or failing_rows[latest[slot], w] & first):
                    continue
                for other in range(slot):
                    if fails[other] or failing_rows[latest[other], w] & first:
                        out_of = np.int64(fails[slot]) + fails[other]
                        weight = weights[present - 2 + out_of, absent - out_of]
                        at = cell(players[slot], players[other], True)
                        pair_cells[at] += worth * (-weight if out_of == 1 else weight)
    for slot in range(width):
        gains[slot] -= loss * fails[slot]
