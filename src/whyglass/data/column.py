"""One column as a person sees it: its kind, the values worth trying, and how they read."""

import math
from collections.abc import Hashable
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from whyglass.arrays import Floats
from whyglass.data.names import unknown
from whyglass.data.rounding import round_values
from whyglass.data.times import DAY, UNITS, fitting_unit, length_text, milliseconds

ColumnKind = Literal["number", "integer", "date", "level"]

MOST_STOPS = 200
GRID_POINTS = 100
SAMPLE = 20_000
# The first rows often settle what would take a pass over all of them.
HEAD = 1000
MISSING = "missing"
_NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal"}


def plain(value: Any) -> Any:
    """A cell as a plain Python value, with None for missing."""
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if types.is_scalar(value) and pd.isna(value):
        return None
    if isinstance(value, np.datetime64):
        return pd.Timestamp(value)
    if isinstance(value, np.timedelta64):
        return pd.Timedelta(value)
    if isinstance(value, np.float32 | np.float16):
        return float(str(value))  # 0.1, not 0.10000000149; it casts back to the same value
    return value.item() if isinstance(value, np.generic) else value


def plain_levels(levels: pd.Index) -> list[Any]:
    """`plain` of each, with no call for each text: there may be an identifier for every row."""
    if isinstance(levels, pd.CategoricalIndex):
        levels = levels.categories.take(levels.codes)
    if levels.inferred_type == "string":
        return levels.to_numpy(object).tolist()
    return [plain(level) for level in levels]


def value_text(value: Any) -> str:
    """A value as it reads in a label."""
    value = plain(value)
    if value is None:
        return MISSING
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %X}".removesuffix(" 00:00:00")
    if isinstance(value, timedelta):
        return length_text(value)
    if isinstance(value, float):
        value += 0.0  # no negative zero
        return f"{value:.0f}" if 1e3 <= abs(value) < 1e15 and value % 1 == 0 else f"{value:.6g}"
    return str(value)


def is_bare(dtype: Any) -> bool:
    """Whether cells are NumPy's own numbers, which need no inspection and no conversion."""
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def _floats(values: Any) -> Floats:
    series = values if isinstance(values, pd.Series) else pd.Series(values)
    if is_bare(series.dtype):
        return series.to_numpy(np.float64)
    return series.to_numpy(np.float64, na_value=np.nan)


