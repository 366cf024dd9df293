"""The look that all charts share.

Colours that depend on the page's theme are parameters of the chart, so that a live view follows
the theme by setting four signals.
"""

from typing import Any

import altair as alt

from whyglass.charts.palette import ACCENT as ACCENT
from whyglass.charts.palette import CLASS_COLOURS as CLASS_COLOURS
from whyglass.charts.palette import LOWERS as LOWERS
from whyglass.charts.palette import RAISES as RAISES

INK = alt.ExprRef("ink")
MUTED = alt.ExprRef("muted")
GRID = alt.ExprRef("grid")
PAPER = alt.ExprRef("paper")
LIGHT = {"ink": "#1f2328", "muted": "#656d76", "grid": "#e4e7eb", "paper": "#ffffff"}

FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"
WIDTH = 560

_GUIDE = {"labelColor": MUTED, "titleColor": MUTED, "labelFontSize": 11, "titleFontSize": 11}
_CONFIG: dict[str, Any] = {
    "font": FONT,
    "background": PAPER,
    "view": {"stroke": None},
    "axis": {
        **_GUIDE,
        "titleFontWeight": "normal",
        "labelAngle": 0,
        "domainColor": GRID,
        "gridColor": GRID,
        "tickColor": GRID,
    },
    "legend": {**_GUIDE, "titleFontWeight": "normal"},
    "header": {"labelColor": INK, "titleColor": MUTED, "labelFontSize": 12},
    "text": {"color": INK, "fontSize": 11},
    "title": {"anchor": "start", "color": INK, "fontSize": 14, "subtitleColor": MUTED},
}


def styled[Spec: alt.TopLevelMixin](spec: Spec) -> Spec:
    """A whole specification with the shared configuration and the theme's parameters."""
    spec = spec.copy(deep=False)
    own = [] if spec["params"] is alt.Undefined else spec["params"]
    theme = [alt.VariableParameter(name=name, value=value) for name, value in LIGHT.items()]
    spec["params"], spec["config"] = [*theme, *own], _CONFIG
    return spec
