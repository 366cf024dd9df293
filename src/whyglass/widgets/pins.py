"""Scenarios that the user has pinned and named."""

from __future__ import annotations

from collections.abc import Container, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, count
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from whyglass.data.column import plain
from whyglass.models.watch import confirmed
from whyglass.widgets.cells import cells
from whyglass.widgets.core.params import Param
from whyglass.widgets.scenario import Scenario, read_edits

if TYPE_CHECKING:
    from whyglass.widgets.explorer import Explorer

MOST_PINS = 24
LONGEST_NAME = 80


class Pin(NamedTuple):
    """A row of X and its edits, as pairs of a column's position and a value."""

    name: str
    row: int
    edits: tuple[tuple[int, Any], ...]


def add(view: Explorer, name: str | None) -> None:
    """Pin the row and edits on screen. A name that is taken gets a number after it."""
    if name is not None and not (isinstance(name, str) and len(name) <= LONGEST_NAME):
        raise ValueError(f"name takes text of at most {LONGEST_NAME} characters, not {name!r}.")
    if len(view._pins) >= MOST_PINS:
        raise ValueError(
            f"At most {MOST_PINS} scenarios can be pinned. Remove one in the What if panel."
        )
    scenario = view.scenario
    view._pins = _distinct([*view._pins, Pin(name or "", scenario.row, scenario.edits)])


@partial(confirmed, may_fail=True)
def to_frame(view: Explorer) -> pd.DataFrame:
    """By name, the whole rows and then each output's prediction: NaN where the model raises."""
    context, pins = view.context, view._pins
    model, output = context.model, context.output()
    rows = context.table.take(np.array([pin.row for pin in pins], np.intp))
    predictions = np.full((len(pins), len(model.outputs)), np.nan)
    edited: dict[int, list[Any]] = {}
    for k, pin in enumerate(pins):
        with suppress(Exception):
            predictions[k] = model.predict(Scenario(context, pin.row, pin.edits, output).table)[0]
        for j, value in pin.edits:
            edited.setdefault(j, [plain(cell) for cell in rows.series(j).array])[k] = value
    frame = (rows.assign(edited) if edited else rows).to_frame()
    frame.index = pd.Index([pin.name for pin in pins], name="scenario")
    for label, values in zip(model.outputs, predictions.T, strict=True):
        frame[_unused(context.output(label).name, frame.columns)] = values
    return frame


def read_pins(view: Explorer, param: Param) -> tuple[Pin, ...]:
    return _distinct(
        Pin(
            item["name"].text(LONGEST_NAME),
            item["row"].index(len(view.context.table)),
            tuple(sorted(read_edits(view.context, item["edits"]).items())),
        )
        for item in param.items(MOST_PINS)
    )


def write_pins(view: Explorer, pins: tuple[Pin, ...]) -> list[dict[str, Any]]:
    return [
        {
            "name": pin.name,
            "row": pin.row,
            "edits": [{"column": j, **cells(view.context.column(j), [v])[0]} for j, v in pin.edits],
        }
        for pin in pins
    ]


def _distinct(pins: Iterable[Pin]) -> tuple[Pin, ...]:
    named: dict[str, Pin] = {}
    for pin in pins:
        defaults = (f"Scenario {number}" for number in count(len(named) + 1))
        name = pin.name if pin.name.strip() else next(n for n in defaults if n not in named)
        name = _unused(name, named)
        named[name] = pin._replace(name=name)
    return tuple(named.values())


def _unused(name: str, taken: Container[Any]) -> str:
    numbered = (f"{name[: LONGEST_NAME - 5]} ({number})" for number in count(2))
    return next(option for option in chain([name], numbered) if option not in taken)
