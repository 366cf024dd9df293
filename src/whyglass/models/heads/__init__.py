"""The head of any model, from the module that knows its library."""

from importlib import import_module
from typing import Any

from whyglass.models.head import Head
from whyglass.models.heads import linear, plain
from whyglass.trees import library


def head(estimator: Any) -> Head:
    """The outputs of a fitted final estimator, booster or function, and its link if it has one."""
    name = library(estimator)
    if name is None:
        return linear.head(estimator) or plain.head(estimator)
    # scikit-learn's two kinds of boosting store their trees differently, but answer alike.
    name = "scikit" if name == "histogram" else name
    return import_module(f"{__name__}.{name}").head(estimator) or plain.head(estimator)
