"""Rows to draw, and the marks that come of them."""

import numpy as np
from oracles.drawing import drawn

from whyglass.charts.contributions import Contributions
from whyglass.models.head import IDENTITY
from whyglass.models.output import Output


def marks(chart, kind, role="mark"):
    """The marks of one kind, such as ``"rect"`` or ``"text"``."""
    return [mark for mark in drawn(chart) if (mark["kind"], mark["role"]) == (kind, role)]


def contributions(values, stderr=0.0, link=IDENTITY, kind="value", labels=None):
    """A row whose base value is zero."""
    values = np.array(values, dtype=float)
    return Contributions(
        labels or [f"c{j} = 1" for j in range(len(values))],
        values,
        np.broadcast_to(stderr, values.shape),
        0.0,
        float(link.inverse(values.sum())),
        Output(0, 0, "prediction", kind, link),
        "0",
    )
