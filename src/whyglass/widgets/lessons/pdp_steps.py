"""Partial dependence, one prediction at a time; ``js/views/pdp-steps.tsx`` draws it."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
import traitlets

from whyglass.charts import pdp_data
from whyglass.data.column import value_text
from whyglass.data.sampling import sample_rows
from whyglass.methods.context import Context
from whyglass.methods.effects.pdp import pdp
from whyglass.models.watch import confirmed
from whyglass.widgets.core.base import BadValue, View, shared
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import interactive
from whyglass.widgets.core.specs import stored_spec

POINTS = 12
OTHER_COLUMNS = 6


class PdpSteps(View):
    """Builds a partial dependence plot: one row's line point by point, then row after row.

    Parameters
    ----------
    model, X
        As for `Explainer`. A seeded sample of 40 rows is used.
    column
        The column to vary.
    target, random_state
        As for `Explainer`.

    Attributes
    ----------
    step
        From 0 to ``steps - 1``; it follows the screen, and can be set.
    result
        The finished partial dependence of the sample.
    """

    step = shared(traitlets.Int(0), lambda view, param: param.index(view.steps))

    def __init__(
        self,
        model: Any,
        X: Any,
        column: Hashable,
        *,
        target: Hashable | None = None,
        random_state: int = 0,
    ) -> None:
        context = Context(model, X, target=target, random_state=random_state)
        self._position = context.table.position(column)
        varied = context.column(self._position)
        grid = varied.grid(POINTS)
        grid = [grid[k] for k in pdp_data.shown(varied, grid, POINTS)]
        rows = sample_rows(len(context.table), pdp_data.LINES, context.seed)
        self.result = result = confirmed(pdp)(context, column, grid, rows=rows)
        self._rows = context.table.take(rows)
        self._whole = pdp_data.datasets(varied, grid, result.individual, result.explained)
        self.steps = len(grid) + len(rows) - 1
        info = {
            "column": varied.label,
            "levels": varied.kind == "level",
            "kind": result.explained.kind,
            "grid": list(map(value_text, grid)),
            "rows": len(rows),
            "steps": self.steps,
        }
        super().__init__("pdp-steps", info)

    @interactive
    def picture(self, params: Param) -> dict[str, Any]:
        """The chart and the current row at one step."""
        result, table = self.result, self._rows
        (column,), (grid,) = result.columns, result.points
        step = params["step"].index(self.steps)
        row, points = max(0, step - len(grid) + 1), min(step + 1, len(grid))
        data = pdp_data.datasets(column, grid, result.individual[: row + 1], result.explained)
        own = pd.DataFrame({"x": data["average"]["x"], "y": result.individual[row]})[:points]
        data["frame"] = self._whole["frame"]
        if row == 0:
            # One row has no average yet. Levels take their names from these records.
            data["average"] = data["average"][:points]
            data["individual"], data["marker"] = pd.DataFrame(), own[-1:]
        if row == 0 or step < self.steps - 1:
            data["own"] = own
        others = [j for j in range(table.width) if j != self._position]
        return {
            "spec": stored_spec("pdp", column.kind, result.explained.kind),
            "data": data,
            "row": row,
            "label": str(result.index[row]),
            "held": [
                f"{table.names[j]} = {value_text(table.series(j)[row])}"
                for j in others[:OTHER_COLUMNS]
            ],
            "more": max(0, len(others) - OTHER_COLUMNS),
            "own": list(own["y"]),
            "average": list(data["average"]["y"]),
        }

    @traitlets.validate("step")
    def _checked(self, proposal: Any) -> int:
        if not 0 <= proposal["value"] < self.steps:
            raise BadValue(f"step must be from 0 to {self.steps - 1}, not {proposal['value']}.")
        return proposal["value"]
