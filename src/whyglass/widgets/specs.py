"""Charts' specifications as JSON, kept on disk beside Python's own compiled files.

Importing Altair takes longer than all the rest of opening a view, and a specification holds no
user data. So each is built once for a given source, and later kernels read it back.
"""

import hashlib
import json
import uuid
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from whyglass import charts

SOURCES = Path(charts.__file__).parent
FOLDER = SOURCES / "__pycache__"


@lru_cache(maxsize=256)
def stored_spec(chart: str, *arguments: str | int | bool) -> dict[str, Any]:
    """``charts.<chart>.spec(*arguments)`` as JSON, which the caller must not change."""
    digest = hashlib.sha256(repr((_source_digest(), arguments)).encode()).hexdigest()[:24]
    path = FOLDER / f"{chart}.{digest}.json"
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    spec = getattr(charts, chart).spec(*arguments).to_dict(validate=False)
    with suppress(OSError):  # The package may be installed where it cannot write.
        FOLDER.mkdir(exist_ok=True)
        draft = FOLDER / uuid.uuid4().hex
        draft.write_text(json.dumps(spec))
        draft.replace(path)
    return spec


@lru_cache(maxsize=1)
def _source_digest() -> str:
    source = b"".join(path.read_bytes() for path in sorted(SOURCES.glob("*.py")))
    return hashlib.sha256(source + version("altair").encode()).hexdigest()
