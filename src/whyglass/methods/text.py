"""Which words of a text move a model's prediction."""

from collections.abc import Hashable, Sequence
from typing import Any

from whyglass.data.tokens import Tokens
from whyglass.methods.parts import PartsGame
from whyglass.models import huggingface
from whyglass.models.batch import BatchModel
from whyglass.results.parts import Method
from whyglass.results.text import TextWeights

BATCH_TEXTS = 1024
BATCH_CHARACTERS = 4_000_000
# A network is slow enough that smaller batches cost nothing, and they let progress show.
NETWORK_BATCH_TEXTS = 256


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
    return TextGame(model, text, labels, batch_size).explain(method, target, samples, random_state)


class TextGame(PartsGame[TextWeights]):
    """A model and one text, whose tokens can be dropped."""

    noun = "tokens"
    default_samples = 5000

    def __init__(
        self,
        model: Any,
        text: str,
        labels: Sequence[Hashable] | None = None,
        batch_size: int | None = None,
    ) -> None:
        self.tokens = Tokens(text)
        start, end, most = 0, len(text), BATCH_TEXTS
        if huggingface.is_text_classifier(model):
            (start, end), most = huggingface.window(model, text), NETWORK_BATCH_TEXTS
        # Unread tokens stay out of the samples, or dropping others would pull them into view.
        self._read = (self.tokens.ends > start) & (self.tokens.starts < end)
        if batch_size is None:
            batch_size = min(most, BATCH_CHARACTERS // (len(text) + 1) + 1)
        super().__init__(BatchModel(model, labels), self.tokens, self._read, batch_size)

    def _result(self, **fields: Any) -> TextWeights:
        tokens = self.tokens
        return TextWeights(
            text=tokens.text, starts=tokens.starts, ends=tokens.ends, read=self._read, **fields
        )
