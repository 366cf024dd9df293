"""How long a widget lives: while an output shows it, or the user's code refers to it.

ipywidgets keeps each widget until it is closed, and with it a model and its data.
"""

import weakref
from typing import Any

from ipywidgets.widgets.widget import _instances

_MOST_VIEWERS = 256
_shown: set[Tenure] = set()


class Tenure:
    """Who is looking at one widget. A viewer is one drawing of it, in one browser tab.

    Attributes
    ----------
    deserted
        Whether it has been closed, or all of its viewers have left.
    """

    def __init__(self, widget: Any) -> None:
        self._widget = widget
        self._viewers: set[str] = set()
        self.deserted = False

    def show(self) -> None:
        """Keep the widget for an output, although no browser may have drawn that yet."""
        _shown.add(self)

    def arrive(self, viewer: str) -> None:
        if len(self._viewers) < _MOST_VIEWERS:
            self._viewers.add(viewer)
        self.deserted = False
        self.show()

    def leave(self, viewer: str, *, removed: bool) -> None:
        """Unless its output was ``removed``, a viewer may come back, as when a page reloads."""
        self._viewers.discard(viewer)
        self.deserted = not self._viewers
        if self.deserted and removed:
            self.end()

    def end(self) -> None:
        self.deserted = True
        _shown.discard(self)


def loosen(widget: Any) -> None:
    """Make the kernel's two references to an open widget weak. Once collected, it closes."""
    handler = weakref.WeakMethod(widget._handle_msg)
    widget.comm.on_msg(lambda message: (handle := handler()) and handle(message))
    _instances[widget.model_id] = weakref.proxy(widget)
