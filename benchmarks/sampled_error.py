"""The error of sampled SHAP values beside shap's and shapiq's, at 6,000 model rows for each row.

The model is a small neural network on 14 columns, the background has 100 rows, and the truth is
full enumeration. The error is the root mean square, relative to that of the true values.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import shap
import shapiq
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from workloads import coded, simulated, with_text

import whyglass as wg
from whyglass.arrays import Floats

BUDGET, BACKGROUND, ROWS, SEEDS = 6000, 100, 12, 5
COALITIONS = BUDGET // BACKGROUND


def main() -> None:
    warnings.simplefilter("ignore")
    table, y = simulated(10_000, 14)
    X = StandardScaler().fit_transform(coded(with_text(table)))
    network = MLPClassifier((32, 16), max_iter=60, random_state=0).fit(X, y)
    background, rows = X[:BACKGROUND], X[-ROWS:]

    def predict(rows: Floats) -> Floats:
        return network.predict_proba(rows)[:, 1]

    def ours(seed: int, budget: int = BUDGET) -> Any:
        ex = wg.Explainer(predict, X, background=background, random_state=seed)
        return ex.shap(rows, budget=budget)

    def kernel(seed: int) -> Floats:
        np.random.seed(seed)  # noqa: NPY002 - shap draws from the global generator
        explainer = shap.KernelExplainer(predict, background)
        return explainer.shap_values(rows, nsamples=COALITIONS, l1_reg=False, silent=True)

    def permutation(seed: int) -> Floats:
        explainer = shap.PermutationExplainer(predict, background, seed=seed)
        return explainer(rows, max_evals=COALITIONS, silent=True).values

    def worths(row: Floats, coalitions: Any) -> Floats:
        mixed = np.where(np.atleast_2d(coalitions)[:, None], row, background)
        return predict(mixed.reshape(-1, len(row))).reshape(-1, BACKGROUND).mean(axis=1)

    def with_shapiq(approximator: Any, seed: int) -> Floats:
        found = (
            approximator(n=len(row), random_state=seed).approximate(
                COALITIONS, partial(worths, row)
            )
            for row in rows
        )
        return np.array([values.get_n_order_values(1) for values in found])

    truth = ours(0, 10**7).values
    methods: dict[str, Callable[[int], Floats]] = {
        "whyglass": lambda seed: ours(seed).values,
        "shap Kernel": kernel,
        "shap Permutation": permutation,
        "shapiq LeverageSHAP": partial(with_shapiq, shapiq.LeverageSHAP),
        "shapiq RegressionMSR": partial(with_shapiq, partial(shapiq.RegressionMSR, index="SV")),
        "shapiq OddSHAP": partial(with_shapiq, shapiq.OddSHAP),
    }
    errors = {}
    for name, method in methods.items():
        misses = np.array([method(seed) - truth for seed in range(SEEDS)])
        errors[name] = np.sqrt((misses**2).mean() / (truth**2).mean())
        print(f"| {name} | {errors[name]:.3f} |", flush=True)
    print(f"Share of the best peer's error: {errors.pop('whyglass') / min(errors.values()):.2f}")
    results = [ours(seed) for seed in range(20)]
    covered = np.concatenate(
        [(abs(r.values - truth) <= 2 * r.stderr)[r.stderr > 0] for r in results]
    )
    print(f"Two standard errors cover {covered.mean():.1%} of {len(covered):,} values")


if __name__ == "__main__":
    main()
