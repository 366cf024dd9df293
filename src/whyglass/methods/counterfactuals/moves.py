"""The values to which each column may move, and how large each move is.

A value is held as its *place*: a number itself, a date's milliseconds, or a level's position.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.data.column import MOST_STOPS, SAMPLE, Column, plain
from whyglass.data.rounding import FEW_VALUES
from whyglass.data.sampling import sample_rows
from whyglass.data.table import Table
from whyglass.methods.context import Context

MOST_LEVELS = 5000
_TIME_GRAINS = [86_400_000, 3_600_000, 60_000, 1000]
# Counted in grains back from a value: every one nearby, then ever wider apart.
_STEPS_BACK = np.unique(np.round(1.03 ** np.arange(1000)))


@dataclass(frozen=True)
class Values:
    """What a column holds, whichever row is being changed.

    Attributes
    ----------
    levels
        The level at each place; None for numbers and dates.
    grain
        The smallest step worth taking between ``places``; None where no other value may be used.
    spread
        The distance that counts as much as a change of level.
    """

    column: Column
    places: Floats
    levels: list[Any] | None = None
    ordered: bool = True
    grain: float | None = None
    spread: float = 1.0
    middle: float = 0.0

    def cells(self, places: Floats) -> Any:
        """The value at each place, in a form that a table takes for a column."""
        if self.levels is None:
            return self.column.from_numbers(places)
        return [self.levels[int(place)] for place in places.tolist()]

    def locate(self, cells: pd.Series) -> Floats:
        """The place of each cell; NaN where it is missing or an unknown level."""
        if self.levels is None:
            return self.column.to_numbers(cells)
        position = {level: float(k) for k, level in enumerate(self.levels)}
        return np.array([position.get(plain(cell), np.nan) for cell in cells])


@dataclass(frozen=True)
class Moves:
    """Where one column of one row may go. ``places`` never holds ``own``, which may be NaN."""

    values: Values
    own: float
    places: Floats

    @property
    def origin(self) -> float:
        """A value that is filled in is measured from the column's median."""
        return self.values.middle if np.isnan(self.own) else self.own

    def size(self, place: float) -> float:
        if self.values.levels is not None and not self.values.ordered:
            # Levels are in order of frequency, and a common one is the more useful answer.
            return 1 + place / len(self.values.levels)
        return abs(place - self.origin) / self.values.spread

    def smaller(self, place: float) -> list[float]:
        """Places from the row's own up to this one: a coarse run, and a fine one near the end."""
        if not self.values.ordered:
            return []
        reach = abs(place - self.origin)
        sign = np.sign(place - self.origin)
        along = (self.places - self.origin) * sign
        between = self.places[(along >= 0) & (along < reach)]
        grain = self.values.grain
        if grain is not None:
            steps = _STEPS_BACK[np.abs(between - place).min(initial=reach) / grain > _STEPS_BACK]
            fine = _rounded(place - sign * steps * grain, grain)
            usable = (fine - self.origin) * sign > grain / 1000
            usable &= (fine >= self.values.places[0]) & (fine <= self.values.places[-1])
            between = np.union1d(between, fine[usable])
        return between[:: -1 if sign < 0 else 1].tolist()


def free_columns(context: Context, fixed: Sequence[Hashable]) -> Ints:
    """The positions of the columns that could change and are not ``fixed``."""
    locked = map(context.table.position, [fixed] if isinstance(fixed, str) else fixed)
    return np.setdiff1d(changeable(context), list(locked)).astype(np.intp)


