"""Simulated short texts."""

import re
from functools import partial
from typing import Any

import pandas as pd

from whyglass.datasets.simulation import Rule, Simulation, generator

SUBJECTS = ("food", "service", "room", "view", "coffee", "music")
WORDS = {"wonderful": 3, "good": 2, "fine": 0.5, "slow": -1, "bad": -2, "awful": -3}
NEGATED = 0.2


def reviews(n: int = 1500, *, random_state: int = 0) -> Simulation:
    """Simulated hotel reviews such as "the food was good and the room was not bad".

    The log-odds of ``positive`` add up over the adjectives: wonderful 3, good 2, fine 0.5, slow -1,
    bad -2, awful -3. "not" before one reverses its sign. No other word counts. ``X`` is a Series.
    """
    rng = generator(n, random_state)

    def clause(subject: str) -> str:
        return f"the {subject} was {'not ' * (rng.random() < NEGATED)}{rng.choice(list(WORDS))}"

    pairs = (rng.choice(SUBJECTS, 2, replace=False) for _ in range(n))
    X = pd.Series([" and ".join(map(clause, pair)) for pair in pairs], name="review")
    terms = {word: partial(_effect, word) for word in WORDS}
    rule = Rule("verdict", 0, terms, ("negative", "positive"))
    about = "Hotel reviews. Adjectives decide the verdict, and 'not' reverses the next one."
    return Simulation(X, rule.draw(X, rng), about, ("the", "was", "and", *SUBJECTS), rule)


def _effect(word: str, texts: Any) -> pd.Series:
    found = pd.Series(texts).str.findall(rf"\b(not\s+)?{word}\b", flags=re.IGNORECASE)
    return found.map(lambda nots: WORDS[word] * sum(-1 if negated else 1 for negated in nots))
