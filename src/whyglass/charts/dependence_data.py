"""The data sets of `whyglass.charts.dependence`, which need no Altair."""

from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts import points_data
from whyglass.charts.pdp_data import LEVELS, shown
from whyglass.charts.wording import titles
from whyglass.data.column import Column, ColumnKind, value_text
from whyglass.data.partner import strongest_partner
from whyglass.data.sampling import sample_rows
from whyglass.data.table import Table
from whyglass.models.output import Output

MOST_ROWS = 2000


def datasets(
    rows: Table,
    values: Floats,
    stderr: Floats,
    output: Output,
    column: int,
    partner: int | None,
    positions: Ints | None = None,
    most: int = LEVELS,
    kind: ColumnKind | None = None,
    unit: str | None = None,
) -> dict[str, pd.DataFrame]:
    """A sample of the rows, from the most frequent levels if the column has many.

    ``positions`` are what the field ``row`` holds; by default the rows are numbered from zero.
    ``kind`` and ``unit`` are those of the whole column, which a few of its rows may not show.
    """
    own = Column(rows.names[column], rows.series(column))
    own.kind, own.unit = kind or own.kind, unit or own.unit
    measure = f"SHAP value: change in {points_data.units(output)}"
    drawn, levels = _sample(own, most)
    other = None
    if partner is not None:
        other = Column(rows.names[partner], rows.take(drawn).series(partner))
    colours, entries = (
        points_data.colouring(other, 5) if other else points_data.one_colour(len(drawn))
    )
    marks = pd.DataFrame(
        {
            "row": drawn if positions is None else positions[drawn],
            "value": values[drawn, column],
            "stderr": stderr[drawn, column],
            "colour": colours,
            "holds": [value_text(value) for value in own.values.array[drawn]],
            "partner": [value_text(value) for value in other.values.array] if other else "none",
        }
    )
    key = pd.DataFrame(entries, columns=["colour", "label"]).assign(
        slot=range(len(entries)), heading=other.label if other else "", shift=0
    )
    if own.kind == "level":
        places = points_data.level_places(own, levels, drawn)
        _, first, lanes = np.unique(places, return_index=True, return_inverse=True)
        examples = marks.iloc[first]
        named = {"y": range(len(first)), "label": examples["holds"], "example": examples["row"]}
        return {
            "points": marks.assign(y=lanes + points_data.swarm(values[drawn, column], lanes)),
            "lanes": pd.DataFrame(named),
            "key": key,
            "titles": titles(measure, own.label),
        }
    spread = np.random.default_rng(0).uniform(-1, 1, len(drawn))
    # Whole numbers are nudged sideways, or their points would hide each other.
    x = own.numbers[drawn] + 0.25 * spread * (own.kind == "integer")
    gaps = np.isnan(x)
    return {
        "points": marks.assign(x=x)[~gaps],
        "missing": marks[gaps].assign(shift=12 * spread[gaps]),
        "key": key.assign(shift=56 * gaps.any()),
        "titles": titles(own.title, measure),
    }


def find_partner(rows: Table, values: Floats, column: int) -> int | None:
    """The column that best explains the scatter among the rows that are drawn, if any does."""
    sample = _sample(Column(column, rows.series(column)), LEVELS)[0]
    return strongest_partner(rows.take(sample), values[sample], column)


def _sample(column: Column, most: int) -> tuple[Ints, list[Any]]:
    """The rows to draw, and the frequent levels from which they come."""
    if column.kind == "level":
        grid = column.grid()
        levels = [grid[k] for k in shown(column, grid, most)]
        named = column.values.isin([level for level in levels if level is not None]).to_numpy(bool)
        eligible = np.flatnonzero(named | (column.values.isna().to_numpy() & (None in levels)))
    else:
        levels, eligible = [], np.flatnonzero(~np.isinf(column.numbers))
    return eligible[sample_rows(len(eligible), MOST_ROWS, 0)], levels
