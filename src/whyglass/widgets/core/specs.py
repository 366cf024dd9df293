"""Charts' specifications as JSON, kept in the user's cache.

Importing Altair takes longer than all the rest of opening a view, and a specification holds no
user data. So each is built once for a given source, and later kernels read it back.
"""

import json
from functools import lru_cache
from importlib.metadata import version
from typing import Any

from whyglass import charts
from whyglass.caching import Store

_STORE = Store("charts", ["charts/*.py", "data/*.py", "models/*.py"], version("altair"))


@lru_cache(maxsize=256)
def stored_spec(chart: str, *arguments: str | int | bool) -> dict[str, Any]:
    """``charts.<chart>.spec(*arguments)`` as JSON, which the caller must not change."""
    if found := _STORE.read((chart, arguments)):
        return json.loads(found)
    spec = getattr(charts, chart).spec(*arguments).to_dict(validate=False)
    _STORE.write((chart, arguments), json.dumps(spec).encode())
    return spec
