"""One row with its edits, and the output that is explained."""

from dataclasses import dataclass
from typing import Any

from whyglass.data.column import plain
from whyglass.data.table import Table
from whyglass.methods.context import Context, ScaleChoice
from whyglass.models.output import Output
from whyglass.widgets.cells import value_of
from whyglass.widgets.core.params import Param

SCALES: tuple[ScaleChoice, ...] = ("auto", "prediction")


@dataclass(frozen=True)
class Scenario:
    """``edits`` pairs column positions with values.

    A request carries its own scenario, so its reply never depends on when the traits changed.
    """

    context: Context
    row: int
    edits: tuple[tuple[int, Any], ...]
    output: Output

    @classmethod
    def read(cls, context: Context, param: Param) -> Scenario:
        """From what ``useScenario()`` gives in the browser."""
        edits = tuple(sorted(read_edits(context, param["edits"]).items()))
        row = param["row"].index(len(context.table))
        return cls(context, row, edits, read_output(context, param))

    @property
    def original(self) -> Table:
        """The row as it is in the data."""
        return self.context.table.take([self.row])

    @property
    def table(self) -> Table:
        """The row with its edits."""
        edits = {column: [value] for column, value in self.edits}
        return self.original.assign(edits) if edits else self.original

    def without(self, column: int) -> Scenario:
        """The same, with one column's edit undone."""
        edits = tuple(edit for edit in self.edits if edit[0] != column)
        return Scenario(self.context, self.row, edits, self.output)

    def own(self, column: int) -> Any:
        """A column's value before any edit."""
        return plain(self.original.series(column).iloc[0])


def read_column(context: Context, param: Param) -> int:
    """A column's position."""
    return param.index(context.table.width)


def read_output(context: Context, param: Param) -> Output:
    """The output that the fields ``target`` and, if given, ``scale`` name."""
    outputs = context.model.outputs
    scale = param["scale"].choice(SCALES) if param["scale"].given else None
    return context.output(outputs[param["target"].index(len(outputs))], scale)


def read_edits(context: Context, param: Param) -> dict[int, Any]:
    """Values by column position, from a list of ``{column, key}``."""
    edits = {}
    for edit in param.items(context.table.width):
        position = read_column(context, edit["column"])
        edits[position] = value_of(context.column(position), edit["key"].text())
    return edits
