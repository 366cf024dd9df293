"""Vega expressions and axes for a model's output: how its numbers read on each scale."""

import altair as alt

from whyglass.charts.style import LOWERS, RAISES

_TICKS = 7


def number_text(value: str, *, signed: bool = False) -> str:
    """An expression for a number with three significant digits, or all of its whole digits."""
    size = f"abs({value})"
    digits = f"{size} >= 1e12 ? '.2e' : {size} >= 1e3 ? ',.0f' : {size} < 1e-4 ? '.2e' : ',.3r'"
    return f"(abs({value}) < 1e-12 ? '0' : format({value}, '{'+' * signed}' + ({digits})))"


def percent_text(value: str) -> str:
    """An expression for a probability, which reads as certain only when it is."""
    return (
        f"({value} > 0 && {value} < 1e-4 ? '<0.01%' : {value} < 1 && {value} > 0.9994 ? '>99.9%'"
        f" : format({value}, '.3~p'))"
    )


def sign_colour(value: str) -> alt.ExprRef:
    """Red for a value that raises the output, blue for one that lowers it."""
    return alt.ExprRef(f"{value} >= 0 ? '{RAISES}' : '{LOWERS}'")


def unit_parameters(scale: str = "prediction", kind: str = "value") -> list[alt.VariableParameter]:
    """The signals ``units`` (an output's scale) and ``kind``, which `output_axis` reads."""
    return [
        alt.VariableParameter(name="units", value=scale),
        alt.VariableParameter(name="kind", value=kind),
    ]


def output_axis(channel: str, **options: object) -> alt.Axis:
    """An axis on the output's scale. Log-odds and logs are ticked at round predictions."""
    places = [f"lerp(domain('{channel}'), {(k + 0.5) / _TICKS:.3f})" for k in range(_TICKS)]
    span = f"span(domain('{channel}'))"
    finer = f"{span} > 0.25 ? '.1e' : '.2e'"
    odds = ", ".join(_round_odds(at, f"{span} > 2.5 ? '.0e' : {finer}") for at in places)
    logs = ", ".join(
        f"log(toNumber(format(exp({at}), {span} > 1.4 ? '.0e' : {finer})))" for at in places
    )
    label = (
        "units == 'log-odds' ? format(1 / (1 + exp(-datum.value)), datum.value < -12 ? '.0e' : "
        "'.7~p') : units == 'prediction' && kind == 'probability' ? format(datum.value, '.4~p') : "
        "units == 'log' ? format(exp(datum.value), abs(datum.value) > 14 ? '.3~e' : ',.3~r') : "
        "datum.label"
    )
    return alt.Axis(
        values=alt.ExprRef(f"units == 'log-odds' ? [{odds}] : units == 'log' ? [{logs}] : null"),
        labelExpr=label,
        labelOverlap="greedy",
        labelSeparation=6,
        tickCount=_TICKS,
        title=None,
        **options,  # type: ignore[arg-type]
    )


def _round_odds(place: str, digits: str) -> str:
    """The log-odds of a round probability, near this place on the axis."""
    rarer = f"toNumber(format(1 / (1 + exp(abs({place}))), {digits}))"
    return f"({place} > 0 ? 1 : -1) * log(1 / {rarer} - 1)"
