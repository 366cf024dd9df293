"""The data sets of `whyglass.charts.multiples`, which need no Altair."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts import pdp_data
from whyglass.charts.points_data import level_count, short_text
from whyglass.charts.wording import figure, portion
from whyglass.data.column import Column
from whyglass.models.output import Output

MOST_TILES = 20
# The plot's place within a tile, as shares of the tile.
LEFT, RIGHT, TOP, BOTTOM = 0.05, 0.95, 0.24, 0.78


class Tile(NamedTuple):
    """A column, its position in X, and its average at each value of a grid."""

    position: int
    column: Column
    grid: Sequence[Any]
    average: Floats


def datasets(tiles: Sequence[Tile], output: Output, across: int) -> dict[str, pd.DataFrame]:
    """Tiles in reading order, ``across`` to a line, all on one scale."""
    tiles = [_narrowed(tile) for tile in tiles]
    every = np.concatenate([tile.average for tile in tiles])
    low, high = every.min(), every.max()

    def text(value: float) -> str:
        return f"{figure(100 * value)}%" if output.kind == "probability" else figure(value)

    frames, curves = [], []
    for slot, (position, column, grid, average) in enumerate(tiles):
        y, x = divmod(slot, across)
        levels, along = column.kind == "level", pdp_data.places(column, grid)
        shares = (along + 0.5) / len(grid) if levels else _shares(along, along.min(), along.max())
        ends = [short_text(grid[int(k)]) for k in (along.argmin(), along.argmax())]
        if levels:
            ends = [portion(len(grid), level_count(column), "levels"), ""]
        if levels and len(grid) == level_count(column) and np.ptp(average) > 1e-9 * (high - low):
            ends = [f"top: {short_text(grid[int(average.argmax())])}", ends[0]]
        frames.append(
            {"column": position, "x": x, "y": y, "label": column.label}
            | {"first": ends[0], "last": ends[1]}
            | {"range": f"{text(average.min())} to {text(average.max())}"}
        )
        points = {
            "column": position,
            "x": x + LEFT + (RIGHT - LEFT) * shares,
            "y": y + BOTTOM - (BOTTOM - TOP) * _shares(average, low, high),
            "alone": levels or len(grid) == 1,
            "value": [short_text(value) for value in grid],
            "average": [text(value) for value in average],
        }
        curves.append(pd.DataFrame(points))
    down = -(-len(tiles) // across)
    marked = [(TOP, high), (BOTTOM, low)] if high > low else [((TOP + BOTTOM) / 2, low)]
    ticks = [(line + at, text(value)) for line in range(down) for at, value in marked]
    return {
        "tiles": pd.DataFrame(frames),
        "curves": pd.concat(curves, ignore_index=True),
        "ticks": pd.DataFrame(ticks, columns=["y", "label"]),
        "extent": pd.DataFrame({"across": [across], "down": [down]}),
    }


def _narrowed(tile: Tile) -> Tile:
    kept = pdp_data.shown(tile.column, tile.grid)
    return tile._replace(grid=[tile.grid[k] for k in kept], average=tile.average[kept])


def _shares(values: Floats, low: float, high: float) -> Floats:
    return (values - low) / (high - low) if high > low else np.full(len(values), 0.5)
