"""Which rows and scenarios a page may hold."""

from typing import Any, NamedTuple

import numpy as np

from whyglass.data.column import plain
from whyglass.methods.context import Context
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.pins import Pin
from whyglass.widgets.saving.crowds import CROWD

MOST_ROWS = 1000


class Choice(NamedTuple):
    """Positions in X, and named scenarios of those rows. The page opens on ``opening``."""

    rows: list[int]
    pins: list[Pin]
    opening: Pin


def chosen(view: Explorer, rows: Any) -> Choice:
    """Exactly ``rows``; by default the row on screen and the pinned scenarios' rows."""
    context = view.context
    if rows is None:
        positions = sorted({view.row, *(pin.row for pin in view._pins)})
    else:
        positions = sorted(set(_positions(context, rows)))
    _require_crowd(context, positions)
    pins = [pin for pin in view._pins if pin.row in positions]
    if view.row not in positions:
        return Choice(positions, pins, Pin("", positions[0], ()))
    opening = Pin("As saved", view.row, view.scenario.edits)
    if opening.edits and not any(pin[1:] == opening[1:] for pin in pins):
        pins.append(opening)
    return Choice(positions, pins, opening)


def _positions(context: Context, rows: Any) -> list[int]:
    if len(getattr(rows, "shape", ())) == 2:
        return _found(context, rows)
    length, given = len(context.table), np.atleast_1d(rows)
    if given.dtype == bool and given.shape == (length,):
        given = np.flatnonzero(given)
    _require_count(given.size)
    if given.ndim > 1 or given.dtype.kind not in "iu":
        raise ValueError(
            "rows takes positions in X, such as [0, 5], one true or false for each of X's rows, "
            "or a table of some of them."
        )
    for position in (given.min(), given.max()):
        context.row(position)
    return [position % length for position in given.tolist()]


def _found(context: Context, rows: Any) -> list[int]:
    """Where a table's rows are in X. Equal rows are told apart by their labels."""
    _require_count(rows.shape[0])
    table, wanted = context.table, context.rows(rows)
    both = table.stack(wanted)
    matches = [np.arange(len(table))] * len(wanted)
    for column in range(table.width):
        codes = both.select([column]).codes()[:, 0]
        matches = [at[codes[at] == codes[len(table) + k]] for k, at in enumerate(matches)]
    positions = []
    for label, at in zip(wanted.index, matches, strict=True):
        if len(at) > 1 and hasattr(rows, "iloc"):
            at = at[table.index[at].isin([label])]
        if len(at) != 1:
            raise ValueError(
                f"Row {plain(label)!r} of rows is not exactly one row of X. Give positions in X; "
                "to save a changed row, edit it and pin it."
            )
        positions.append(int(at[0]))
    return positions


def _require_count(count: int) -> None:
    if not 0 < count <= MOST_ROWS:
        raise ValueError(f"A page holds from 1 to {MOST_ROWS:,} rows, but rows names {count:,}.")


def _require_crowd(context: Context, saved: list[int]) -> None:
    """SHAP values are averages over the background, from which a few rows could be worked out."""
    background = context.background
    others = len(background) - (len(saved) if background is context.table else 0)
    if 0 < others < CROWD:
        raise ValueError(
            f"The SHAP values would give away the background, which has only {others} row(s) "
            f"that the page may not hold. Use a background with at least {CROWD} such rows or, "
            "where the background is X, name all of its rows in rows."
        )
