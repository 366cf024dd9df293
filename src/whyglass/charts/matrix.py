"""A symmetric matrix as a heat map of its pairs.

Each pair is drawn once, under the diagonal, which leaves room for horizontal column labels.
"""

from collections.abc import Sequence
from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts.captions import LABEL_WIDTH, figure, portion, row_labels
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.style import ACCENT, GRID, INK, LOWERS, PAPER, RAISES, styled

MOST_LABELS = 20
CELL_WIDTH = 34
CELL_CHARACTERS = 5


@cache
def spec(diverging: bool = False) -> Chart:
    """Colour that deepens from zero or, if ``diverging``, is red above zero and blue below.

    Data sets: ``cells`` (``a`` and ``b``, positions among the labels; ``x``; ``y``; ``value``;
    ``text``; ``deep``; ``pair``; ``figure``), ``rows`` and ``heads`` (``column``, ``x``, ``y``,
    ``label``) and ``extent`` (``value``, the ends of the colour scale).
    """
    x, y = alt.X("x:O", axis=None), alt.Y("y:O", axis=None)
    colour = alt.Color(
        "value:Q",
        scale=alt.Scale(
            range=[LOWERS, GRID, RAISES] if diverging else [GRID, ACCENT], interpolate="rgb"
        ),
        legend=alt.Legend(
            title=None, orient="bottom", gradientLength=200, gradientThickness=10, tickCount=3
        ),
    )
    cells = alt.Chart(alt.NamedData("cells")).encode(
        x=x, y=y, tooltip=["pair:N", alt.Tooltip("figure:N", title="value")]
    )
    layers = [
        cells.mark_rect(stroke=PAPER, strokeWidth=1.5, invalid="filter").encode(color=colour),
        alt.Chart(alt.NamedData("extent")).mark_rect(opacity=0, width=0, height=0).encode(colour),
        cells.mark_text(fontSize=10, color=alt.ExprRef("datum.deep ? 'white' : ink")).encode(
            text="text:N"
        ),
        row_labels("rows", y=y),
        alt.Chart(alt.NamedData("heads"))
        .mark_text(align="left", dx=4 - CELL_WIDTH / 2, color=INK, fontSize=12, limit=LABEL_WIDTH)
        .encode(x=x, y=y, text="label:N", tooltip="label:N"),
    ]
    return styled(alt.layer(*layers).properties(width=alt.Step(CELL_WIDTH), height=alt.Step(22)))


def datasets(
    labels: Sequence[object],
    values: Floats,
    *,
    diverging: bool = False,
    limit: float | None = None,
    most: int = MOST_LABELS,
) -> Datasets:
    """The ``most`` labels with the strongest pairs, in their own order. NaN reads ``n/a``.

    ``limit`` is the value with the deepest colour; by default the largest that is drawn.
    """
    sizes = np.where(np.isfinite(values), np.abs(values), 0)
    np.fill_diagonal(sizes, 0)
    kept = np.sort(np.argsort(-sizes.max(axis=1, initial=0), kind="stable")[:most])
    names = [str(labels[j]) for j in kept]
    y, x = np.tril_indices(len(kept), -1)
    shown = np.asarray(values, dtype=np.float64)[kept[y], kept[x]]
    limit = limit or float(sizes.max(initial=0)) or 1.0
    cells = {
        "a": kept[x],
        "b": kept[y],
        "x": x,
        "y": y,
        "value": shown,
        "text": [_cell_text(value, limit) for value in shown],
        "deep": np.abs(shown) > 0.7 * limit,
        "pair": [f"{names[i]} and {names[k]}" for i, k in zip(x, y, strict=True)],
        "figure": [figure(value, signed=diverging) for value in shown],
    }
    steps = np.arange(len(kept))
    named = pd.DataFrame({"column": kept, "x": steps, "y": steps, "label": names})
    return {
        "cells": pd.DataFrame(cells),
        "rows": named[1:],
        "heads": named[: max(1, len(kept) - 1)],
        "extent": pd.DataFrame({"value": [-limit if diverging else 0.0, limit]}),
    }


def chart(
    labels: Sequence[object],
    values: Floats,
    title: str,
    subtitle: str | Sequence[str],
    *,
    diverging: bool = False,
    limit: float | None = None,
    most: int = MOST_LABELS,
) -> Chart:
    """The pairs of ``values``, which is labels by labels. Its diagonal is not drawn."""
    lines = [subtitle] if isinstance(subtitle, str) else list(subtitle)
    if len(labels) > most:
        lines.append(f"The {portion(most, len(labels), 'columns')} with the strongest pairs.")
    data = datasets(labels, values, diverging=diverging, limit=limit, most=most)
    return attach(spec(diverging), data, title, lines)


def _cell_text(value: float, limit: float) -> str:
    """All cells share their decimals. What does not fit is left to the tooltip."""
    if not np.isfinite(value):
        return "n/a"
    decimals = max(0, 1 + (limit > 1) - int(np.floor(np.log10(limit * 0.999))))
    text = f"{abs(value):.{decimals}f}"
    sign = "−" if value < 0 and float(text) else ""
    return sign + text if len(f"{limit:.{decimals}f}") <= CELL_CHARACTERS else ""
