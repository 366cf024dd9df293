"""Taking a model apart, as far as its parts give exactly its predictions."""

from typing import Any

from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

ANSWERS = ("predict", "predict_proba", "decision_function")


def unwrap(model: Any) -> tuple[list[Any], Any]:
    """The transformers that rows pass through, in order, and the estimator that gets them.

    Calibration, target transforms, voting and stacking change the output, so they stay whole, as
    does a subclass that predicts in its own way.
    """
    if type(model) is FrozenEstimator:
        return unwrap(model.estimator)
    if _is_search(model) and hasattr(model, "cv_results_"):
        if not hasattr(model, "best_estimator_"):
            raise ValueError("The search kept no model. Fit it with refit=True.")
        return unwrap(model.best_estimator_)
    if isinstance(model, Pipeline) and type(model).__module__.startswith(("sklearn.", "imblearn.")):
        *before, last = (step for _, step in model.steps)
        steps, final = unwrap(last)
        return [step for step in before if transforms(step)] + steps, final
    return [], model


def transforms(step: Any) -> bool:
    """Whether a step of a Pipeline acts on new rows. Resamplers act during fitting only."""
    return hasattr(step, "transform") or not (
        step is None or isinstance(step, str) or hasattr(step, "fit_resample")
    )


def require_usable(final: Any) -> None:
    """Refuse what cannot predict, and an estimator that has not been fitted."""
    name = type(final).__name__
    if isinstance(final, type):
        raise TypeError(f"{final.__name__} is a class. Pass a fitted instance of it.")
    # A user's own estimator may be fitted without the attributes that scikit-learn looks for.
    fitter = _defined_in(final, "fit")
    try:
        if fitter.startswith("catboost."):
            if not final.is_fitted():
                raise NotFittedError
        elif fitter.startswith(("sklearn.", "xgboost.", "lightgbm.")) and _may_predict(final):
            check_is_fitted(final)
    except NotFittedError:
        raise NotFittedError(f"This {name} is not fitted. Call its fit method first.") from None
    if not (callable(final) or hasattr(final, "predict") or hasattr(final, "predict_proba")):
        raise TypeError(
            f"The model must be a fitted estimator, a booster or a function of rows, not {name}."
        )


def _may_predict(model: Any) -> bool:
    """Some wrappers show ``predict`` only once they are fitted."""
    return bool(_defined_in(model, "predict"))


def _is_search(model: Any) -> bool:
    return all(_defined_in(model, name) == "sklearn.model_selection._search" for name in ANSWERS)


def _defined_in(model: Any, method: str) -> str:
    """The module whose code runs for a method; empty if there is no such method."""
    return next((base.__module__ for base in type(model).__mro__ if method in vars(base)), "")
