"""One column as a person sees it: its kind, the values worth trying, and how they read."""

import math
from collections.abc import Hashable
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from whyglass.arrays import Floats
from whyglass.data.names import unknown
from whyglass.data.rounding import round_values

ColumnKind = Literal["number", "integer", "date", "level"]

MOST_STOPS = 200
GRID_POINTS = 100
SAMPLE = 20_000
MISSING = "missing"
_NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal"}
_DAY = 86_400_000


def plain(value: Any) -> Any:
    """A cell as a plain Python value, with None for missing."""
    if types.is_scalar(value) and pd.isna(value):
        return None
    if isinstance(value, np.datetime64):
        return pd.Timestamp(value)
    if isinstance(value, np.float32 | np.float16):
        return float(str(value))  # 0.1, not 0.10000000149; it casts back to the same value
    return value.item() if isinstance(value, np.generic) else value


def value_text(value: Any) -> str:
    """A value as it reads in a label."""
    value = plain(value)
    if value is None:
        return MISSING
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}" if value == value.normalize() else f"{value:%Y-%m-%d %X}"
    if isinstance(value, float):
        value += 0.0  # no negative zero
        return f"{value:.0f}" if 1e3 <= abs(value) < 1e15 and value % 1 == 0 else f"{value:.6g}"
    return str(value)


class Column:
    """The values of one of the user's columns. Cells go in and out as `plain` values."""

    def __init__(self, name: Hashable, values: pd.Series) -> None:
        self.name = name
        self.label = str(name)
        self.values = values

    @cached_property
    def kind(self) -> ColumnKind:
        """Whole numbers are integers whatever their dtype; booleans and text are levels."""
        if isinstance(self.values.dtype, pd.CategoricalDtype) or self.values.isna().all():
            return "level"
        if self.values.dtype.kind == "M":
            return "date"
        if types.infer_dtype(self.values, skipna=True) not in _NUMERIC:
            return "level"
        numbers = self.values.to_numpy(np.float64, na_value=np.nan)
        finite = numbers[np.isfinite(numbers)]
        if len(finite) == 0:
            return "level"
        return "integer" if (finite == np.floor(finite)).all() else "number"

    @cached_property
    def has_missing(self) -> bool:
        return bool(self.values.isna().any())

    @cached_property
    def counts(self) -> dict[Any, int]:
        """How many rows hold each value, most frequent first; missing is left out."""
        if not all(map(types.is_hashable, self.values.dropna().head(1))):
            return {}  # lists, say: there is nothing to choose among
        counts = self.values.value_counts()
        return {plain(level): int(count) for level, count in counts.items() if count}

    @cached_property
    def numbers(self) -> Floats:
        """Every row's place on an axis, NaN where missing. Not for levels."""
        return self.to_numbers(self.values)

    def to_numbers(self, values: Any) -> Floats:
        """Places on an axis: the numbers themselves, or for dates milliseconds of wall time."""
        if self.kind != "date":
            return pd.Series(values).to_numpy(np.float64, na_value=np.nan)
        dates = pd.to_datetime(pd.Series(values)).dt.tz_localize(None)
        elapsed = (dates - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1)
        return np.asarray(elapsed.to_numpy(np.float64, na_value=np.nan), np.float64)

    def from_number(self, number: float) -> Any:
        """The value at a place on the axis."""
        if self.kind == "date":
            moment = pd.Timestamp(round(number), unit="ms")
            return moment.tz_localize(self._zone, ambiguous=True, nonexistent="shift_forward")
        if self.kind == "integer" and number == math.floor(number):
            return int(number)
        return plain(np.float32(number) if self.values.dtype == np.float32 else number)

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
            number = value if isinstance(value, Real) else float(value)
            if math.isfinite(number):
                return number
        except (TypeError, ValueError, OverflowError):
            pass
        wanted = "a date" if self.kind == "date" else "a finite number"
        raise ValueError(f"{self.label} takes {wanted}, not {value!r}.")

    @property
    def _zone(self) -> Any:
        dtype = self.values.dtype
        return getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None)

    @cached_property
    def _stops(self) -> list[Any]:
        return self._spread(MOST_STOPS)

    def _spread(self, count: int) -> list[Any]:
        if self.kind == "level":
            return self._ordered(list(self.counts)[:count])
        finite = self.numbers[np.isfinite(self.numbers)]
        if len(finite) > SAMPLE:
            drawn = np.random.default_rng(0).choice(finite, SAMPLE)
            finite = np.append(drawn, [finite.min(), finite.max()])
        unit = 1 if self.kind != "date" else 1000 if (finite % _DAY).any() else _DAY
        spread = round_values(finite / unit, count, whole=self.kind != "number") * unit
        return list(dict.fromkeys(self.from_number(number) for number in spread.tolist()))

    def _ordered(self, levels: list[Any]) -> list[Any]:
        distinct = list(dict.fromkeys(levels))
        if isinstance(self.values.dtype, pd.CategoricalDtype):
            rank = {level: k for k, level in enumerate(self.values.dtype.categories)}
            return sorted(distinct, key=lambda level: rank.get(level, len(rank)))
        return sorted(distinct, key=lambda level: (type(level).__name__, level))

    def _parse_level(self, value: Any) -> Any:
        if not isinstance(value, Hashable):
            raise ValueError(f"{self.label} takes one value, not {value!r}.")
        if isinstance(self.values.dtype, pd.CategoricalDtype):
            known = self.values.dtype.categories.tolist()
        else:
            known = list(self.counts)
            # New text is for the model to judge: it may be free text, or a level from training.
            if not known or (isinstance(value, str | bool) and type(value) is type(known[0])):
                return value
        if value not in known:
            raise ValueError(f"{self.label}: {unknown('level', value, known)}")
        return known[known.index(value)]

    def _parse_date(self, value: Any) -> pd.Timestamp:
        if isinstance(value, Real) or pd.isna(moment := pd.Timestamp(value)):
            raise ValueError(value)
        zone = self._zone
        return moment.tz_localize(zone) if moment.tz is None else moment.tz_convert(zone)
