"""A specification with its data attached, which displays in a notebook without a network."""

import base64
import struct
from collections.abc import Mapping
from functools import cache
from typing import Any

import altair as alt
import orjson
import pandas as pd

Chart = alt.TopLevelMixin
Datasets = Mapping[str, pd.DataFrame]

_PIXEL_RATIO = 2


def attach(spec: Chart, datasets: Datasets, title: str, subtitle: str | list[str]) -> Chart:
    """A styled specification as a chart of these data sets."""
    chart = spec.copy(deep=False)
    kind: type = type(spec)
    object.__setattr__(chart, "__class__", _offline(kind))
    chart["title"] = alt.Title(title, subtitle=subtitle, offset=12)
    chart["datasets"] = {name: records(frame) for name, frame in datasets.items()}
    return chart


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """A data set as JSON values, with None for NaN."""
    return orjson.loads(orjson.dumps(frame.to_dict("records"), option=orjson.OPT_SERIALIZE_NUMPY))


def picture(chart: Chart) -> bytes:
    """A chart as a PNG."""
    import vl_convert

    return vl_convert.vegalite_to_png(
        chart.to_dict(validate=False), scale=_PIXEL_RATIO, allowed_base_urls=[]
    )


@cache
def _offline(kind: type) -> type:
    return type(kind.__name__, (kind,), {"_repr_mimebundle_": _mimebundle})


def _mimebundle(chart: Chart, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """JupyterLab draws the specification itself; every other host shows the picture.

    Altair's own display loads Vega from a CDN.
    """
    png = picture(chart)
    width, height = (size // _PIXEL_RATIO for size in struct.unpack(">II", png[16:24]))
    mime = "application/vnd.vegalite.v5+json"
    return (
        {mime: chart.to_dict(validate=False), "image/png": base64.b64encode(png).decode()},
        {
            mime: {"embed_options": {"actions": False}},
            "image/png": {"width": width, "height": height},
        },
    )
