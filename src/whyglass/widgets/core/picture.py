"""A picture beside a widget, for those who open the notebook without its kernel.

A notebook keeps a widget's id but not its looks, and JupyterLab ignores a widget's other formats.
So the picture is an output of its own, which the live view hides (``js/host/picture.ts``).
"""

import base64
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from subprocess import PIPE
from typing import Any

import cloudpickle
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display

from whyglass.results.base import Result

# Drawing takes a core from other work, so it waits for a pause this long.
QUIET_SECONDS = 2.0
# A browser that has said nothing yet may still be loading, or may not have scrolled to the view.
UNSEEN_SECONDS = 8.0
_PNG = "image/png"
_ALT = "A picture of a whyglass view. Run the notebook to use it."
_PIXEL_RATIO = 2
_DRAW = f"""
import pickle, sys, vl_convert
sys.modules["rfc3987_syntax"] = None  # jsonschema does without it, and it takes a second to load
item = pickle.load(sys.stdin.buffer)
spec = item if isinstance(item, dict) else item.chart().to_dict(validate=False)
png = vl_convert.vegalite_to_png(spec, scale={_PIXEL_RATIO}, allowed_base_urls=[])
sys.stdout.buffer.write(png)
"""
_log = logging.getLogger(__name__)


class Picture:
    """The outputs that stand in for one widget. ``mark`` is their HTML class and display id.

    ``subject`` gives what is on screen, as something with a ``chart()``, or None while it is not
    known.
    """

    def __init__(self, mark: str, subject: Callable[[], Any]) -> None:
        self._mark, self._subject = mark, subject
        self._lock = threading.Lock()
        self._shown = self._stale = self._waiting = False
        self._due = 0.0
        self._drawn: Any = None
        self._process: subprocess.Popen[bytes] | None = None

    def show(self) -> None:
        """Add the output to the running cell."""
        shell: Any = get_ipython()
        # Voila's pages are never saved.
        if not hasattr(shell, "kernel") or "VOILA_KERNEL_ID" in os.environ:
            return
        self._drawn = None
        # A runner such as nbconvert takes no input, and hears nothing once the cell has ended.
        if not shell.get_parent().get("content", {}).get("allow_stdin"):
            if output := self._output():
                display(output[0], metadata=output[1], raw=True)
            return
        empty = {"text/html": f'<span class="{self._mark}"></span>', "text/plain": ""}
        display(empty, raw=True, display_id=self._mark)
        self._shown = self._stale = True
        self.postpone(UNSEEN_SECONDS)

    def outdate(self) -> None:
        """Say that what is on screen may have changed."""
        self._stale = True
        self.postpone()

    def postpone(self, seconds: float | None = None) -> None:
        """Say that the view is at work."""
        with self._lock:
            self._due = time.monotonic() + (QUIET_SECONDS if seconds is None else seconds)
            if self._shown and self._stale and not self._waiting:
                self._waiting = True
                threading.Thread(target=self._keep_up, name="whyglass-picture", daemon=True).start()

    def close(self) -> None:
        """Stop drawing. The last picture stays."""
        self._shown = False
        if self._process:
            self._process.kill()

    def _keep_up(self) -> None:
        while True:
            with self._lock:
                wait = self._due - time.monotonic()
                if not (self._shown and self._stale):
                    self._waiting = False
                    return
                self._stale = wait > 0
            if wait > 0:
                time.sleep(min(wait, QUIET_SECONDS))
            elif output := self._output():
                update_display(output[0], metadata=output[1], raw=True, display_id=self._mark)

    def _output(self) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """A new picture and its metadata, unless there is nothing new to draw."""
        try:
            subject = self._subject()
            if subject is None or subject is self._drawn:
                return None
            png, width = self._draw(subject)
        except Exception:  # The live view says what is wrong.
            _log.debug("A view's picture could not be drawn", exc_info=True)
            return None
        # Only a result never changes.
        self._drawn = subject if isinstance(subject, Result) else None
        # The HTML carries the mark; the plain image is for viewers and exports without HTML.
        source = f"data:{_PNG};base64,{png}"
        html = f'<img class="{self._mark}" alt="{_ALT}" width="{width}" src="{source}">'
        return {"text/html": html, _PNG: png, "text/plain": _ALT}, {_PNG: {"width": width}}

    def _draw(self, subject: Any) -> tuple[str, int]:
        """A subject's chart as a PNG in base 64, and its width on a page.

        vl-convert holds the interpreter's lock while it draws, which would freeze the views and
        any running cell, and importing Altair slows them for seconds. So both get a process.
        """
        item = subject if isinstance(subject, Result) else subject.chart().to_dict(validate=False)
        command = [sys.executable, "-P", "-c", _DRAW]
        # Interrupting a cell signals the kernel's whole group, and would leave an old picture.
        with subprocess.Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
        ) as self._process:
            try:
                png, errors = self._process.communicate(cloudpickle.dumps(item), timeout=120)
            finally:
                self._process.kill()
        if self._process.returncode:
            raise RuntimeError(errors.decode(errors="replace"))
        return base64.b64encode(png).decode(), int.from_bytes(png[16:20]) // _PIXEL_RATIO
