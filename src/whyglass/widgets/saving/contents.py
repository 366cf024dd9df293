"""All that a page holds; ``js/saved/contents.ts`` describes it."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from pandas.api.types import is_hashable

from whyglass.data.column import plain
from whyglass.methods.running import progress
from whyglass.models.output import Output
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.panels import row as row_panel
from whyglass.widgets.pins import Pin, write_pins
from whyglass.widgets.saving import answers, crowds, page, plan
from whyglass.widgets.saving.rows import Choice
from whyglass.widgets.scenario import Scenario
from whyglass.widgets.work import listing
from whyglass.widgets.work.sweeps import Part

# Finer sliders are worth less than having this many of them.
COLUMNS_WANTED = 20
SUMMARY_ROWS = (4 * crowds.CROWD, 256)


def contents(view: Explorer, choice: Choice, room: int) -> Part:
    """A page's contents, with the strongest columns' sweeps, as many as fit in ``room`` bytes."""
    gatherer = _Gatherer(view, choice, room)
    found = gatherer.fixed()
    room -= len(page.pack(found))
    deadline = time.perf_counter() + 1.5 * plan.SECONDS
    for position in progress(gatherer.order, len(gatherer.order), "Saving columns"):
        column = gatherer.column(position)
        room -= len(page.pack(column))
        if room < 0:
            break
        found["columns"].append(column)
        if time.perf_counter() > deadline:
            break
    if not found["columns"]:
        raise _too_large(view, choice)
    axes = sorted({view.context.column(c["control"]["column"]).kind for c in found["columns"]})
    found["specs"] |= {axis: stored_spec("pdp", axis, view.context.model.kind) for axis in axes}
    return found


class _Gatherer:
    def __init__(self, view: Explorer, choice: Choice, room: int) -> None:
        self._view, self._choice, self._context = view, choice, view.context
        context, rows = view.context, choice.rows
        # Each row needs at least one coarse sweep.
        if len(rows) * context.table.width * 4 * plan.STOPS[-1] > room:
            raise _too_large(view, choice)
        self._table = context.table.take(rows)
        self._cases = [Pin("", row, ()) for row in rows] + [pin for pin in choice.pins if pin.edits]
        shown = view.scenario.output
        self._pace = plan.pace(self._scenario(self._cases[0], shown), len(rows))
        self._points = {shown.index: self._explained(shown)}
        self.order = self._strongest_first(self._points[shown.index])

        def positions(stops: int) -> int:
            wanted = self.order[:COLUMNS_WANTED]
            return len(rows) * sum(len(self._stops(j, stops)) + 2 for j in wanted)

        size = context.table.width * (8 if self._pace.seconds else 4) + 48
        affordable = min(0.8 * room / size, plan.SECONDS / max(self._pace.seconds, 1e-9))
        self._plan = plan.plan(positions, affordable, len(context.model.outputs))
        highest = np.argsort(-context.model.predict(self._table).max(axis=0), kind="stable")
        kept = list(dict.fromkeys([shown.index, *highest.tolist()]))[: self._plan.outputs]
        labels = [context.model.outputs[k] for k in sorted(kept)]
        self._outputs = [context.output(label, view.scale) for label in labels]
        self._target = sorted(kept).index(shown.index)

    def fixed(self) -> Part:
        """Everything but the columns' sweeps."""
        view, context, choice = self._view, self._context, self._choice
        info = view._info
        opening = write_pins(view, (choice.opening,))[0]
        return {
            "traits": {
                "_info": {
                    **{name: info[name] for name in ("columns", "rows", "kind", "scales", "truth")},
                    "outputs": [info["outputs"][output.index] for output in self._outputs],
                    "linked": False,
                    "panels": ["row"],
                },
                "row": opening["row"],
                "edits": opening["edits"],
                "target": self._target,
                "scale": view.scale,
                "pinned": False,
                "tab": "row",
                "cohort": None,
                "_feature": self.order[0],
                "_pins": write_pins(view, tuple(choice.pins)),
            },
            "left": {
                "outputs": len(info["outputs"]) - len(self._outputs),
                "scale": info["linked"],
                "panels": [name for name in info["panels"] if name != "row"],
            },
            "crowd": crowds.CROWD,
            "cells": answers.own_cells(context, choice.rows),
            "cases": write_pins(view, tuple(self._cases)),
            "outputs": [self._output(output) for output in self._outputs],
            "specs": {
                "force": row_panel.force(view, Param({})),
                "waterfall": row_panel.waterfall(view, Param({})),
            },
            "columns": [],
        }

    def column(self, position: int) -> Part:
        """A column's control and, for each output, its chart and each case's sweep."""
        context, stops = self._context, self._stops(position, self._plan.stops)
        sweeps = [
            [self._sweep(case, output, position, stops) for case in self._cases]
            for output in self._outputs
        ]
        control = crowds.control(context.column(position), stops)
        refused = {key for p in sweeps[0][0]["parts"] if "error" in p for key in p["keys"]}
        pairs = zip(stops, control["stops"], strict=True)
        taken = [stop for stop, cell in pairs if cell["key"] not in refused]
        if context.column(position).kind == "level":
            taken = list(dict.fromkeys([*taken, *self._saved(position)[: row_panel.LEVELS]]))
        return {
            "control": {"column": position, **control},
            "plots": answers.plots(context, position, taken, self._outputs),
            "sweeps": sweeps,
        }

    def _sweep(self, case: Pin, output: Output, position: int, stops: list[Any]) -> Part:
        scenario = self._scenario(case, output)
        edits = [edit for pin in self._cases if pin.row == case.row for edit in pin.edits]
        own = [scenario.own(position), *(value for j, value in edits if j == position)]
        every = [*stops, *filter(is_hashable, own), None]
        return answers.sweep(scenario, position, every, self._pace.budget)

    def _output(self, output: Output) -> Part:
        context, (budget, seconds) = self._context, self._pace
        rows = int(
            np.clip(plan.SECONDS / 4 / max(seconds * len(self._outputs), 1e-9), *SUMMARY_ROWS)
        )
        average = context.model.predict(context.background)[:, output.index].mean()
        return {
            "average": average,
            "lines": listing.page(context, output, np.array(self._choice.rows)),
            "points": self._points.get(output.index) or self._explained(output),
            "importance": answers.importance(context, output, rows, budget),
        }

    def _explained(self, output: Output) -> list[Part]:
        cases = progress(self._cases, len(self._cases), "Saving rows")
        return [answers.point(self._scenario(case, output), self._pace.budget) for case in cases]

    def _strongest_first(self, points: Sequence[Part]) -> list[int]:
        """The plotted column, then those that are edited, then the rest by their largest value."""
        sizes = np.abs([point["values"][0] for point in points if "values" in point]).max(axis=0)
        plotted = [] if self._view._feature is None else [self._view._feature]
        edited = [j for case in self._cases for j, _ in case.edits]
        return list(dict.fromkeys([*plotted, *edited, *np.argsort(-sizes, kind="stable").tolist()]))

    def _saved(self, position: int) -> list[Any]:
        own = map(plain, self._table.series(position).array)
        edited = [value for case in self._cases for j, value in case.edits if j == position]
        return [value for value in [*own, *edited] if value is not None and is_hashable(value)]

    def _stops(self, position: int, count: int) -> list[Any]:
        return crowds.stops(self._context.column(position), self._saved(position), count)

    def _scenario(self, case: Pin, output: Output) -> Scenario:
        return Scenario(self._context, case.row, case.edits, output)


def _too_large(view: Explorer, choice: Choice) -> ValueError:
    return ValueError(
        f"{len(choice.rows):,} row(s) of {view.context.table.width:,} columns do not fit in a page "
        f"of {page.MOST_BYTES / 1e6:g} MB. Name fewer in rows, or explain fewer columns."
    )
