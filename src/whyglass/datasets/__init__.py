"""Simulated data whose true effects are known, to hold an explanation against.

Nothing here describes real people. Each function takes the number of rows and a seed, and returns
a `Simulation`.
"""

from whyglass.datasets.simulation import Simulation
from whyglass.datasets.tables import attrition, harvest, heart_risk, leaky_loans
from whyglass.datasets.texts import reviews

__all__ = ["Simulation", "attrition", "harvest", "heart_risk", "leaky_loans", "reviews"]
