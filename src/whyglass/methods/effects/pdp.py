"""Partial dependence on one column or two."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set, Sized
from itertools import islice
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyglass.arrays import Floats, Ints
from whyglass.data.column import GRID_POINTS, Column
from whyglass.data.sampling import sample_rows
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.effects.curves import curves
from whyglass.methods.limits import require_room
from whyglass.methods.running import blocks, progress
from whyglass.results.pdp import PartialDependence
from whyglass.results.pdp_sets import ClassDependence, ColumnDependences

PAIR_POINTS = 25
# The most predictions computed at once, and the most that a two-column result keeps.
BLOCK_CELLS = 4_000_000
KEPT_CELLS = 8_000_000
# A grid's value is a Python object, and then a row that is built, copied and encoded.
POINT_BYTES = 100
CELL_BYTES = 24


def pdp(
    context: Context,
    column: Any,
    grid: Any = None,
    target: Hashable | None = None,
    rows: Ints | None = None,
) -> PartialDependence:
    """The average prediction with a column, or a pair, set to each value of a grid.

    ``rows`` are the positions in X to average over, by default all. The default grid comes from
    all of X either way, so that cohorts can be compared.
    """
    output = context.output(target, "prediction")
    positions = _positions(context.table, column)
    columns = tuple(context.column(j) for j in positions)
    grids = dict(zip(positions, _grids(context.table, columns, grid), strict=True))
    rows = chosen_rows(context, rows)

    shape = [len(values) for values in grids.values()]
    most = len(rows) if len(columns) == 1 else max(1, KEPT_CELLS // prod(shape))
    kept = sample_rows(len(rows), most, context.seed)
    require_room(
        "The rows' own curves",
        "Pass a shorter grid, or give the Explainer a sample of X.",
        rows=len(kept),
        grid_points=prod(shape),
    )
    total, individual = np.zeros(shape), np.empty((len(kept), *shape))
    parts = blocks(len(rows), max(1, BLOCK_CELLS // prod(shape)))
    for part in progress(parts, len(parts), "Partial dependence"):
        found = curves(context, context.table.take(rows[part]), grids, [output.index])[0]
        total += found.sum(axis=0)
        first, last = np.searchsorted(kept, [part.start, part.stop])
        individual[first:last] = found[kept[first:last] - part.start]
    return PartialDependence(
        explained=output,
        columns=columns,
        points=tuple(tuple(values) for values in grids.values()),
        average=total / len(rows),
        individual=individual,
        index=context.table.index[rows[kept]],
        positions=rows,
    )


def pdp_of_classes(
    context: Context, column: Any, grid: Any = None, rows: Ints | None = None
) -> ClassDependence:
    """What `pdp` averages, for every class or output at once."""
    j, *others = _positions(context.table, column)
    if others:
        raise ValueError("classes=True takes one column. For a pair, give a target.")
    (values,), rows = _grids(context.table, (context.column(j),), grid), chosen_rows(context, rows)
    outputs = tuple(context.output(label, "prediction") for label in context.model.outputs)
    return ClassDependence(
        column=context.column(j),
        outputs=outputs,
        points=tuple(values),
        average=_average(context, rows, j, values, range(len(outputs))),
        rows=len(rows),
    )


def pdp_of_columns(
    context: Context, target: Hashable | None = None, rows: Ints | None = None
) -> ColumnDependences:
    """What `pdp` averages, for each column in turn, on a coarser grid."""
    output, rows = context.output(target, "prediction"), chosen_rows(context, rows)
    columns = tuple(map(context.column, range(context.table.width)))
    grids = tuple(tuple(column.grid(PAIR_POINTS)) for column in columns)
    averages = tuple(
        _average(context, rows, j, grid, [output.index])[0]
        for j, grid in progress(enumerate(grids), len(grids), "Columns")
    )
    return ColumnDependences(
        explained=output, columns=columns, points=grids, averages=averages, rows=len(rows)
    )


def _average(
    context: Context, rows: Ints, j: int, grid: Sequence[Any], outputs: Sequence[int]
) -> Floats:
    """Outputs by ``grid``."""
    total = np.zeros((len(outputs), len(grid)))
    for part in blocks(len(rows), max(1, BLOCK_CELLS // total.size)):
        total += curves(context, context.table.take(rows[part]), {j: grid}, list(outputs)).sum(1)
    return total / len(rows)


def chosen_rows(context: Context, rows: Ints | None) -> NDArray[np.intp]:
    """A copy of the positions that an effect is measured on; by default all of X."""
    chosen = np.arange(len(context.table))[slice(None) if rows is None else rows]
    if len(chosen) == 0:
        raise ValueError("There are no rows to measure the effect on. Widen the cohort.")
    return chosen


def _positions(table: Table, column: Any) -> list[int]:
    # A tuple may be the name of one column.
    if not isinstance(column, tuple | list) or column in table.names:
        return [table.position(column)]
    positions = [table.position(name) for name in column]
    if len(positions) != 2 or positions[0] == positions[1]:
        raise ValueError(f"pdp takes one column or a pair of different columns, not {column!r}.")
    return positions


def _grids(table: Table, columns: tuple[Column, ...], grid: Any) -> list[list[Any]]:
    given, count = [grid], GRID_POINTS
    if len(columns) == 2:
        given = (
            [None, None] if grid is None else list(islice(grid, 3)) if _is_sequence(grid) else []
        )
        count = PAIR_POINTS
    if len(given) != len(columns):
        raise ValueError("For a pair of columns, grid takes two sequences of values, one for each.")
    require_room(
        "One row at every point of the grid",
        "Pass a shorter grid, or leave it out.",
        grid_points=prod(len(values) if isinstance(values, Sized) else count for values in given),
        cell_bytes=POINT_BYTES + CELL_BYTES * table.row_cells,
    )
    return [_grid(each, values, count) for each, values in zip(columns, given, strict=True)]


def _grid(column: Column, values: Any, count: int) -> list[Any]:
    if values is None:
        return column.grid(count)
    if not _is_sequence(values):
        raise ValueError(f"The grid for {column.label} must be a list of values, not {values!r}.")
    parsed = [column.parse(value) for value in values]
    if not parsed:
        raise ValueError(f"The grid for {column.label} is empty. Give values, or leave it out.")
    return parsed


def _is_sequence(values: Any) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping | Set)
