"""The pictures of results' charts, which need no browser."""

from typing import Any

from pages import decode, example, save

from whyglass.charts.display import picture

# Each is the first example under this heading of charts.md. Its last line is the chart.
HEADINGS = {
    "waterfall": "Force bar and waterfall",
    "beeswarm": "Beeswarm and bar",
    "dependence": "Dependence and interactions",
    "surface": "Partial dependence",
    "ale": "Accumulated local effects",
    "rankings": "Rankings side by side",
    "elimination": "Recursive elimination",
    "cohort": "A cohort against the rest",
    "counterfactuals": "Counterfactuals",
    "lime-table": "LIME for tables",
}


def draw(names: list[str]) -> None:
    namespace: dict[str, Any] = {}
    exec(example("charts"), namespace)
    for name in names:
        *steps, last = example("charts", HEADINGS[name]).splitlines()
        exec("\n".join(steps), namespace)
        # In full colour, since a palette would merge a heat map's cells.
        save(name, decode(picture(eval(last, namespace))))
