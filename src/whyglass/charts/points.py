"""What the charts with a point for each row share: colours, swarms and standard errors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts.captions import figure
from whyglass.charts.style import ACCENT, CLASS_COLOURS, MUTED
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


def dots(data: str, size: int, **channels: Any) -> alt.Chart:
    """Points in their field ``colour``, and hollow where it is null."""
    ring = alt.ExprRef("datum.colour ? null : ink")
    fill = alt.ExprRef("datum.colour || 'transparent'")
    marks = alt.Chart(alt.NamedData(data)).mark_point(
        size=size, fill=fill, stroke=ring, strokeWidth=0.9, opacity=0.85, aria=False
    )
    return marks.encode(**channels)


def whiskers(data: str, along: str, **channels: Any) -> alt.Chart:
    """Lines of ``stderr`` each way from ``value``, along the channel ``x`` or ``y``."""
    return (
        alt.Chart(alt.NamedData(data))
        .transform_filter("datum.stderr > 0")
        .transform_calculate(low="datum.value - datum.stderr", high="datum.value + datum.stderr")
        .mark_rule(color=MUTED, opacity=0.3, aria=False)
        .encode(**{along: "low:Q", f"{along}2": "high:Q"}, **channels)
    )


def tooltip(*fields: str) -> list[alt.Tooltip]:
    """A point's row, these fields, and its SHAP value."""
    return [
        alt.Tooltip("row:Q"),
        *(alt.Tooltip(f"{field}:N") for field in fields),
        alt.Tooltip("value:Q", title="SHAP value", format="+.3r"),
    ]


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


def lane() -> alt.Y:
    """The field ``y`` down the data set ``lanes``, centred on 0, 1, 2 and so on."""
    domain: list[Any] = [-0.5, alt.ExprRef("length(data('lanes')) - 0.5")]
    return alt.Y("y:Q", axis=None, scale=alt.Scale(domain=domain, reverse=True, nice=False))


def units(output: Output) -> str:
    """What SHAP values are measured in: ``log-odds of P(yes)``, say."""
    if output.scale == "prediction" or output.kind == "score":
        return output.name
    return f"{'raw score' if output.scale == 'raw' else output.scale} of {output.name}"


def column_axis(channel: Any, field: str, kind: str, **scale: Any) -> Any:
    """An encoding of places on the axis of a column of numbers or dates."""
    axis = alt.Axis(title=None, grid=False, tickCount=6, labelOverlap=True, labelSeparation=8)
    if kind == "date":
        return channel(f"{field}:T", scale=alt.Scale(type="utc", **scale), axis=axis)
    if kind == "integer":
        axis["tickMinStep"] = 1
        whole = "format(datum.value, abs(datum.value) < 1e4 ? 'd' : ',d')"
        axis["labelExpr"] = f"datum.value % 1 ? '' : {whole}"
    return channel(f"{field}:Q", scale=alt.Scale(zero=False, nice=False, **scale), axis=axis)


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
