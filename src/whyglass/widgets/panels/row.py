"""The Row view: one row's prediction, what drives it, and what would happen if it changed."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from whyglass.charts import pdp_data
from whyglass.charts.points_data import level_count
from whyglass.data.column import MOST_STOPS
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.effects.curves import curves
from whyglass.methods.lime.tabular import Neighbourhood
from whyglass.methods.realism import nearest_rows, oddities, profile
from whyglass.methods.shapley import values
from whyglass.methods.shapley.values import came_fast
from whyglass.methods.summary import summarise
from whyglass.widgets import cells
from whyglass.widgets.cohort import cohort_rows
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import background, interactive
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.core.wire import error_text
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.scenario import Scenario, read_column, read_output
from whyglass.widgets.work import listing
from whyglass.widgets.work.sweeps import Part, Sweep, shap_part

MOST_CONTROLS = 32
GRID_POINTS = 60
LEVELS = 12
NEAREST = 3
# The column of an answer that is the scenario's own, and no sweep's.
POINT = -1
# Kernel widths, as multiples of LIME's default.
WIDTHS = 2 ** (np.arange(-12, 7) / 4)


@interactive
def explain(view: Explorer, params: Param) -> Iterator[Part]:
    """The row's values and prediction; its SHAP values; its curve over the ``plotted`` column."""
    return _explained(view, Scenario.read(view.context, params), params["plotted"])


@background
def ahead(view: Explorer, params: Param) -> Iterator[Part | None]:
    """On a fast route, the ``parts`` that `explain` gives for each of ``rows``, unedited."""
    context = view.context
    output = read_output(context, params)
    for item in params["rows"].items(listing.PAGE):
        scenario = Scenario(context, item.index(len(context.table)), (), output)
        if not _is_fast(view, scenario):
            return
        parts = []
        for part in _explained(view, scenario, params["plotted"]):
            parts.append(part)
            yield None
        yield {"position": scenario.row, "parts": parts}


@interactive
def parse(view: Explorer, params: Param) -> Part:
    """A typed value as a cell."""
    column = view.context.column(read_column(view.context, params["column"]))
    return cells.cells(column, [cells.typed(column, params["text"].text())])[0]


@interactive
def controls(view: Explorer, params: Param) -> list[Part]:
    """The stops and histogram of each column."""
    columns = _columns(view.context, params)
    return [{"column": j, **cells.control(view.context.column(j))} for j in columns]


@interactive
def sweeps(view: Explorer, params: Param) -> Iterator[Part]:
    """The answers at every stop of each column, in the order given.

    Without a fast route, these are predictions; then SHAP values follow for the column under the
    ``handle`` alone, leaving out the stops already ``known``.
    """
    context = view.context
    scenario = Scenario.read(context, params["scenario"])
    fast = _is_fast(view, scenario)
    for position in _columns(context, params):
        sweep = Sweep(scenario, position)
        yield from sweep.shap() if fast else sweep.predictions()
        yield {"column": position, "keys": [], "whole": True}
    handle = params["handle"]
    if handle.given and not fast:
        known = {key.text() for key in handle["known"].items(2 * MOST_STOPS)}
        sweep = Sweep(scenario, read_column(context, handle["column"]))
        yield from sweep.shap(handle["key"].text(), known)


@interactive
def crossed(view: Explorer, params: Param) -> Iterator[Part]:
    """The plotted column's curves at every stop of the dragged one."""
    context = view.context
    dragged, plotted = (read_column(context, params[name]) for name in ("dragged", "plotted"))
    if dragged == plotted:
        raise ValueError("The dragged column must not be the plotted one.")
    sweep = Sweep(Scenario.read(context, params["scenario"]), dragged)
    yield from sweep.crossed(plotted, plotted_grid(context, plotted), params["handle"].text())
    yield {"column": dragged, "keys": [], "whole": True}


@background
def classes(view: Explorer, params: Param) -> Iterator[Part]:
    """The class that the model picks for the scenario, then at every stop of each column."""
    context = view.context
    scenario = Scenario.read(context, params["scenario"])
    yield {"column": POINT, "keys": [""], "picked": context.model.classify(scenario.table)}
    for position in _columns(context, params):
        yield {"column": position, **Sweep(scenario, position).picked()}


@background
def words(view: Explorer, params: Param) -> str:
    """The explanation in two sentences."""
    return summarise(view.explain(Scenario.read(view.context, params)))


@background
def realism(view: Explorer, params: Param) -> Iterator[Part | None]:
    """How the edits have taken the row out of the data and, if they have, the nearest real rows."""
    context = view.context
    scenario = Scenario.read(context, params)
    row = scenario.table
    for position in row.filled_columns().tolist():  # All at once could hold up the lane.
        profile(context, position)
        yield None
    found = oddities(context, row, [column for column, _ in scenario.edits])
    nearest = nearest_rows(context, row, NEAREST).tolist() if found else []
    yield {
        "oddities": [oddity.text for oddity in found],
        "nearest": [{"position": k, "name": cells.label(context.table.index[k])} for k in nearest],
    }


