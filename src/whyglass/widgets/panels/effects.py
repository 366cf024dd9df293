"""The Effects panel: how the prediction changes with one column, with two, and with each.

A chart's parts come from growing samples. Each says how many ``rows`` of a ``total`` it has.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.charts import (
    ale_data,
    classes_data,
    dependence_data,
    interactions_data,
    matrix_data,
    multiples_data,
    pdp_data,
    surface_data,
)
from whyglass.charts.points_data import level_count, units
from whyglass.data.column import Column
from whyglass.methods.boundaries import telling_columns
from whyglass.methods.context import Context
from whyglass.methods.effects.ale import ale
from whyglass.methods.effects.curves import curves, curves_are_fast
from whyglass.methods.effects.pdp import PAIR_POINTS
from whyglass.methods.recent import digest, recent
from whyglass.methods.shapley.interactions import interactions
from whyglass.models.output import Output
from whyglass.widgets import cells
from whyglass.widgets.cohort import cohort_rows
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import background, interactive
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.core.wire import error_text
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.panels.row import LEVELS, plotted_grid
from whyglass.widgets.scenario import Scenario, read_column, read_output
from whyglass.widgets.work.effect_samples import FEWEST_ROWS, Rows, thinned
from whyglass.widgets.work.growth import growing
from whyglass.widgets.work.population import population
from whyglass.widgets.work.sweeps import Part

Parts = Iterator[Part | None]

# The sizes of the samples, by whether curves are fast.
TILE_ROWS = {True: [512], False: [4, 32, 128]}
PAIR_ROWS = 256
PAIR_CELLS = 20_000_000
PAIRED_COLUMNS = 9
MOST_PAIRED = 1_200
# A row costs ALE two predictions, and partial dependence one for each point of the grid.
ALE_ROWS_FOR_EACH = 5


@interactive
def strongest(view: Explorer, params: Param) -> list[int]:
    """The two columns that matter most to the row."""
    values = view.explain(Scenario.read(view.context, params)).values[0]
    return np.argsort(-np.abs(values), kind="stable")[:2].tolist()


@background
def partial(view: Explorer, params: Param) -> Parts:
    """A column's partial dependence, for the target or for all ``classes``; and its ALE."""
    context, rows = view.context, Rows(view, params)
    j, output = read_column(context, params["column"]), _prediction(context, params)
    column, grid = context.column(j), plotted_grid(context, j)
    centred, classes = params["centred"].flag(), params["classes"].flag()
    outputs = [context.output(label, "prediction") for label in context.model.outputs]
    outputs = outputs if classes else [output]
    for found in rows.curves({j: grid}, [each.index for each in outputs]):
        if found is None:
            yield None
            continue
        options: dict[str, Any] = {"centred": centred, "positions": found.positions}
        averages = found.values.mean(axis=0)
        if classes:
            spec = stored_spec("classes", column.kind, output.kind)
            data = classes_data.datasets(column, grid, averages, outputs, **options)
        else:
            spec = stored_spec("pdp", column.kind, output.kind, 280, True)
            data = pdp_data.datasets(column, grid, found.values[:, 0], output, **options)
        near = rows.order[: ALE_ROWS_FOR_EACH * len(found.positions)]
        beside = (grid, averages[output.index if classes else 0])
        yield {
            **rows.counts(found.positions),
            **{"column": j, "spec": spec, "data": data, "levels": _levels(column, len(grid))},
            "lines": min(len(found.positions), pdp_data.LINES),
            "ale": _local_effects(context, j, output, near, beside) | {"total": len(rows.order)},
        }
    if not len(rows.order):
        yield {"total": 0}


@interactive
def own(view: Explorer, params: Param) -> Part:
    """The row's own curve over a column, and its place on it."""
    context = view.context
    scenario, j = Scenario.read(context, params), read_column(context, params["column"])
    column, grid, k = context.column(j), plotted_grid(context, j), scenario.output.index
    x = pdp_data.places(column, grid)
    curve = curves(context, scenario.table, {j: grid}, [k])[0, 0]
    start = curve[x.argmin()] if params["centred"].flag() else 0.0
    place = _stop(column, grid, dict(scenario.edits).get(j, scenario.own(j)))["x"]
    marker = {"x": place, "y": context.model.predict(scenario.table)[0, k] - start}
    line = pdp_data.line_records(x, curve[None] - start)
    return {"column": j, "own": line, "marker": [marker] * (place is not None)}


