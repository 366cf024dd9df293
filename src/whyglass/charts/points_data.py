"""Colours, swarms and places for the charts with a point for each row, without Altair."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts.palette import ACCENT, CLASS_COLOURS
from whyglass.charts.wording import figure
from whyglass.data.column import Column, plain, value_text
from whyglass.models.output import Output

# From low to high. Red and blue are avoided, since they stand for a sign.
RAMP = np.array([[0x5B, 0x35, 0xC9], [0xC2, 0x5B, 0xB4], [0xF9, 0xB4, 0x1B]])
LEVEL_COLOURS = [CLASS_COLOURS[k] for k in (0, 6, 5, 4, 2)]
OTHER = "#9aa1ab"
SWARM_BINS = 90
ESTIMATED = "These are estimates: each line through a point is ± one standard error."


class Colouring(NamedTuple):
    """A colour for each row, None where its value is missing, and the key to them."""

    colours: list[str | None]
    key: list[tuple[str | None, str]]


def colouring(column: Column, steps: int) -> Colouring:
    """Numbers and dates on a ramp; the most frequent levels, which have no order, by name.

    The key has at most ``steps`` entries, and one each for other levels and for missing.
    """
    if column.kind == "level":
        named = dict(zip(list(column.counts)[:steps], LEVEL_COLOURS, strict=False))
        colours = [named.get(plain(value), OTHER) for value in column.values.array]
        key = [(colour, value_text(level)) for level, colour in named.items()]
        key += [(OTHER, "other")] * (len(column.counts) > len(named))
    else:
        finite = column.numbers[np.isfinite(column.numbers)]
        # Outliers would squeeze every other row into one colour.
        low, high = np.quantile(finite, [0.05, 0.95], method="nearest")
        if low == high:
            low, high = finite.min(), finite.max()
        ticks = np.linspace(low, high, steps)
        ticks = np.unique(ticks if column.kind == "number" else ticks.round())
        texts = [short_text(column.from_number(tick)) for tick in ticks.tolist()]
        texts[0] = "≤ " * bool(finite.min() < low) + texts[0]
        texts[-1] = "≥ " * bool(finite.max() > high) + texts[-1]
        colours = _ramp(column.numbers, low, high)
        key = list(zip(_ramp(ticks, low, high), texts, strict=True))
    missing = column.values.isna().tolist()
    return Colouring(
        [None if gap else colour for gap, colour in zip(missing, colours, strict=True)],
        [*key, *[(None, value_text(None))] * column.has_missing],
    )


def one_colour(count: int) -> Colouring:
    """For points whose colour means nothing."""
    return Colouring([ACCENT] * count, [])


def short_text(value: Any) -> str:
    """A value as it reads in a key."""
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}"
    return figure(value) if isinstance(value, float) else value_text(value)


def swarm(values: Floats, lanes: Ints) -> Floats:
    """Offsets, within 0.42 of each lane's middle, that make it as thick as its points are dense."""
    bins = np.round((values - values.min()) / (np.ptp(values) or 1) * SWARM_BINS)
    # A fixed shuffle keeps the order of the table from showing as stripes of colour.
    order = np.random.default_rng(0).permutation(len(values))
    piles = pd.DataFrame({"lane": lanes, "bin": bins}).iloc[order]
    height = piles.groupby(["lane", "bin"]).cumcount().sort_index()
    layer = (height + 1) // 2
    spacing = np.minimum(0.07, 0.42 / np.maximum(layer.groupby(lanes).transform("max"), 1))
    return np.asarray(layer * spacing * np.where(height % 2, 1, -1))


def units(output: Output) -> str:
    """What SHAP values are measured in: ``log-odds of P(yes)``, say."""
    if output.scale == "prediction" or output.kind == "score":
        return output.name
    return f"{'raw score' if output.scale == 'raw' else output.scale} of {output.name}"


def level_places(column: Column, levels: Sequence[Any], rows: Ints) -> Floats:
    """For these rows, the position of their value among ``levels``, or NaN."""
    place = {level: k for k, level in enumerate(levels)}
    return np.array([place.get(plain(value), np.nan) for value in column.values.array[rows]], float)


def level_count(column: Column) -> int:
    """How many levels there are, with missing as one."""
    return len(column.counts) + column.has_missing


def _ramp(numbers: Floats, low: float, high: float) -> list[str]:
    shares = np.nan_to_num((numbers - low) / (high - low) if high > low else 0 * numbers + 0.5)
    stops = np.linspace(0, 1, len(RAMP))
    red, green, blue = (np.interp(shares, stops, part).round().astype(int) for part in RAMP.T)
    return [f"#{code:06x}" for code in (red << 16 | green << 8 | blue).tolist()]
