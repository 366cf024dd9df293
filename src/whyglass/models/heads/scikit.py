"""scikit-learn's boosting. Its other tree models add up on the prediction's scale."""

from typing import Any

from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)

from whyglass.models.head import LOG, LOGIT, SOFTMAX, Head
from whyglass.models.heads.boosting import classifier, regressor
from whyglass.trees.scikit import margin_factor

_CLASSIFIERS = AdaBoostClassifier, GradientBoostingClassifier, HistGradientBoostingClassifier


def head(model: Any) -> Head | None:
    """The head of a boosted model that has a link; None for any other."""
    if isinstance(model, _CLASSIFIERS) and len(model.classes_) > 1:
        factor = margin_factor(model)
        return classifier(
            lambda X: factor * model.decision_function(X),
            LOGIT if len(model.classes_) == 2 else SOFTMAX,
            model.classes_,
            model.predict_proba,
            model.predict,
        )
    if isinstance(model, HistGradientBoostingRegressor) and model.loss in ("poisson", "gamma"):
        return regressor(model.predict, model._raw_predict, LOG)
    return None
