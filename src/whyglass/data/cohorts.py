"""The rows that a list of filters selects, and the same in words."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Bools, Ints
from whyglass.data.column import Column, value_text
from whyglass.data.filters import Filter, json_value
from whyglass.data.names import unknown

NAMED_LEVELS = 4


@dataclass(frozen=True, eq=False)
class Cohort:
    """Some rows of X: the filters that choose them, a flag for each row, and a description."""

    filters: list[Filter]
    mask: Bools
    description: str

    @property
    def positions(self) -> Ints:
        return np.flatnonzero(self.mask)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.mask))


def select(filters: list[Filter], length: int, subject: Callable[[Filter], Column]) -> Cohort:
    """The rows that pass every well-formed filter. ``subject`` gives the values that one tests."""
    mask, phrases = np.ones(length, bool), []
    for given in filters:
        passed, phrase = _chosen(given, length) if "rows" in given else _test(given, subject(given))
        mask &= passed
        phrases.append(phrase)
    mask.flags.writeable = False
    return Cohort(filters, mask, " and ".join(phrases) or "all rows")


def level_values(column: Column, given: list[Any]) -> list[Any]:
    """The column's values that a filter's ``levels`` name. None stands for missing."""
    if column.kind != "level":
        return [_value(column, level) for level in given]
    known = iter(_known_levels(column, [level for level in given if level is not None]))
    return [None if level is None else next(known) for level in given]


def _chosen(given: Filter, length: int) -> tuple[Bools, str]:
    passed = np.zeros(length, bool)
    passed[given["rows"]] = True
    count = int(passed.sum())
    return passed, f"{count:,} chosen row{'s' * (count != 1)}"


def _test(given: Filter, column: Column) -> tuple[Bools, str]:
    if "levels" in given:
        return _among(column, given["levels"])
    if "missing" in given:
        passed = column.values.isna().to_numpy() == given["missing"]
        return passed, f"{column.label} is {'' if given['missing'] else 'not '}missing"
    return _between(column, given)


def _between(column: Column, given: Filter) -> tuple[Bools, str]:
    """Both ends are included, and a missing value is in no range."""
    if column.kind == "level":
        raise ValueError(f"{column.label} has levels, not a range. Filter it with 'levels'.")
    ends = {key: _value(column, given[key]) for key in ("min", "max") if key in given}
    places = {key: column.place(end) for key, end in ends.items()}
    low, high = places.get("min", -np.inf), places.get("max", np.inf)
    texts = [value_text(end) for end in ends.values()]
    if low > high:
        raise ValueError(f"For {column.label}, min {texts[0]} is above max {texts[1]}. Swap them.")
    if column.kind == "integer" and np.ceil(low) <= np.floor(high):
        # A brush ends between whole numbers. These are the first and last that it covers.
        inward = {"min": math.ceil, "max": math.floor}
        texts = [value_text(inward[key](end)) for key, end in ends.items()]
    if len(ends) == 2 and texts[0] == texts[1]:
        phrase = f"{column.label} is {texts[0]}"
    elif len(ends) == 2:
        phrase = f"{texts[0]} ≤ {column.label} ≤ {texts[1]}"
    else:
        phrase = f"{column.label} {'≥' if 'min' in ends else '≤'} {texts[0]}"
    if column.values.dtype.kind in "iu" and any(2**53 <= abs(end) < 2**63 for end in ends.values()):
        # As floats, large identifiers would collide.
        within = column.values.between(
            ends.get("min", -(2**63)), ends.get("max", column.values.max())
        )
        return within.to_numpy(bool, na_value=False), phrase
    return (column.numbers >= low) & (column.numbers <= high), phrase


def _among(column: Column, given: list[Any]) -> tuple[Bools, str]:
    named = [level for level in given if level is not None]
    levels = level_values(column, named)
    # Whole numbers are compared as they are: as floats, large identifiers would collide.
    if column.kind == "level" or column.values.dtype.kind in "iu":
        passed = column.values.isin(levels).to_numpy(bool)
    else:
        passed = np.isin(column.numbers, [column.place(level) for level in levels])
    if len(named) < len(given):
        passed, levels = passed | column.values.isna().to_numpy(), [*levels, None]
    texts = [value_text(level) for level in levels] or ["nothing"]
    if len(texts) > NAMED_LEVELS:
        texts[NAMED_LEVELS - 1 :] = [f"{len(texts) - NAMED_LEVELS + 1:,} others"]
    either = " or ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))
    return passed, f"{column.label} is {either}"


def _known_levels(column: Column, given: list[Any]) -> list[Any]:
    """A misspelt level is refused, since it would select nothing without a word."""
    dtype = column.values.dtype
    levels = dtype.categories if isinstance(dtype, pd.CategoricalDtype) else column.counts
    if all(isinstance(level, str) and level in column.counts for level in given):
        return given
    known = {json_value(level): level for level in levels}
    for level in given:
        if level not in known:
            raise ValueError(f"{column.label}: {unknown('level', level, list(known))}")
    return [known[level] for level in given]


def _value(column: Column, given: Any) -> Any:
    if not column.is_time and isinstance(given, str):
        raise ValueError(f"{column.label} takes a number, not the text {given!r}.")
    return column.parse(given)
