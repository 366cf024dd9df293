"""What the browser needs in hand before a drag: the answer at every stop of a control.

Each part names its stops by their ``keys``. A part with an ``error`` is one on which the model
raised; the other stops are not affected.
"""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import numpy as np

from whyglass.methods.effects.curves import curves, curves_are_fast
from whyglass.methods.shapley import values
from whyglass.results.shap import ShapValues
from whyglass.widgets.cells import key_of
from whyglass.widgets.core.wire import error_text
from whyglass.widgets.scenario import Scenario
from whyglass.widgets.work.pacing import STEP_SECONDS, resized

Part = dict[str, Any]
Compute = Callable[[list[Any]], Part]


def shap_part(result: ShapValues) -> Part:
    """SHAP values for drawing, with each row's prediction in full."""
    return {
        "prediction": result.prediction,
        "values": result.values.astype(np.float32),
        "stderr": None if result.exact else result.stderr.astype(np.float32),
        "output": result.output,
        "base": result.base,
        "method": result.method,
    }


class Sweep:
    """One column of a scenario, at each of its stops and at missing."""

    def __init__(self, scenario: Scenario, position: int) -> None:
        self._context, self._output = scenario.context, scenario.output
        self._position = position
        self._column = scenario.context.column(position)
        self._row = scenario.without(position).table
        edited = [value for column, value in scenario.edits if column == position]
        stops = [*self._column.stops(scenario.own(position), *edited), None]
        self._stops = {key_of(self._column, stop): stop for stop in stops}

    def predictions(self) -> Iterator[Part]:
        def compute(stops: list[Any]) -> Part:
            rows = self._row.vary({self._position: stops})
            return {"prediction": self._context.model.predict(rows)[:, self._output.index]}

        return self._apart(compute, list(self._stops))

    def picked(self) -> Part:
        """The position of the class that the model picks, at each stop that it takes."""

        def compute(stops: list[Any]) -> Part:
            return {"picked": self._context.model.classify(self._row.vary({self._position: stops}))}

        parts = [part for part in self._apart(compute, list(self._stops)) if "picked" in part]
        return {
            "keys": [key for part in parts for key in part["keys"]],
            "picked": np.array([k for part in parts for k in part["picked"]], np.int32),
        }

    def shap(self, handle: str | None = None, known: Collection[str] = ()) -> Iterator[Part]:
        """All stops at once or, given the key under the handle, from there outwards."""

        def compute(stops: list[Any]) -> Part:
            found = values.sweep(self._context, self._row, self._position, stops, self._output)
            return shap_part(found)

        if handle is None:
            return self._apart(compute, list(self._stops))
        return self._outwards(compute, handle, known, 1)

    def crossed(self, plotted: int, grid: Sequence[Any], handle: str) -> Iterator[Part]:
        """For each stop, curves over another column: this row's, and the background's average."""
        context, outputs = self._context, [self._output.index]

        def compute(stops: list[Any]) -> Part:
            grids = {self._position: stops, plotted: grid}
            own = curves(context, self._row, grids, outputs)[0, 0]
            held = curves(context, context.background, grids, outputs)[0].mean(axis=0)
            return {"own": own, "held": held}

        return self._outwards(compute, handle, (), 64 if curves_are_fast(context) else 1)

    def _outwards(
        self, compute: Compute, handle: str, known: Collection[str], size: int
    ) -> Iterator[Part]:
        """A few stops at a time, so many that other requests soon get their turn."""
        place = {key: k for k, key in enumerate(self._stops)}
        waiting = [key for key in place if key not in known]
        waiting.sort(key=lambda key: abs(place[key] - place.get(handle, 0)))
        while waiting:
            start = time.perf_counter()
            parts = list(self._apart(compute, waiting[:size]))
            spent = time.perf_counter() - start
            waiting = waiting[size:]
            size = resized(size, spent, STEP_SECONDS, most=4)
            yield from parts

    def _apart(self, compute: Compute, keys: list[str]) -> Iterator[Part]:
        # Missing goes alone: many models refuse it, and it would widen the others' dtype.
        for group in ([key for key in keys if key], [""] * keys.count("")):
            if group:
                yield from self._isolated(compute, group)

    def _isolated(self, compute: Compute, keys: list[str]) -> Iterator[Part]:
        """Where the model raises, halve the stops until those at fault are found."""
        try:
            part = compute([self._stops[key] for key in keys])
        except Exception as error:
            if len(keys) > 1:
                yield from self._isolated(compute, keys[: len(keys) // 2])
                yield from self._isolated(compute, keys[len(keys) // 2 :])
                return
            part = {"error": error_text(error, self._context)}
        yield {"column": self._position, "keys": keys, **part}
