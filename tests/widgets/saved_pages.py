"""Reading a saved page as a curious recipient would."""

import base64
import gzip
import json
import re
from itertools import accumulate

import numpy as np


def payload(path):
    """The page's contents as bytes."""
    packed = re.search(r'<script id="contents"[^>]*>([^<]*)<', path.read_text("utf-8"))
    return gzip.decompress(base64.b64decode(packed[1]))


def contents(path):
    """The same as Python values, with each frame as a dict of columns."""
    data = payload(path)
    start = 4 + int.from_bytes(data[:4], "little")
    ends = list(accumulate(json.loads(data[4:start])[1], initial=start))

    def array(item):
        if "$buffer" in item:
            return np.frombuffer(
                data[ends[item["$buffer"]] : ends[item["$buffer"] + 1]], item["dtype"]
            )
        return item.get("$frame", item)

    return json.loads(data[4:start], object_hook=array)[0]


def numbers(value):
    """Every number in some contents."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return np.concatenate([np.zeros(0), *map(numbers, value)])
    return np.zeros(0) if value is None or isinstance(value, str) else np.ravel(value).astype(float)
