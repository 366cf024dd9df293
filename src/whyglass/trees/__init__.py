"""One array format for tree ensembles, and one reader for each library."""

from importlib import import_module
from typing import Any

from whyglass.trees.format import Ensemble, Forest, Importance, UnreadableTrees

__all__ = ["Ensemble", "Forest", "Importance", "UnreadableTrees", "importance", "library", "read"]

# From the start of a class's module to its reader; the first match wins.
_READERS = {
    "xgboost.": "xgboost",
    "lightgbm.": "lightgbm",
    "catboost.": "catboost",
    "sklearn.ensemble._hist_gradient_boosting.": "histogram",
    "sklearn.ensemble.": "scikit",
    "sklearn.tree.": "scikit",
}


def library(estimator: Any) -> str | None:
    """The name of the reader for this estimator's class or one of its bases; imports nothing."""
    for base in type(estimator).__mro__:
        for prefix, reader in _READERS.items():
            if base.__module__.startswith(prefix):
                return reader
    return None


def read(estimator: Any) -> Ensemble | None:
    """The trees of a fitted final estimator or native booster; None if it is no tree model.

    Raises
    ------
    UnreadableTrees
        If the model is not a sum of constant leaves over splits of one column, or its library
        has changed how it writes its trees.
    """
    reader = library(estimator)
    try:
        return None if reader is None else import_module(f"{__name__}.{reader}").read(estimator)
    except KeyError as error:
        raise UnreadableTrees(f"this version of its library writes no {error}") from error


def importance(estimator: Any) -> Importance | None:
    """Gain, cover and frequency, also where `read` refuses; None if there are no splits to read."""
    try:
        ensemble = read(estimator)
    except UnreadableTrees as refusal:
        return None if refusal.importance is None else refusal.importance()
    return None if ensemble is None else ensemble.importance()
