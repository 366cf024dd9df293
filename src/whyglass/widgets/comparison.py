"""Two to four models side by side, under one set of sliders."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np

from whyglass import charts
from whyglass.methods.comparison import Disagreement, Rivals
from whyglass.methods.context import Context, ScaleChoice
from whyglass.models.watch import confirmed
from whyglass.results.shap import ShapValues
from whyglass.widgets.cells import label
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import background, interactive
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.panels import row as row_panel
from whyglass.widgets.scenario import SCALES, Scenario, read_output
from whyglass.widgets.scenario_view import ScenarioView
from whyglass.widgets.work import listing
from whyglass.widgets.work.pacing import Pace, now_and_then
from whyglass.widgets.work.sweeps import Part


@dataclass(frozen=True)
class _Side:
    """One model, as the Row view's requests need it."""

    context: Context
    explain: Callable[[Scenario], ShapValues]


class Comparison(ScenarioView):
    """Drag a row's values and watch several models' predictions and explanations follow.

    ``row``, ``edits``, ``feature``, ``target`` and ``scale`` are as in the Explorer.
    """

    def __init__(self, rivals: Rivals, **traits: Any) -> None:
        self._rivals = rivals
        super().__init__("comparison", rivals.lead, _info(rivals), **traits)
        self._sides: list[Any] = [_Side(c, self.explain) for c in rivals.contexts.values()]

    @property
    @confirmed
    def explanation(self) -> dict[Hashable, ShapValues]:
        """The SHAP values on screen, by model."""
        return dict(zip(self._rivals.contexts, map(self.explain, self._scenarios()), strict=True))

    def _note_models(self) -> None:
        for context in self._rivals.contexts.values():
            context.model.watch.note()

    def chart(self) -> Any:
        """The SHAP values on screen as an Altair chart, with a bar for each model."""
        results, row = self.explanation, self.scenario.table
        labels = [f"{name} = {label(row.series(j).iloc[0])}" for j, name in enumerate(row.names)]
        return charts.rivals.chart(
            {str(name): float(result.prediction[0]) for name, result in results.items()},
            labels,
            np.concatenate([result.values for result in results.values()]),
            np.concatenate([result.stderr for result in results.values()]),
            self._scenarios()[0].output,
            str(self.context.table.index[self.row]),
        )

    def _for_one_model(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("This is for one model at a time. Use wg.explore(model, X).")

    pin = panel = save_html = _for_one_model

    @interactive
    def _explain(self, params: Param) -> Any:
        return row_panel.explain(self._side(params), params)

    @interactive
    def _sweeps(self, params: Param) -> Any:
        return row_panel.sweeps(self._side(params["scenario"]), params)

    @background
    def curves(self, params: Param) -> Iterator[Part]:
        """One model's partial dependence on each column, for the chart that overlays them."""
        side = self._side(params)
        kind = self.context.model.kind
        for part in row_panel.effects(side, params):
            if "data" in part:
                part["spec"] = stored_spec(
                    "comparison", self.context.column(part["column"]).kind, kind
                )
                part["data"] = {name: part["data"][name] for name in ("frame", "rug", "average")}
            yield part

    @background
    def disagreements(self, params: Param) -> Iterator[Part | None]:
        """The rows on which the models differ most, among those seen so far and then among all."""
        context, rivals = self.context, self._rivals
        rivals.note()
        output, length = read_output(context, params), len(context.table)
        found = context.cached(
            ("disagreement", output.index), lambda: Disagreement(rivals, output.index)
        )

        def part() -> Part:
            lines = listing.page(context, output, found.rows)
            for line, predictions in zip(lines, found.predictions.tolist(), strict=True):
                line["predictions"] = predictions
            return {
                "rows": lines,
                "seen": found.seen,
                "gap": found.total_gap / found.seen,
                "split": found.split if rivals.have_classes else None,
            }

        pace, due = Pace(context.table.batch_size), now_and_then()
        while found.seen < length:
            with pace.step(pace.size):
                found.read(pace.size)
            yield part() if next(due) else None
        yield part()

    def _handler(self, name: str) -> Any:
        return _ROW_REQUESTS.get(name) or super()._handler(name)

    def _side(self, params: Param) -> Any:
        return self._sides[params["model"].index(len(self._sides))]

    def _scenarios(self) -> list[Scenario]:
        lead, rivals = self.scenario, self._rivals
        scale: ScaleChoice = self.scale if rivals.share_scale else "prediction"
        return [
            replace(lead, context=c, output=c.output(c.model.outputs[at[lead.output.index]], scale))
            for c, at in zip(rivals.contexts.values(), rivals.places, strict=True)
        ]


_ROW_REQUESTS = {
    "row.explain": Comparison._explain,
    "row.sweeps": Comparison._sweeps,
    "row.controls": row_panel.controls,
    "row.parse": row_panel.parse,
    "row.force": row_panel.force,
}


def compare(
    models: Mapping[Hashable, Any],
    X: Any,
    y: Any = None,
    *,
    background: Any = None,
    target: Hashable | None = None,
    scale: ScaleChoice = "auto",
    random_state: int = 0,
    **options: Any,
) -> Comparison:
    """A widget that explains the same row by several models, and finds where they disagree.

    Parameters
    ----------
    models
        Two to four models by name, as in ``{"old": a, "new": b}``. They must have the same classes
        or outputs, in any order.
    X, y, target, random_state
        As for `Explainer`.
    background
        The rows from which all of the models take absent columns. By default the first model's.
    scale
        ``"auto"`` is the scale on which the models add up, if they share one, and otherwise the
        prediction's.
    options
        Values for ``row``, ``edits`` and ``feature``.
    """
    rivals = Rivals(
        models, X, y, background=background, target=target, scale=scale, random_state=random_state
    )
    return Comparison(rivals, **options)


def _info(rivals: Rivals) -> dict[str, Any]:
    named = zip(rivals.contexts, rivals.places, strict=True)
    info = {
        "models": [{"name": str(name), "places": places} for name, places in named],
        "shareScale": rivals.share_scale,
    }
    if rivals.share_scale:
        return info
    scale = rivals.lead.output(None, "prediction").scale
    return info | {"linked": False, "scales": dict.fromkeys(SCALES, scale)}
