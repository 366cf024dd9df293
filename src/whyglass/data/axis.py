"""A column cut into cells along one side of a picture."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.data.column import Column, plain
from whyglass.data.rounding import FEW_VALUES
from whyglass.data.times import DAY

MOST_LEVELS = 16


@dataclass(frozen=True)
class Axis:
    """Cell ``k`` stands for ``values[k]`` and runs from ``edges[k]`` to ``edges[k + 1]``.

    Edges are in the column's units, in milliseconds for dates, and in positions for levels.
    ``discrete`` says that every value on the axis has a cell to itself.
    """

    column: Column
    values: tuple[Any, ...]
    edges: Floats
    discrete: bool

    def places(self, cells: Any) -> Floats:
        """Where cells lie, in the units of ``edges``; NaN for those that are not on the axis."""
        if self.column.kind == "level":
            position = {level: float(k) for k, level in enumerate(self.values)}
            codes, levels = pd.factorize(pd.Series(cells))
            known = [position.get(plain(level), np.nan) for level in [*levels, None]]
            return np.array(known)[codes]
        numbers = self.column.to_numbers(cells)
        return np.where(np.isfinite(numbers), numbers, np.nan)

    def shares(self, places: Any) -> Floats:
        """Places as shares of the axis, from 0 at its start to 1 at its end."""
        return (np.asarray(places, np.float64) - self.edges[0]) / np.ptp(self.edges)


def cut(column: Column, cells: int, own: Any = None) -> Axis:
    """At most ``cells`` cells over the column's range and ``own``; or its commonest levels."""
    if column.kind == "level":
        levels = column.grid(MOST_LEVELS)
        if own is not None and own not in levels:
            levels.append(own)
        return Axis(column, tuple(levels), np.arange(-0.5, len(levels), dtype=np.float64), True)
    stops = column.to_numbers(column.stops(own))
    stops = stops[np.isfinite(stops)]
    low, high = stops[0], stops[-1]
    step = _step(column, stops)
    # A few repeated values may be codes, between which a model would refuse a value.
    few = FEW_VALUES if step else FEW_VALUES // 2
    discrete = len(stops) == 1 or len(column.stops()) <= min(few, len(column.values) / 3)
    if discrete:
        centres = stops
    elif step and (high - low) / step < cells:
        centres, discrete = np.union1d(np.arange(np.ceil(low), high, step), [low, high]), True
    else:
        centres = np.linspace(low, high, cells)
        if step:
            centres = np.unique(np.clip(np.round(centres / step) * step, low, high))
    halves = np.diff(centres) / 2 if len(centres) > 1 else np.array([(step or 1) / 2])
    inner = (centres[1:] + centres[:-1]) / 2
    edges = np.asarray(
        np.concatenate([centres[:1] - halves[0], inner, centres[-1:] + halves[-1]]), np.float64
    )
    return Axis(column, tuple(map(column.from_number, centres.tolist())), edges, discrete)


def _step(column: Column, stops: Floats) -> int:
    """The least distance between two of the column's values, or 0 if there is none."""
    if column.kind == "date":
        return 1000 if (stops % DAY).any() else DAY
    return int(column.kind == "integer" or (column.is_time and not (column.numbers % 1 > 0).any()))
