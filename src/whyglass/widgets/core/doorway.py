"""Taking a browser's requests as they reach the kernel, even while a cell runs."""

import weakref
from collections.abc import Callable
from typing import Any


def listen(widget: Any, receive: Callable[[Any], None]) -> None:
    """Give each of the widget's custom messages, once, to a method that returns at once.

    A kernel delivers messages between cells, so under Run All a view would wait for the last one.
    But ipykernel first asks the comm, on another thread, which shell a message is for, and a
    request can be taken there: it holds all that its answer depends on. Changes to traits wait
    their turn, since they must not happen in the middle of the user's code. So does everything in
    a kernel that does not ask.
    """
    comm, receiver, early = widget.comm, weakref.WeakMethod(receive), False

    def route(data: Any, _: str | None) -> None:
        nonlocal early
        early = True
        # ipykernel notes each reply's id, and would never forget it.
        getattr(comm, "_reply_subshell_ids", {}).clear()
        if isinstance(data, dict) and data.get("method") == "custom" and (take := receiver()):
            take(data.get("content"))

    comm._reply_subshell_for = route
    widget.on_msg(lambda _, content, buffers: None if early else receive(content))
