"""Shapley values of any function, by enumerating coalitions or by walking random orders.

The game is an average over references (background rows, or one blank text or image). Against each
reference only the players that differ from it matter. A walk adds those players one at a time in a
random order and then in its reverse; each player is credited with the change that it causes, so
sums are exact and a player that the function ignores gets exactly zero.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import comb

from whyglass.arrays import Bools, Floats, Ints

ENUMERATION_LIMIT = 2**16
DEFAULT_BUDGETS = (10_000, 40_000)
FEWEST_WALKS = 4
# The spread between walks is measured on the references that have several; fewer is too noisy.
FEWEST_REPEATED = 12


class Estimate(NamedTuple):
    values: Floats
    stderr: Floats


class Plan:
    """The coalitions to evaluate for one explained input.

    Parameters
    ----------
    differs
        References by players: where the input differs from the reference.
    budget
        The most evaluations to ask for, counting that of the input itself. By default, all
        coalitions where there are at most 65,536, and otherwise between 10,000 and 40,000.
    seed
        Plans with one seed share their random orders, so estimates for similar inputs move
        together rather than jitter. With one reference, a larger budget begins with the walks of
        a smaller one.
    names
        A number for each player, on which its draws depend; by default its position.

    Attributes
    ----------
    size
        The number of coalitions. The empty and full ones are not among them.
    exact
        Whether every coalition that matters is evaluated.
    """

    def __init__(
        self, differs: Bools, budget: int | None, seed: int, names: Ints | None = None
    ) -> None:
        self._shape = differs.shape
        self.names = np.arange(differs.shape[1]) if names is None else names
        self._players = np.flatnonzero(differs.any(axis=0))
        self._counts = differs.sum(axis=1)
        rng = np.random.default_rng(seed)
        self._enumerated, self._walks = _allocate(
            self._counts, budget, rng.permutation(len(differs))
        )
        self.exact = bool(self._enumerated.all())

        # A run is the coalitions of one enumerated reference, or of one walk.
        listed = np.flatnonzero(self._enumerated)
        rounds, walked = np.nonzero(np.arange(self._walks.max())[:, None] < self._walks)
        self._reference = np.concatenate([listed, walked])
        self._first_walk = len(listed)
        lengths = np.concatenate(
            [_all_cost(self._counts[listed]), _walk_cost(self._counts[walked])]
        )
        self._starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
        self.size = int(self._starts[-1])

        # Each player's place in its run's order. Those that do not differ share the next place,
        # and those that differ from no reference share a last column too.
        counts = self._counts[self._reference]
        runs, players = np.nonzero(differs[:, self._players][self._reference])
        draws = _draws(
            int(rng.integers(2**63)),
            np.concatenate([np.zeros_like(listed), rounds])[runs],
            self._reference[runs],
            self.names[self._players[players]],
        )
        order = np.argsort(runs << 32 | draws * (runs >= self._first_walk), kind="stable")
        self._places = np.repeat(counts.astype(np.int32)[:, None], len(self._players) + 1, axis=1)
        self._places[runs, players[order]] = np.arange(len(runs)) - (counts.cumsum() - counts)[runs]
        self._slots = np.full(self._shape[1], len(self._players))
        self._slots[self._players] = np.arange(len(self._players))

    def coalitions(self, start: int, stop: int, among: Ints | None = None) -> tuple[Bools, Ints]:
        """Which players each coalition takes from the input, and its reference for the rest.

        ``among`` lists, for each reference, the players to answer for; by default all.
        """
        numbers = np.arange(start, min(stop, self.size))
        runs = np.searchsorted(self._starts, numbers, side="right") - 1
        step = (numbers - self._starts[runs] + 1).astype(np.int32)[:, None]
        reference = self._reference[runs]
        span = slice(runs[0], runs[-1] + 1) if len(runs) else slice(0, 0)
        slots = self._slots[None] if among is None else self._slots[among[self._reference[span]]]
        places = np.take_along_axis(self._places[span], slots, axis=1)[runs - span.start]
        split = int(np.searchsorted(runs, self._first_walk))
        listed = (step[:split] >> np.minimum(places[:split], 31)) & 1 == 1
        # The reversed walk's coalitions are the complements of the forward walk's.
        inner = self._counts[reference[split:], None] - 1
        reverse = step[split:] > inner
        walked = (places[split:] < step[split:] - reverse * inner) != reverse
        return np.concatenate([listed, walked]), reference

    def solve(self, outputs: Floats, empty: Floats, full: float) -> Estimate:
        """The values, from the function at each coalition, each reference and the input."""
        credit = np.zeros(self._places.shape)
        counts = self._counts[self._reference]
        is_walk = np.arange(len(counts)) >= self._first_walk
        for walk, count in {*zip(is_walk.tolist(), counts.tolist(), strict=True)}:
            runs = np.flatnonzero((is_walk == walk) & (counts == count))
            length = self._starts[runs[0] + 1] - self._starts[runs[0]]
            inner = outputs[self._starts[runs, None] + np.arange(length)]
            solver = _from_walks if walk else _from_all
            credit[runs, :count] = solver(inner, empty[self._reference[runs]], full, count)
        credit = np.take_along_axis(credit, self._places[:, :-1], axis=1)

        sampled = ~self._enumerated
        total = credit[: self._first_walk].sum(axis=0)
        variance = np.zeros_like(total)
        if not self.exact:
            walks, walked = credit[self._first_walk :], self._reference[self._first_walk :]
            if (self._walks > 1).sum() >= min(FEWEST_REPEATED, int(sampled.sum())):
                estimate, variance = _over_all(walks, walked)
            else:
                estimate, variance = _over_some(walks, full - empty[walked], full - empty[sampled])
            total += estimate
        values, stderr = np.zeros((2, self._shape[1]))
        values[self._players] = total / self._shape[0]
        stderr[self._players] = np.sqrt(variance) / self._shape[0]
        return Estimate(values, stderr)


def _draws(seed: int, *keys: Ints) -> Ints:
    """32 random bits for each combination of keys, whatever others are drawn (SplitMix64)."""
    state = np.full(len(keys[0]), seed, np.uint64)
    for key in keys:
        state += (key.astype(np.uint64) + 1) * 0x9E3779B97F4A7C15
        state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9
        state = (state ^ state >> 27) * 0x94D049BB133111EB
        state ^= state >> 31
    return (state >> 32).astype(np.int64)


def _all_cost(counts: Ints) -> Floats:
    return np.maximum(2.0 ** np.minimum(counts, 62) - 2, 0)


def _walk_cost(counts: Ints) -> Floats:
    return 2.0 * np.maximum(counts - 1, 0)


def _allocate(counts: Ints, budget: int | None, order: Ints) -> tuple[Bools, Ints]:
    """Which references to enumerate, and how many walks to give each of the others."""
    whole, walk = _all_cost(counts), _walk_cost(counts)
    if whole.sum() < (ENUMERATION_LIMIT if budget is None else budget):
        return np.ones(len(counts), bool), np.zeros(len(counts), int)
    least = 1 + FEWEST_WALKS * walk.max()
    if budget is None:
        budget = int(max(np.clip(1 + 2 * walk.sum(), *DEFAULT_BUDGETS), 2 * least))
    if budget < least:
        raise ValueError(
            f"A budget of {budget} is too small to estimate {counts.max()} values and their "
            f"errors. Give at least {min(least, 1 + whole.sum()):.0f}."
        )

    # Once all can have two walks, enumerate those for which that costs no more than their share.
    spare, enumerated = budget - 1.0, whole == 0
    rounds = spare / walk.sum()
    while rounds >= 2 and (cheap := (whole <= rounds * walk) & ~enumerated).any():
        enumerated |= cheap
        spare -= whole[cheap].sum()
        rounds = spare / walk[~enumerated].sum()
    order = order[~enumerated[order]]
    walks = np.where(enumerated, 0, int(rounds))
    walks[order[np.cumsum(walk[order]) <= spare - walks @ walk]] += 1
    return enumerated, walks


def _from_all(inner: Floats, empty: Floats, full: float, count: int) -> Floats:
    """Exact values; coalition ``c`` holds the players whose bits are set in ``c``."""
    values = np.zeros((len(inner), count))
    if count == 0:
        return values
    worth = np.column_stack([empty, inner, np.full(len(inner), full)])
    weights = 1 / (count * comb(count - 1, np.bitwise_count(np.arange(2 ** (count - 1)))))
    for player in range(count):
        halves = worth.reshape(len(worth), -1, 2, 2**player)
        gains = (halves[:, :, 1] - halves[:, :, 0]).reshape(len(worth), -1)
        values[:, player] = (gains * weights).sum(axis=1)
    return values


def _from_walks(inner: Floats, empty: Floats, full: float, count: int) -> Floats:
    """The credit of the player at each place, averaged over the two directions."""
    ends = np.full(len(inner), full)
    forward = np.column_stack([empty, inner[:, : count - 1], ends])
    backward = np.column_stack([ends, inner[:, count - 1 :], empty])
    return (np.diff(forward) - np.diff(backward)) / 2


def _over_all(credit: Floats, reference: Ints) -> tuple[Floats, Floats]:
    """The total over references that all have a walk, and its variance."""
    _, group, walks = np.unique(reference, return_inverse=True, return_counts=True)
    means, squares = np.zeros((2, len(walks), credit.shape[1]))
    np.add.at(means, group, credit / walks[group, None])
    np.add.at(squares, group, (credit - means[group]) ** 2)
    repeated = walks > 1
    spread = squares[repeated] / (walks[repeated, None] - 1)
    variance = (spread / walks[repeated, None]).sum(axis=0) + spread.mean(axis=0) * (
        ~repeated
    ).sum()
    return means.sum(axis=0), variance


def _over_some(credit: Floats, gaps: Floats, all_gaps: Floats) -> tuple[Floats, Floats]:
    """The total over references, and its variance, taking the walks as a sample of them.

    A walk's credits add up to its reference's gap to the input, which is known for every
    reference. Regressing on it removes the luck of the sample and keeps the sum exact.
    """
    centred = gaps - gaps.mean()
    spread = centred @ centred
    shift = all_gaps.mean() - gaps.mean()
    if spread > 1e-12 * (all_gaps @ all_gaps):
        shares, leverage = centred @ credit / spread, float(shift**2 / spread)
    else:
        size = np.abs(credit).sum(axis=0)
        shares = size / size.sum() if size.any() else np.full(len(size), 1 / len(size))
        leverage = 0.0
    residuals = credit - credit.mean(axis=0) - centred[:, None] * shares
    variance = (residuals**2).sum(axis=0) / (len(credit) - 2) * (1 / len(credit) + leverage)
    if not leverage:
        variance += (shift * shares) ** 2
    return len(all_gaps) * (credit.mean(axis=0) + shift * shares), len(all_gaps) ** 2 * variance
