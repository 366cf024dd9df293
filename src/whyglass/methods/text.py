"""Which words of a text move a model's prediction."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from whyglass.data.tokens import Tokens
from whyglass.methods.parts import PartsGame, all_but
from whyglass.models.batch import BatchModel
from whyglass.models.watch import confirmed
from whyglass.results.parts import Method
from whyglass.results.text import TextWeights

BATCH_TEXTS = 1024
BATCH_CHARACTERS = 4_000_000
# A network is slow enough that smaller batches cost nothing, and they let progress show.
NETWORK_BATCH_TEXTS = 256


@confirmed
def explain_text(
    model: Any,
    text: str,
    *,
    method: Method = "lime",
    target: Hashable | None = None,
    labels: Sequence[Hashable] | None = None,
    samples: int | None = None,
    batch_size: int | None = None,
    random_state: int = 0,
) -> TextWeights:
    """How much each token of a text raises or lowers the prediction, found by dropping tokens.

    Parameters
    ----------
    model
        A fitted scikit-learn text Pipeline, a Hugging Face text-classification pipeline, or a
        function from a list of strings to a number, or a row of numbers, for each.
    method
        ``"lime"`` fits a linear model near the text. ``"shap"`` gives Shapley values, which add
        up to the prediction less that for no tokens.
    target
        The class or output to explain. By default the last class, or a function's first output.
    labels
        Names for the model's outputs, in order.
    samples
        The most altered texts to send to the model. By default 5,000, or for SHAP eight for each
        token where that is more.
    batch_size
        The most texts to send at once.
    random_state
        The seed of the samples.
    """
    game = TextGame(BatchModel(model, labels), text, batch_size)
    return game.explain(method, target, samples, random_state)


class TextGame(PartsGame[TextWeights]):
    """A model and one text, whose tokens can be dropped. Those in ``dropped`` already are."""

    noun = "tokens"
    default_samples = 5000

    def __init__(
        self,
        model: BatchModel,
        text: str,
        batch_size: int | None = None,
        dropped: Sequence[int] = (),
    ) -> None:
        self.tokens = tokens = Tokens(text)
        kept = all_but(np.ones(len(tokens), bool), dropped, self.noun)
        rest, starts = tokens.remainder(kept)
        start, end = model.window(rest)
        # Unread tokens stay out of the samples, or dropping others would pull them into view.
        self._read = ~kept | (starts + tokens.ends - tokens.starts > start) & (starts < end)
        if batch_size is None:
            most = NETWORK_BATCH_TEXTS if model.is_network else BATCH_TEXTS
            batch_size = min(most, BATCH_CHARACTERS // (len(text) + 1) + 1)
        super().__init__(model, tokens, self._read, batch_size, dropped)

    def _result(self, **fields: Any) -> TextWeights:
        tokens = self.tokens
        return TextWeights(
            text=tokens.text,
            starts=tokens.starts,
            ends=tokens.ends,
            read=self._read,
            dropped=~self._whole,
            **fields,
        )
