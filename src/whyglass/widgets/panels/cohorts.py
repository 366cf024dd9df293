"""The Cohorts panel: choosing some rows, and how they differ from the rest."""

from collections.abc import Iterator

import numpy as np

from whyglass.arrays import Ints
from whyglass.charts import cohorts_data, histogram_data
from whyglass.charts.points_data import level_count
from whyglass.data.column import MOST_STOPS, Column
from whyglass.data.filters import SUBJECTS, Filter
from whyglass.methods import subjects
from whyglass.methods.boundaries import telling_columns
from whyglass.methods.cohorts import compare_explained, find_cohort
from whyglass.methods.context import Context
from whyglass.results.cohorts import CohortComparison
from whyglass.results.shap import ShapValues
from whyglass.widgets import cells
from whyglass.widgets.cohort import MOST_FILTERS, cohort_rows, read_cohort, read_subject
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import background, interactive
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.core.wire import error_text
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.scenario import read_output
from whyglass.widgets.work.population import population
from whyglass.widgets.work.sweeps import Part

LINES = 8
# Fewer explained rows than this say too little of their own error to be shown.
FEWEST_ROWS = 5


@interactive
def histograms(view: Explorer, params: Param) -> list[Part | None]:
    """A histogram of each of the ``subjects``.

    Predicting every row is `compare`'s work, in the other lane. Until the browser has heard that
    they are ``predicted``, the histograms that need it are None.
    """
    context, rows = view.context, cohort_rows(view, params)
    ready = SUBJECTS if params["predicted"].flag() else ("column", "truth")
    return [
        _histogram(context, given, rows) if given["on"] in ready else None
        for given in _subjects(context, params)
    ]


@background
def order(view: Explorer, params: Param) -> list[int]:
    """Every column, beginning with those that the model heeds most."""
    view.context.model.watch.note()  # The order is remembered, but it rests on the model.
    return telling_columns(view.context)


@interactive
def choices(view: Explorer, params: Param) -> list[Part]:
    """For each of the ``subjects``, what a filter on it can test."""
    return [_choices(view.context, given) for given in _subjects(view.context, params)]


@background
def compare(view: Explorer, params: Param) -> Iterator[Part | None]:
    """The cohort's size and score beside the rest's; then, ever more exactly, why they differ."""
    context, output = view.context, read_output(view.context, params)
    cohort = read_cohort(view, params)
    if cohort is None:
        cohort = find_cohort(context, [])
    yield from subjects.predicting(context, classes=True)
    sides: list[ShapValues | None] = [None, None]
    yield _comparison(compare_explained(context, cohort, output, sides), whole=not cohort.filters)
    if not 0 < len(cohort) < len(context.table):
        return
    growing = {
        side: population(context, output, np.flatnonzero(mask))
        for side, mask in enumerate((cohort.mask, ~cohort.mask))
    }
    while growing:
        for side, samples in list(growing.items()):
            sample = next(samples)
            if sample.done or len(sample.positions) >= FEWEST_ROWS:
                sides[side] = sample.shap
            if sample.done:
                del growing[side]
        yield _comparison(compare_explained(context, cohort, output, sides))


def _subjects(context: Context, params: Param) -> list[Filter]:
    return [read_subject(context, item) for item in params["subjects"].items(MOST_FILTERS + 1)]


def _histogram(context: Context, given: Filter, rows: Ints | None) -> Part:
    try:
        column = subjects.subject(context, given)
        bins = context.cached(("bins", *given.values()), lambda: histogram_data.binned(column))
    except Exception as error:
        return {"error": error_text(error, context)}
    data = histogram_data.datasets(column, bins, rows)
    chance = given["on"] == "prediction" and context.model.kind == "probability"
    return {
        "kind": column.kind,
        "spec": stored_spec("histogram", "probability" if chance else column.kind),
        "data": data,
        "keys": [cells.key_of(column, level) for level in bins.levels],
        "note": _note(column, len(bins.levels), len(column.values) - data["bins"]["rows"].sum()),
    }


def _note(column: Column, levels: int, left_out: int) -> str:
    if not left_out:
        return ""
    if levels:
        return f"{levels} of {level_count(column):,} levels"
    return f"{left_out:,} {'not finite' if np.isinf(column.numbers).any() else 'missing'}"


def _choices(context: Context, given: Filter) -> Part:
    column = subjects.subject(context, given)
    if column.kind != "level":
        return {"kind": column.kind, "levels": [], "more": False}
    levels = cells.cells(column, column.grid(MOST_STOPS))
    return {"kind": "level", "levels": levels, "more": len(column.counts) > MOST_STOPS}


def _comparison(result: CohortComparison, *, whole: bool = False) -> Part:
    sides = (result.cohort, result.rest)
    part: Part = {
        "whole": whole,
        "metric": result.metric,
        "sides": [{"size": s.size, "score": s.score, "prediction": s.prediction} for s in sides],
    }
    if all(side.explained_rows for side in sides):
        frame, exact = result.to_frame(), all(side.exact for side in sides)
        part["chart"] = {
            "means": stored_spec("cohorts", "means"),
            "gaps": stored_spec("cohorts", "gaps"),
            "data": cohorts_data.datasets(frame, LINES),
            "notes": cohorts_data.notes(frame, result.summary(), result.explained, exact=exact),
        }
    return part
