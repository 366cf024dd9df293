"""One row's SHAP values in two sentences, for a reader who has never heard of them."""

from collections.abc import Callable

import numpy as np

from whyglass.arrays import Ints
from whyglass.data.column import value_text
from whyglass.models.output import Output
from whyglass.results.shap import ShapValues

MOST_NAMED = 3
# A column is named if its effect is at least this share of the largest,
WORTH_NAMING = 0.1
# and lies this many standard errors from zero.
ERRORS = 2
LONGEST_VALUE = 60


def summarise(shap_values: ShapValues, i: int = 0) -> str:
    """The prediction for the row at position ``i``, and the main things that raise and lower it."""
    count = len(shap_values.values)
    if not -count <= i < count:
        raise IndexError(f"There is no row at position {i}: the result has {count}.")
    return f"{_prediction(shap_values, i)} {_reasons(shap_values, i)}"


def _prediction(shap: ShapValues, i: int) -> str:
    output, own = shap.explained, float(shap.prediction[i])
    write = _chance if output.kind == "probability" else _amount
    if output.link.joint:
        # One class's base value gives no typical chance: that takes those of all the classes.
        shift = shap.values[i].sum()
        level = "more evidence for it than" if shift > 0 else "less evidence for it than"
        level = "as much evidence for it as" if abs(shift) <= _noise(shap, i) else level
        return f"{_opening(output)} {write(own, 0)}, and sees {level} usual."
    typical = float(output.link.inverse(np.array([shap.base]))[0])
    shown, usual = _told_apart(own, typical, write)
    # The mean of log-odds or of logs is not the mean prediction, and is never called so.
    is_mean = output.link.scale == "prediction"
    if shown == usual:
        return f"{_opening(output)} {shown}, which is about {'average' if is_mean else 'typical'}."
    side = "higher" if own > typical else "lower"
    reference = "average of" if is_mean else "typical"
    return f"{_opening(output)} {shown}, {side} than the {reference} {usual}."


def _opening(output: Output) -> str:
    label = output.label
    outcome = f"“{label}”" if isinstance(label, str) else f"outcome {label}"
    if output.kind == "probability":
        return f"The model puts the chance of {outcome} at"
    if output.kind == "score":
        return f"The model scores {outcome} at"
    if output.name == "prediction":
        return "The model predicts"
    return f"The model puts {output.name.removeprefix('predicted ')} at"


def _reasons(shap: ShapValues, i: int) -> str:
    values, sizes = shap.values[i], np.abs(shap.values[i])
    present = sizes > _noise(shap, i)
    clear = present & (sizes > ERRORS * shap.stderr[i])
    if not present.any() and not shap.stderr[i].any():
        return "None of the details given moves it up or down."
    if not clear.any():
        return "The estimates are too rough to say which details raise or lower it."
    order = np.argsort(-sizes, kind="stable")
    named = order[(clear & (sizes >= WORTH_NAMING * sizes[clear].max()))[order]]
    clauses: list[str] = []
    for sign in (1, -1) if values[named[0]] > 0 else (-1, 1):
        columns = named[values[named] * sign > 0][: MOST_NAMED - len(clauses)]
        if len(columns):
            # "Most" would be untrue if an effect too uncertain to name were larger.
            outdone = (~clear & (values * sign > sizes[columns[-1]])).any()
            verb = f"{'raised' if sign > 0 else 'lowered'}{'' if outdone else ' most'}"
            clauses.append(f"{verb} by {_details(shap, i, columns)}")
    subject = "that evidence is" if shap.explained.link.joint else "this is"
    return f"In the model's view, {subject} {', and '.join(clauses)}."


def _noise(shap: ShapValues, i: int) -> float:
    """What rounding alone can leave in a value that is really zero."""
    return 1e-12 * max(abs(shap.base), np.abs(shap.values[i]).max())


def _details(shap: ShapValues, i: int, columns: Ints) -> str:
    row = shap.rows.take([i])
    details = []
    for j in columns.tolist():
        cell = row.cell(j)
        text = "not given" if cell is None else value_text(cell)
        if len(text) > LONGEST_VALUE:
            text = f"{text[:LONGEST_VALUE].rstrip()}…"
        details.append(
            f"{row.names[j]} ({('no', 'yes')[cell] if isinstance(cell, bool) else text})"
        )
    return " and ".join(filter(None, [", ".join(details[:-1]), details[-1]]))


def _told_apart(own: float, typical: float, write: Callable[[float, int], str]) -> tuple[str, str]:
    """Both numbers, with more digits if it takes a few more to show that they differ."""
    for extra in range(2 if write is _chance else 4):
        if write(own, extra) != write(typical, extra):
            return write(own, extra), write(typical, extra)
    return write(own, 0), write(own, 0)


def _chance(probability: float, extra: int) -> str:
    """Never 0% or 100%, which a reader would take for certainty."""
    percent = 100 * probability
    if percent < 0.01:
        return "under 0.01%"
    if percent > 99.9:
        return "over 99.9%"
    margin = min(percent, 100 - percent)
    return f"{percent:.{extra + (margin < 1) + (margin < 0.095)}f}%"


def _amount(number: float, extra: int) -> str:
    """Three significant digits and ``extra``, never with an exponent; whole units are all kept."""
    if abs(number) >= 10 ** (2 + extra):
        return f"{number:,.0f}"
    if abs(number) >= 1000:
        return f"{number:,.{3 + extra - len(str(int(abs(number))))}f}"
    return np.format_float_positional(number + 0.0, 3 + extra, fractional=False, trim="-")
