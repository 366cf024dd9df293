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
    members: Ints,
    apart: Floats,
) -> None:
    """Absent players come from background rows.

    A background row is alive if it fails no player that the row fails. The leaf is then reached
    when the players that it fails are present and those that the row fails are absent. Rows that
    fail the same players are counted together. ``failing_rows[latest[slot]]`` has a bit for each
    row that fails the slot. Unless ``pair_cells`` is empty, interactions are added to it.
    ``members`` and ``apart`` are room for a number for each slot.
    """
    absent = 0
    for slot in range(width):
        gains[slot] = apart[slot] = 0.0
        absent += fails[slot]
    loss = both_absent = 0.0
    for w in range(len(alive)):
        remaining = alive[w]
        while remaining:
            first = remaining & (~remaining + ONE)
            alike, present = remaining, 0
            for slot in range(width):
                failing = failing_rows[np.uint64(latest[slot]), w]
                needed = (failing & first) != 0
                alike &= failing if needed else ~failing
                members[np.uint64(present)] = slot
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
            if len(pair_cells):
                both_absent += worth * weights[present, max(absent - 2, 0)]
                _add_present(worth, absent, members[:present], weights, players, apart, pair_cells)
    for slot in range(width):
        gains[slot] -= loss * fails[slot]
    # Every background row has the same absent players, so their pairs are added once.
    for slot in range(width if len(pair_cells) else 0):
        for other in range(width if fails[slot] else 0):
            amount = both_absent * (other < slot) if fails[other] else -apart[other]
            pair_cells[cell(players[slot], players[other], True)] += amount


@step
def _add_present(
    worth: float,
    absent: int,
    members: Ints,
    weights: Floats,
    players: Ints,
    apart: Floats,
    pair_cells: Floats,
) -> None:
    """Add the pairs of present players, and to ``apart`` what each loses with any absent one."""
    together = worth * weights[max(len(members) - 2, 0), absent]
    alone = worth * weights[max(len(members) - 1, 0), max(absent - 1, 0)]
    for k, slot in enumerate(members):
        apart[slot] += alone
        for other in members[:k]:
            pair_cells[cell(players[slot], players[other], True)] += together
