"""Scenarios that the user has pinned and named."""

from typing import TYPE_CHECKING, Any, NamedTuple

from whyglass.widgets.cells import cells
from whyglass.widgets.params import Param
from whyglass.widgets.scenario import read_edits

if TYPE_CHECKING:
    from whyglass.widgets.explorer import Explorer

MOST_PINS = 24
LONGEST_NAME = 80


class Pin(NamedTuple):
    """A row of X and its edits, as pairs of a column's position and a value."""

    name: str
    row: int
    edits: tuple[tuple[int, Any], ...]


def read_pins(view: "Explorer", param: Param) -> tuple[Pin, ...]:
    return tuple(
        Pin(
            item["name"].text(LONGEST_NAME),
            item["row"].index(len(view.context.table)),
            tuple(sorted(read_edits(view.context, item["edits"]).items())),
        )
        for item in param.items(MOST_PINS)
    )


def write_pins(view: "Explorer", pins: tuple[Pin, ...]) -> list[dict[str, Any]]:
    return [
        {
            "name": pin.name,
            "row": pin.row,
            "edits": [{"column": j, **cells(view.context.column(j), [v])[0]} for j, v in pin.edits],
        }
        for pin in pins
    ]
