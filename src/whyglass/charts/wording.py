"""Numbers and counts in words. Like the ``_data`` modules, this needs no Altair."""

import pandas as pd


def figure(value: float, *, signed: bool = False) -> str:
    """A number to three significant digits, with a true minus sign.

    One just short of 1 gets more, since a probability or a score of 1 reads as certain or perfect.
    """
    if pd.isna(value):
        return "n/a"
    rounded = float(f"{value:.3g}")
    if rounded == 1 and value < 1 - 1e-12 and not signed:
        longer = (f"{value:.{digits}f}" for digits in (4, 5))
        return next((text for text in longer if float(text) < 1), ">0.99999")
    sign = "−" if rounded < 0 else "+" if signed and rounded > 0 else ""
    size = abs(rounded)
    return sign + (f"{size:,.0f}" if 100 <= size < 1e9 else f"{size:.3g}")


def portion(shown: int, total: int, what: str) -> str:
    """``20 of 500 columns``, or ``14 columns`` where none is left out. ``what`` is plural."""
    return f"{shown:,} of {total:,} {what}" if shown < total else counted(total, what)


def counted(total: int, what: str) -> str:
    """``1,200 rows``, or ``1 row``. ``what`` is plural."""
    return f"{total:,} {what.removesuffix('s') if total == 1 else what}"


def titles(x: str = "", y: str = "") -> pd.DataFrame:
    """The data set of `x_title` and `y_title`."""
    return pd.DataFrame({"x": [x], "y": [y]})
