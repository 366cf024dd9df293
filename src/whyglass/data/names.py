"""Matching the names that a user gives against those that exist."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches

import numpy as np


def listing(names: Iterable[object], most: int = 12) -> str:
    """Names for an error message."""
    shown = [repr(name.item() if isinstance(name, np.generic) else name) for name in names]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def closest(name: object, known: Iterable[Hashable]) -> Hashable | None:
    """The known name that ``name`` is most likely a misspelling of."""
    by_text = {str(other).casefold(): other for other in known}
    matches = get_close_matches(str(name).casefold(), by_text, n=1)
    return by_text[matches[0]] if matches else None


def unknown(what: str, name: object, known: Sequence[Hashable]) -> str:
    """The message for a name that is not among ``known``."""
    guess = closest(name, known)
    hint = "" if guess is None else f" Did you mean {guess!r}?"
    return f"There is no {what} {name!r}.{hint} Choose from {listing(known)}."


def require_distinct(names: Sequence[Hashable], what: str) -> None:
    """Refuse a table in which a column's name is repeated."""
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise ValueError(f"{what} repeats the column {listing(repeated)}. Rename or drop the copy.")


def locate(
    wanted: Sequence[Hashable],
    present: Sequence[Hashable],
    what: str,
    cure: str = "Pass every column that the model was fitted on.",
) -> list[int]:
    """Where each wanted column is among those present; the error names any that are not."""
    position = {name: j for j, name in enumerate(present)}
    missing = [name for name in wanted if name not in position]
    if missing:
        taken = set(wanted)
        spare = [name for name in present if name not in taken]
        guesses = {name: closest(name, spare) for name in missing[:12]}
        hints = [f"Is {g!r} meant to be {name!r}?" for name, g in guesses.items() if g is not None]
        raise ValueError(f"{what} lacks the column {listing(missing)}. {' '.join(hints) or cure}")
    return [position[name] for name in wanted]
