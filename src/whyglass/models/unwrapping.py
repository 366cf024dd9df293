"""Taking a model apart, as far as its parts give exactly its predictions."""

from typing import Any

from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted


def unwrap(model: Any) -> tuple[list[Any], Any]:
    """The transformers that rows pass through, in order, and the estimator that gets them.

    Calibration, target transforms, voting and stacking change the output, so they stay whole.
    """
    if isinstance(model, FrozenEstimator):
        return unwrap(model.estimator)
    if hasattr(model, "cv_results_") and hasattr(model, "best_params_"):
        if not hasattr(model, "best_estimator_"):
            raise ValueError("The search kept no model. Fit it with refit=True.")
        return unwrap(model.best_estimator_)
    if isinstance(model, Pipeline) and type(model).__module__.startswith(("sklearn.", "imblearn.")):
        *before, last = (step for _, step in model.steps)
        steps, final = unwrap(last)
        return [step for step in before if _transforms(step)] + steps, final
    return [], model


def require_usable(final: Any) -> None:
    """Refuse what cannot predict, and an estimator that has not been fitted."""
    name = type(final).__name__
    if isinstance(final, type):
        raise TypeError(f"{final.__name__} is a class. Pass a fitted instance of it.")
    if not (callable(final) or hasattr(final, "predict") or hasattr(final, "predict_proba")):
        raise TypeError(
            f"The model must be a fitted estimator, a booster or a function of rows, not {name}."
        )
    try:
        if isinstance(final, BaseEstimator) and type(final).__module__.startswith(_CHECKABLE):
            check_is_fitted(final)
        elif hasattr(final, "is_fitted") and not final.is_fitted():  # CatBoost
            raise NotFittedError
    except NotFittedError:
        raise NotFittedError(f"This {name} is not fitted. Call its fit method first.") from None


# A user's own estimator may be fitted without the attributes that scikit-learn looks for.
_CHECKABLE = ("sklearn.", "xgboost.", "lightgbm.")


def _transforms(step: Any) -> bool:
    """Resamplers act during fitting only."""
    return step not in (None, "passthrough") and not hasattr(step, "fit_resample")
