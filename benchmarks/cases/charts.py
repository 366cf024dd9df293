"""From numbers in hand to a notebook's output, beside the peers' Matplotlib figures.

A figure is saved as the inline backend saves it. Where a peer has no such chart, the peer is the
plainest Matplotlib figure of the same numbers. Decision boundaries include their predictions.
"""

import io
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import shap
import xgboost
from mlxtend.plotting import plot_decision_regions
from sklearn.inspection import PartialDependenceDisplay
from sklearn.utils import Bunch
from timing import Race
from workloads import Workload
from yellowbrick.features import Rank1D, Rank2D

import whyglass as wg
from cases import ANY_MODEL, Case, media
from cases.local import lime_explanation

plt.switch_backend("agg")
explainer = cache(Workload.explainer)
BARS = 20


def drawn(chart: Callable[[], Any], peer: str, draw: Callable[[], Any]) -> Race:
    def theirs(_: int) -> None:
        draw()
        plt.savefig(io.BytesIO(), format="png", bbox_inches="tight")
        plt.close("all")

    return Race(lambda: chart()._repr_mimebundle_(), {peer: theirs})


def shap_chart(name: str) -> Callable[[Workload], Race]:
    def race(work: Workload) -> Race:
        ours = explainer(work).shap()
        theirs, column = ours.to_shap(), work.X.columns[0]
        plots = {
            "beeswarm": lambda: shap.plots.beeswarm(theirs, 15, show=False),
            "bar": lambda: shap.plots.bar(theirs, BARS, show=False),
            "dependence": lambda: shap.plots.scatter(theirs[:, column], theirs, show=False),
            "waterfall": lambda: shap.plots.waterfall(theirs[0], show=False),
            "force": lambda: shap.plots.force(theirs[0], matplotlib=True, show=False),
        }
        arguments = [column] * (name == "dependence")
        return drawn(lambda: getattr(ours, name)(*arguments), "shap", plots[name])

    return race


def interactions(work: Workload) -> Race:
    rows = work.X[:50]
    ours = explainer(work).interactions(rows)
    return drawn(ours.chart, "shap", lambda: shap.summary_plot(ours.values, rows, show=False))


def pdp(pair: bool) -> Callable[[Workload], Race]:
    def race(work: Workload) -> Race:
        names = list(work.X.columns[:2])
        ours = explainer(work).pdp(tuple(names) if pair else names[0])
        grids = [np.asarray(grid) for grid in (ours.grid if pair else [ours.grid])]
        found = Bunch(average=ours.average[None], individual=ours.individual[None])
        display = PartialDependenceDisplay(
            [Bunch(grid_values=grids, **found)],
            features=[tuple(range(len(grids)))],
            feature_names=names,
            target_idx=0,
            deciles=dict(enumerate(grid[::10] for grid in grids)),
            kind="average" if pair else "both",
            subsample=100,
        )
        return drawn(ours.chart, "scikit-learn", display.plot)

    return race


def plain(result: Callable[[Any, Workload], Any]) -> Callable[[Workload], Race]:
    def race(work: Workload) -> Race:
        ours = result(explainer(work), work)
        numbers = ours.to_frame().select_dtypes("number")[:BARS]
        return drawn(ours.chart, "Matplotlib", lambda: numbers.iloc[:, -1].plot.barh())

    return race


def splits(work: Workload) -> Race:
    ours = explainer(work).tree_importance()
    return drawn(
        ours.chart, "XGBoost", lambda: xgboost.plot_importance(work.model, max_num_features=BARS)
    )


def ranking(kind: Any, method: str) -> Callable[[Workload], Race]:
    def race(work: Workload) -> Race:
        ours = getattr(explainer(work), method)()

        def draw() -> None:
            view = kind(features=list(work.X.columns))
            view.features_, view.ranks_ = np.array(work.X.columns), ours.scores
            view.draw()
            view.finalize()

        return drawn(ours.chart, "Yellowbrick", draw)

    return race


def lime(work: Workload) -> Race:
    theirs = lime_explanation(work)
    theirs.local_exp[1] = theirs.local_exp[1][:10]
    return drawn(explainer(work).lime(0).chart, "lime", theirs.as_pyplot_figure)


def image(work: Workload) -> Race:
    pixels = media.picture(work)
    ours = wg.explain_image(media.image_model, pixels, target=1)
    weights = ours.weights[ours.segments][None, :, :, None]
    return drawn(lambda: ours, "shap", lambda: shap.image_plot(weights, pixels[None], show=False))


def boundaries(work: Workload) -> Race:
    numbers, y = work.numbers[:500], work.y[:500].to_numpy()
    model = SimpleNamespace(predict=lambda rows: work.model.predict(work.decoded(rows)))
    held = dict(enumerate(numbers[0].tolist()[2:], 2))
    fillers = {"filler_feature_values": held, "filler_feature_ranges": dict.fromkeys(held, np.inf)}
    return drawn(
        lambda: work.explainer().boundaries(tuple(work.X.columns[:2]), row=0),
        "mlxtend",
        lambda: plot_decision_regions(numbers, y, model, **fillers),
    )


def _elimination(_: Any, work: Workload) -> Any:
    return work.explainer(200).eliminate_features(cv=2, step=work.X.shape[1] // 4)


def _counterfactuals(ex: Any, work: Workload) -> Any:
    return ex.counterfactuals(0, to=1 - work.model.predict(work.X[:1])[0])


CHARTS = {
    **{name: shap_chart(name) for name in ("beeswarm", "bar", "dependence", "waterfall", "force")},
    "interactions": interactions,
    "partial dependence": pdp(pair=False),
    "partial dependence of a pair": pdp(pair=True),
    "ALE": plain(lambda ex, _: ex.ale(0)),
    "permutation importance": plain(lambda ex, _: ex.permutation_importance(n_repeats=2)),
    "tree importance": splits,
    "elimination": plain(_elimination),
    "Rank1D": ranking(Rank1D, "rank1d"),
    "Rank2D": ranking(Rank2D, "rank2d"),
    "LIME": lime,
    "counterfactuals": plain(_counterfactuals),
    "cohort": plain(lambda ex, work: ex.cohort(work.y.to_numpy() == 1)),
    "image": image,
}
CASES = {
    "`boundaries`, with its chart": Case(boundaries),
    **{f"Chart: {name}": Case(race, ANY_MODEL) for name, race in CHARTS.items()},
}
