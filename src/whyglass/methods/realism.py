"""Whether an edited row has left the data, and which real rows are nearest to it.

Each number has a *standing* from 0 to 1 in its column: the mean of its rank and of its place in
the range, so that neither a long tail nor a crowd of equal values decides what is near.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from whyglass.arrays import Bools, Floats, Ints, Words
from whyglass.data.arguments import require_count
from whyglass.data.column import Column, plain_levels, value_text
from whyglass.data.table import Table
from whyglass.methods.context import Context

# Standings are stored in a byte, which keeps a pass over a million rows short.
BINS = 250
ABSENT = 255
# Nearness to a number is tried at this many reaches, up to this gap in standings.
REACHES = 5
WIDEST = 0.6
# A combination is odd if unrelated columns would give it this many rows, and it has far fewer.
EXPECTED_ROWS = 6
RARITY = 1000
MOST_COMBINATIONS = 3
RANGE_ALARMS = 0.005
TAIL = 10


@dataclass(frozen=True)
class Oddity:
    """One way in which a row is unlike the data. ``columns`` are positions."""

    kind: Literal["range", "level", "combination"]
    columns: tuple[int, ...]
    text: str


def oddities(context: Context, row: Table, edited: Iterable[int] | None = None) -> list[Oddity]:
    """How a row has left the data; empty for one that could be real.

    With ``edited``, only what involves the columns at those positions is looked at. The cells
    that a wide sparse row does not store are taken to be ordinary.
    """
    filled = row.filled_columns().tolist()
    asked = filled if edited is None else sorted(set(edited))
    profiles = {j: profile(context, j) for j in sorted({*filled, *asked})}
    cells = {j: row.cell(j) for j in profiles}
    found = [oddity for j in asked if (oddity := profiles[j].oddity(j, cells[j], row.width))]
    outside = {oddity.columns[0] for oddity in found}
    asked = [j for j in asked if j not in outside]
    return found + _combinations(profiles, cells, asked, outside) if asked else found


def nearest_rows(context: Context, row: Table, count: int = 5) -> Ints:
    """The positions in X of the ``count`` rows most like this one, the nearest first.

    Distance is a sum over columns: the gap between standings, or 1 where levels differ or just
    one of the two is missing. Equal distances go by position. In a wide sparse matrix, a gap is a
    share of the column's largest size.
    """
    require_count("n", count)
    if row.is_wide_sparse:
        return np.argsort(_sparse_distances(context, row), kind="stable")[:count]
    pairs = [(profile(context, j), row.cell(j)) for j in range(row.width)]
    rough = np.zeros(len(context.table), np.int32)
    for known, cell in pairs:
        rough += known.rough_distances(cell)
    count = min(count, len(rough))
    # Rounding to bins moves each column's distance by less than one.
    close = np.flatnonzero(rough <= np.partition(rough, count - 1)[count - 1] + 2 * len(pairs))
    exact = np.sum([known.distances(cell, close) for known, cell in pairs], axis=0)
    return close[np.argsort(exact, kind="stable")[:count]]


class _Levels:
    def __init__(self, column: Column) -> None:
        self.column = column
        codes, levels = pd.factorize(column.values)
        self.codes = codes.astype(np.min_scalar_type(-len(levels) - 2))
        self.code_of = {level: k for k, level in enumerate(plain_levels(levels))} | {None: -1}
        # The share of rows alone in their level is the chance that the next row has a new one.
        alone = np.count_nonzero(np.bincount(codes + 1)[1:] == 1)
        self.open_ended = alone > max(2, 0.01 * len(codes))

    def oddity(self, position: int, cell: Any, width: int) -> Oddity | None:
        if cell is None:
            return _missing(self.column, position)
        if cell in self.code_of or self.open_ended:
            return None
        return Oddity("level", (position,), f"No real row has {self.phrase(cell)}.")

    def phrase(self, cell: Any) -> str:
        return _phrase(self.column, cell, "=")

    def neighbours(self, cell: Any, reaches: Floats) -> list[Bools]:
        return [self.codes == self.code_of.get(cell, -2)]

    def rough_distances(self, cell: Any) -> Ints:
        return (self.codes != self.code_of.get(cell, -2)) * np.uint8(BINS)

    def distances(self, cell: Any, rows: Ints) -> Floats:
        return (self.codes[rows] != self.code_of.get(cell, -2)).astype(np.float64)


class _Numbers:
    def __init__(self, column: Column) -> None:
        self.column = column
        order = np.argsort(column.numbers)
        rising = column.numbers[order]
        ordered = rising[np.isfinite(rising)]
        self.knots = np.unique(ordered[np.linspace(0, len(ordered) - 1, 1001).astype(int)])
        ranks = np.searchsorted(ordered, self.knots) + np.searchsorted(ordered, self.knots, "right")
        self.heights = (_unit(ranks) + _unit(self.knots)) / 2
        self.bins = np.empty(len(order), np.uint8)
        # In order, interpolation needs no search.
        self.bins[order] = np.nan_to_num(np.round(self.standings(rising) * BINS), nan=ABSENT)
        lowest, highest = ordered[:TAIL], ordered[-TAIL:]
        self.tails = lowest[-1] - lowest.mean(), highest.mean() - highest[0]
        self.count = len(ordered)

    def standings(self, numbers: Floats) -> Floats:
        return np.where(np.isnan(numbers), np.nan, np.interp(numbers, self.knots, self.heights))

    def oddity(self, position: int, cell: Any, width: int) -> Oddity | None:
        if cell is None:
            return _missing(self.column, position)
        number, (low, high) = self.column.place(cell), self.knots[[0, -1]]
        # In a small table, the next real row often sets a record. Allow what an exponential tail
        # would need to keep that within RANGE_ALARMS.
        slack = max(0.0, np.log(2 * width / (RANGE_ALARMS * self.count)))
        if low - slack * self.tails[0] <= number <= high + slack * self.tails[1]:
            return None
        if number in self.column.numbers:  # an infinity that the data holds too
            return None
        side, end, limit = ("below", "lowest", low) if number < low else ("above", "highest", high)
        text = (
            f"{self.column.label} = {value_text(cell)} is {side} the {end} in the data, "
            f"{value_text(self.column.from_number(limit))}."
        )
        return Oddity("range", (position,), text)

    def phrase(self, cell: Any) -> str:
        return _phrase(self.column, cell, "=" if len(self.knots) <= 2 else "near")

    def neighbours(self, cell: Any, reaches: Floats) -> list[Bools]:
        if cell is None:
            return [self.bins == ABSENT]
        gaps = self.rough_distances(cell)
        return [gaps <= int(reach * BINS) for reach in reaches]

    def rough_distances(self, cell: Any) -> Ints:
        absent = self.bins == ABSENT
        if cell is None:
            return ~absent * np.uint8(BINS)
        own = np.uint8(np.round(self._standing(cell) * BINS))
        gaps = np.maximum(self.bins, own) - np.minimum(self.bins, own)
        gaps[absent] = BINS
        return gaps

    def distances(self, cell: Any, rows: Ints) -> Floats:
        standings = self.standings(self.column.numbers[rows])
        if cell is None:
            return (~np.isnan(standings)).astype(np.float64)
        return np.nan_to_num(np.abs(standings - self._standing(cell)), nan=1.0)

    def _standing(self, cell: Any) -> float:
        return float(np.interp(self.column.place(cell), self.knots, self.heights))


_Profile = _Levels | _Numbers


def profile(context: Context, position: int) -> _Profile:
    """What is learned of a column, once. A live view can ask for them one at a time, ahead."""
    column = context.column(position)
    kind = _Levels if column.kind == "level" else _Numbers
    return context.cached(("realism", position), lambda: kind(column))


def _sparse_distances(context: Context, row: Table) -> Floats:
    cells = context.table.native
    values = np.nan_to_num(cells.data.astype(np.float64), posinf=0, neginf=0)
    own = np.nan_to_num(row.native.toarray()[0].astype(np.float64), posinf=0, neginf=0)
    sizes = np.abs(own)
    np.maximum.at(sizes, cells.indices, np.abs(values))
    sizes[sizes == 0] = 1
    # What each stored cell adds to the distance of an empty row.
    beside = own[cells.indices]
    added = (np.abs(values - beside) - np.abs(beside)) / sizes[cells.indices]
    return sparse.csr_array((added, cells.indices, cells.indptr), cells.shape).sum(axis=1)


def _phrase(column: Column, cell: Any, relation: str) -> str:
    return f"{column.label} {'missing' if cell is None else f'{relation} {value_text(cell)}'}"


def _missing(column: Column, position: int) -> Oddity | None:
    text = f"{column.label} is never missing in the data."
    return None if column.has_missing else Oddity("level", (position,), text)


def _combinations(
    profiles: dict[int, _Profile], cells: dict[int, Any], asked: list[int], outside: set[int]
) -> list[Oddity]:
    """Pairs of values that are each common, near which real rows are all but absent."""
    total, columns = len(profiles[asked[0]].column.values), list(profiles)
    # The least reach is the margin that real rows are given. Sparser data needs more.
    reaches = np.geomspace(np.clip(0.8 * np.sqrt(len(cells) / total), 0.1, 0.2), WIDEST, REACHES)
    near = np.array([_packed(profiles[j].neighbours(cells[j], reaches)) for j in columns])
    counts = _count(near)
    # More pairs give chance more openings to leave one empty.
    enough = EXPECTED_ROWS + np.log(len(cells) ** 2)
    open_columns = np.array([j not in outside for j in columns]) & (counts[:, 0] > 0)
    suspects = []
    for a in np.searchsorted(columns, asked).tolist():
        if not open_columns[a]:
            continue
        open_columns[a] = False
        most = counts[a, -1] * counts[:, -1] / total
        possible = (most >= enough) & (_count(near[a, 0] & near[:, 0]) * RARITY <= most)
        for b in np.flatnonzero(open_columns & possible).tolist():
            seen = _count(near[a, :, None] & near[b])
            expected = np.outer(counts[a], counts[b]) / total
            strength = expected[seen * RARITY <= expected].max(initial=0)
            if strength >= enough:
                suspects.append(
                    (-strength, columns[min(a, b)], columns[max(a, b)], int(seen[0, 0]))
                )
    found = []
    for _, a, b, rows in sorted(suspects)[:MOST_COMBINATIONS]:
        who = {0: "No real row has", 1: "Only one real row has"}.get(rows)
        both = f"{profiles[a].phrase(cells[a])} together with {profiles[b].phrase(cells[b])}"
        found.append(
            Oddity("combination", (a, b), f"{who or f'Only {rows} real rows have'} {both}.")
        )
    return found


def _packed(masks: list[Bools]) -> Words:
    """A set of rows as bits, for each reach. A level has one set for all."""
    bits = np.zeros((REACHES, -(-len(masks[0]) // 64) * 8), np.uint8)
    bits[:, : -(-len(masks[0]) // 8)] = [np.packbits(mask) for mask in masks]
    return bits.view(np.uint64)


def _count(bits: Words) -> Ints:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)


def _unit(increasing: Any) -> Floats:
    return (increasing - increasing[0]) / (np.ptp(increasing) or 1)
