"""Which columns a measure of the data can take, and their values as numbers."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd
from pandas.api import types

from whyglass.arrays import Floats, Ints
from whyglass.data.column import Column, is_bare
from whyglass.data.sampling import sample_rows
from whyglass.data.table import Table
from whyglass.methods.context import Context

IN_UNITS = ("variance", "covariance")


def drawn_rows(context: Context, rows: Ints | None, most: int) -> tuple[Ints, int]:
    """At most ``most`` positions from a cohort or from all rows, and how many there were."""
    rows = np.arange(len(context.table)) if rows is None else np.asarray(rows)
    if len(rows) == 0:
        raise ValueError("There are no rows to measure. Choose a cohort that holds some.")
    return rows[sample_rows(len(rows), most, context.seed)], len(rows)


def measurable(
    table: Table, measure: str, skipped: dict[Hashable, str]
) -> Iterator[tuple[int, Floats, bool]]:
    """Each column that suits: its position, its numbers, and whether they stand for levels.

    ``skipped`` gets the reason why each other column does not.
    """
    for position, (numbers, levels) in enumerate(_columns(table, measure)):
        name = table.names[position]
        if isinstance(numbers, str):
            skipped[name] = numbers
        elif reason := _fault(numbers, measure):
            skipped[name] = reason
        else:
            yield position, numbers, levels


def _columns(table: Table, measure: str) -> Iterator[tuple[Floats | str, bool]]:
    frame = table.native
    if isinstance(frame, pd.DataFrame) and all(map(is_bare, set(frame.dtypes))):
        # Taking a column out of a frame costs more than most measures of it.
        yield from ((np.asarray(own, np.float64), False) for own in frame.to_numpy().T)
        return
    for position, name in enumerate(table.names):
        column = Column(name, table.series(position))
        yield _numbers(column, measure), column.kind == "level"


def _numbers(column: Column, measure: str) -> Floats | str:
    """The column's numbers, or why it has none."""
    values = column.values
    if column.kind == "date" and measure in IN_UNITS:
        return "dates"
    if column.unit and measure in IN_UNITS:
        return "lengths of time"
    if column.kind != "level":
        return column.numbers
    if values.isna().all():
        return "too few values"
    if measure == "mutual_information":
        codes, levels = pd.factorize(values, use_na_sentinel=False)
        # An identifier would seem to tell everything about the target.
        return "mostly unique levels" if 2 * len(levels) > len(codes) else codes.astype(np.float64)
    if types.infer_dtype(values, skipna=True) == "boolean":
        return values.to_numpy(np.float64, na_value=np.nan)
    return "not numbers"


def _fault(numbers: Floats, measure: str) -> str | None:
    present = numbers[~np.isnan(numbers)]
    if len(present) < {"shapiro": 3, "mutual_information": 4}.get(measure, 2):
        return "too few values"
    if np.isinf(present).any() and measure not in ("spearman", "kendall"):
        return "infinite values"
    if present.min() == present.max() and measure not in (*IN_UNITS, "mutual_information"):
        return "constant"
    return None