@background
def dependence(view: Explorer, params: Param) -> Parts:
    """A column's SHAP values, in the ``colour`` of a given column or of its strongest partner."""
    context, rows = view.context, cohort_rows(view, params)
    j, output = read_column(context, params["column"]), read_output(context, params)
    given = read_column(context, params["colour"]) if params["colour"].given else None
    column = context.column(j)
    for sample in population(context, output, rows):
        table, values, stderr = sample.shap.rows, sample.shap.values, sample.shap.stderr
        partner = dependence_data.find_partner(table, values, j) if given is None else given
        data = dependence_data.datasets(
            table,
            values,
            stderr,
            output,
            j,
            partner,
            sample.positions,
            LEVELS,
            column.kind,
            column.unit,
        )
        lanes = column.values.array[data["lanes"]["example"].to_numpy()] if "lanes" in data else []
        yield {
            "rows": len(data["points"]) + len(data.get("missing", [])),
            "total": sample.total,
            **{"column": j, "partner": partner, "exact": sample.shap.exact, "data": data},
            "spec": stored_spec("dependence", column.kind, 300, True),
            "levels": _levels(column, len(lanes)),
            "keys": [cells.key_of(column, level) for level in lanes],
            "whole": column.kind == "integer",
        }
    if rows is not None and not len(rows):
        yield {"total": 0}


@background
def own_point(view: Explorer, params: Param) -> Part:
    """The row's ``cell`` in a column and its SHAP ``value``, with its edits."""
    context = view.context
    scenario, j = Scenario.read(context, params), read_column(context, params["column"])
    cell = cells.cells(context.column(j), [dict(scenario.edits).get(j, scenario.own(j))])[0]
    return {"cell": cell, "value": view.explain(scenario).values[0, j]}


@background
def surface(view: Explorer, params: Param) -> Parts:
    """The partial dependence on a ``pair`` of columns."""
    context, rows = view.context, Rows(view, params)
    output, grids = _prediction(context, params), _pair(context, params)
    columns, pair = list(map(context.column, grids)), list(grids)
    for found in rows.curves(grids, [output.index]):
        if found is None:
            yield None
            continue
        *sides, average = surface_data.arrange(
            columns, list(grids.values()), found.values[:, 0].mean(axis=0)
        )
        across, down = sides
        percent = output.kind == "probability"
        yield {
            **rows.counts(found.positions),
            "spec": stored_spec("surface", across.kind, down.kind, 340, percent, True),
            "data": surface_data.datasets(across, down, average, found.positions),
            "pair": pair if across.column is columns[0] else pair[::-1],
            "levels": [_levels(side.column, len(side.kept)) for side in sides],
        }
    if not len(rows.order):
        yield {"total": 0}


@interactive
def own_surface(view: Explorer, params: Param) -> Part:
    """The row's prediction at every pair of stops, so that a drag has nothing to ask.

    Each side's ``stops`` are the ``size`` values of its grid, then the row's own and edited values.
    """
    context = view.context
    scenario, grids = Scenario.read(context, params), _pair(context, params)
    sides, stops = [], {}
    for j, grid in grids.items():
        column, original = context.column(j), scenario.own(j)
        stops[j] = list(dict.fromkeys([*grid, original, dict(scenario.edits).get(j, original)]))
        listed = [_stop(column, grid, value, alone=len(grid) == 1) for value in stops[j]]
        sides.append({"stops": listed, "size": len(grid), "original": stops[j].index(original)})
    predictions = curves(context, scenario.table, stops, [scenario.output.index])[0, 0]
    return {"sides": sides, "predictions": predictions}


