"""Games small enough to list. Payoff ``c`` is that of the players whose bits are set in ``c``."""

from collections.abc import Sequence
from itertools import combinations
from math import factorial

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.shapley.sampler import Plan
from whyglass.models.output import Output

MOST_PLAYERS = 12


def require_players(count: int, cure: str) -> None:
    if not 1 <= count <= MOST_PLAYERS:
        raise ValueError(
            f"A game lists every coalition, so it takes 1 to {MOST_PLAYERS} players, not {count}. "
            + cure
        )


def _count(payoffs: Floats) -> int:
    return len(payoffs).bit_length() - 1


def shapley_values(payoffs: Floats) -> Floats:
    """Each player's exact value."""
    count = _count(payoffs)
    plan = Plan(np.ones((1, count), bool), len(payoffs), 0)
    present, _ = plan.coalitions(0, plan.size)
    inner = payoffs[present @ (1 << np.arange(count))]
    return plan.solve(inner, payoffs[:1], payoffs[-1]).values


def nth_order(count: int, number: int) -> list[int]:
    """The players' order of this number, counting as a dictionary would."""
    waiting, order = list(range(count)), []
    while waiting:
        place, number = divmod(number, factorial(len(waiting) - 1))
        order.append(waiting.pop(place))
    return order


def arrivals(payoffs: Floats, order: Sequence[int]) -> tuple[Ints, Floats]:
    """The coalitions that an order passes through, and by player what each adds on arriving."""
    path = np.cumsum([0, *(1 << player for player in order)])
    return path, np.diff(payoffs[path])[np.argsort(order)]


def marginals(payoffs: Floats, player: int) -> tuple[Ints, Floats, Ints]:
    """Each coalition that a player can join, what that adds, and in how many orders it happens."""
    count = _count(payoffs)
    joined = np.flatnonzero(np.arange(len(payoffs)) >> player & 1 == 0)
    joined = joined[np.argsort(np.bitwise_count(joined), kind="stable")]
    orders = np.array([factorial(size) * factorial(count - 1 - size) for size in range(count)])
    return joined, payoffs[joined | 1 << player] - payoffs[joined], orders[np.bitwise_count(joined)]


def twins(payoffs: Floats) -> list[tuple[int, int]]:
    """The pairs of players who add the same to every coalition that holds neither."""
    coalitions, found = np.arange(len(payoffs)), []
    for a, b in combinations(range(_count(payoffs)), 2):
        others = coalitions[coalitions & (1 << a | 1 << b) == 0]
        if _vanishes(payoffs[others | 1 << a] - payoffs[others | 1 << b], payoffs):
            found.append((a, b))
    return found


def dummies(payoffs: Floats) -> list[int]:
    """The players who add nothing to any coalition."""
    return [k for k in range(_count(payoffs)) if _vanishes(marginals(payoffs, k)[1], payoffs)]


def solo_game(payoffs: Floats) -> Floats:
    """The game in which each player always adds what it adds alone."""
    players = np.arange(_count(payoffs))
    present = np.arange(len(payoffs))[:, None] >> players & 1
    return present @ (payoffs[1 << players] - payoffs[0])


def model_payoffs(context: Context, row: Table, output: Output, player_of: Ints) -> Floats:
    """The mean output with a coalition's columns from the row and the rest from the background.

    ``player_of`` gives each column's player.
    """
    if context.follows_cover:
        raise ValueError("A game takes absent columns from rows. Pass rows as the background.")
    size, pool = len(context.background), context.background.stack(row)
    coalitions, step = np.arange(2 << player_of.max()), max(1, pool.batch_size // size)
    means = []
    for part in np.split(coalitions, range(step, len(coalitions), step)):
        present = part[:, None, None] >> player_of & 1
        sources = np.where(present, size, np.arange(size)[:, None]).reshape(-1, pool.width)
        means.append(context.model.evaluate(pool.mix(sources), output).reshape(-1, size).mean(1))
    return np.concatenate(means)


def _vanishes(gaps: Floats, payoffs: Floats) -> bool:
    return bool(np.abs(gaps).max() <= 1e-12 * np.abs(payoffs).max())
