"""Each counterfactual's changes in words, beside the move that they make in the prediction."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.scales import (
    number_text,
    output_axis,
    percent_text,
    sign_colour,
    unit_parameters,
)
from whyglass.charts.style import ACCENT, GRID, INK, MUTED, PAPER, styled
from whyglass.charts.wording import titles
from whyglass.data.column import value_text
from whyglass.models.output import Output

CAUTION = "This is how the model behaves. It does not show cause and effect in the world."
MOST_LINES = 8
LINE = 19
_PADDING = 9
_NAME_LETTERS = 23
_CHANGE_LETTERS = 35
_NAME_WIDTH = 165
_TEXT_WIDTH = 425
_PLOT_WIDTH = 200


@dataclass(frozen=True)
class Answers:
    """For each answer, its changes as (position, name, old value, new value), and a prediction."""

    changes: list[list[tuple[int, str, Any, Any]]]
    original: float
    predictions: Floats
    bounds: tuple[float, float] | None
    output: Output
    message: str


@cache
def spec(kind: str = "value") -> Chart:
    """A block for each answer. Places down the chart are in pixels, so it grows with its data.

    Data sets: ``answers`` (``answer``, its position; ``top``, ``middle``, ``bottom``; ``original``;
    ``prediction``), ``changes`` (``answer``; ``column``, its position or null; ``y``; ``name``;
    ``text``; ``whole``, both uncut) and ``titles`` (``x``; ``original``; ``low`` and ``high``,
    the goal or null; ``least`` and ``most``, the axis; ``bottom``).
    """
    answers, changes, frame = (
        alt.Chart(alt.NamedData(name)) for name in ("answers", "changes", "titles")
    )
    top, middle, bottom, line = (
        alt.ExprRef(f"datum.{f}") for f in ("top", "middle", "bottom", "y")
    )
    left = -_TEXT_WIDTH
    axis = output_axis("x", orient="top", grid=False, labelFlush=False)
    scale = alt.Scale(zero=False, nice=False)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=axis, scale=scale)

    def text(value: str) -> str:
        return percent_text(value) if kind == "probability" else number_text(value)

    shift = "(datum.prediction - datum.original)"
    moved = answers.transform_calculate(
        number="datum.answer + 1",
        result=f"{text('datum.original')} + ' → ' + {text('datum.prediction')}",
    )
    arrow = alt.ExprRef(f"{shift} < 0 ? 'triangle-left' : 'triangle-right'")
    # The arrow's tip, not its middle, is at the prediction.
    tip: dict[str, Any] = {
        "shape": arrow,
        "size": 130,
        "xOffset": alt.ExprRef(f"{shift} < 0 ? 4 : -4"),
    }
    layers = [
        frame.mark_rule(opacity=0, y=0).encode(x=x("least"), x2="most:Q"),
        frame.transform_filter("isValid(datum.low)")
        .mark_rect(color=ACCENT, opacity=0.16, stroke=ACCENT, y=0, y2=bottom)
        .encode(x=x("low"), x2="high:Q"),
        frame.mark_text(color=MUTED, x=_PLOT_WIDTH / 2, y=-30, limit=_PLOT_WIDTH + 80).encode(
            text="x:N"
        ),
        answers.mark_rule(color=GRID, y=top).encode(
            x=alt.value(left), x2=alt.value(_PLOT_WIDTH + 110)
        ),
        frame.mark_rule(color=MUTED, strokeDash=[3, 3], y=0, y2=bottom).encode(x=x("original")),
        answers.mark_rule(color=sign_colour(shift), strokeWidth=2.5, y=middle).encode(
            x=x("original"), x2="prediction:Q"
        ),
        answers.mark_point(fill=PAPER, stroke=MUTED, size=45, opacity=1, y=middle).encode(
            x=x("original")
        ),
        answers.mark_point(
            fill=sign_colour(shift), strokeWidth=0, opacity=1, y=middle, **tip
        ).encode(x=x("prediction")),
        moved.mark_text(x=_PLOT_WIDTH + 14, y=middle, align="left", fontSize=12).encode(
            text="result:N"
        ),
        moved.mark_text(x=left, y=middle, align="left", color=MUTED).encode(text="number:N"),
        changes.mark_text(
            x=left + 20, y=line, align="left", fontSize=12, fontWeight="bold", limit=_NAME_WIDTH - 8
        ).encode(text="name:N", tooltip="whole:N"),
        changes.mark_text(
            x=left + 20 + _NAME_WIDTH, y=line, align="left", fontSize=12, color=INK
        ).encode(text="text:N", tooltip="whole:N"),
    ]
    chart = alt.layer(*layers).properties(width=_PLOT_WIDTH, height=1)
    chart["params"] = unit_parameters("prediction", kind)
    return styled(chart)


def datasets(found: Answers) -> Datasets:
    """The data sets of `spec`."""
    blocks, lines, top = [], [], 0.0
    for k, changes in enumerate(found.changes):
        written: list[tuple[int | None, str, str, str]] = [
            (j, *_change_text(name, old, new)) for j, name, old, new in changes
        ]
        if len(written) > MOST_LINES:
            written[MOST_LINES - 1 :] = [
                (None, f"and {len(written) - MOST_LINES + 1} more", "", "")
            ]
        lines += [(k, top + _PADDING + LINE * (i + 0.5), *line) for i, line in enumerate(written)]
        bottom = top + 2 * _PADDING + LINE * len(written)
        blocks.append((k, top, (top + bottom) / 2, bottom, found.original, found.predictions[k]))
        top = bottom
    bounds = found.bounds or (np.nan, np.nan)
    least, most = _extent(found)
    low, high = np.clip(bounds, least, most)
    frame = titles(found.output.name).assign(
        original=found.original, low=low, high=high, least=least, most=most, bottom=max(top, LINE)
    )
    fields = ["answer", "top", "middle", "bottom", "original", "prediction"]
    return {
        "answers": pd.DataFrame(blocks, columns=fields),
        "changes": pd.DataFrame(lines, columns=["answer", "y", "column", "name", "text", "whole"]),
        "titles": frame,
    }


def chart(found: Answers, row: str, goal: str) -> Chart:
    """``row`` is the row's label, and ``goal`` what was asked for, in words."""
    question = f"What would have to differ for row {row} to get {goal}?"
    lines = [question, CAUTION] if found.changes else [question]
    if found.changes:
        return attach(spec(found.output.kind), datasets(found), "What would change it?", lines)
    note = {"titles": titles(found.message)}
    return attach(_note(), note, "What would change it?", lines)


