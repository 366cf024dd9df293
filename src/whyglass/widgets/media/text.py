"""A text whose words can be dropped and edited while the model's reasons follow."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from whyglass.arrays import Ints
from whyglass.data.tokens import Tokens
from whyglass.methods.text import TextGame
from whyglass.models.batch import BatchModel
from whyglass.results.parts import Method
from whyglass.results.text import TextWeights
from whyglass.widgets.core.base import BadValue, shared
from whyglass.widgets.core.specs import stored_spec
from whyglass.widgets.media.parts import (
    LONGEST_TEXT,
    PartsView,
    Scene,
    hidden_trait,
    position_trait,
    read_edit,
)

BARS = 8
PREVIEW = 200


def explore_text(
    model: Any,
    texts: Any,
    *,
    document: int = 0,
    method: Method = "lime",
    target: Hashable | None = None,
    labels: Sequence[Hashable] | None = None,
    samples: int | None = None,
    batch_size: int | None = None,
    random_state: int = 0,
) -> TextExplorer:
    """A widget in which words are highlighted in place, and can be dropped or edited.

    Parameters
    ----------
    model, method, labels, samples, batch_size, random_state
        As for `explain_text`.
    texts
        One string, or a list, array or Series of them.
    document
        The position of the text to open on.
    target
        The class or output to explain. With over two, by default the one predicted.
    """
    traits = {"document": document, "method": method, "target": target}
    checked = BatchModel(model, labels)
    return TextExplorer(checked, texts, samples, batch_size, random_state, **traits)


class TextExplorer(PartsView[TextWeights]):
    """Drop or edit a text's words and watch the prediction and the highlights follow.

    Attributes
    ----------
    document
        The position of the text on screen. Choosing another discards the edits.
    text
        That text, as edited. Changing it restores the dropped tokens.
    dropped
        The numbers of the tokens that are left out, as in ``explanation.to_frame()``.
    target
        The class or output that is explained.
    method
        ``"lime"`` or ``"shap"``.
    """

    _position_name, _hidden_name, _page_size, _kept = "document", "dropped", 6, 16

    document = position_trait()
    dropped = hidden_trait()
    text = traitlets.Unicode()
    # The browser's side of `text`. None stands for the document as it was given.
    _edit = shared(traitlets.Any(None), lambda _, param: read_edit(param))

    def __init__(
        self,
        model: BatchModel,
        texts: Any,
        samples: int | None,
        batch_size: int | None,
        seed: int,
        **traits: Any,
    ) -> None:
        documents = _documents(texts)
        self._names = texts.index if isinstance(texts, pd.Series) else range(len(documents))
        self._batch_size, self._found = batch_size, lru_cache(4)(self._search)
        super().__init__("text", model, documents, samples, seed, **traits)
        self._show_text()
        self._requests.prepare(lambda: stored_spec("bars", True))

    @property
    def _scene(self) -> Scene:
        return super()._scene._replace(edit=self._edit)

    def _text(self, scene: Scene) -> str:
        return self._inputs[scene.position] if scene.edit is None else scene.edit

    def _new_game(self, scene: Scene) -> TextGame:
        return TextGame(self._model, self._text(scene), self._batch_size, scene.hidden)

    def _drawn(self, scene: Scene) -> dict[str, Any]:
        # Pieces, not offsets: JavaScript counts an emoji as two characters and Python as one.
        return {"pieces": Tokens(_showable(self._text(scene))).pieces()}

    def _class(self, result: TextWeights) -> dict[str, Any]:
        bars = {"spec": stored_spec("bars", True), "data": result.bar_data(BARS)}
        return super()._class(result) | {"read": result.read.astype(np.uint8), "bars": bars}

    def _preview(self, position: int) -> tuple[dict[str, Any], Any]:
        text = self._inputs[position]
        return {"name": str(self._names[position])[:PREVIEW], "preview": text[:PREVIEW]}, [text]

    def _matches(self, search: str) -> Ints:
        return self._found(search.casefold()) if search else super()._matches(search)

    def _search(self, folded: str) -> Ints:
        return np.flatnonzero([folded in text.casefold() for text in self._inputs])

    @traitlets.observe("document")
    def _open_document(self, _: Any) -> None:
        if "_edit" not in self._property_lock:
            self._edit = None
        self._show_text()

    @traitlets.observe("_edit")
    def _show_text(self, _: Any = None) -> None:
        self.text = self._text(self._scene)

    @traitlets.observe("text")
    def _take_text(self, _: Any) -> None:
        if self.text != self._text(self._scene):
            self._edit = None if self.text == self._inputs[self.document] else self.text

    @traitlets.validate("text")
    def _check_text(self, proposal: Any) -> str:
        text = proposal["value"]
        return text if text is self._inputs[self.document] else _showable(text)


def _showable(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise BadValue(
            f"The text has {len(text):,} characters, and the widget shows at most "
            f"{LONGEST_TEXT:,}. Shorten it, or call explain_text."
        )
    return text


def _documents(texts: Any) -> list[str]:
    if isinstance(texts, str):
        return [str(texts)]
    flat = len(getattr(texts, "shape", [0])) == 1 and not isinstance(texts, bytes | Mapping | set)
    if not (isinstance(texts, Iterable) and flat):
        raise TypeError(
            "texts must be a string, or a list or one column of strings, not "
            f"{type(texts).__name__}."
        )
    documents = list(texts)
    if not documents:
        raise ValueError('texts is empty. Pass at least one, or "" to start by typing.')
    for position, text in enumerate(documents):
        if not isinstance(text, str):
            raise TypeError(
                f"The text at position {position} is {text!r:.40}, not a string. Drop or fill "
                "missing texts first."
            )
    return list(map(str, documents))
