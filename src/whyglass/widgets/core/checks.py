"""Checks of what Python code assigns to a widget's traits."""

from collections.abc import Callable, Sequence
from typing import Any

import traitlets

from whyglass.data.names import unknown
from whyglass.widgets.core.base import BadValue


def checked(*names: str) -> Callable[[Callable[[Any, Any], Any]], Any]:
    """Make a method the check of these traits. It gives the value to keep, or raises ValueError."""

    def decorate(check: Callable[[Any, Any], Any]) -> Any:
        def validator(view: Any, proposal: Any) -> Any:
            try:
                return check(view, proposal["value"])
            except (ValueError, IndexError) as error:
                raise BadValue(str(error)) from None

        return traitlets.validate(*names)(validator)

    return decorate


def one_of(name: str, value: Any, options: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(unknown(name, value, options))
    return value
