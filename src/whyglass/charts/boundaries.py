"""Class regions over two columns, in a panel for each model, with the data on top."""

from functools import cache
from typing import Any

import altair as alt

from whyglass.charts import regions
from whyglass.charts.boundaries_data import PANEL_WIDTH, Plane, datasets, notes
from whyglass.charts.display import Chart, attach
from whyglass.charts.style import WIDTH, styled

HEIGHT = 220


def layout(plane: Plane) -> tuple[int, int, int]:
    """The arguments of `spec` that suit a plane. Many levels across need a wide panel."""
    count = len(plane.titles)
    if count == 1 or (plane.x.column.kind == "level" and len(plane.x.values) > 6):
        return count, 1, WIDTH - 60
    return (count, 2, PANEL_WIDTH) if count in (2, 4) else (count, 3, PANEL_WIDTH - 50)


@cache
def spec(panels: int = 1, across: int = 1, width: int = PANEL_WIDTH) -> Chart:
    """Panels in rows of ``across``. It serves any columns, since places run from 0 to 1.

    Data sets: ``regions`` (``panel``; ``x``, ``x2``, ``y``, ``y2``; ``class``), ``points``
    (``row``, the position in X; ``x``, ``y``, ``class``, ``label``), ``marker`` (``x``, ``y``),
    ``panels`` (``panel``, ``title``), ``x_ticks`` and ``y_ticks`` (``at``, ``label``; across, also
    ``line`` and ``room``, a share of the width), ``key`` (``class``, ``rank``, ``label``) and
    ``titles`` (``x``, ``y``, and ``lines`` of labels across).
    """
    grid = [regions.plot(width, HEIGHT, k, labelled=k % across == 0) for k in range(panels)]
    rows = [alt.hconcat(*grid[k : k + across], spacing=22) for k in range(0, panels, across)]
    return styled(alt.hconcat(alt.vconcat(*rows, spacing=18), _key(), spacing=18))


def chart(plane: Plane, held: str | None, true: bool, total: int) -> Chart:
    """``held`` says where the other columns are; ``true``, that points show the truth."""
    who = "the model" if len(plane.titles) == 1 else "each model"
    lines = [f"Which class does {who} pick?" + (f" Other columns are held at {held}." * bool(held))]
    lines += notes(plane, true, total)
    panels, across, width = layout(plane)
    return attach(spec(panels, across, width), datasets(plane, width), "Decision boundaries", lines)


def _key() -> Any:
    key = alt.Chart(alt.NamedData("key"))
    y = alt.ExprRef("6 + 18 * datum.rank")
    return alt.layer(
        key.mark_point(x=5, y=y, size=90, opacity=1, strokeWidth=0, **regions.by_class()),
        key.mark_text(x=15, y=y, align="left", limit=140).encode(text="label:N", tooltip="label:N"),
    ).properties(width=20, height=HEIGHT)
