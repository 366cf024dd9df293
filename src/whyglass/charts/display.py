"""A specification with its data attached, which displays in a notebook without a network."""

import base64
import struct
from collections.abc import Mapping
from copy import deepcopy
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
    chart = deepcopy(spec)  # Specifications are cached, and people edit Altair's charts in place.
    kind: type = type(spec)
    object.__setattr__(chart, "__class__", _offline(kind))
    chart["title"] = alt.Title(title, subtitle=subtitle, offset=12)
    chart["datasets"] = {name: records(frame) for name, frame in datasets.items()}
    return chart


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """A data set as JSON values, with None for NaN."""
    names, columns = frame.columns.tolist(), [values.tolist() for _, values in frame.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*_as_json(columns), strict=True)]


def picture(chart: Chart) -> bytes:
    """A chart as a PNG."""
    return _png(chart.to_dict(validate=False))


def _png(spec: dict[str, Any]) -> bytes:
    import vl_convert

    text = orjson.dumps(spec, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return vl_convert.vegalite_to_png(text, scale=_PIXEL_RATIO, allowed_base_urls=[])


def _as_json(value: Any) -> Any:
    return orjson.loads(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))


@cache
def _offline(kind: Any) -> type:
    def to_dict(chart: Chart, *arguments: Any, **options: Any) -> dict[str, Any]:
        """The data sets are JSON already, and Altair would take seconds to visit every cell."""
        nested = not (options.get("context") or {}).get("top_level", True)
        if nested or options.get("format") == "vega" or chart["datasets"] is alt.Undefined:
            return kind.to_dict(chart, *arguments, **options)
        bare = chart.copy(deep=False)
        bare["datasets"] = alt.Undefined
        spec = kind.to_dict(bare, *arguments, **options)
        return spec | {"datasets": _as_json(chart["datasets"]) | spec.get("datasets", {})}

    return type(kind.__name__, (kind,), {"to_dict": to_dict, "_repr_mimebundle_": _mimebundle})


def _mimebundle(chart: Chart, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """JupyterLab draws the specification itself; every other host shows the picture.

    Altair's own display loads Vega from a CDN.
    """
    spec = chart.to_dict(validate=False)
    png = _png(spec)
    width, height = (size // _PIXEL_RATIO for size in struct.unpack(">II", png[16:24]))
    mime = "application/vnd.vegalite.v5+json"
    return (
        {mime: spec, "image/png": base64.b64encode(png).decode()},
        {
            mime: {"embed_options": {"actions": False}},
            "image/png": {"width": width, "height": height},
        },
    )
