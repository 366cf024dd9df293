"""Readable conditions on a column, such as ``28 < age ≤ 37``, and the rows that meet them."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from whyglass.arrays import Bools, Floats, Ints
from whyglass.data.column import Column, plain, value_text

QUARTILES = np.array([0.25, 0.5, 0.75])
# Rounding an edge may move this share of the rows across it.
EDGE_SLACK = 0.01
_DATE_UNITS = (86_400_000, 3_600_000, 60_000, 1000)


class Condition(NamedTuple):
    """A statement about a column, and which of its rows it is true of."""

    text: str
    holds: Bools


class Conditions:
    """The condition that describes any value of one column.

    Levels, missing values and columns with very few values give an equality. Other numbers and
    dates give their quartile. Edges are rounded before use, so a condition is true as it reads.
    """

    def __init__(self, column: Column) -> None:
        self._column = column

    def around(self, value: Any) -> Condition:
        """The condition that ``value`` meets."""
        column = self._column
        if plain(value) is None:
            return Condition(f"{column.label} is missing", column.values.isna().to_numpy())
        equality = f"{column.label} = {value_text(value)}"
        if column.kind == "level":
            codes, known = self._levels
            return Condition(equality, codes == known.get(value, len(known)))

        number = column.place(value)
        if not len(self._edges):
            return Condition(equality, column.numbers == number)
        at = int(np.searchsorted(self._edges, number))
        holds = self._bins == at
        if holds.any() and np.array_equal(holds, column.numbers == number):
            return Condition(equality, holds)
        if at == len(self._edges):
            return Condition(f"{column.label} > {self._text(self._edges[-1])}", holds)
        lower = f"{self._text(self._edges[at - 1])} < " if at else ""
        return Condition(f"{lower}{column.label} ≤ {self._text(self._edges[at])}", holds)

    @cached_property
    def _levels(self) -> tuple[Ints, dict[Any, int]]:
        codes, levels = pd.factorize(self._column.values)
        return codes, {level: code for code, level in enumerate(levels)}

    @cached_property
    def _bins(self) -> Ints:
        numbers = self._column.numbers
        return np.where(np.isnan(numbers), -1, (self._edges[:, None] < numbers).sum(axis=0))

    @cached_property
    def _edges(self) -> Floats:
        """The upper ends of all bins but the last; none where each value stands alone."""
        numbers = self._column.numbers
        ordered = np.sort(numbers[np.isfinite(numbers)])
        distinct = ordered[np.diff(ordered, append=np.inf) != 0]
        if len(distinct) <= len(QUARTILES) + 1:
            return np.zeros(0)
        # An edge on the greatest value would separate nothing.
        quartiles = np.minimum(ordered[(QUARTILES * (len(ordered) - 1)).astype(int)], distinct[-2])
        return np.unique([self._rounded(edge, ordered) for edge in quartiles.tolist()])

    def _rounded(self, edge: float, ordered: Floats) -> float:
        """The shortest number that splits the rows nearly as ``edge`` does."""
        if self._column.kind == "date":
            shorter = (edge // unit * unit for unit in _DATE_UNITS)
        else:
            shorter = (self._stored(float(f"{edge:.{digits}g}")) for digits in range(3, 17))
        wanted = ordered.searchsorted(edge, "right")
        for option in shorter:
            below = ordered.searchsorted(option, "right")
            if 0 < below < len(ordered) and abs(below - wanted) <= EDGE_SLACK * len(ordered):
                return option
        return edge

    def _stored(self, number: float) -> float:
        """The nearest place at which the column can hold a value."""
        return self._column.place(self._column.from_number(number))

    def _text(self, edge: float) -> str:
        value = self._column.from_number(float(edge))
        # value_text stops at six digits, which would misplace the edge of a latitude, say.
        short = value_text(value)
        return short if self._column.is_time or self._column.place(short) == edge else str(value)
