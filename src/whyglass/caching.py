"""Things that are slow to build from whyglass's own source, kept in the user's cache folder."""

import hashlib
import shutil
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent
KEEP_SECONDS = 30 * 24 * 3600
_CHECKSUM = hashlib.sha256().digest_size


class Store:
    """Bytes by key, for one state of some source files. What cannot be read or written is a miss.

    Parameters
    ----------
    sources
        Patterns, from the package's root, for every file that the stored things depend on.
    versions
        Whatever else they depend on.
    root
        A folder to use in place of the user's cache.
    """

    def __init__(self, name: str, sources: Iterable[str], versions: object, root: str = "") -> None:
        self._name, self._sources, self._versions = name, tuple(sources), versions
        self._root = root
        self._state = self._read_state()

    @property
    def folder(self) -> Path:
        root = Path(self._root, "whyglass") if self._root else user_cache_path("whyglass", False)
        if root.parts[0] == "~":
            raise RuntimeError("This user has no home folder.")
        return root / self._name / self._state

    def read(self, key: object) -> bytes | None:
        with suppress(OSError, RuntimeError):
            found = (self.folder / _digest(key)).read_bytes()
            if hashlib.sha256(found[_CHECKSUM:]).digest() == found[:_CHECKSUM]:
                return found[_CHECKSUM:]
        return None

    def write(self, key: object, content: bytes) -> None:
        with suppress(OSError, RuntimeError):
            # After an upgrade under a running process, its modules may be of either version.
            if self._read_state() != self._state:
                return
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            draft = self.folder / uuid.uuid4().hex
            try:
                draft.write_bytes(hashlib.sha256(content).digest() + content)
                draft.replace(self.folder / _digest(key))
            finally:
                draft.unlink(missing_ok=True)
            for other in self.folder.parent.iterdir():
                if other.stat().st_mtime < time.time() - KEEP_SECONDS:
                    shutil.rmtree(other)

    def _read_state(self) -> str:
        paths = (path for pattern in self._sources for path in sorted(PACKAGE.glob(pattern)))
        files = [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in paths]
        return _digest((files, self._versions))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]
