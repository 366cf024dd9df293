"""Models of texts and images, built alike in a kernel and in the test that checks it."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

TOPICS = {
    "card": ["card", "stolen", "pin"],
    "</script><b>": ["refund", "shop", "receipt"],
    "transfer": ["transfer", "abroad", "iban"],
}
AWKWARD = "cafe\u0301 👨‍👩‍👧 <b>refund</b> $x$\r\n\t银行卡  &amp; card 🎉\n"


@cache
def messages():
    """A Pipeline, and the simulated messages that it was fitted to."""
    rng = np.random.default_rng(0)
    topics = [list(TOPICS)[k % 3] for k in range(60)]
    texts = [
        "please help with my {} and {} today".format(*rng.choice(TOPICS[topic], 2, replace=False))
        for topic in topics
    ]
    model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(texts, topics)
    return model, pd.Series([*texts, AWKWARD], index=[f"m{k}" for k in range(61)])


def touchy(texts):
    """It counts a word, raises at another, and gives NaN at a third."""
    if any("boom" in text for text in texts):
        raise RuntimeError("the model <b>broke</b>")
    return [np.nan if "void" in text else text.count("good") for text in texts]


@cache
def digits():
    """A Pipeline that takes 8 x 8 images, and those images."""
    data = load_digits()
    flatten = FunctionTransformer(lambda batch: batch.reshape(len(batch), -1) / 16)
    model = make_pipeline(flatten, LogisticRegression(max_iter=300))
    return model.fit(data.images[:400], data.target[:400]), data.images
