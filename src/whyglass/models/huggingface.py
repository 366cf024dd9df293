"""A Hugging Face text-classification pipeline, known by its attributes alone."""

from typing import Any

import numpy as np

from whyglass.arrays import Floats
from whyglass.models.head import Head

FORWARD_BATCH = 32


def is_text_classifier(model: Any) -> bool:
    return any(kind.__name__ == "TextClassificationPipeline" for kind in type(model).__mro__)


def head(pipeline: Any) -> Head:
    """Every class's score, in the order of the model's configuration."""
    config = pipeline.model.config
    labels = tuple(label for _, label in sorted(config.id2label.items()))
    options = {"top_k": None, "batch_size": FORWARD_BATCH, **_truncation(pipeline)}
    if pipeline.tokenizer.pad_token is None:
        options["batch_size"] = 1  # texts of different lengths cannot share a batch

    def predict(texts: list[str]) -> Floats:
        # Texts of like length share a batch, so that little is spent on padding.
        order = sorted(range(len(texts)), key=lambda k: len(texts[k]))
        scores = np.empty((len(texts), len(labels)))
        for k, answer in zip(order, pipeline([texts[k] for k in order], **options), strict=True):
            by_label = {entry["label"]: entry["score"] for entry in answer}
            scores[k] = [by_label[label] for label in labels]
        return scores

    return Head(predict, "value" if config.problem_type == "regression" else "probability", labels)


def window(pipeline: Any, text: str) -> tuple[int, int]:
    """The start and end of what the model reads of a text that may be too long for it."""
    options = _truncation(pipeline)
    encoded = pipeline.tokenizer(text, return_offsets_mapping=pipeline.tokenizer.is_fast, **options)
    if len(encoded["input_ids"]) < options["max_length"]:
        return 0, len(text)
    if not pipeline.tokenizer.is_fast:
        raise ValueError(
            f"The model reads only {options['max_length']} tokens, and its tokenizer cannot say "
            "where they end. Shorten the text, or load the pipeline with use_fast=True."
        )
    spans = [(start, end) for start, end in encoded["offset_mapping"] if end > start]
    return spans[0][0], spans[-1][1]


def _truncation(pipeline: Any) -> dict[str, Any]:
    """The tightest limit: the tokenizer's, the model's, or one that the pipeline was made with."""
    limits = (
        pipeline.tokenizer.model_max_length,  # enormous where it was never set
        getattr(pipeline.model.config, "max_position_embeddings", None),
        pipeline._preprocess_params.get("max_length"),
        2**31 - 1,
    )
    return {"truncation": True, "max_length": min(n for n in limits if n and n > 0)}
