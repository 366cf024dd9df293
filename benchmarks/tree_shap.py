"""SHAP values of tree models through the public API, beside every peer.

Each time runs from the fitted model to the values, so it includes reading the model, and for
whyglass choosing the background and checking the result. A peer that would take minutes is timed
on two small tables and extended along the line through them; those times are marked ~.
"""

import contextlib
import io
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import shap
import shapiq
import xgboost
from catboost import CatBoostClassifier, Pool
from harness import boosted, coded, one_hot, options, report, seconds, simulated, with_text
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from woodelf import WoodelfExplainer

import whyglass as wg
from whyglass.methods.context import Context
from whyglass.methods.shapley import values

Peer = Callable[[pd.DataFrame], Any]


def peers_of(model: Any, background: pd.DataFrame | None, pairs: bool) -> dict[str, Peer]:
    method = "shap_interaction_values" if pairs else "shap_values"

    def with_shap(rows: pd.DataFrame) -> Any:
        masker = None if background is None else shap.maskers.Independent(background, 10**9)
        return getattr(shap.TreeExplainer(model, masker), method)(rows)

    def with_woodelf(rows: pd.DataFrame) -> Any:
        return getattr(WoodelfExplainer(model, background), method)(rows, verbose=False)

    def with_shapiq(rows: pd.DataFrame) -> Any:
        order = {"max_order": 2, "index": "SII"} if pairs else {}
        if background is not None:
            order |= {"mode": "interventional", "reference_dataset": background.to_numpy()}
        return shapiq.TreeExplainer(model, class_index=1, **order).explain_X(rows.to_numpy())

    peers = {"woodelf": with_woodelf, "shap": with_shap, "shapiq": with_shapiq}
    if background is None and isinstance(model, xgboost.XGBModel):
        flag = {"pred_interactions" if pairs else "pred_contribs": True}
        peers["XGBoost"] = lambda rows: model.get_booster().predict(xgboost.DMatrix(rows), **flag)
    if background is None and isinstance(model, LGBMClassifier) and not pairs:
        peers["LightGBM"] = partial(model.predict, pred_contrib=True)
    if background is None and isinstance(model, CatBoostClassifier) and not pairs:
        peers["CatBoost"] = lambda rows: model.get_feature_importance(Pool(rows), type="ShapValues")
    # shap has no interactions with a background.
    return {n: p for n, p in peers.items() if n != "shap" or background is None or not pairs}


def once(peer: Peer, rows: pd.DataFrame) -> float:
    quiet = io.StringIO()
    with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
        start = time.perf_counter()
        peer(rows)
        return time.perf_counter() - start


def time_peer(name: str, peer: Peer, rows: pd.DataFrame) -> tuple[str, float]:
    few, more = 2, max(3, len(rows) // 50)
    first = once(peer, rows[:few])
    if first > 20:  # its set-up alone is a lower bound
        return f"{name} over", first
    first = min(first, once(peer, rows[:few]))
    estimate = first + (once(peer, rows[:more]) - first) / (more - few) * (len(rows) - few)
    if estimate > 15 and name != "woodelf":  # woodelf's time is not linear in the rows
        return f"{name} ~", estimate
    return name, once(peer, rows)


def compare(
    case: str, model: Any, X: pd.DataFrame, rows: pd.DataFrame, pairs: bool = False
) -> None:
    def ours(background: str | None) -> Any:
        ex = wg.Explainer(model, X, background=background)
        result = ex.interactions(rows) if pairs else ex.shap(rows)
        assert result.method.startswith("tree")
        return result

    for mode, background in [("tree path", "tree_path"), ("background of 256", None)]:
        reference = None if background else wg.Explainer(model, X).background
        peers = peers_of(model, reference, pairs)
        times = dict(time_peer(name, peer, rows) for name, peer in peers.items())
        report(f"{case}, {len(rows):,} rows, {mode}", seconds(partial(ours, background)), times)


def clicks(case: str, model: Any, X: pd.DataFrame) -> None:
    """What the Explorer asks of a warm explainer: one row, and a sweep of each column."""
    for background in ("tree_path", None):
        context = Context(model, X, background=background)
        row, output = context.row(7), context.output()
        click = seconds(partial(values.explain, context, row, output))
        sweeps = [
            seconds(partial(values.sweep, context, row, j, np.linspace(*ends, 200), output))
            for j, ends in enumerate(zip(X.min(), X.max(), strict=True))
        ]
        print(
            f"{case}, {background or 'background of 256'}: one row {1000 * click:.0f} ms; a sweep "
            f"of 200 stops {1000 * np.median(sweeps):.0f} ms, at worst {1000 * max(sweeps):.0f} ms"
        )


def behind_pipeline(X: pd.DataFrame, y: pd.Series) -> None:
    pipeline = one_hot(X, y)
    model, encoded = pipeline[-1], pipeline[0].transform(X)
    for background in ("tree_path", None):
        whole = seconds(lambda b=background: wg.Explainer(pipeline, X, background=b).shap())
        bare = seconds(lambda b=background: wg.Explainer(model, encoded, background=b).shap())
        print(
            f"One-hot Pipeline, {background or 'background of 256'}: {whole:.3g} s, "
            f"{whole / bare:.2f} times its bare ensemble's {bare:.3g} s"
        )


def main() -> None:
    warnings.simplefilter("ignore")
    chosen = options(__doc__)
    X, y = simulated(chosen.rows)
    text, label = with_text(chosen.rows, chosen.data)
    mixed, tenth = coded(text), chosen.rows // 10

    def forest() -> Any:
        return RandomForestClassifier(random_state=0).fit(mixed, label)

    def catboost() -> Any:
        return CatBoostClassifier(300, verbose=0, allow_writing_files=False).fit(X, y)

    cases: dict[str, Callable[[str], None]] = {
        "XGBoost, 20 columns": lambda case: compare(case, boosted(X, y), X, X),
        "XGBoost, 14 columns": lambda case: compare(case, boosted(mixed, label), mixed, mixed),
        "LightGBM": lambda case: compare(
            case, LGBMClassifier(n_estimators=300, verbose=-1).fit(X, y), X, X
        ),
        "CatBoost": lambda case: compare(case, catboost(), X, X),
        "Random forest": lambda case: compare(case, forest(), mixed, mixed[:tenth]),
        "XGBoost interactions": lambda case: compare(case, boosted(X, y), X, X[:tenth], pairs=True),
        "XGBoost clicks": lambda case: clicks(case, boosted(X, y), X),
        "Forest clicks": lambda case: clicks(case, forest(), mixed),
        "Pipeline": lambda _: behind_pipeline(text, label),
    }
    for case, run in cases.items():
        if chosen.only in case:
            run(case)


if __name__ == "__main__":
    main()