@cache
def _note() -> Chart:
    words = alt.Chart(alt.NamedData("titles")).mark_text(x=0, align="left", fontSize=13)
    return styled(words.encode(text="x:N").properties(width=_TEXT_WIDTH, height=LINE))


def _extent(found: Answers) -> tuple[float, float]:
    """The predictions and the goal's nearer end, with a margin."""
    if found.output.kind == "probability":
        return 0.0, 1.0
    ends = np.clip([found.original], *(found.bounds or (None, None)))
    shown = np.concatenate([[found.original], found.predictions, ends])
    margin = 0.15 * (np.ptp(shown) or 1)
    return shown.min() - margin, shown.max() + margin


def _change_text(name: str, old: Any, new: Any) -> tuple[str, str, str]:
    """The name and the change as they fit the chart, and both in full."""
    before, after = value_text(old), value_text(new)
    if before == after:
        before, after = str(old), str(new)
    left = _cut(before, max(_CHANGE_LETTERS // 2, _CHANGE_LETTERS - len(after)))
    right = _cut(after, _CHANGE_LETTERS - len(left))
    return _cut(name, _NAME_LETTERS), f"{left} → {right}", f"{name}: {before} → {after}"


def _cut(text: str, most: int) -> str:
    """Without its middle, since long names often differ only at the end."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"