class Column:
    """The values of one of the user's columns. Cells go in and out as `plain` values."""

    def __init__(self, name: Hashable, values: pd.Series) -> None:
        self.name = name
        self.label = str(name)
        self.values = values
        self._dtype: Any = values.dtype

    @cached_property
    def kind(self) -> ColumnKind:
        """Whole numbers are integers whatever their dtype; booleans and text are levels.

        Lengths of time are numbers, in their `unit`.
        """
        if is_bare(self._dtype):
            return self._kind_of_numbers()
        if isinstance(self._dtype, pd.CategoricalDtype) or plain(self._first) is None:
            return "level"
        if self._dtype.kind == "M" or self._are_date_objects():
            return "date"
        if self.unit:
            return "number"
        return self._kind_of_numbers() if self._content in _NUMERIC else "level"

    def _kind_of_numbers(self) -> ColumnKind:
        every = _floats(self.values)
        for numbers in (every[:HEAD], every):
            finite = numbers[np.isfinite(numbers)]
            if (finite != np.floor(finite)).any():
                return "number"
        return "integer" if len(finite) else "level"

    @cached_property
    def unit(self) -> str | None:
        """For lengths of time, the unit of their places on an axis."""
        timed = self._dtype.kind == "m" or self._content in ("timedelta", "timedelta64")
        if not timed or self.values.isna().all():
            return None
        return fitting_unit(milliseconds(self.values, dates=False))

    @property
    def title(self) -> str:
        """The name on an axis."""
        return f"{self.label} ({self.unit})" if self.unit else self.label

    @property
    def is_time(self) -> bool:
        """Whether the cells are dates or lengths of time, and so not their own places."""
        return self.kind == "date" or self.unit is not None

    @cached_property
    def has_missing(self) -> bool:
        return bool(self.values.isna().any())

    @cached_property
    def counts(self) -> dict[Any, int]:
        """How many rows hold each value, most frequent first; missing is left out."""
        if not types.is_hashable(self._first):
            return {}  # lists, say: there is nothing to choose among
        counts = self.values.value_counts()
        counts = counts[counts.to_numpy() > 0]
        return dict(zip(plain_levels(counts.index), counts.tolist(), strict=True))

    @cached_property
    def numbers(self) -> Floats:
        """Every row's place on an axis, NaN where missing. Not for levels."""
        return self.to_numbers(self.values)

    def sample(self) -> Floats:
        """The finite `numbers`; of a long column, a fixed draw of them with both extremes."""
        finite = self.numbers[np.isfinite(self.numbers)]
        if len(finite) <= SAMPLE:
            return finite
        drawn = np.random.default_rng(0).choice(finite, SAMPLE)
        return np.append(drawn, [finite.min(), finite.max()])

    def to_numbers(self, values: Any) -> Floats:
        """Places on an axis: the numbers themselves, or for dates milliseconds of wall time."""
        if self.kind == "date":
            return milliseconds(values, dates=True)
        if self.unit:
            return milliseconds(values, dates=False) / UNITS[self.unit]
        return _floats(values)

    def place(self, value: Any) -> float:
        """One value's place, rounded as the column is: a float32 0.1 is not above 0.1."""
        if self.is_time:
            return float(self.to_numbers([value])[0])
        dtype = self._dtype
        stored = getattr(dtype, "subtype", getattr(dtype, "numpy_dtype", dtype))
        with np.errstate(over="ignore"):
            return float(stored.type(value) if stored.kind == "f" else value)

    def from_number(self, number: float) -> Any:
        """The value at a place on the axis, of the same type as the column's cells."""
        if self.kind == "date":
            moment = pd.Timestamp(round(number), unit="ms")
            if type(self._first) is date:
                return moment.date()
            return moment.tz_localize(self._zone, ambiguous=True, nonexistent="shift_forward")
        if self.unit:
            grains = round(number * UNITS[self.unit] / self._grain)
            return pd.Timedelta(timedelta(milliseconds=grains * self._grain))
        if self._decimals is not None:
            return Decimal(f"{number:.{self._decimals}f}")
        if self.kind == "integer" and number == math.floor(number):
            return int(number)
        return plain(np.float32(number) if self._dtype == np.float32 else number)

    def from_numbers(self, numbers: Floats) -> Any:
        """`from_number` of each, in a form that a table takes for a column."""
        bare = is_bare(self._dtype)
        return numbers if bare else [self.from_number(number) for number in numbers.tolist()]

    def stops(self, *own: Any) -> list[Any]:
        """A control's values in order, with ``own`` among them. Missing is never one."""
        extra = [v for v in map(plain, own) if v is not None and types.is_hashable(v)]
        if self.kind == "level":
            return self._ordered([*self._stops, *extra])
        return sorted({*self._stops, *extra})

    def grid(self, count: int = GRID_POINTS) -> list[Any]:
        """Values at which to plot an effect. Among levels, missing is one where the data has it."""
        missing = [None] if self.kind == "level" and self.has_missing else []
        return self._spread(count) + missing

    def parse(self, value: Any) -> Any:
        """A value given for this column, as it was given, or an error that says why it is unfit."""
        value = plain(value)
        if value is None:
            return None
        if self.kind == "level":
            return self._parse_level(value)
        try:
            if self.kind == "date":
                return self._parse_date(value)
            if self.unit:
                return self._parse_length(value, self.unit)
            if self._decimals is not None and not isinstance(value, bool):
                number: Any = Decimal(str(value))
            else:
                number = value if isinstance(value, Real) else float(value)
            if math.isfinite(number):
                return number
        except TypeError, ValueError, ArithmeticError:
            pass
        wanted = "a length of time" if self.unit else "a finite number"
        if self.kind == "date":
            wanted = "a date, year first" + " and without a time of day" * (
                type(self._first) is date
            )
        raise ValueError(f"{self.label} takes {wanted}, not {value!r}.")

    @cached_property
    def _content(self) -> str:
        return types.infer_dtype(self.values, skipna=True)

    @cached_property
    def _first(self) -> Any:
        """A cell that is not missing, if there is one."""
        values = self.values.iloc[:HEAD]
        values = values if values.notna().any() else self.values
        return values.iloc[int(values.notna().argmax())] if len(values) else None

    @cached_property
    def _decimals(self) -> int | None:
        """For a column of Decimals, the most places that any has."""
        if self._content != "decimal":
            return None
        powers = (cell.as_tuple().exponent for cell in self.values.dropna().head(SAMPLE))
        return max([0, *(-power for power in powers if isinstance(power, int))])

    @cached_property
    def _grain(self) -> float:
        """The precision, in milliseconds, to which lengths of time are recorded."""
        lengths = milliseconds(self.values.dropna(), dates=False)
        return next((size for size in UNITS.values() if not (lengths % size).any()), 0.001)

    @property
    def _zone(self) -> Any:
        return getattr(self._first, "tzinfo", None)

    def _are_date_objects(self) -> bool:
        """Dates of several types or time zones have no one order."""
        if self._content not in ("date", "datetime"):
            return False
        sorts = {
            (isinstance(v, datetime), getattr(v, "tzinfo", None)) for v in self.values.dropna()
        }
        return len(sorts) == 1

    @cached_property
    def _stops(self) -> list[Any]:
        return self._spread(MOST_STOPS)

    def _spread(self, count: int) -> list[Any]:
        if self.kind == "level":
            return self._ordered(list(islice(self.counts, count)))
        finite = self.sample()
        unit = 1 if self.kind != "date" else 1000 if (finite % DAY).any() else DAY
        whole = self.kind != "number" or not (finite % 1).any()
        spread = round_values(finite / unit, count, whole) * unit
        if self._dtype == np.float64 and self.kind == "number":
            return spread.tolist()
        return list(dict.fromkeys(self.from_number(number) for number in spread.tolist()))

    def _ordered(self, levels: list[Any]) -> list[Any]:
        distinct = list(dict.fromkeys(levels))
        if isinstance(self._dtype, pd.CategoricalDtype):
            known: Any = self._dtype.categories
            return sorted(distinct, key=lambda v: known.get_loc(v) if v in known else len(known))
        return sorted(distinct, key=lambda level: (type(level).__name__, level))

    def _parse_level(self, value: Any) -> Any:
        if not isinstance(value, Hashable):
            raise ValueError(f"{self.label} takes one value, not {value!r}.")
        if isinstance(self._dtype, pd.CategoricalDtype):
            if self._dtype.categories.inferred_type == "string" and value in self._dtype.categories:
                return value
            known = self._dtype.categories.tolist()
        else:
            known = list(self.counts)
            # New text is for the model to judge: it may be free text, or a level from training.
            if not known or (isinstance(value, str | bool) and type(value) is type(known[0])):
                return value
        if value not in known:
            raise ValueError(f"{self.label}: {unknown('level', value, known)}")
        return known[known.index(value)]

    def _parse_length(self, value: Any, unit: str) -> pd.Timedelta:
        """A bare number is in the axis's unit."""
        with suppress(TypeError, ValueError):
            return pd.Timedelta(timedelta(milliseconds=float(value) * UNITS[unit]))
        if isinstance(value, Real) or pd.isna(length := pd.Timedelta(value)):
            raise ValueError(value)
        return length

    def _parse_date(self, value: Any) -> date:
        # Text such as 01/02/2020 can be read two ways.
        given = pd.to_datetime(value, format="ISO8601") if isinstance(value, str) else value
        if isinstance(value, Real) or pd.isna(moment := pd.Timestamp(given)):
            raise ValueError(value)
        if type(self._first) is date:
            if moment != moment.normalize():
                raise ValueError(value)
            return moment.date()
        zone = self._zone
        return moment.tz_localize(zone) if moment.tz is None else moment.tz_convert(zone)
