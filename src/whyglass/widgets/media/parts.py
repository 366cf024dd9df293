"""What the widgets for texts and for images share; ``js/parts`` holds their shared views."""

import time
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
import traitlets
from pandas.api.types import is_integer

from whyglass.arrays import Floats
from whyglass.data.arguments import require_count
from whyglass.methods.parts import PartsGame, require_method
from whyglass.models.batch import BatchModel
from whyglass.models.watch import confirmed
from whyglass.results.parts import METHODS, Method, PartWeights, choose
from whyglass.widgets.core.base import BadValue, View, shared
from whyglass.widgets.core.checks import checked
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import background, interactive
from whyglass.widgets.media.weighing import Weighing

LONGEST_TEXT = 50_000
# Beyond this, one fit of LIME's surrogate is too long a step.
MOST_PLAYERS = 2000
MOST_CLASSES = 3
# Early estimates that follow each other faster than this would only flicker.
FRAME_SECONDS = 0.2


class Scene(NamedTuple):
    """One of the inputs, a text that was typed in its place, and the parts that are hidden."""

    position: int
    edit: str | None = None
    hidden: tuple[int, ...] = ()


def position_trait() -> Any:
    return shared(traitlets.Any(0), lambda view, param: param.index(len(view._inputs)))


def hidden_trait() -> Any:
    return shared(traitlets.Any(()), lambda _, param: _read_hidden(param))


def read_edit(param: Param) -> str | None:
    return param.text(LONGEST_TEXT) if param.given else None


def _read_hidden(param: Param) -> tuple[int, ...]:
    return tuple(sorted({item.index(LONGEST_TEXT) for item in param.items(LONGEST_TEXT)}))


