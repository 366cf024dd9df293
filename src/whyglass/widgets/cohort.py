"""The Explorer's cohort, as Python holds it and as the browser does.

In the browser a filter's ``column`` and ``target`` are positions, ``min`` and ``max`` are places on
the column's axis, and ``levels`` are cells' keys. A long list of rows stays in the kernel, and the
browser has only a name for it.
"""

from __future__ import annotations

import hashlib
import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from whyglass.arrays import Ints
from whyglass.data.cohorts import Cohort, level_values
from whyglass.data.filters import SUBJECTS, Filter, json_value
from whyglass.methods.cohorts import find_cohort
from whyglass.methods.context import Context
from whyglass.methods.subjects import subject
from whyglass.widgets import cells
from whyglass.widgets.core.params import Param
from whyglass.widgets.scenario import read_column, read_output

if TYPE_CHECKING:
    from whyglass.widgets.explorer import Explorer

MOST_FILTERS = 64
MOST_ITEMS = 50_000
MOST_ROWS_SENT = 2000
_ENDS = ("min", "max")


class Filters(list[Filter]):
    """A change in place would not reach the screen, so it is refused."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Assign a cohort whole, as in explorer.cohort = [*explorer.cohort, more].")

    __setitem__ = __delitem__ = append = clear = extend = insert = pop = remove = _refuse

    def __iadd__(self, other: Any) -> Any:  # type: ignore[misc]
        return [*self, *other]

    def __reduce__(self) -> Any:
        return list, (list(self),)


class Cohorts:
    """Reads and writes one Explorer's cohorts, and remembers the latest few."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._held: dict[str, bytes] = {}
        self._found = lru_cache(maxsize=8)(self._find)

    def check(self, value: Any, target: Any) -> Filters | None:
        """What Python assigned, as well-formed filters."""
        filters = [] if value is None else find_cohort(self._context, value, target).filters
        if len(filters) > MOST_FILTERS:
            raise ValueError(f"A cohort takes at most {MOST_FILTERS} filters. Pass a mask instead.")
        return Filters(filters) or None

    def read(self, param: Param) -> Cohort | None:
        """The cohort that a browser sent, if any."""
        items = param.items(MOST_FILTERS) if param.given else []
        return self._found(json.dumps([self._read(item) for item in items])) if items else None

    def write(self, filters: list[Filter] | None) -> list[Filter] | None:
        """Well-formed filters as the browser holds them."""
        return filters and [self._write(given) for given in filters]

    def _find(self, text: str) -> Cohort:
        filters = json.loads(text)
        for given in filters:
            if "held" in given:
                flags = np.frombuffer(self._held[given.pop("held")], np.uint8)
                given["rows"] = np.flatnonzero(np.unpackbits(flags))
        return find_cohort(self._context, filters)

    def _read(self, item: Param) -> Filter:
        context = self._context
        if item["held"].given:
            return {"on": "rows", "held": item["held"].choice(list(self._held))}
        if item["rows"].given:
            rows = item["rows"].items(MOST_ITEMS)
            return {"on": "rows", "rows": [row.index(len(context.table)) for row in rows]}
        given = read_subject(context, item)
        column = subject(context, given)
        for end in _ENDS:
            if item[end].given and column.kind == "date":
                given[end] = json_value(column.from_number(item[end].number(-9e12, 9e12)))
            elif item[end].given:
                place = item[end].number()
                given[end] = int(place) if place % 1 == 0 and abs(place) < 2**53 else place
        if item["levels"].given:
            keys = item["levels"].items(MOST_ITEMS)
            given["levels"] = [json_value(cells.value_of(column, key.text())) for key in keys]
        if item["missing"].given:
            given["missing"] = item["missing"].flag()
        return given

    def _write(self, given: Filter) -> Filter:
        context, sent = self._context, dict(given)
        if "rows" in given:
            return sent if len(given["rows"]) <= MOST_ROWS_SENT else self._hold(given["rows"])
        column = subject(context, given)
        if "column" in given:
            sent["column"] = context.table.position(column.name)
        if given.get("target") is not None:
            labels = {json_value(label): label for label in context.model.outputs}
            sent["target"] = context.output(labels.get(given["target"], given["target"])).index
        for end in _ENDS:
            if end in given:
                sent[end] = float(column.to_numbers([column.parse(given[end])])[0])
                # A float cannot hold every large identifier, so the kernel keeps such rows itself.
                if column.kind == "integer" and abs(sent[end]) >= 2**53:
                    return self._hold(find_cohort(context, given).positions)
        if "levels" in given:
            values = level_values(column, given["levels"])
            sent["levels"] = [cells.key_of(column, value) for value in values]
        return sent

    def _hold(self, rows: Any) -> Filter:
        mask = np.zeros(len(self._context.table), bool)
        mask[rows] = True
        flags = np.packbits(mask).tobytes()
        name = hashlib.sha256(flags).hexdigest()[:16]
        self._held.pop(name, None)
        self._held[name] = flags
        if len(self._held) > MOST_FILTERS:
            del self._held[next(iter(self._held))]
        return {"on": "rows", "held": name}


def read_subject(context: Context, param: Param) -> Filter:
    """What a browser's filter is ``on``, without its test."""
    given: Filter = {"on": param["on"].choice(SUBJECTS) if param["on"].given else "column"}
    if given["on"] == "rows":
        raise ValueError("A filter on rows needs their positions.")
    if given["on"] == "column":
        given["column"] = json_value(context.table.names[read_column(context, param["column"])])
    elif param["target"].given:
        given["target"] = json_value(read_output(context, param).label)
    return given


def read_cohort(view: Explorer, params: Param) -> Cohort | None:
    """The cohort in a request's field ``cohort``, which takes what ``useCohort()`` gives."""
    return view.cohorts.read(params["cohort"])


def cohort_rows(view: Explorer, params: Param) -> Ints | None:
    """The sorted positions in X of a request's cohort, which may be empty; None without one."""
    cohort = read_cohort(view, params)
    return None if cohort is None else cohort.positions
