"""Reading what a browser sends. Nothing in it is trusted until it has passed through here."""

import re
from collections.abc import Sequence
from typing import Any

LONGEST_TEXT = 20_000
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")


class Param:
    """A JSON value. ``param["row"].index(n)`` gives a checked value, or raises ValueError."""

    def __init__(self, value: Any, name: str = "request") -> None:
        self._value = value
        self._name = name

    def __getitem__(self, field: str) -> Param:
        self._require(isinstance(self._value, dict), "an object")
        return Param(self._value.get(field), field)

    @property
    def given(self) -> bool:
        """False for null, and for a field that was left out."""
        return self._value is not None

    def integer(self, low: int, high: int) -> int:
        """A whole number from ``low`` to ``high``, both included."""
        fits = type(self._value) is int and low <= self._value <= high
        return self._require(fits, f"a whole number from {low} to {high}")

    def index(self, length: int) -> int:
        """A position in a sequence of this length."""
        return self.integer(0, length - 1)

    def number(self, low: float = -1e308, high: float = 1e308) -> float:
        """A finite number from ``low`` to ``high``."""
        fits = type(self._value) in (int, float) and low <= self._value <= high
        return float(self._require(fits, "a number in range"))

    def flag(self) -> bool:
        return self._require(isinstance(self._value, bool), "true or false")

    def text(self, longest: int = LONGEST_TEXT) -> str:
        fits = isinstance(self._value, str) and len(self._value) <= longest
        self._require(fits, f"text of at most {longest:,} characters")
        # JSON can carry half of an emoji, but no reply that repeated it could be sent.
        return self._require(not _HALF_CHARACTER.search(self._value), "text of whole characters")

    def choice[T](self, options: Sequence[T]) -> T:
        self._require(self._value in options, f"one of {list(options)}")
        return options[options.index(self._value)]

    def items(self, most: int) -> list[Param]:
        """The members of a list."""
        fits = isinstance(self._value, list) and len(self._value) <= most
        return [Param(item, self._name) for item in self._require(fits, f"at most {most} items")]

    def _require(self, holds: bool, wanted: str) -> Any:
        if not holds:
            raise ValueError(f"{self._name} must be {wanted}.")
        return self._value
