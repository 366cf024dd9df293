"""What every whyglass widget has: the shared bundle, checked traits, and requests."""

import threading
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import anywidget
import traitlets
from IPython.display import display

from whyglass.data.names import unknown
from whyglass.widgets.core.doorway import listen
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.picture import Picture
from whyglass.widgets.core.requests import Requests, interactive
from whyglass.widgets.core.tenure import Tenure, loosen

STATIC = Path(__file__).parents[2] / "static"


class BadValue(traitlets.TraitError, ValueError):
    """A value that a trait cannot take. traitlets undoes held changes only for a TraitError."""


def shared(
    trait: Any, read: Callable[[Any, Param], Any], write: Callable[[Any, Any], Any] | None = None
) -> Any:
    """A trait that the browser may set too.

    ``read(view, param)`` checks what the browser sent and gives the value. ``write(view, value)``
    gives its JSON, if it is not JSON already.
    """
    if write is not None:
        trait = trait.tag(to_json=lambda value, view: write(view, value))
    return trait.tag(sync=True, shared=True, from_json=lambda json, view: read(view, Param(json)))


def static_text(name: str) -> str:
    """A file that ``js/build.mjs`` wrote."""
    try:
        return (STATIC / name).read_text(encoding="utf-8")
    except FileNotFoundError:
        raise RuntimeError(
            "whyglass's views are not built. Run `npm install && npm run build` in its checkout."
        ) from None


class _Guarded(anywidget.AnyWidget):
    def set_state(self, sync_data: Any) -> None:
        """Take a browser's change whole or not at all, and only to traits made by `shared`."""
        readers = {name: t.metadata["from_json"] for name, t in self.traits(shared=True).items()}
        try:
            for name, json in sync_data.items():
                readers[name](json, self)
        except AttributeError, KeyError, ValueError:
            self.send_state(list(readers))
        else:
            super().set_state(sync_data)


class Bundle(_Guarded):
    """The views' code, sent once for all the widgets of a kernel."""

    _esm = "export default {}"
    # marimo serves each visitor from a thread, whose widgets no other visitor has.
    _sent: ClassVar = threading.local()
    code = traitlets.Unicode().tag(sync=True)
    style = traitlets.Unicode().tag(sync=True)

    @classmethod
    def current(cls) -> Bundle:
        bundle = getattr(cls._sent, "bundle", None)
        # marimo closes a cell's comms when it runs the cell again.
        if bundle is None or bundle.comm is None or getattr(bundle.comm, "_closed", False):
            bundle = cls._sent.bundle = cls(
                code=static_text("views.js"), style=static_text("views.css")
            )
        return bundle


class View(_Guarded):
    """A widget that ``js/views/<view>.tsx`` draws.

    Its methods marked `interactive` or `background` answer the browser's requests. If it has an
    ``explanation`` with a ``chart()``, or a ``chart()`` itself, a saved notebook shows that.

    Parameters
    ----------
    view
        The name of the TypeScript module.
    info
        JSON that never changes, and that the view needs before any request.
    traits
        Values for public traits, set in the order given.
    """

    _esm = traitlets.Unicode().tag(sync=True)
    _bundle = anywidget.WidgetTrait().tag(sync=True)
    _view = traitlets.Unicode().tag(sync=True)
    _info = traitlets.Dict().tag(sync=True)
    _mark = traitlets.Unicode().tag(sync=True)

    def __init__(self, view: str, info: dict[str, Any], **traits: Any) -> None:
        mark = f"whyglass-{uuid.uuid4().hex[:12]}"
        self._picture = Picture(mark, self._pictured)
        self._requests = Requests(self, self._find, self._reply)
        self._tenure = Tenure(self)
        known = [n for n in self.trait_names() if n[0] != "_" and n not in ("comm", "keys", "log")]
        for name, value in traits.items():
            if name not in known:
                raise TypeError(unknown("option", name, known))
            setattr(self, name, value)
        self._view, self._info, self._mark = view, info, mark
        self._esm, self._bundle = static_text("loader.js"), Bundle.current()
        super().__init__(model_id=mark)
        loosen(self)
        listen(self, self._receive)
        self.observe(lambda _: self._picture.outdate())

    def close(self) -> None:
        """Remove the widget's views and stop its work."""
        if hasattr(self, "_tenure"):
            self._requests.close()
            self._picture.close()
            self._tenure.end()
        if getattr(self, "comm", None) is not None:
            super().close()
            self.layout.close()

    @interactive
    def _alive(self, params: Param) -> None:
        """A viewer has arrived. The reply tells it that it has a kernel."""
        if self.comm is not None:
            self._tenure.arrive(params["viewer"].text(64))

    @interactive
    def _left(self, params: Param) -> None:
        """A viewer's output has been ``removed``, or else its page has gone."""
        self._tenure.leave(params["viewer"].text(64), removed=params["removed"].flag())
        if self._tenure.deserted:
            self._picture.close()

    @interactive
    def _recheck(self, params: Param) -> None:
        """A hand has come back after a cell ran. It drags through numbers that were sent before."""
        self._note_models()

    def _note_models(self) -> None:
        """Have the request in hand fail if a model behind this view has changed."""

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        # A lone panel's viewers speak to its owner, which keeps it.
        owner: Any = getattr(self, "_owner", self)
        owner._tenure.show()
        return super()._repr_mimebundle_(**kwargs)

    def _ipython_display_(self) -> None:
        if self.comm is None:
            raise RuntimeError(f"This {type(self).__name__} has been closed. Make a new one.")
        data, metadata = self._repr_mimebundle_()
        data["text/plain"] = f"A whyglass {type(self).__name__}. It needs a running notebook."
        display(data, metadata=metadata, raw=True)
        if {"explanation", "chart"} & {*dir(self)}:
            self._picture.show()

    def _pictured(self) -> Any:
        """What has a ``chart()`` of the screen, or None while nothing has."""
        return self if "chart" in dir(self) else self.explanation

    def _receive(self, content: Any) -> None:
        self._requests.receive(content)

    def _reply(self, content: Any, buffers: list[bytes]) -> None:
        self._picture.postpone()
        self.send(content, buffers)

    def _find(self, name: str) -> Any:
        # Every view must hear of its viewers, whichever other requests it takes.
        common = name in ("_alive", "_left", "_recheck")
        return getattr(View, name) if common else self._handler(name)

    def _handler(self, name: str) -> Any:
        """The function that a request's name stands for, if any."""
        return getattr(type(self), name, None)
