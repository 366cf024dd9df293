"""Simulated tables."""

import numpy as np
import pandas as pd

from whyglass.datasets.simulation import Rule, Simulation, generator


def leaky_loans(n: int = 1800, *, random_state: int = 0) -> Simulation:
    """Simulated loans, with a column that was filled in after the outcome was known.

    The log-odds of ``unpaid`` are -1.5, plus 0.07 for each point of ``debt_ratio`` over 35 and 0.8
    for each of ``missed_before``, less 0.03 for each thousand of ``income`` over 45. ``age`` does
    nothing. ``reminders`` is the leak: about five go to an unpaid loan, and seldom one to the rest.
    """
    rng = generator(n, random_state)
    X = pd.DataFrame(
        {
            "income": rng.lognormal(np.log(45), 0.35, n).round().astype(int),
            "debt_ratio": (100 * rng.beta(4, 7.5, n)).round().astype(int),
            "missed_before": rng.poisson(0.5, n),
            "age": rng.integers(21, 70, n),
        }
    )
    terms = {
        "income": lambda X: -0.03 * (X["income"] - 45),
        "debt_ratio": lambda X: 0.07 * (X["debt_ratio"] - 35),
        "missed_before": lambda X: 0.8 * X["missed_before"],
    }
    rule = Rule("loan", -1.5, terms, ("repaid", "unpaid"))
    y = rule.draw(X, rng)
    X["reminders"] = rng.poisson(np.where(y == "unpaid", 5, 0.15))
    about = "Loans. Reminders are sent after a loan goes unpaid: they follow the outcome."
    return Simulation(X, y, about, ("age", "reminders"), rule)


def heart_risk(n: int = 1500, *, random_state: int = 0) -> Simulation:
    """Simulated patients, with correlated and useless columns. It is not medical evidence.

    The log-odds of ``ill`` are -1.2, plus 0.05 for each year of ``age`` over 55, 0.045 for each
    mmHg of ``systolic`` over 130, 0.5 for each mmol/L of ``cholesterol`` over 5.2, and 1.2 for a
    ``smoker``. ``systolic_again`` is a second reading and ``diastolic`` follows the first loosely;
    neither adds anything. ``height``, ``pulse`` and ``record_number`` are unrelated to all else.
    """
    rng = generator(n, random_state)
    age = rng.integers(30, 81, n)
    systolic = rng.normal(130 + 0.3 * (age - 55), 17).round().astype(int)
    X = pd.DataFrame(
        {
            "age": age,
            "systolic": systolic,
            "systolic_again": rng.normal(systolic, 2).round().astype(int),
            "diastolic": rng.normal(80 + 0.4 * (systolic - 130), 7).round().astype(int),
            "cholesterol": rng.lognormal(np.log(5.2), 0.2, n).round(1),
            "smoker": (rng.random(n) < 0.25).astype(int),
            "height": rng.normal(170, 9, n).round().astype(int),
            "pulse": rng.normal(72, 10, n).round().astype(int),
            "record_number": 10_000 + rng.permutation(n),
        }
    )
    terms = {
        "age": lambda X: 0.05 * (X["age"] - 55),
        "systolic": lambda X: 0.045 * (X["systolic"] - 130),
        "cholesterol": lambda X: 0.5 * (X["cholesterol"] - 5.2),
        "smoker": lambda X: 1.2 * X["smoker"],
    }
    rule = Rule("heart", -1.2, terms, ("healthy", "ill"))
    about = "Patients. Age, systolic pressure, cholesterol and smoking raise the risk."
    inert = tuple(name for name in X.columns if name not in terms)
    return Simulation(X, rule.draw(X, rng), about, inert, rule)


def harvest(n: int = 1800, *, random_state: int = 0) -> Simulation:
    """Simulated fields, with an effect that saturates and an interaction that averages to nothing.

    ``tonnes`` a hectare are 4, plus 0.03 for each kg of ``fertiliser`` up to 100 and no further,
    plus 0.2 for each hour of ``sunshine`` over 7. Each mm of ``watering`` over 20 adds 0.06 where
    ``sandy`` is 1 and takes 0.06 away where it is 0 (clay). The noise has a deviation of 0.25.
    ``temperature`` follows sunshine closely and does nothing.
    """
    rng = generator(n, random_state)
    sunshine = rng.uniform(3, 11, n).round(1)
    X = pd.DataFrame(
        {
            "fertiliser": rng.integers(0, 201, n),
            "watering": rng.integers(0, 41, n),
            "sandy": rng.permutation(n) % 2,
            "sunshine": sunshine,
            "temperature": rng.normal(6 + 2 * sunshine, 0.7).round(1),
        }
    )
    terms = {
        "fertiliser": lambda X: 0.03 * np.minimum(X["fertiliser"], 100),
        "watering and sandy": lambda X: 0.06 * (X["watering"] - 20) * (2 * X["sandy"] - 1),
        "sunshine": lambda X: 0.2 * (X["sunshine"] - 7),
    }
    rule = Rule("tonnes", 4, terms, noise=0.25)
    about = "Fields. Fertiliser helps up to 100 kg. Watering helps on sand and harms on clay."
    return Simulation(X, rule.draw(X, rng), about, ("temperature",), rule)


def attrition(n: int = 2400, *, random_state: int = 0) -> Simulation:
    """Simulated staff, some of whom resign.

    The log-odds of ``resigns`` are -2.6, plus 1 for ``overtime`` and another 1.2 where that meets
    a ``salary`` under 45 (thousand), less 0.55 for each point of ``satisfaction`` over 3, plus 0.03
    for each km of ``commute``, plus 0.9 while ``tenure`` is under 3 years. ``department`` and
    ``age`` do nothing themselves, but Sales works more overtime, and the young earn less and have
    shorter tenure.
    """
    rng = generator(n, random_state)
    age = rng.integers(21, 63, n)
    department = rng.choice(["Engineering", "Operations", "Sales"], n)
    X = pd.DataFrame(
        {
            "age": age,
            "department": department,
            "salary": rng.lognormal(np.log(30 + 0.9 * (age - 20)), 0.22).round().astype(int),
            "overtime": (rng.random(n) < np.where(department == "Sales", 0.6, 0.15)).astype(int),
            "satisfaction": rng.integers(1, 6, n),
            "commute": np.ceil(rng.gamma(2, 7, n)).astype(int),
            "tenure": ((age - 20) * rng.beta(1.3, 3, n)).astype(int),
        }
    )
    terms = {
        "overtime": lambda X: X["overtime"],
        "overtime and salary": lambda X: 1.2 * X["overtime"] * (X["salary"] < 45),
        "satisfaction": lambda X: -0.55 * (X["satisfaction"] - 3),
        "commute": lambda X: 0.03 * X["commute"],
        "tenure": lambda X: 0.9 * (X["tenure"] < 3),
    }
    rule = Rule("decision", -2.6, terms, ("remains", "resigns"))
    about = "Staff. Overtime drives people out, most of all on low pay."
    return Simulation(X, rule.draw(X, rng), about, ("age", "department"), rule)
