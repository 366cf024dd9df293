"""A text with its tokens coloured in place, as HTML that suits a light or a dark page."""

import html

import numpy as np

from whyglass.arrays import Bools, Floats, Ints
from whyglass.charts.style import FONT, LOWERS, RAISES
from whyglass.charts.wording import figure

STRONGEST_TINT = 0.55
# A token with this share of the largest weight is underlined too: solid to raise, dotted to lower.
UNDERLINED = 0.2

_BLOCK = (
    f"white-space:pre-wrap;overflow-wrap:anywhere;font:15px/1.9 {FONT};"
    "max-width:44em;max-height:24em;overflow-y:auto;margin:4px 5px 12px"
)


def highlights(
    text: str,
    starts: Ints,
    ends: Ints,
    weights: Floats,
    stderr: Floats,
    read: Bools,
    dropped: Bools,
) -> str:
    """One element whose text is exactly ``text``. Tokens that are not ``read`` are faded."""
    strengths = np.abs(weights) / (np.abs(weights).max(initial=0) or 1)
    pieces, done = [], 0
    for k, (start, end) in enumerate(zip(starts, ends, strict=True)):
        tip = figure(weights[k], signed=True) + (f" ± {figure(stderr[k])}" if stderr[k] else "")
        style = _tint(weights[k], strengths[k])
        if not read[k]:
            tip, style = "not read by the model", "opacity:0.45"
        if dropped[k]:
            tip, style = "dropped", "opacity:0.45;text-decoration:line-through"
        token = f'<span title="{tip}" style="{style}">{_escaped(text[start:end])}</span>'
        pieces += [_escaped(text[done:start]), token]
        done = end
    pieces.append(_escaped(text[done:]))
    # The classes keep notebooks from typesetting what lies between dollar signs.
    opening = f'<div class="tex2jax_ignore mathjax_ignore" dir="auto" style="{_BLOCK}">'
    return f"{opening}{''.join(pieces)}</div>"


def _tint(weight: float, strength: float) -> str:
    colour, line = (LOWERS, "dotted") if weight < 0 else (RAISES, "solid")
    style = f"background-color:{colour}{round(255 * STRONGEST_TINT * strength):02x};padding:2px 0"
    return f"{style};border-bottom:2px {line} {colour}" if strength >= UNDERLINED else style


def _escaped(text: str) -> str:
    """An HTML parser would turn a bare carriage return into a line feed."""
    return html.escape(text).replace("\r", "&#13;")