@background
def lime(view: Explorer, params: Param) -> Iterator[Part]:
    """The kernel widths on offer; then the surrogate at each, from the default outwards."""
    scenario = Scenario.read(view.context, params)
    neighbourhood = Neighbourhood(view.context, scenario.table)
    widths = neighbourhood.default_width * WIDTHS
    default = int(np.argmin(np.abs(WIDTHS - 1)))
    for step in sorted(range(len(widths)), key=lambda step: abs(step - default)):
        found = neighbourhood.explain(scenario.output, widths[step])
        part = {
            "step": step,
            "weights": found.weights,
            "stderr": found.stderr,
            "fidelity": found.fidelity,
            "local": found.local_prediction,
            "caution": found.caution,
        }
        if step == default:
            conditions = {"columns": found.columns, "conditions": found.conditions}
            part["setting"] = {"widths": widths, "samples": found.samples, **conditions}
        yield part


@background
def effects(view: Explorer, params: Param) -> Iterator[Part]:
    """The partial dependence chart of each column, in the order given."""
    context = view.context
    output = read_output(context, params)
    for position in _columns(context, params):
        column = context.column(position)
        try:
            grid = plotted_grid(context, position)
            individual = curves(context, context.background, {position: grid}, [output.index])[0]
        except Exception as error:
            yield {"column": position, "error": error_text(error, view.context)}
            continue
        data = pdp_data.datasets(column, grid, individual, output)
        data["individual"] = data["individual"].astype({"line": np.uint8})
        yield {
            "column": position,
            "spec": stored_spec("pdp", column.kind, output.kind),
            "data": data,
            "grid": cells.cells(column, grid),
            "rows": len(individual),
            "lines": min(len(individual), pdp_data.LINES),
            "levels": level_count(column) if column.kind == "level" else None,
        }


@background
def force(view: Explorer, params: Param) -> Any:
    return stored_spec("force", "prediction", "value", True)


@background
def waterfall(view: Explorer, params: Param) -> Any:
    return stored_spec("waterfall", "prediction", "value", view.context.table.width)


@background
def table(view: Explorer, params: Param) -> Iterator[Part | None]:
    """One page of the cohort's rows. Without a ``page``, the one that holds ``row``."""
    context = view.context
    output, length = read_output(context, params), len(context.table)
    by: int | str
    if params["column"].given:
        by = read_column(context, params["column"])
    else:
        by = params["measure"].choice(listing.MEASURES)
    order = yield from listing.ordered(context, output, by, params["descending"].flag())
    if (members := cohort_rows(view, params)) is not None:
        order = order[np.isin(order, members, kind="table")]
    if search := params["search"].text(200).strip():
        found = yield from listing.matching(context, output, search)
        order = order[found[order]]
    if params["page"].given:
        page = min(params["page"].index(length), max(len(order) - 1, 0) // listing.PAGE)
    else:
        page = int(np.argmax(np.append(order == params["row"].index(length), False)))
        page //= listing.PAGE
    rows = order[page * listing.PAGE :][: listing.PAGE]
    yield {
        "rows": listing.page(context, output, rows),
        "page": page,
        "size": listing.PAGE,
        "total": len(order),
    }


def _explained(view: Explorer, scenario: Scenario, plotted: Param) -> Iterator[Part]:
    context, output, original = view.context, scenario.output, scenario.original
    true = listing.truth(context, output)
    row = {
        "name": cells.label(context.table.index[scenario.row]),
        "cells": _own_cells(context, original),
        "truth": None if true is None else cells.label(true[scenario.row]),
    }
    try:
        prediction = context.model.predict(scenario.table)[:, output.index]
        average = context.cached(
            "average prediction", lambda: context.model.predict(context.background).mean(axis=0)
        )
        was = context.model.predict(original)[:, output.index] if scenario.edits else prediction
        yield {
            "row": row | {"was": was[0], "average": average[output.index]},
            "prediction": prediction,
        }
        result = view.explain(scenario)
        yield shap_part(result) | {"words": summarise(result)}
    except Exception as error:
        yield {"row": row, "error": error_text(error, view.context)}
    if plotted.given:
        position = read_column(context, plotted)
        yield from Sweep(scenario, position).predictions()
        yield {"column": position, "keys": [], "predicted": True}


def _own_cells(context: Context, row: Table) -> list[Part]:
    """The cells that a wide sparse row does not store are all the same."""

    def cell(j: int) -> Part:
        return cells.cells(context.column(j), row.series(j).array)[0]

    filled = {j: cell(j) for j in row.filled_columns().tolist()}
    absent = next((cell(j) for j in range(row.width) if j not in filled), {})
    return [filled.get(j, absent) for j in range(row.width)]


def _is_fast(view: Explorer, scenario: Scenario) -> bool:
    unedited = Scenario(view.context, scenario.row, (), scenario.output)
    return values.is_fast(view.context, scenario.output) and came_fast(view.explain(unedited))


def _columns(context: Context, params: Param) -> list[int]:
    return [read_column(context, item) for item in params["columns"].items(MOST_CONTROLS)]


def plotted_grid(context: Context, position: int) -> list[Any]:
    """The plotted values of a column, less any on which the model raises."""

    def accepted(grid: list[Any]) -> bool:
        try:
            context.model.predict(context.background.take([0]).vary({position: grid}))
        except Exception:
            return False
        return True

    def choose() -> list[Any]:
        column = context.column(position)
        grid = column.grid(GRID_POINTS)
        grid = [grid[k] for k in pdp_data.shown(column, grid, LEVELS)]
        # If it takes none, the whole grid is tried again, and the model's own error is shown.
        return grid if accepted(grid) else [value for value in grid if accepted([value])] or grid

    return context.cached(("plotted grid", position), choose)
