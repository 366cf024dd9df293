"""The classifiers inside a voting or stacking ensemble, and the vote among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import StackingClassifier, VotingClassifier

from whyglass.arrays import Ints
from whyglass.data.table import Table
from whyglass.models.guessing import are_chances
from whyglass.models.model import PROBE_ROWS, Model


@dataclass(frozen=True)
class Ballots:
    """What each member says of some rows.

    Attributes
    ----------
    picks
        Members by rows: positions in the ensemble's classes.
    probabilities
        Members by rows by classes, where the ensemble votes with them.
    """

    picks: Ints
    probabilities: NDArray[np.floating[Any]] | None

    def vote(self, weights: Sequence[float]) -> Ints:
        """The class that a voting classifier with these weights picks, ties included."""
        if self.probabilities is not None:
            return np.average(self.probabilities, axis=0, weights=weights).argmax(axis=-1)
        rows = np.arange(self.picks.shape[1])
        totals = np.zeros((len(rows), self.picks.max() + 1))
        for picks, weight in zip(self.picks, weights, strict=True):
            totals[rows, picks] += weight
        return totals.argmax(axis=1)


def picks_classes(model: Model, table: Table) -> bool:
    """Whether the model is a classifier, or a function that gives each class's probability."""
    if model.is_classifier or len(model.outputs) == 1:
        return len(model.outputs) > 1
    return are_chances(model.predict(table.take(slice(PROBE_ROWS))))


def members(model: Model) -> dict[str, Any]:
    """An ensemble's fitted classifiers by name. A stack's regressors have no regions."""
    if not isinstance(model.final, VotingClassifier | StackingClassifier):
        return {}
    named = model.final.named_estimators_.items()
    return {name: member for name, member in named if hasattr(member, "classes_")}


def voting_weights(model: Model) -> tuple[float, ...] | None:
    """The weight of each of `members`, if `Ballots.vote` gives the model's own answer."""
    final = model.final
    if type(final) is not VotingClassifier or len(members(model)) != len(final.estimators_):
        return None
    weights = [1] * len(final.estimators) if final.weights is None else final.weights
    by_name = dict(zip(final.named_estimators_, weights, strict=True))
    return tuple(float(by_name[name]) for name in members(model))


def ballots(model: Model, table: Table) -> Ballots:
    """The members' answers. Rows pass once through the steps before the ensemble."""
    voters = members(model).values()
    soft = voting_weights(model) is not None and model.final.voting == "soft"
    inputs = model.transform(table)
    with model.lock:
        picks = np.array([_picks(member, inputs, model) for member in voters])
        chances = np.array([member.predict_proba(inputs) for member in voters]) if soft else None
    return Ballots(picks, chances)


def _picks(member: Any, inputs: Any, model: Model) -> Ints:
    # An ensemble fits its members on labels 0, 1, ...; one fitted beforehand keeps its own.
    own = np.asarray(member.classes_).tolist()
    complete = len(own) == len(model.outputs)
    position = {k: own.index(k) if complete else model.outputs.index(k) for k in own}
    labels, codes = np.unique(np.ravel(member.predict(inputs)), return_inverse=True)
    return np.array([position[label] for label in labels.tolist()])[codes]
