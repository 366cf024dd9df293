"""Checks that the arguments of many methods share."""

from typing import Any

from pandas.api.types import is_integer


def require_count(name: str, value: Any) -> None:
    """Refuse anything but a whole number of at least one."""
    if not (is_integer(value) and value >= 1):
        raise ValueError(f"{name} must be a positive whole number, not {value!r}.")
