"""Pairs of models on the simulated scenes, the same in a kernel and in the test."""

from functools import cache

from browser.scenes import HOSTILE, hostile, loans
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


class Reversed(ClassifierMixin, BaseEstimator):
    """A classifier that lists its classes backwards."""

    def __init__(self, model):
        self.model = model

    def fit(self, X, y):
        self.model_ = clone(self.model).fit(X, y)
        self.classes_ = self.model_.classes_[::-1]
        return self

    def predict_proba(self, X):
        return self.model_.predict_proba(X)[:, ::-1]

    def predict(self, X):
        return self.model_.predict(X)


def on_loans(final):
    boosted, X, y = loans()
    return make_pipeline(clone(boosted[0]), final).fit(X, y)


@cache
def additive():
    """Both add up in log-odds."""
    boosted, X, y = loans()
    return {"old": on_loans(LogisticRegression(max_iter=500)), "new": boosted}, X, y


@cache
def mixed():
    """They add up on different scales, and one has its classes in another order."""
    models, X, y = additive()
    forest = RandomForestClassifier(5, max_depth=3, random_state=0)
    others = {"forest": on_loans(forest), "backwards": on_loans(Reversed(forest))}
    return {"old": models["old"], **others}, X, y


def named():
    """Models, columns and levels whose names would be markup or code."""
    model, X = hostile()
    return {name: lambda rows, k=k: k * model(rows) for k, name in enumerate(HOSTILE[:4], 1)}, X


def chances(model, rows, label):
    return model.predict_proba(rows)[:, list(model.classes_).index(label)]
