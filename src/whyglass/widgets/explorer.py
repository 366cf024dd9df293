"""The Explorer: the state that all of its panels share."""

import operator
import pkgutil
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from os import PathLike
from typing import Any, NoReturn

import anywidget
import numpy as np
import pandas as pd
import traitlets

from whyglass.data.names import unknown
from whyglass.methods.cohorts import find_cohort
from whyglass.methods.context import Context
from whyglass.methods.shapley import values
from whyglass.models.head import IDENTITY
from whyglass.results.shap import ShapValues
from whyglass.widgets import panels as panel_modules
from whyglass.widgets import pins
from whyglass.widgets.base import BadValue, View, shared
from whyglass.widgets.cells import cells, label
from whyglass.widgets.cohort import Cohorts, read_cohort
from whyglass.widgets.params import Param
from whyglass.widgets.requests import interactive
from whyglass.widgets.scenario import SCALES, Scenario, read_column, read_edits
from whyglass.widgets.specs import stored_spec

PANELS = tuple(module.name for module in pkgutil.iter_modules(panel_modules.__path__))
# A column's control, which any panel may show.
COMMON_REQUESTS = ("row.controls", "row.parse")


class Edits(dict[Hashable, Any]):
    """A change in place would not reach the screen, so it is refused."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Assign edits whole, as in explorer.edits = {**explorer.edits, 'age': 52}.")

    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        return self | other

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


def _read_edits(view: "Explorer", param: Param) -> dict[Hashable, Any]:
    names = view.context.table.names
    return {names[j]: value for j, value in read_edits(view.context, param).items()}


def _write_edits(view: "Explorer", edits: Edits) -> list[dict[str, Any]]:
    pairs = sorted((view.context.table.position(name), value) for name, value in edits.items())
    return [{"column": j, **cells(view.context.column(j), [value])[0]} for j, value in pairs]


class Explorer(View):
    """Drag a row's values and watch the prediction and its explanation follow.

    Attributes
    ----------
    row
        The position in ``X`` of the row on screen. Choosing another row clears the edits.
    edits
        Changed values, by column. None stands for missing.
    feature
        The column that is plotted; at first the row's strongest.
    pinned
        Whether the chart stays on ``feature`` while another column is dragged.
    target
        The class or output that is explained.
    scale
        ``"auto"``, the scale on which the model adds up, or ``"prediction"``.
    cohort
        The rows that the panels follow, as a list of filters; None for all rows. It takes
        filters, one filter, or a boolean mask.
    tab
        The name of the panel in view.
    """

    row = shared(traitlets.Any(0), lambda view, param: param.index(len(view.context.table)))
    edits = shared(traitlets.Any(Edits()), _read_edits, _write_edits)
    target = shared(
        traitlets.Any(),
        lambda view, param: view._outputs[param.index(len(view._outputs))],
        lambda view, output: view._outputs.index(output),
    )
    scale = shared(traitlets.Any("auto"), lambda _, param: param.choice(SCALES))
    cohort = shared(
        traitlets.Any(None),
        lambda view, param: getattr(view.cohorts.read(param), "filters", None),
        lambda view, filters: view.cohorts.write(filters),
    )
    pinned = shared(traitlets.Bool(False), lambda _, param: param.flag())
    tab = shared(traitlets.Any("row"), lambda view, param: param.choice(view.panels))
    # The default needs SHAP values, which opening must not wait for. So the browser has its own
    # trait, a position, which is None until either side has found the strongest column.
    feature = traitlets.Any()
    _feature = shared(traitlets.Any(None), lambda view, param: read_column(view.context, param))
    _pins = shared(traitlets.Any(()), pins.read_pins, pins.write_pins)

    def __init__(self, context: Context, panels: Iterable[str] = PANELS, **traits: Any) -> None:
        self.context = context
        self.panels = _offered(panels)
        self.tab = "row" if "row" in self.panels else self.panels[0]
        self._outputs = context.model.outputs
        self.cohorts = Cohorts(context)
        self._alone: dict[str, Panel] = {}
        self.explain = lru_cache(maxsize=16)(_explain)
        self.row = traits.pop("row", 0)
        opening = {"scale": context.scale, "target": self._opening_target(), **traits}
        super().__init__("explorer", _info(context, self.panels), **opening)
        scenario = self.scenario
        # The kernels and the first chart load while the browser is loading the bundle.
        self._requests.prepare(
            lambda: values.is_fast(context, scenario.output) and self.explain(scenario)
        )
        self._requests.prepare(lambda: stored_spec("force", "prediction", "value", True))

    @property
    def scenario(self) -> Scenario:
        """The row, edits and output on screen."""
        position = self.context.table.position
        edits = tuple(sorted((position(name), value) for name, value in self.edits.items()))
        return Scenario(self.context, self.row, edits, self.context.output(self.target, self.scale))

    @property
    def explanation(self) -> ShapValues:
        """The SHAP values on screen."""
        return self.explain(self.scenario)

    @property
    def selection(self) -> Any:
        """A copy of the cohort's rows of X, in X's container. Without a cohort, of all rows."""
        rows = find_cohort(self.context, self.cohort or []).positions
        return self.context.given.take(rows).native

    @property
    def scenarios(self) -> pd.DataFrame:
        """The pinned scenarios, by name: their values and their predictions."""
        return pins.to_frame(self)

    def pin(self, name: str | None = None) -> None:
        """Keep the row and edits on screen as a scenario."""
        pins.add(self, name)

    def save_html(self, path: str | PathLike[str], rows: Any = None) -> None:
        """Write one self-contained page that works offline, with no kernel.

        ``rows`` are positions in ``X``, a mask over it, or a table of its rows. By default the page
        holds the row on screen, the pinned scenarios and aggregates, and no other row.
        """
        from whyglass.widgets.saving import save_html

        save_html(self, path, rows)

    def panel(self, name: str) -> "Panel":
        """One panel as a widget of its own, linked to this Explorer and to its other panels."""
        if name not in self.panels:
            raise ValueError(unknown("panel", name, self.panels))
        if name not in self._alone or self._alone[name].comm is None:
            self._alone[name] = Panel(self, name)
        return self._alone[name]

    def close(self) -> None:
        for panel in getattr(self, "_alone", {}).values():
            panel.close()
        super().close()

    def notify_change(self, change: Any) -> None:
        if change["name"] != "row" or self.comm is None:
            super().notify_change(change)
            return
        # In one message, so that the browser never sees a new row with the old row's edits.
        with self.hold_sync():
            if "edits" not in self._property_lock:
                self.edits = {}
            super().notify_change(change)

    @interactive
    def describe_cohort(self, params: Param) -> dict[str, Any] | None:
        """The answer to a request for a cohort's description and size."""
        found = read_cohort(self, params)
        return None if found is None else {"description": found.description, "size": len(found)}

    @interactive
    def describe_row(self, params: Param) -> dict[str, Any]:
        """The answer to a request for a row's name and prediction."""
        scenario, prediction = Scenario.read(self.context, params), None
        with suppress(Exception):  # The Row view says why the model failed.
            prediction = self.context.model.predict(scenario.table)[0, scenario.output.index]
        return {"name": label(self.context.table.index[scenario.row]), "prediction": prediction}

    def _handler(self, name: str) -> Any:
        panel, _, function = name.partition(".")
        if panel not in self.panels and name not in COMMON_REQUESTS:
            return super()._handler(name)
        return getattr(import_module(f"{panel_modules.__name__}.{panel}"), function, None)

    def _opening_target(self) -> Hashable:
        context = self.context
        if context.target is None and context.model.is_classifier and len(self._outputs) > 2:
            return self._outputs[context.model.classify(context.row(self.row))[0]]
        return context.output().label

    @traitlets.default("feature")
    def _strongest(self) -> Hashable:
        self._feature = int(np.abs(self.explanation.values[0]).argmax())
        return self.context.table.names[self._feature]

    @traitlets.observe("feature")
    def _feature_to_browser(self, change: Any) -> None:
        self._feature = self.context.table.position(change["new"])

    @traitlets.observe("_feature")
    def _feature_from_browser(self, change: Any) -> None:
        self.feature = self.context.table.names[change["new"]]

    @traitlets.validate("row", "edits", "feature", "target", "scale", "cohort", "tab")
    def _check(self, proposal: Any) -> Any:
        try:
            return self._checked(proposal["trait"].name, proposal["value"])
        except (ValueError, IndexError) as error:
            raise BadValue(str(error)) from None

    def _checked(self, name: str, value: Any) -> Any:
        context, table = self.context, self.context.table
        if name == "row":
            if isinstance(value, bool) or not isinstance(value, int | np.integer):
                raise ValueError(f"row takes a position in X, not {value!r}.")
            context.row(value)
            return operator.index(value) % len(table)
        if name == "edits":
            if not isinstance(value, Mapping):
                raise ValueError(f"edits takes a dict from column to value, not {value!r}.")
            given = {table.position(column): cell for column, cell in value.items()}
            return Edits({table.names[j]: context.column(j).parse(v) for j, v in given.items()})
        if name == "cohort":
            return self.cohorts.check(value, self.target)
        if name == "feature":
            return table.names[table.position(value)]
        if name == "target":
            return context.output(value).label
        options = SCALES if name == "scale" else self.panels
        if not isinstance(value, str) or value not in options:
            raise ValueError(unknown(name, value, options))
        return value


