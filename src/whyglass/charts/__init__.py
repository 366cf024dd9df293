"""Altair specifications over named data sets.

Modules load on first use, as in ``charts.force.chart(...)``, because Altair is slow to import and
numbers do not need it.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any


def __getattr__(name: str) -> Any:
    if find_spec(f"{__name__}.{name}") is None:
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")
