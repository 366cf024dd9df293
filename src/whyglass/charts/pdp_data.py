"""The data sets of `whyglass.charts.pdp`, apart so that a live view needs no Altair for them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.data.column import Column, value_text
from whyglass.data.sampling import sample_rows
from whyglass.models.output import Output

LINES = 40
LEVELS = 20
RUG = 300


def shown(column: Column, grid: Sequence[Any], most: int = LEVELS) -> list[int]:
    """The positions in ``grid`` that are drawn: the most frequent levels, or all but missing."""
    if column.kind != "level":
        return [k for k, value in enumerate(grid) if value is not None]
    missing = int(column.values.isna().sum()) if column.has_missing else 0
    counts = [missing if value is None else column.counts.get(value, 0) for value in grid]
    return sorted(sorted(range(len(grid)), key=lambda k: -counts[k])[:most])


def datasets(
    column: Column,
    grid: Sequence[Any],
    individual: Floats,
    output: Output,
    *,
    centred: bool = False,
    positions: Ints | None = None,
) -> dict[str, pd.DataFrame]:
    """The data sets of every point of ``grid``, which `shown` has narrowed.

    ``positions`` are those in X of the rows of ``individual``, in random order. The first of them
    are the lines, which therefore stay while a sample grows, and each knows its ``row``.
    """
    x = places(column, grid)
    if centred:
        individual = from_first(x, individual)
    if positions is None:
        lines = individual[sample_rows(len(individual), LINES, 0)]
    else:
        lines = individual[:LINES]
    average = individual.mean(axis=0)
    low, high = np.quantile(individual, [0.1, 0.9], axis=0)
    drawn = np.concatenate([lines.ravel(), average, low, high])
    labels = [value_text(value) for value in grid]
    curves = line_records(x, lines)
    if positions is not None:
        curves["row"] = positions[curves["line"]]
    title = measure(output.name, grid[int(x.argmin())], centred)
    return {
        **surround(column, x, drawn, title, positions),
        "average": pd.DataFrame({"x": x, "y": average, "low": low, "high": high, "label": labels}),
        "individual": curves,
        **{name: pd.DataFrame() for name in ("own", "held", "marker", "ghost")},
    }


def places(column: Column, grid: Sequence[Any]) -> Floats:
    """Where a grid's values lie on the axis."""
    if column.kind == "level":
        return np.arange(len(grid), dtype=np.float64)
    return column.to_numbers(list(grid))


def from_first(x: Floats, curves: Floats) -> Floats:
    """Each curve's change from its value at the start of the axis."""
    return curves - curves[:, [x.argmin()]]


def measure(name: str, first: Any, centred: bool) -> str:
    """The title of the output's axis."""
    return f"change in {name} from {value_text(first)}" if centred else name


def line_records(x: Floats, curves: Floats) -> pd.DataFrame:
    """``line``, ``x`` and ``y`` for each point of each curve."""
    line = np.repeat(range(len(curves)), len(x))
    return pd.DataFrame({"line": line, "x": np.tile(x, len(curves)), "y": curves.ravel()})


def surround(
    column: Column, x: Floats, drawn: Floats, title: str, positions: Ints | None
) -> dict[str, pd.DataFrame]:
    """``frame``, with room for the values ``drawn``; and ``rug``, of these rows or of all."""
    if column.kind == "level":
        left, right, rug = -0.6, len(x) - 0.4, np.zeros(0)
    else:
        left, right = (x.min(), x.max()) if np.ptp(x) else (x[0] - 1, x[0] + 1)
        rows = sample_rows(len(column.numbers), RUG, 0) if positions is None else positions[:RUG]
        rug = column.numbers[rows]
        rug = rug[(rug >= left) & (rug <= right)]
    margin = 0.04 * (np.ptp(drawn) or abs(drawn[0]) or 1)
    limits = {
        "left": left,
        "right": right,
        "low": drawn.min() - margin,
        "high": drawn.max() + margin,
    }
    return {
        "frame": pd.DataFrame([{"column": column.title, "output": title} | limits]),
        "rug": pd.DataFrame({"x": rug}),
    }
