"""What a chart really draws, read from Vega's scene graph."""

import vl_convert


def drawn(chart):
    """Every mark, with its ``kind`` and its ``role``. The specification must be valid."""
    scene = vl_convert.vegalite_to_scenegraph(chart.to_dict(), allowed_base_urls=[])
    # A line's band is there to be clicked, and has no ink until its column is chosen.
    return [mark for mark in _marks(scene["scenegraph"]) if mark.get("fillOpacity") != 0]


def words(chart):
    """Every line of text in the picture."""
    texts = [mark.get("text", "") for mark in drawn(chart) if mark["kind"] == "text"]
    return [line for text in texts for line in (text if isinstance(text, list) else [text])]


def _marks(node):
    for item in node.get("items", []):
        if "marktype" in node and node["marktype"] != "group":
            yield {**item, "kind": node["marktype"], "role": node["role"]}
        yield from _marks(item)