class Panel(View):
    """One of an Explorer's panels, alone. Its state and its requests are the Explorer's."""

    _owner = anywidget.WidgetTrait().tag(sync=True)

    def __init__(self, owner: Explorer, name: str) -> None:
        self._owner = owner
        super().__init__("explorer", {"alone": name})


def _explain(scenario: Scenario) -> ShapValues:
    return values.explain(scenario.context, scenario.table, scenario.output)


def _offered(panels: Iterable[str]) -> tuple[str, ...]:
    names = (panels,) if isinstance(panels, str) else tuple(dict.fromkeys(panels))
    for name in names or [""]:
        if name not in PANELS:
            raise ValueError(unknown("panel", name, PANELS))
    return names


def _info(context: Context, panels: tuple[str, ...]) -> dict[str, Any]:
    model = context.model
    outputs = [context.output(output, "auto") for output in model.outputs]
    return {
        "columns": [str(name) for name in context.table.names],
        "rows": len(context.table),
        "outputs": [{"label": str(output.label), "name": output.name} for output in outputs],
        "kind": model.kind,
        "scales": {
            "auto": outputs[0].scale,
            "prediction": context.output(None, "prediction").scale,
        },
        "linked": model.link is not IDENTITY,
        "truth": context.y is not None,
        "panels": list(panels),
    }
