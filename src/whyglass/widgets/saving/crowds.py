"""What a page may say of the rows that it does not hold: only what is true of a crowd of them."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts import pdp_data
from whyglass.data.column import Column, plain
from whyglass.data.rounding import FEW_VALUES
from whyglass.models.output import Output
from whyglass.widgets import cells

CROWD = 5
# In a large table, one person's name can be in more rows than that.
LEAST_SHARE = 0.005
_DAY = 86_400_000


def stops(column: Column, saved: Sequence[Any], count: int) -> list[Any]:
    """About ``count`` values for a control, none of which tells of a row that is not saved.

    They are values that many rows share, and round numbers that stop short of the extreme rows.
    ``saved`` are the page's own values, which a slider must reach.
    """
    least = max(CROWD, LEAST_SHARE * len(column.values))
    if column.kind == "level":
        shown = {level for level, rows in islice(column.counts.items(), count) if rows >= least}
        return [level for level in column.stops(*shown) if level in shown]
    # Not the column's own counts, which would keep an object for each of a million numbers.
    counts = column.values.value_counts()
    common = _finite(column, [plain(value) for value in counts[counts >= least].index.array])
    own = sorted(_finite(column, saved))
    ends = own[:1] + own[-1:]
    numbers = np.sort(column.numbers[np.isfinite(column.numbers)])
    # Few repeated values may be codes, between which a model would refuse a value.
    if len(counts) <= min(FEW_VALUES, len(numbers) / 3) and len(common) > 1:
        return sorted({*common, *ends})
    inner = numbers[CROWD - 1 : 1 - CROWD] if len(numbers) >= 2 * CROWD else numbers[:0]
    places = _round_places(column, inner, column.to_numbers(ends), count) if len(inner) else []
    return sorted({*map(column.from_number, places), *common[: count // 8], *ends})


def control(column: Column, values: Sequence[Any]) -> dict[str, Any]:
    """A control with these stops, whose histogram leaves out the bins of less than a crowd."""
    offered = cells.cells(column, values)
    if column.kind == "level" or len(offered) < 2:
        return {"kind": "level", "stops": offered, "more": False}
    low, high = offered[0]["x"], offered[-1]["x"]
    steps = int(np.clip(len(column.values) // (4 * CROWD), 4, cells.BINS))
    if column.kind == "integer" and high - low <= 2 * steps:
        steps = max(1, int(high - low))
    half = (high - low) / steps / 2
    counts, _ = np.histogram(column.numbers, steps + 1, (low - half, high + half))
    counts[counts < CROWD] = 0
    return {"kind": column.kind, "stops": offered, "histogram": counts.tolist()}


def effect(
    column: Column, grid: Sequence[Any], individual: Floats, output: Output
) -> dict[str, pd.DataFrame]:
    """The data sets of partial dependence, without any row's own curve or place.

    A percentile can be one row's curve, so each edge of the band averages a crowd around it.
    """
    ranked = np.sort(individual, axis=0)
    first = max(0, round(0.1 * len(ranked) - CROWD / 2))
    low, high = (rows[first : first + CROWD].mean(axis=0) for rows in (ranked, ranked[::-1]))
    data = pdp_data.datasets(column, grid, np.array([low, high]), output)
    average = data["average"].assign(y=individual.mean(axis=0), low=low, high=high)
    frame = data["frame"]
    frame["low"] = min(frame["low"][0], average["y"].min())
    frame["high"] = max(frame["high"][0], average["y"].max())
    return {name: pd.DataFrame() for name in data} | {"frame": frame, "average": average}


def _finite(column: Column, values: Sequence[Any]) -> list[Any]:
    placed = zip(values, cells.cells(column, values), strict=True)
    return [value for value, cell in placed if cell["x"] is not None]


def _round_places(column: Column, inner: Floats, ends: Floats, count: int) -> list[float]:
    """Multiples of a round step, and of a finer one where most rows are, if there is a tail."""
    unit = 1 if column.kind != "date" else _DAY if np.ptp(inner) > 8 * _DAY else 60_000
    inner, whole = inner / unit, column.kind != "number"
    reach = np.sort(np.append(inner, ends / unit))
    places: set[float] = set()
    for part, share in ((reach, 0.7), (inner[: len(inner) * 9 // 10 + 1], 0.3)):
        if part[-1] > part[0]:
            # No finer than the rows themselves, or the last stop would be as good as a row's value.
            steps = max(4, min(count * share, len(part) / 2))
            places.update(_multiples(part[0], part[-1], steps, whole))
    return [place * unit for place in places]


def _multiples(low: float, high: float, most: float, whole: bool) -> list[float]:
    least = max((high - low) / most, 1 if whole else 0)
    power = math.floor(math.log10(least))
    step = next(k * 10.0**power for k in (1, 2, 5, 10) if k * 10.0**power >= least)
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [round(k * step, -power) for k in multiples]