def allowed_moves(
    context: Context, row: Table, free: Ints, directions: Mapping[Hashable, str]
) -> dict[int, Moves]:
    """By position, each of the ``free`` columns that has somewhere to go."""
    table = context.table
    ways = {table.position(name): way for name, way in directions.items()}

    def values_of(j: int) -> Values:
        return context.cached(("counterfactual values", j), partial(_values, context.column(j)))

    for j, way in ways.items():
        name = table.names[j]
        if way not in ("up", "down"):
            raise ValueError(f"The direction of {name!r} must be 'up' or 'down', not {way!r}.")
        if not values_of(j).ordered:
            raise ValueError(
                f"The levels of {name!r} have no order, so it cannot move {way}. "
                "List it in fixed, or make it an ordered categorical."
            )
    moves = {}
    for j in free.tolist():
        values = values_of(j)
        cell = row.series(j)
        own = float(values.locate(cell)[0])
        places = values.places
        allowed = {"up": places > own, "down": places < own, None: places != own}[ways.get(j)]
        if values.levels is None and cell.dtype != np.float64:
            # A float32 cell and its shortest decimal are one value at two places.
            allowed &= places != values.locate(pd.Series([row.cell(j)]))[0]
        if allowed.any():
            moves[j] = Moves(values, own if np.isfinite(own) else np.nan, places[allowed])
    return moves


def changeable(context: Context) -> list[int]:
    """The columns that the model takes, less the one that stands for all those not offered."""
    joined = {context.table.width - 1} if context.hides_columns else set()
    return sorted(set(context.model.columns) - joined)


def has_order(column: Column) -> bool:
    """Whether a column can be said to move up or down."""
    if column.kind != "level":
        return True
    dtype = column.values.dtype
    return bool(getattr(dtype, "ordered", False)) or pd.api.types.is_bool_dtype(dtype)


def _values(column: Column) -> Values:
    if column.kind == "level":
        return _levels(column)
    finite = column.numbers[np.isfinite(column.numbers)]
    sample = finite[sample_rows(len(finite), SAMPLE, 0)]
    distinct = np.unique(sample)
    places = np.unique(column.to_numbers(column.stops()))
    are_codes = len(places) <= FEW_VALUES and len(places) <= len(distinct) <= len(sample) / 3
    grain = None if are_codes else _grain(column, distinct)
    if grain is not None:
        places = np.union1d(np.clip(_rounded(places, grain), *places[[0, -1]]), places[[0, -1]])
    if grain is not None and len(distinct) <= MOST_STOPS:
        # Trees split around the values that occur, and can single one out.
        seen = column.to_numbers([column.from_number(number) for number in distinct.tolist()])
        places = np.union1d(places, seen)
    middle = float(np.median(sample))
    spread = float(sample.std()) or 1.0
    return Values(column, places, grain=grain, spread=spread, middle=middle)


def _levels(column: Column) -> Values:
    dtype, counts = column.values.dtype, column.counts
    if has_order(column):
        levels = [plain(level) for level in getattr(dtype, "categories", [False, True])]
        places = np.flatnonzero([level in counts for level in levels]).astype(np.float64)
        return Values(column, places, levels, spread=max(1.0, len(levels) / 3))
    levels = list(counts)
    # Taking another row's identifier or free text is no change that anyone could make.
    identifies = len(levels) > max(FEW_VALUES, 0.9 * sum(counts.values()))
    places = np.arange(0 if identifies else min(len(levels), MOST_LEVELS), dtype=np.float64)
    return Values(column, places, levels, ordered=False)


def _rounded(places: Floats, grain: float) -> Floats:
    """The nearest multiples of ``grain``, as they would be typed."""
    return np.round(np.round(places / grain) * grain, max(0, -int(np.floor(np.log10(grain))))) + 0.0


def _grain(column: Column, distinct: Floats) -> float:
    """The precision to which the data is recorded, or about a thousandth of its usual range."""
    if column.kind == "date":
        return next((grain for grain in _TIME_GRAINS if not (distinct % grain).any()), 1000)
    if column.kind == "integer":
        return 1.0
    low, high = np.quantile(distinct, [0.25, 0.75])
    finest = int(np.floor(np.log10((high - low) or 1.0))) - 3
    for power in range(-1, finest, -1):
        grains = distinct / 10.0**power
        if np.abs(grains).max() >= 1 and np.abs(grains - grains.round()).max() < 1e-3:
            return 10.0**power
    return 10.0**finest