class PartsView[R: PartWeights](View):
    """A model, some inputs, and one of them on screen with its parts weighed.

    A subclass has a `position_trait` and a `hidden_trait`, under names that suit its input.
    """

    _position_name: ClassVar[str]
    _hidden_name: ClassVar[str]
    _page_size: ClassVar[int]
    # How many games and explanations to remember.
    _kept: ClassVar[int]

    method = shared(traitlets.Any("lime"), lambda _, param: param.choice(METHODS))
    target = shared(
        traitlets.Any(),
        lambda view, param: view._model.outputs[param.index(len(view._model.outputs))].label,
        lambda view, label: choose(view._model.outputs, label).index,
    )

    def __init__(
        self,
        view: str,
        model: BatchModel,
        inputs: Sequence[Any],
        samples: int | None,
        seed: int,
        **traits: Any,
    ) -> None:
        if samples is not None:
            require_count("samples", samples)
        self._model, self._inputs, self._samples, self._seed = model, inputs, samples, seed
        self._game = lru_cache(self._kept)(self._new_game)
        self._weighing = lru_cache(self._kept)(self._new_weighing)
        self._listed = lru_cache(16 * self._page_size)(self._new_listed)
        setattr(self, self._position_name, traits.pop(self._position_name))
        predictions, outputs = self._game(self._scene).predictions, model.outputs
        if traits["target"] is None:
            traits["target"] = (
                outputs[predictions.argmax()] if len(outputs) > 2 else choose(outputs, None)
            ).label
        info = {
            "outputs": [{"label": str(output.label), "name": output.name} for output in outputs],
            "kind": outputs[0].kind,
            "inputs": len(inputs),
            "longest": LONGEST_TEXT,
        }
        super().__init__(view, info, **traits)

    @property
    @confirmed
    def prediction(self) -> float:
        """The prediction on screen."""
        return float(self._predictions(self._scene)[choose(self._model.outputs, self.target).index])

    @property
    @confirmed
    def explanation(self) -> R:
        """The weights on screen, once all of their samples have arrived."""
        self._model.note()
        weighing = self._weighing(self._weighed(self._scene), self.method)
        return weighing.final().for_target(self.target)

    @interactive
    def _content(self, params: Param) -> dict[str, Any]:
        """What there is to draw. It needs no answer from the model, which may be failing."""
        return self._drawn(self._read_scene(params))

    @interactive
    def _predict(self, params: Param) -> Floats:
        return self._predictions(self._read_scene(params))

    @background
    def _weights(self, params: Param) -> Iterator[dict[str, Any] | None]:
        """Ever sharper weights for a few outputs."""
        self._model.note()
        outputs = self._model.outputs
        wanted = [
            outputs[item.index(len(outputs))] for item in params["outputs"].items(MOST_CLASSES)
        ]
        scene = self._weighed(self._read_scene(params))

        def reply(result: R) -> dict[str, Any]:
            classes = [self._class(result.for_target(output.label)) for output in wanted]
            return {"samples": result.samples, "exact": result.exact, "classes": classes}

        unsent, last = None, time.monotonic()
        for result in self._weighing(scene, params["method"].choice(METHODS)).follow():
            unsent = result or unsent
            if unsent and time.monotonic() - last > FRAME_SECONDS:
                yield reply(unsent)
                unsent, last = None, time.monotonic()
            else:
                yield None
        if unsent:
            yield reply(unsent)

    @background
    def _list(self, params: Param) -> Iterator[dict[str, Any] | None]:
        """A page of the inputs; without ``page``, the one that holds ``position``."""
        self._model.note()
        found, size = self._matches(params["search"].text(200)), self._page_size
        if params["page"].given:
            page = params["page"].index(len(self._inputs))
        else:
            page = int(np.searchsorted(found, params["position"].index(len(self._inputs)))) // size
        page = min(page, max(len(found) - 1, 0) // size)
        rows = []
        for position in found[page * size : (page + 1) * size]:
            rows.append(self._line(int(position)))
            yield None
        yield {"rows": rows, "page": page, "size": size, "total": len(found)}

    def set_state(self, sync_data: Any) -> None:
        # Whether a part exists is known only once the whole change is in place.
        try:
            super().set_state(sync_data)
        except BadValue:
            self.send_state(list(self.traits(shared=True)))

    def notify_change(self, change: Any) -> None:
        if self.comm is None or change["name"] not in (self._position_name, "_edit", "text"):
            super().notify_change(change)
            return
        # In one message, so that the browser never sees a new input with the old one's choices.
        with self.hold_sync():
            if change["name"] != "text" and self._hidden_name not in self._property_lock:
                setattr(self, self._hidden_name, ())
            super().notify_change(change)

    @property
    def _scene(self) -> Scene:
        return Scene(getattr(self, self._position_name), None, getattr(self, self._hidden_name))

    def _new_game(self, scene: Scene) -> PartsGame[R]:
        raise NotImplementedError

    def _weighed(self, scene: Scene) -> Scene:
        """The scene whose weights are shown for this one."""
        return scene

    def _predictions(self, scene: Scene) -> Floats:
        self._model.note()
        game = self._game(scene._replace(hidden=()))
        return game.predict(scene.hidden) if scene.hidden else game.predictions

    def _drawn(self, scene: Scene) -> dict[str, Any]:
        raise NotImplementedError

    def _preview(self, position: int) -> tuple[dict[str, Any], Any]:
        """An input's ``name`` and ``preview`` in the list, and a batch of that input alone."""
        raise NotImplementedError

    def _matches(self, search: str) -> Any:
        """The positions of the inputs that a search finds, in order."""
        return np.arange(len(self._inputs))

    def _class(self, result: R) -> dict[str, Any]:
        return {
            "output": result.explained.index,
            "weights": result.weights,
            "stderr": result.stderr,
            "fidelity": result.fidelity,
            "caution": result.caution,
        }

    def _new_weighing(self, scene: Scene, method: Method) -> Weighing[R]:
        game = self._game(scene)
        if len(game.players) > MOST_PLAYERS:
            raise ValueError(
                f"{len(game.players):,} {game.noun} are too many to weigh live; the most is "
                f"{MOST_PLAYERS:,}. Use fewer, or call explain_{self._view}."
            )
        return Weighing(game, method, self._samples, self._seed)

    def _new_listed(self, position: int) -> dict[str, Any]:
        shown, batch = self._preview(position)
        predictions = self._model.predict(batch)[0]
        return shown | {"picked": predictions.argmax(), "prediction": predictions.max()}

    def _line(self, position: int) -> dict[str, Any]:
        line = {"position": position, "name": str(position)}
        # An input that fails stays in the list, and opening it shows why.
        with suppress(Exception):
            return line | self._listed(position)
        with suppress(Exception):
            line |= self._preview(position)[0]
        return line

    def _read_scene(self, params: Param) -> Scene:
        hidden = _read_hidden(params["hidden"]) if params["hidden"].given else ()
        position = params["position"].index(len(self._inputs))
        return Scene(position, read_edit(params["edit"]), hidden)

    def _note_models(self) -> None:
        self._model.note()

    def _handler(self, name: str) -> Any:
        return super()._handler(f"_{name}")

    @checked("method")
    def _check_method(self, value: Any) -> Method:
        require_method(value)
        return value

    @checked("target")
    def _check_target(self, value: Any) -> Hashable:
        return choose(self._model.outputs, value).label

    @checked("document", "image")
    def _check_position(self, value: Any) -> int:
        name, count = self._position_name, len(self._inputs)
        if not (is_integer(value) and -count <= value < count):
            raise ValueError(f"{name} takes a position from 0 to {count - 1}, not {value!r}.")
        return int(value) % count

    @checked("dropped", "hidden")
    def _check_hidden(self, value: Any) -> tuple[int, ...]:
        numbers: list[Any] = list(value) if isinstance(value, Iterable) else [None]
        if not all(map(is_integer, numbers)):
            raise ValueError(
                f"{self._hidden_name} takes a list of the parts' numbers, not {value!r}."
            )
        if numbers:
            self._game(self._scene._replace(hidden=())).without(numbers)
        return tuple(sorted(set(map(int, numbers))))
