"""Simulated rows, together with the rule that made their outcomes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from whyglass.arrays import Floats
from whyglass.data.arguments import require_count


@dataclass(frozen=True)
class Rule:
    """An outcome as a sum of named terms: log-odds where there are ``classes``, else a mean."""

    outcome: str
    intercept: float
    terms: Mapping[str, Callable[[Any], Any]]
    classes: tuple[str, str] | None = None
    noise: float = 0.0

    def effects(self, rows: Any) -> pd.DataFrame:
        return pd.DataFrame({name: term(rows) for name, term in self.terms.items()}, dtype=float)

    def expected(self, rows: Any) -> Floats:
        total = self.intercept + self.effects(rows).to_numpy().sum(axis=1)
        return expit(total) if self.classes else total

    def draw(self, rows: Any, rng: np.random.Generator) -> pd.Series:
        expected = self.expected(rows)
        if self.classes is None:
            return pd.Series(rng.normal(expected, self.noise).round(2), name=self.outcome)
        happened = rng.random(len(expected)) < expected
        return pd.Series(np.where(happened, self.classes[1], self.classes[0]), name=self.outcome)


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """Simulated data with its true effects.

    Attributes
    ----------
    X, y
        The rows and their outcomes. Of two classes, the rule is for the one that sorts last,
        which is the one that whyglass explains by default.
    about
        What is simulated, in words.
    inert
        The columns, or words, that have no effect on the outcome.
    """

    X: Any
    y: pd.Series
    about: str
    inert: tuple[str, ...]
    rule: Rule

    def effects(self, rows: Any = None) -> pd.DataFrame:
        """Each true term for each row (by default of ``X``), in log-odds or in units of ``y``."""
        return self.rule.effects(self.X if rows is None else rows)

    def truth(self, rows: Any) -> Floats:
        """The true probability or mean of each row. It can be explained like any model."""
        return self.rule.expected(rows)

    def split(self) -> tuple[Any, Any, pd.Series, pd.Series]:
        """``X_train, X_test, y_train, y_test``, the last third for testing, each indexed from 0."""
        cut = len(self.y) - len(self.y) // 3
        X_test, y_test = (part.iloc[cut:].reset_index(drop=True) for part in (self.X, self.y))
        return self.X.iloc[:cut].copy(), X_test, self.y.iloc[:cut].copy(), y_test

    def __repr__(self) -> str:
        return f"Simulated data, {len(self.y):,} rows. {self.about}"


def generator(n: int, random_state: int) -> np.random.Generator:
    """The source of a simulation of ``n`` rows."""
    require_count("n", n)
    return np.random.default_rng(random_state)
