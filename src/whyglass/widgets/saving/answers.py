"""The replies that a page stores. Each is built field by field, so nothing gets in unseen."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from whyglass.charts import bars_data, points_data
from whyglass.data.sampling import sample_rows
from whyglass.methods.context import Context
from whyglass.methods.effects.curves import curves
from whyglass.methods.shapley import values
from whyglass.methods.summary import summarise
from whyglass.models.output import Output
from whyglass.results.shap import ShapValues
from whyglass.widgets import cells
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.panels.row import LEVELS
from whyglass.widgets.saving import crowds
from whyglass.widgets.scenario import Scenario
from whyglass.widgets.work.sweeps import Part, Sweep, shap_part

# A model's own message may quote the rows that it was given.
REFUSED = "The model does not accept this value."
CURVE_ROWS = 256
BARS = 12


class _Chosen(Sweep):
    """A sweep of given stops only."""

    def __init__(self, scenario: Scenario, position: int, stops: Sequence[Any]) -> None:
        super().__init__(scenario, position)
        self._stops = {cells.key_of(self._column, stop): stop for stop in stops}

    def explained(self, budget: int | None) -> Iterator[Part]:
        def compute(stops: list[Any]) -> Part:
            place = self._context, self._row, self._position
            return _shap(values.sweep(*place, stops, self._output, budget))

        return self._apart(compute, list(self._stops))


def point(scenario: Scenario, budget: int | None) -> Part:
    """One scenario's explanation. Edits that the model refuses are saved as refused."""
    try:
        result = values.explain(scenario.context, scenario.table, scenario.output, budget)
    except Exception:
        if not scenario.edits:
            raise
        return {"error": REFUSED}
    return _shap(result) | {"words": summarise(result)}


def sweep(scenario: Scenario, position: int, stops: Sequence[Any], budget: int | None) -> Part:
    """A row's SHAP values at each stop; for an edited row, only its predictions."""
    chosen = _Chosen(scenario, position, stops)
    parts = chosen.predictions() if scenario.edits else chosen.explained(budget)
    last = {"column": position, "keys": [], "predicted" if scenario.edits else "whole": True}
    kept = [part | {"error": REFUSED} if "error" in part else part for part in parts]
    return {"column": position, "parts": [*kept, last]}


def own_cells(context: Context, rows: list[int]) -> list[list[Part]]:
    """For each row, its cells."""
    table = context.table.take(rows)
    columns = [cells.cells(context.column(j), table.series(j).array) for j in range(table.width)]
    return [list(row) for row in zip(*columns, strict=True)]


def plots(context: Context, position: int, stops: list[Any], outputs: list[Output]) -> list[Part]:
    """For each output, the partial dependence on a column, over the stops that the model takes."""
    column, background = context.column(position), context.background
    rows = background.take(sample_rows(len(background), CURVE_ROWS, context.seed))
    if column.kind == "level":
        frequent = sorted(stops, key=lambda level: -column.counts.get(level, 0))[:LEVELS]
        grid = [level for level in stops if level in frequent]
    else:
        grid = stops
    try:
        found = curves(context, rows, {position: grid}, [output.index for output in outputs])
    except Exception:
        found = None
    if found is None or not grid:
        return [{"column": position, "error": "This column has no chart here."}] * len(outputs)
    return [
        {
            "column": position,
            "axis": column.kind,
            "data": crowds.effect(column, grid, individual, output),
            "grid": cells.cells(column, grid),
            "rows": len(rows),
            "lines": 0,
            "levels": points_data.level_count(column) if column.kind == "level" else None,
        }
        for output, individual in zip(outputs, found, strict=True)
    ]


def importance(context: Context, output: Output, most: int, budget: int | None) -> Part:
    """Mean absolute SHAP values over at most ``most`` rows of the background."""
    background = context.background
    rows = background.take(sample_rows(len(background), most, context.seed))
    result = values.explain(context, rows, output, budget)
    data = bars_data.datasets(
        rows.names,
        np.abs(result.values).mean(axis=0),
        spread=result.stderr.mean(axis=0),
        most=BARS,
        axis=f"mean |SHAP|, {points_data.units(output)}",
    )
    return {"spec": stored_spec("bars"), "data": data, "rows": len(rows), "exact": result.exact}


def _shap(result: ShapValues) -> Part:
    # Why a faster route was not taken may quote the data.
    return shap_part(result) | {"method": result.method.partition(" (")[0]}
