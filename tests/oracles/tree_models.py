"""A catalogue of small fitted tree models, each with rows that are awkward for it.

``CONFIGURATIONS[name]()`` gives ``(model, X)``. Both are cached and shared, so change neither.
Parametrise a test over ``cases()``.
All the data is simulated.
"""

import warnings
from functools import cache

from oracles.tree_catalogue import catboost_models, lightgbm_models, scikit_models, xgboost_models
from oracles.tree_catalogue.thresholds import on_thresholds

__all__ = ["CONFIGURATIONS", "UNREADABLE", "cases", "on_thresholds"]

_LIBRARIES = scikit_models, xgboost_models, lightgbm_models, catboost_models


def _once(build):
    @cache
    def built():
        # Several of these models are deprecated or unwise, and their libraries say so.
        with warnings.catch_warnings(action="ignore"):
            return build()

    return built


CONFIGURATIONS = {
    name: _once(build)
    for library in _LIBRARIES
    for name, build in (library.READABLE | library.UNREADABLE).items()
}
UNREADABLE = {name for library in _LIBRARIES for name in library.UNREADABLE}


def cases(readable=None):
    """Names: all of them, or only the readable or the unreadable ones."""
    return [
        name for name in CONFIGURATIONS if readable is None or readable == (name not in UNREADABLE)
    ]
