"""The Explorer: the state that all of its panels share."""

import pkgutil
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from os import PathLike
from typing import Any

import anywidget
import pandas as pd
import traitlets

from whyglass.data.names import unknown
from whyglass.methods.cohorts import find_cohort
from whyglass.methods.context import Context
from whyglass.models.watch import confirmed
from whyglass.results.shap import ShapValues
from whyglass.widgets import panels as panel_modules
from whyglass.widgets import pins
from whyglass.widgets.cells import label
from whyglass.widgets.cohort import Cohorts, Filters, read_cohort
from whyglass.widgets.core.base import View, shared
from whyglass.widgets.core.checks import checked, one_of
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import interactive
from whyglass.widgets.scenario import Scenario
from whyglass.widgets.scenario_view import ScenarioView

PANELS = tuple(module.name for module in pkgutil.iter_modules(panel_modules.__path__))
# A column's control, which any panel may show.
COMMON_REQUESTS = ("row.controls", "row.parse")


class Explorer(ScenarioView):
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

    cohort = shared(
        traitlets.Any(None),
        lambda view, param: getattr(view.cohorts.read(param), "filters", None),
        lambda view, filters: view.cohorts.write(filters),
    )
    pinned = shared(traitlets.Bool(False), lambda _, param: param.flag())
    tab = shared(traitlets.Any("row"), lambda view, param: param.choice(view.panels))
    _pins = shared(traitlets.Any(()), pins.read_pins, pins.write_pins)

    def __init__(self, context: Context, panels: Iterable[str] = PANELS, **traits: Any) -> None:
        self.panels = _offered(panels)
        self.tab = "row" if "row" in self.panels else self.panels[0]
        self.cohorts = Cohorts(context)
        self._alone: dict[str, Panel] = {}
        super().__init__("explorer", context, {"panels": list(self.panels)}, **traits)

    @property
    @confirmed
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

    def panel(self, name: str) -> Panel:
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

    @checked("cohort")
    def _check_cohort(self, value: Any) -> Filters | None:
        return self.cohorts.check(value, self.target)

    @checked("tab")
    def _check_tab(self, value: Any) -> str:
        return one_of("tab", value, self.panels)


class Panel(View):
    """One of an Explorer's panels, alone. Its state and its requests are the Explorer's."""

    _owner = anywidget.WidgetTrait().tag(sync=True)

    def __init__(self, owner: Explorer, name: str) -> None:
        self._owner = owner
        super().__init__("explorer", {"alone": name})


def _offered(panels: Iterable[str]) -> tuple[str, ...]:
    names = (panels,) if isinstance(panels, str) else tuple(dict.fromkeys(panels))
    for name in names or [""]:
        if name not in PANELS:
            raise ValueError(unknown("panel", name, PANELS))
    return names
