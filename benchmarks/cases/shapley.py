"""SHAP values and interactions, beside shap, shapiq, woodelf and the boosters' own."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import shap
import shapiq
import xgboost
from catboost import Pool
from timing import Peer, Race
from woodelf import WoodelfExplainer
from workloads import MODELS, OTHER_BOOSTERS, Workload

from cases import TREES, Case

FOREST_ROWS = 1000
PAIR_CELLS = 2_000_000
SAMPLED_BACKGROUND = 20
SAMPLED_CELLS = 5_000_000


def tree_peers(work: Workload, background: pd.DataFrame | None, pairs: bool) -> dict[str, Peer]:
    """Behind a Pipeline they explain the encoded columns, since they cannot do otherwise."""
    piped = work.kind == "Pipeline"
    model = work.model[-1] if piped else work.model
    method = "shap_interaction_values" if pairs else "shap_values"

    def encode(rows: pd.DataFrame | None) -> Any:
        if rows is None or not piped:
            return rows
        return pd.DataFrame(work.model[0].transform(rows)).add_prefix("f")

    def with_shap(rows: pd.DataFrame) -> Any:
        masker = None if background is None else shap.maskers.Independent(encode(background), 10**9)
        explain = getattr(shap.TreeExplainer(model, masker), method)
        return explain(rows) if pairs else explain(rows, check_additivity=False)

    def with_woodelf(rows: pd.DataFrame) -> Any:
        return getattr(WoodelfExplainer(model, encode(background)), method)(rows, verbose=False)

    def with_shapiq(rows: pd.DataFrame) -> Any:
        order: dict[str, Any] = {"max_order": 2, "index": "SII"} if pairs else {}
        if background is not None:
            order |= {"mode": "interventional", "reference_dataset": encode(background).to_numpy()}
        return shapiq.TreeExplainer(model, class_index=1, **order).explain_X(rows.to_numpy())

    def with_xgboost(rows: pd.DataFrame) -> Any:
        flag = {"pred_interactions" if pairs else "pred_contribs": True}
        return model.get_booster().predict(xgboost.DMatrix(rows), validate_features=False, **flag)

    def with_catboost(rows: pd.DataFrame) -> Any:
        pools = [
            own if own is None else Pool(own, work.y[: len(own)]) for own in (rows, background)
        ]
        return model.get_feature_importance(pools[0], type="ShapValues", reference_data=pools[1])

    peers: dict[str, Callable[[pd.DataFrame], Any]] = {}
    if background is None and isinstance(model, xgboost.XGBModel):
        peers["XGBoost"] = with_xgboost
    if background is None and work.kind == "LightGBM":
        peers["LightGBM"] = partial(model.predict, pred_contrib=True)
    if work.kind == "CatBoost":
        peers["CatBoost"] = with_catboost
    if background is not None and work.kind != "forest":
        peers["woodelf"] = with_woodelf  # the likeliest winner comes first
    if background is None or not pairs:  # shap has no interactions with a background
        peers["shap"] = with_shap
    peers |= {"shapiq": with_shapiq, "woodelf": with_woodelf}
    return {name: lambda n, peer=peer: peer(encode(work.X[:n])) for name, peer in peers.items()}


def trees(work: Workload, background: str | None, pairs: bool = False, most: int = 10**9) -> Race:
    most = min(most, FOREST_ROWS) if work.kind == "forest" else most
    if pairs:
        most = min(100 if work.kind == "forest" else 1000, PAIR_CELLS // work.X.shape[1] ** 2)
    rows = work.X[:most] if most < len(work.X) else None

    def ours() -> None:
        ex = work.explainer(background=background)
        assert (ex.interactions if pairs else ex.shap)(rows).method.startswith("tree")

    reference = None if background else work.explainer().background
    patience = 3 if work.kind == "forest" or pairs else 15  # woodelf's set-up alone takes seconds
    return Race(ours, tree_peers(work, reference, pairs), min(most, len(work.X)), patience)


def linear(work: Workload, most: int) -> Race:
    masker = shap.maskers.Independent(work.explainer().background, 10**9)
    rows = work.X[:most]
    return Race(
        lambda: work.explainer().shap(rows if most < len(work.X) else None),
        {"shap": lambda _: shap.LinearExplainer(work.model, masker).shap_values(rows)},
    )


def sampled(work: Workload, most: int) -> Race:
    """At the same number of model rows. `sampled_error.py` compares the errors."""
    width = work.X.shape[1]
    coalitions = max(2 * width + 1, 300)
    budget, background = coalitions * SAMPLED_BACKGROUND, work.X[-SAMPLED_BACKGROUND:]
    rows = work.X[: int(np.clip(SAMPLED_CELLS // (budget * width), 1, most))]
    reference = background.to_numpy()

    def predict(numbers: np.ndarray) -> np.ndarray:
        return work.chances(numbers)[:, 1]

    def permutation(n: int) -> Any:
        explainer = shap.PermutationExplainer(predict, reference)
        return explainer(work.numbers[:n], max_evals=coalitions, silent=True)

    def kernel(n: int) -> Any:
        explainer = shap.KernelExplainer(predict, reference)
        return explainer.shap_values(work.numbers[:n], nsamples=coalitions, silent=True)

    return Race(
        lambda: work.explainer(background=background).shap(rows, budget=budget),
        {"shap Kernel": kernel, "shap Permutation": permutation},
        len(rows),
        patience=6,
    )


def values(work: Workload, most: int = 10**9) -> Race:
    if work.kind in ("linear", "black box"):
        return (linear if work.kind == "linear" else sampled)(work, most)
    return trees(work, None, most=most)


def cohort(work: Workload) -> Race:
    """The peers only explain the rows; whyglass also scores and compares the two sides."""
    rows = work.X[:10_000]
    mask = (rows.iloc[:, 0] > rows.iloc[:, 0].median()).to_numpy()
    theirs = values(work, len(rows))
    return Race(lambda: work.explainer(len(rows)).cohort(mask), theirs.peers, theirs.amount)


def summary(work: Workload) -> Race:
    """The peers only explain the row."""
    return Race(lambda: work.explainer().summary(0), values(work, 1).peers)


CASES = {
    "`shap`": Case(values, MODELS + OTHER_BOOSTERS),
    "`shap`, tree path": Case(partial(trees, background="tree_path"), TREES + OTHER_BOOSTERS),
    "`interactions`": Case(partial(trees, background=None, pairs=True), TREES),
    "`interactions`, tree path": Case(partial(trees, background="tree_path", pairs=True), TREES),
    "`summary` of one row": Case(summary, (*TREES, "linear")),
    "`cohort`": Case(cohort, ("XGBoost", "Pipeline")),
}
