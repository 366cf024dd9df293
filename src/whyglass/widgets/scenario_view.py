"""What the Explorer and a comparison share: a row, its edits and the output on screen."""

import operator
from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np
import traitlets

from whyglass.methods.context import Context
from whyglass.methods.shapley import values
from whyglass.models.head import IDENTITY
from whyglass.results.shap import ShapValues
from whyglass.widgets.cells import cells
from whyglass.widgets.core.base import View, shared
from whyglass.widgets.core.checks import checked, one_of
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.scenario import SCALES, Scenario, read_column, read_edits


class Edits(dict[Hashable, Any]):
    """A change in place would not reach the screen, so it is refused."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Assign edits whole, as in explorer.edits = {**explorer.edits, 'age': 52}.")

    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        return self | other

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


def _read_edits(view: ScenarioView, param: Param) -> dict[Hashable, Any]:
    names = view.context.table.names
    return {names[j]: value for j, value in read_edits(view.context, param).items()}


def _write_edits(view: ScenarioView, edits: Edits) -> list[dict[str, Any]]:
    pairs = view._by_position(edits)
    return [{"column": j, **cells(view.context.column(j), [value])[0]} for j, value in pairs]


class ScenarioView(View):
    """A view of one scenario, by one model or several. `Explorer` describes the traits."""

    row = shared(traitlets.Any(0), lambda view, param: param.index(len(view.context.table)))
    edits = shared(traitlets.Any(Edits()), _read_edits, _write_edits)
    target = shared(
        traitlets.Any(),
        lambda view, param: view._outputs[param.index(len(view._outputs))],
        lambda view, output: view._outputs.index(output),
    )
    scale = shared(traitlets.Any("auto"), lambda _, param: param.choice(SCALES))
    # The default needs SHAP values, which opening must not wait for. So the browser has its own
    # trait, a position, which is None until either side has found the strongest column.
    feature = traitlets.Any()
    _feature = shared(traitlets.Any(None), lambda view, param: read_column(view.context, param))

    def __init__(self, view: str, context: Context, info: dict[str, Any], **traits: Any) -> None:
        self.context, self._outputs = context, context.model.outputs
        self.explain = lru_cache(maxsize=16)(_explain)
        self.row = traits.pop("row", 0)
        opening = {"scale": context.scale, "target": self._opening_target(), **traits}
        super().__init__(view, _info(context) | info, **opening)
        # The kernels and the first chart load while the browser is loading the bundle.
        first, *others = self._scenarios()
        self._explain_ahead(first)
        self._requests.prepare(lambda: stored_spec("force", "prediction", "value", True))
        for scenario in others:
            self._explain_ahead(scenario)

    @property
    def scenario(self) -> Scenario:
        """The row, edits and output on screen."""
        output = self.context.output(self.target, self.scale)
        return Scenario(self.context, self.row, self._by_position(self.edits), output)

    def notify_change(self, change: Any) -> None:
        if change["name"] != "row" or self.comm is None:
            super().notify_change(change)
            return
        # In one message, so that the browser never sees a new row with the old row's edits.
        with self.hold_sync():
            if "edits" not in self._property_lock:
                self.edits = {}
            super().notify_change(change)

    def _by_position(self, edits: Edits) -> tuple[tuple[int, Any], ...]:
        position = self.context.table.position
        return tuple(sorted((position(name), value) for name, value in edits.items()))

    def _scenarios(self) -> list[Scenario]:
        """What is on screen, for each model."""
        return [self.scenario]

    def _explain_ahead(self, scenario: Scenario) -> None:
        self._requests.prepare(
            lambda: values.is_fast(scenario.context, scenario.output) and self.explain(scenario)
        )

    def _opening_target(self) -> Hashable:
        context = self.context
        if context.target is None and context.model.is_classifier and len(self._outputs) > 2:
            return self._outputs[context.model.classify(context.row(self.row))[0]]
        return context.output().label

    @traitlets.default("feature")
    def _strongest(self) -> Hashable:
        sizes = np.abs([self.explain(scenario).values[0] for scenario in self._scenarios()])
        self._feature = int(sizes.max(axis=0).argmax())
        return self.context.table.names[self._feature]

    @traitlets.observe("feature")
    def _feature_to_browser(self, change: Any) -> None:
        self._feature = self.context.table.position(change["new"])

    @traitlets.observe("_feature")
    def _feature_from_browser(self, change: Any) -> None:
        self.feature = self.context.table.names[change["new"]]

    @checked("row")
    def _check_row(self, value: Any) -> int:
        if isinstance(value, bool) or not isinstance(value, int | np.integer):
            raise ValueError(f"row takes a position in X, not {value!r}.")
        self.context.row(value)
        return operator.index(value) % len(self.context.table)

    @checked("edits")
    def _check_edits(self, value: Any) -> Edits:
        if not isinstance(value, Mapping):
            raise ValueError(f"edits takes a dict from column to value, not {value!r}.")
        context, table = self.context, self.context.table
        given = {table.position(column): cell for column, cell in value.items()}
        return Edits({table.names[j]: context.column(j).parse(v) for j, v in given.items()})

    @checked("feature")
    def _check_feature(self, value: Any) -> Hashable:
        return self.context.table.names[self.context.table.position(value)]

    @checked("target")
    def _check_target(self, value: Any) -> Hashable:
        return self.context.output(value).label

    @checked("scale")
    def _check_scale(self, value: Any) -> str:
        return one_of("scale", value, SCALES)

    def _note_models(self) -> None:
        self.context.model.watch.note()


def _explain(scenario: Scenario) -> ShapValues:
    return values.explain(scenario.context, scenario.table, scenario.output)


def _info(context: Context) -> dict[str, Any]:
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
    }
