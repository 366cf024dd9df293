"""Bounded memory for results that a live view asks for again and again."""

import hashlib
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

from whyglass.arrays import Ints
from whyglass.methods.context import Context

KEPT = 8


def recent(context: Context, name: str, key: Hashable, kept: int = KEPT) -> dict[Hashable, Any]:
    """A dict for this key, empty at first. Only the latest ``kept`` of each ``name`` stay."""
    return context.cached(name, lambda: lru_cache(kept)(lambda _: dict[Hashable, Any]()))(key)


def digest(rows: Ints | None) -> bytes | None:
    """A short key for a cohort's rows."""
    return None if rows is None else hashlib.sha256(rows.tobytes()).digest()
