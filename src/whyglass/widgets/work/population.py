"""The SHAP values of a sample of X, or of a cohort, computed once for all the panels.

Every sample is the start of one seeded order of X's rows. So each partial result is a fair sample,
and a cohort begins with those of its rows that the sample of the whole has explained already.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.methods.context import Context
from whyglass.methods.shapley import values
from whyglass.methods.shapley.values import came_fast
from whyglass.models.head import Scale
from whyglass.models.output import Output
from whyglass.results.shap import ShapValues
from whyglass.widgets.work.pacing import resized

FAST_ROWS = 2_000
FAST_VALUES = 400_000
SLOW_ROWS = 100
FIRST_ROWS = 64
STEP_SECONDS = 0.25
KEPT_ROWS = 30_000
KEPT_VALUES = 3_000_000


class Sample(NamedTuple):
    """``shap`` explains the rows at ``positions`` in X, ascending, out of ``total`` rows.

    ``done`` is false while more rows are to come.
    """

    positions: Ints
    shap: ShapValues
    total: int
    done: bool


class _Explained(NamedTuple):
    values: Floats
    stderr: Floats
    prediction: float
    base: float
    exact: bool
    method: str


def population(context: Context, output: Output, rows: Ints | None = None) -> Iterator[Sample]:
    """Growing samples of X, or of the ``rows`` of a cohort. Without any row there is no sample.

    Each costs one short step, or none if its rows are known. The first may hold a single row.
    """
    fast = _is_fast(context, output)
    most = min(FAST_ROWS, max(SLOW_ROWS, FAST_VALUES // context.table.width)) if fast else SLOW_ROWS
    wanted = shuffled(context, rows)[:most].tolist()
    memory = context.cached("population", lambda: _Memory(context))
    total, size = len(context.table if rows is None else rows), FIRST_ROWS if fast else 1
    found: list[_Explained] = []
    while len(found) < len(wanted):
        known = memory.leading(output, wanted[len(found) :])
        if not found and len(known) < len(wanted):
            known = known[:FIRST_ROWS]  # It will be drawn over, and drawing takes time too.
        found += known
        if len(known) < size and len(found) < len(wanted):
            start = time.perf_counter()
            found += memory.explain(output, wanted[len(found) :][:size])
            # Never fewer: much of a call's cost does not depend on its rows.
            size = resized(size, time.perf_counter() - start, STEP_SECONDS, least=1, most=6)
        positions = np.array(wanted[: len(found)])
        order = np.argsort(positions)
        shap = _joined(context, output, positions[order], [found[k] for k in order])
        yield Sample(positions[order], shap, total, len(found) == len(wanted))


def shuffled(context: Context, rows: Ints | None = None) -> Ints:
    """The positions of X's rows, or only ``rows``, in the order in which samples take them."""
    length = len(context.table)
    order = context.cached(
        "shuffled rows", lambda: np.random.default_rng(context.seed).permutation(length)
    )
    if rows is None:
        return order
    chosen = np.zeros(length, bool)
    chosen[rows] = True
    return order[chosen[order]]


def _is_fast(context: Context, output: Output) -> bool:
    def taken() -> bool:
        return came_fast(values.explain(context, context.table.take([0]), output))

    return values.is_fast(context, output) and context.cached(("fast route", output), taken)


def _joined(context: Context, output: Output, at: Ints, rows: list[_Explained]) -> ShapValues:
    roughest = next((row for row in rows if not row.exact), rows[0])
    return ShapValues(
        explained=output,
        rows=context.table.take(at),
        values=np.array([row.values for row in rows]),
        stderr=np.array([row.stderr for row in rows]),
        prediction=np.array([row.prediction for row in rows]),
        base=roughest.base,
        exact=roughest.exact,
        method=roughest.method,
    )


class _Memory:
    """The rows that were explained, for any output. Those unused for longest are forgotten."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._most = min(KEPT_ROWS, max(2 * SLOW_ROWS, KEPT_VALUES // context.table.width))
        self._rows: OrderedDict[tuple[int, Scale, int], _Explained] = OrderedDict()
        self._lock = threading.Lock()

    def leading(self, output: Output, positions: list[int]) -> list[_Explained]:
        """These rows, up to the first that is not known."""
        found, index, scale = [], output.index, output.link.scale
        with self._lock:
            for position in positions:
                if (key := (index, scale, position)) not in self._rows:
                    break
                self._rows.move_to_end(key)
                found.append(self._rows[key])
        return found

    def explain(self, output: Output, positions: list[int]) -> list[_Explained]:
        """These rows; only those not known are computed."""
        index, scale = output.index, output.link.scale
        found = {position: self._rows.get((index, scale, position)) for position in positions}
        if new := [position for position, row in found.items() if row is None]:
            shap = values.explain(self._context, self._context.table.take(new), output)
            for k, position in enumerate(new):
                # Copies, since a view would keep its whole batch in memory.
                own = shap.values[k].copy(), shap.stderr[k].copy(), float(shap.prediction[k])
                found[position] = _Explained(*own, shap.base, shap.exact, shap.method)
        rows = {(index, scale, position): row for position, row in found.items() if row}
        with self._lock:
            self._rows.update(rows)
            while len(self._rows) > self._most:
                self._rows.popitem(last=False)
        return list(rows.values())
