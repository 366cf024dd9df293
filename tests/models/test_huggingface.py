"""A real pipeline around a tiny untrained network. These run only where torch is installed."""

import numpy as np
import pytest

import whyglass as wg

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "good", "bad", "film", "very"]


def classifier(side="right", **options):
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(WORDS),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        max_position_embeddings=8,
        initializer_range=0.5,
        id2label={0: "sad", 1: "glad", 2: "calm"},
    )
    tokenizer = transformers.BertTokenizer(
        vocab={word: k for k, word in enumerate(WORDS)}, truncation_side=side
    )
    network = transformers.BertForSequenceClassification(config).eval()
    return transformers.pipeline("text-classification", network, tokenizer=tokenizer, **options)


def scores(pipeline, text):
    found = {entry["label"]: entry["score"] for entry in pipeline(text, top_k=None)}
    return np.array([found[label] for label in ("sad", "glad", "calm")])


def test_every_class_is_explained_in_the_models_order():
    pipeline = classifier()
    result = wg.explain_text(pipeline, "very good", method="shap")
    assert result.target == "calm"
    whole, very, good, empty = (scores(pipeline, t) for t in ("very good", "very", "good", ""))
    expected = np.column_stack([very - empty + whole - good, good - empty + whole - very]) / 2
    np.testing.assert_allclose(result.all_weights, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("side", "options", "read"),
    [("right", {}, slice(6)), ("left", {}, slice(4, 10)), ("right", {"max_length": 5}, slice(3))],
)
def test_words_beyond_the_models_reach_weigh_nothing(side, options, read):
    pipeline = classifier(side, truncation=True, **options) if options else classifier(side)
    words = ["very", "good", "film", "bad", "bad", "film", "good", "very", "very", "bad"]
    result = wg.explain_text(pipeline, " ".join(words), method="shap")
    short = wg.explain_text(pipeline, " ".join(words[read]), method="shap")
    assert np.flatnonzero(result.read).tolist() == list(range(10))[read]
    np.testing.assert_allclose(result.weights[read], short.weights, atol=1e-5)
    assert not result.weights[~result.read].any()
    assert "too long" in str(result.chart().title)