@background
def strengths(view: Explorer, params: Param) -> Parts:
    """The matrix of interaction strengths, on the scale where the model's trees add up."""
    context, rows = view.context, Rows(view, params)
    if not rows.fast or not len(rows.order):
        yield {"total": len(rows.order), "trees": rows.fast}
        return
    if context.table.width > MOST_PAIRED:
        raise ValueError(
            f"There are too many pairs among {context.table.width:,} columns. "
            f"Offer at most {MOST_PAIRED:,}, with explore(columns=[...])."
        )
    output = context.output(read_output(context, params).label, "auto")

    def measure(positions: Ints) -> Floats:
        values = interactions(context, context.table.take(positions), output).values
        return interactions_data.strengths(values) * len(positions)

    most = min(PAIR_ROWS, max(FEWEST_ROWS, PAIR_CELLS // context.table.width**2))
    key = ("strengths", output.index)
    for found in growing(context, key, rows.order[:most], measure, 8, summed=True):
        if found is None:
            yield None
            continue
        means = found.values / len(found.positions)
        paired = (means - np.diag(np.diag(means)) > 1e-9 * means.max()).any(axis=0).sum()
        yield {
            **rows.counts(found.positions),
            **{"trees": True, "units": units(output), "spec": stored_spec("matrix")},
            "data": matrix_data.datasets(
                context.table.names, means, most=int(np.clip(paired, 2, PAIRED_COLUMNS))
            ),
        }


@background
def order(view: Explorer, params: Param) -> Iterator[list[int] | None]:
    """Every column, beginning with those that move the prediction most."""
    context = view.context
    output = context.output(read_output(context, params).label, "auto")
    if not curves_are_fast(context):
        yield telling_columns(context)
        return
    for sample in population(context, output):
        sizes = np.abs(sample.shap.values).mean(axis=0)
        yield np.argsort(-sizes, kind="stable").tolist() if sample.done else None


@background
def multiples(view: Explorer, params: Param) -> Parts:
    """The partial dependence on each of ``columns``, in tiles of which ``across`` fill a line."""
    context, rows = view.context, Rows(view, params)
    output, across = _prediction(context, params), params["across"].integer(1, 8)
    asked = [read_column(context, j) for j in params["columns"].items(multiples_data.MOST_TILES)]

    def drawn(tiles: list[multiples_data.Tile], sample: Ints) -> Part:
        data = multiples_data.datasets(tiles, output, across)
        return {**rows.counts(sample), "spec": stored_spec("multiples"), "data": data}

    if not len(rows.order):
        yield {"total": 0}
        return
    sizes = sorted({min(size, len(rows.order)) for size in TILE_ROWS[rows.fast]})
    known = recent(context, "tiles", (tuple(asked), output.index, digest(rows.order[: sizes[-1]])))
    sizes = [size for size in sizes if size >= known.get("rows", 0)]
    for size in sizes:
        sample = rows.order[:size]
        tiles: list[multiples_data.Tile] = []
        for j in asked:
            if (j, size) not in known:
                grid = thinned(plotted_grid(context, j), PAIR_POINTS)
                found = curves(context, context.table.take(sample), {j: grid}, [output.index])[0]
                known[j, size] = multiples_data.Tile(j, context.column(j), grid, found.mean(axis=0))
                # The first sample is drawn a line at a time.
                fresh = size == sizes[0] and tiles and len(tiles) % across == 0
                yield drawn(tiles, sample) if fresh else None
            tiles.append(known[j, size])
        known["rows"] = size
        yield drawn(tiles, sample)


def _prediction(context: Context, params: Param) -> Output:
    return context.output(read_output(context, params).label, "prediction")


def _pair(context: Context, params: Param) -> dict[int, list[Any]]:
    pair = [read_column(context, item) for item in params["pair"].items(2)]
    if len(set(pair)) != 2:
        raise ValueError("Choose two different columns.")
    return {j: thinned(plotted_grid(context, j), PAIR_POINTS) for j in pair}


def _levels(column: Column, drawn: int) -> dict[str, int] | None:
    return {"drawn": drawn, "total": level_count(column)} if column.kind == "level" else None


def _stop(column: Column, grid: list[Any], value: Any, alone: bool = False) -> Part:
    """A value's ``cell``, and its place ``x`` on a chart of ``grid``, if it has one."""
    cell = cells.cells(column, [value])[0]
    if column.kind == "level" or alone:
        return {"cell": cell, "x": grid.index(value) if value in grid else None}
    return {"cell": cell, "x": cell["x"]}


def _local_effects(
    context: Context, j: int, output: Output, rows: Ints, beside: ale_data.Curve
) -> Part:
    column, place = context.column(j), recent(context, "ale", (j, output.index, digest(rows)))
    try:
        if "found" not in place:
            place["found"] = ale(context, column.name, target=output.label, rows=np.sort(rows))
    except Exception as error:
        return {"error": error_text(error, context)}
    found = place["found"]
    data = ale_data.datasets(
        column, found.points, found.average, found.places, output, beside, LEVELS
    )
    spec = stored_spec("ale", column.kind, 280, output.kind == "probability")
    return {"spec": spec, "data": data, "rows": len(found.places)}
