"""Answering a browser's requests: each ends in a result, an error or a cancellation."""

import logging
import threading
from collections.abc import Callable, Generator
from typing import Any

from whyglass.models.watch import CHANGED, confirmed
from whyglass.widgets.core.lanes import Job, Lane
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.wire import encode, error_text

MOST_OPEN = 64
_log = logging.getLogger(__name__)


def interactive[Handler: Callable[..., Any]](handler: Handler) -> Handler:
    """Let a browser call ``handler(view, params)``, in the lane kept for what a hand waits on."""
    handler.lane = "interactive"  # type: ignore[attr-defined]
    return handler


def background[Handler: Callable[..., Any]](handler: Handler) -> Handler:
    """Let a browser call ``handler(view, params)``, in the lane for longer work.

    In either lane a handler may be a generator. What it yields is sent at once, unless it is
    None; at each ``yield`` other requests get a turn, and it is closed if it has been superseded.
    """
    handler.lane = "background"  # type: ignore[attr-defined]
    return handler


class Requests:
    """The open requests of one view.

    ``find`` gives what a name stands for, and ``send`` takes a message and its buffers.
    """

    def __init__(
        self, view: Any, find: Callable[[str], Any], send: Callable[[Any, list[bytes]], None]
    ) -> None:
        self._view, self._find, self._send = view, find, send
        self._lanes = {name: Lane(name) for name in ("interactive", "background")}
        self._ahead = Lane("ahead")
        self._open: dict[str, object] = {}
        self._closed = False

    def receive(self, content: Any) -> None:
        """Take ``{id, name, params}``, or ``{id, cancel: true}``."""
        message = Param(content)
        try:
            request = message["id"].text(64)
        except ValueError:
            return  # There is nobody to answer.
        try:
            if message["cancel"].given:
                self._end(request, {"cancelled": True})
            else:
                self._start(request, message["name"].text(64), message["params"])
        except Exception as error:
            self._send({"id": request, "done": True, "error": self._text(error)}, [])

    def prepare(self, work: Callable[[], object]) -> None:
        """Do work ahead of need, in neither lane. If it fails, a later request reports why."""

        def job() -> Job:
            try:
                if not self._closed and threading.main_thread().is_alive():
                    work()
            except Exception:
                _log.debug("Work ahead of need failed", exc_info=True)
            yield

        self._ahead.add(job())

    def close(self) -> None:
        """Stop every job at its next step."""
        self._closed = True
        self._open.clear()

    def _start(self, request: str, name: str, params: Param) -> None:
        handler = self._find(name)
        if getattr(handler, "lane", None) not in self._lanes:
            raise ValueError(f"There is no request {name!r}.")
        if self._closed or len(self._open) >= MOST_OPEN:
            raise ValueError("The view is closed, or has too much work waiting. Try again.")
        ticket = self._open[request] = object()
        self._lanes[handler.lane].add(self._answer(request, ticket, handler, params))

    def _answer(self, request: str, ticket: object, handler: Any, params: Param) -> Job:
        def wanted() -> bool:
            # A kernel that is shutting down waits for this thread.
            return self._open.get(request) is ticket and threading.main_thread().is_alive()

        try:
            if not wanted():
                return
            result = confirmed(handler, may_fail=True)(self._view, params)
            if isinstance(result, Generator):
                for part in result:
                    if part is not None and wanted():
                        buffers: list[bytes] = []
                        self._send({"id": request, "value": encode(part, buffers)}, buffers)
                    yield
                    if not wanted():
                        result.close()
                        return
                result = None
            self._end(request, {} if result is None else {"value": result})
        # A model that calls sys.exit must not end the lane.
        except BaseException as error:
            _log.debug("A request failed", exc_info=True)
            outdated = {"outdated": True} if str(error) == CHANGED else {}
            self._end(request, {"error": self._text(error), **outdated})

    def _text(self, error: BaseException) -> str:
        return error_text(error, getattr(self._view, "context", None))

    def _end(self, request: str, outcome: dict[str, Any]) -> None:
        buffers: list[bytes] = []
        message = encode({"id": request, "done": True, **outcome}, buffers)
        if self._open.pop(request, None) is not None:
            self._send(message, buffers)
