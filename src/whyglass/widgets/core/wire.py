"""A reply as JSON and binary buffers; ``js/host/wire.ts`` reads it back."""

import math
from collections.abc import Mapping
from traceback import walk_tb
from typing import Any

import numpy as np
import pandas as pd

from whyglass.methods.context import Context

_LONGEST_ERROR = 600


def encode(value: Any, buffers: list[bytes]) -> Any:
    """JSON for ``value``, whose numeric arrays are appended to ``buffers``.

    A numeric array arrives flat, as a typed array; a frame as records. NaN and infinities arrive
    as null, except in a typed array.
    """
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): encode(item, buffers) for key, item in value.items()}
    if isinstance(value, pd.DataFrame):
        return {"$frame": {name: encode(value[name].to_numpy(), buffers) for name in value}}
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiu":
        dtype = value.dtype.name if value.dtype.name in ("float32", "int32", "uint8") else "float64"
        buffers.append(value.astype(dtype, copy=False).tobytes())
        return {"$buffer": len(buffers) - 1, "dtype": dtype}
    if isinstance(value, list | tuple | np.ndarray):
        return [encode(item, buffers) for item in value]
    raise TypeError(f"A reply cannot hold a {type(value).__name__}.")


def error_text(error: BaseException, context: Context | None) -> str:
    """An error as a visitor may see it: its message and its notes, and no traceback."""
    if context is not None and context.hides_columns and (foreign := _foreign(error)):
        return (
            f"The model raised {type(foreign).__name__}. Its message could quote a column that is "
            "not offered, so it is shown only in an Explorer of all the columns."
        )
    text = str(error).strip()
    if type(error) is not ValueError or not text:
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    if len(text) > _LONGEST_ERROR:
        text = text[:_LONGEST_ERROR] + "…"
    notes = getattr(error, "__notes__", ())
    if notes and not text.endswith((".", "!", "?", "…")):
        text += "."
    return " ".join([text, *notes])


def _foreign(error: BaseException | None) -> BaseException | None:
    """The error, or else its cause, if it was raised outside whyglass."""
    if error is None:
        return None
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    is_ours = bool(modules) and modules[-1].startswith("whyglass.")
    return _foreign(error.__cause__) if is_ours else error
