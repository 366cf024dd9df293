"""The rows and grids from which the Effects panel draws its curves."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.methods.effects.curves import Grids, curves, curves_are_fast
from whyglass.widgets.cohort import cohort_rows
from whyglass.widgets.core.params import Param
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.work.growth import Measured, growing
from whyglass.widgets.work.population import shuffled

FEWEST_ROWS = 40
FAST_ROWS, SLOW_ROWS = 2_000, 256
MOST_CELLS = 320_000
SLOW_PREDICTIONS = 64_000
FIRST_PREDICTIONS = 250


class Rows:
    """The rows of a request's cohort, or all, in the order in which samples take them."""

    def __init__(self, view: Explorer, params: Param) -> None:
        self._context = view.context
        self.order = shuffled(view.context, cohort_rows(view, params))
        self.fast = curves_are_fast(view.context)

    def counts(self, positions: Ints) -> dict[str, int]:
        """How many of how many."""
        return {"rows": len(positions), "total": len(self.order)}

    def curves(
        self, grids: Grids, outputs: Sequence[int], most: int = FAST_ROWS
    ) -> Iterator[Measured | None]:
        """Growing samples of rows by outputs by each grid. Without rows there is none."""
        context, points = self._context, prod(map(len, grids.values()))
        most = min(most, MOST_CELLS // (points * len(outputs)))
        if not self.fast:
            most = min(most, SLOW_ROWS, SLOW_PREDICTIONS // points)

        def measure(positions: Ints) -> Floats:
            return curves(context, context.table.take(positions), grids, outputs).swapaxes(0, 1)

        key = ("curves", tuple((j, len(grid)) for j, grid in grids.items()), tuple(outputs))
        first = 128 if self.fast else max(1, FIRST_PREDICTIONS // points)
        return growing(context, key, self.order[: max(most, FEWEST_ROWS)], measure, first)


def thinned(grid: Sequence[Any], most: int) -> list[Any]:
    """At most ``most`` of a grid's values, at even steps, with both of its ends."""
    return [grid[k] for k in np.unique(np.linspace(0, len(grid) - 1, most).round().astype(int))]
