"""The data set of `whyglass.charts.shifts`, apart so that a live view needs no Altair for it."""

from collections.abc import Container, Sequence

import numpy as np
import pandas as pd

from whyglass.arrays import Floats

MOST = 7


def datasets(
    names: Sequence[str],
    values: Sequence[str],
    edited: Container[int],
    before: Floats,
    after: Floats,
    stderr: Floats,
) -> dict[str, pd.DataFrame]:
    """The edited columns, those that moved most, and the rest as one. ``stderr`` is the move's."""
    order = sorted(range(len(names)), key=lambda j: (j not in edited, -abs(after[j] - before[j])))
    moved = [j for j in order if j in edited or abs(after[j] - before[j]) > 1e-12]
    apart = order if len(order) <= MOST else moved[: MOST - 1]
    lines = [(j, names[j], values[j], j in edited, before[j], after[j], stderr[j]) for j in apart]
    if rest := order[len(apart) :]:
        sums = before[rest].sum(), after[rest].sum(), np.linalg.norm(stderr[rest])
        lines.append((-1, f"{len(rest):,} others", "", False, *sums))
    fields = ["column", "name", "value", "edited", "before", "after", "stderr"]
    return {"shifts": pd.DataFrame(lines, columns=fields).assign(place=range(len(lines)))}
