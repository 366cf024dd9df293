"""Several models' curves over one column, on the axes of `whyglass.charts.pdp`.

``frame``, ``rug`` and ``average``, which names the levels, are as they are there. ``own`` (the
row's curves), ``held`` (the averages) and ``marker`` also have a ``colour``, one for each model.
"""

from functools import cache

import altair as alt

from whyglass.charts import pdp
from whyglass.charts.display import Chart


@cache
def spec(axis: str = "number", kind: str = "value") -> Chart:
    """The chart of a column of kind ``axis``, for an output of this ``kind``."""
    chart = pdp.spec(axis, kind).copy(deep=False)
    colour = alt.Color("colour:N", scale=None)
    layers = []
    for layer in chart["layer"]:
        if layer.data.name in ("own", "held", "marker"):
            layers.append(layer.encode(color=colour))
        elif layer.data.name == "rug" or layer.mark.type == "text":
            layers.append(layer)
    chart["layer"] = layers
    return chart
