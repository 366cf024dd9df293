"""Refusing work that cannot fit in memory, before any of it is done."""

import math
import sys
from pathlib import Path

import psutil

# Any process has this much to spare, so a call on a few rows need not ask the system.
ALWAYS_FITS = 50_000_000
GROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def require_room(what: str, cure: str, *, cell_bytes: float = 8, **shape: int) -> None:
    """Raise MemoryError unless an array of this shape fits in the memory that is left.

    Parameters
    ----------
    what, cure
        The subject of the error's first sentence, and a sentence that says what to do instead.
    cell_bytes
        The bytes needed for each cell, working copies included.
    shape
        The length of each axis, by its name in the error; an underscore reads as a space.
    """
    needed = math.prod(map(int, shape.values())) * cell_bytes
    if needed > ALWAYS_FITS and needed > (left := room()):
        axes = " × ".join(f"{length:,} {name.replace('_', ' ')}" for name, length in shape.items())
        raise MemoryError(
            f"{what} would take {size_text(needed)} ({axes}), but this process has room for "
            f"{size_text(left)}. {cure}"
        )


def room() -> int:
    """The bytes that this process could still take, if no other wanted them."""
    process = psutil.Process()
    used = process.memory_info()
    left = [psutil.virtual_memory().total - used.rss]
    if sys.platform == "linux":
        left += [limit - used.rss for limit in _group_limits()]
        addresses, _ = process.rlimit(psutil.RLIMIT_AS)
        if addresses != psutil.RLIM_INFINITY:
            left.append(addresses - used.vms)
    return max(0, min(left))


def size_text(size: float) -> str:
    """A number of bytes as it reads in a sentence."""
    for unit in ("bytes", "kB", "MB", "GB", "TB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.0f} PB"


def _group_limits() -> list[int]:
    """The caps of a container or a batch job: those of our control group and all above it."""
    files = []
    for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else []:
        _, controllers, path = line.split(":", 2)
        if controllers in ("", "memory"):
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            group = Path(path.lstrip("/"))
            files += [GROUPS / controllers / folder / name for folder in (group, *group.parents)]
    texts = [file.read_text().strip() for file in files if file.exists()]
    return [int(text) for text in texts if text.isdigit()]
