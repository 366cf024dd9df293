"""The What if panel: changes that would give another prediction, and the pinned scenarios."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from whyglass.charts import shifts_data
from whyglass.data.table import Table
from whyglass.methods.boundaries import telling_columns
from whyglass.methods.context import Context
from whyglass.methods.counterfactuals import counterfactuals, goal
from whyglass.methods.counterfactuals.moves import changeable, has_order
from whyglass.models.members import picks_classes
from whyglass.widgets.cells import cells, label
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import background, interactive
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.core.wire import error_text
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.pins import MOST_PINS
from whyglass.widgets.scenario import Scenario, read_column
from whyglass.widgets.work.pacing import in_steps
from whyglass.widgets.work.sweeps import Part

ANSWERS = 4


@interactive
def start(view: Explorer, params: Param) -> Part:
    """The row's values, the columns that could change, strong ones first, and goals."""
    context = view.context
    scenario = Scenario.read(context, params)
    row, target = scenario.table, scenario.output.index
    order, free = list(range(row.width)), set(changeable(context))
    with suppress(Exception):  # A model that refuses mixed rows can still be searched.
        order = telling_columns(context)
    return {
        "columns": [
            {"column": j, "text": _text(row, j), "ordered": has_order(context.column(j))}
            for j in order
            if j in free
        ],
        "class": goal.usual_class(context, row, target) if _has_classes(context) else None,
        "range": goal.usual_range(context, row, target),
    }


@background
def search(view: Explorer, params: Param) -> Iterator[Part | None]:
    """Answers that reach a ``class`` or a ``range``. A long search says how much it has ``tried``.

    ``rules`` lock a column, or let it move only up or down.
    """
    context = view.context
    scenario, names = Scenario.read(context, params["scenario"]), context.table.names
    to: Any
    if params["class"].given:
        to = context.model.outputs[params["class"].index(len(context.model.outputs))]
    else:
        to = [end.number() if end.given else None for end in params["range"].items(2)]
    rules = {
        names[read_column(context, item["column"])]: item["rule"].choice(("locked", "up", "down"))
        for item in params["rules"].items(len(names))
    }
    fixed = [name for name, rule in rules.items() if rule == "locked"]
    ways = {name: rule for name, rule in rules.items() if rule != "locked"}
    row = scenario.table
    work = partial(counterfactuals, context, row, to, fixed, ways, ANSWERS, scenario.output.label)
    found = yield from in_steps(work, row.batch_size)
    yield {
        "already": found.already,
        "was": found.original,
        "answers": [
            {
                "edits": _edits(scenario, changes),
                "changes": [_change(row, j, value) for j, value in changes],
                "prediction": prediction,
            }
            for changes, prediction in zip(found.edits, found.predictions, strict=True)
        ],
    }


@interactive
def outcomes(view: Explorer, params: Param) -> Iterator[Part | None]:
    """For each scenario, what it changes, and the prediction before and after."""
    context, model = view.context, view.context.model
    found = []
    for item in params["scenarios"].items(MOST_PINS + 1):
        scenario = Scenario.read(context, item)
        original, row, target = scenario.original, scenario.table, scenario.output.index
        outcome: Part = {
            "name": label(context.table.index[scenario.row]),
            "changes": [_change(original, j, value) for j, value in scenario.edits],
        }
        try:
            outcome["was"] = model.predict(original)[0, target]
            outcome["prediction"] = model.predict(row)[0, target]
            if _has_classes(context):
                outcome["picked"] = label(model.outputs[model.classify(row)[0]])
        except Exception as error:
            outcome["error"] = error_text(error, context)
        found.append(outcome)
        yield None
    yield {"outcomes": found}


@background
def shifts(view: Explorer, params: Param) -> Iterator[Part | None]:
    """How each column's contribution moved between the row and a scenario."""
    scenario = Scenario.read(view.context, params)
    before = view.explain(replace(scenario, edits=()))
    yield None
    after = view.explain(scenario)
    edited = dict(scenario.edits)
    names = [str(name) for name in view.context.table.names]
    texts = [_text(before.rows, j) for j in range(len(names))]
    for j, value in edited.items():
        texts[j] = "{old} → {new}".format(**_change(before.rows, j, value))
    stderr = np.hypot(before.stderr[0], after.stderr[0])
    yield {
        "spec": stored_spec("shifts"),
        "data": shifts_data.datasets(
            names, texts, edited, before.values[0], after.values[0], stderr
        ),
        "exact": before.exact and after.exact,
    }


def _has_classes(context: Context) -> bool:
    return context.cached("picks classes", lambda: picks_classes(context.model, context.table))


def _text(row: Table, column: int) -> str:
    return label(row.series(column).iloc[0])


def _change(row: Table, column: int, value: Any) -> Part:
    """Values that would read alike are given in full."""
    old, new = _text(row, column), label(value)
    if old == new:
        old, new = label(str(row.series(column).iloc[0])), label(str(value))
    return {"column": column, "old": old, "new": new}


def _edits(scenario: Scenario, changes: tuple[tuple[int, Any], ...]) -> list[Part]:
    """The scenario's edits with these changes made, as the ``edits`` trait holds them."""
    edits = []
    for j, value in sorted((dict(scenario.edits) | dict(changes)).items()):
        cell, own = cells(scenario.context.column(j), [value, scenario.own(j)])
        if cell["key"] != own["key"]:
            edits.append({"column": j, **cell})
    return edits
