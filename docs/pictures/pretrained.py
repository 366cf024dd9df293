"""Explain two pretrained networks, for the pictures in docs/charts.md.

It needs torch, transformers and whyglass[images], and downloads both models from Hugging Face.
The photograph is scikit-image's sample of a cat, by Stefan van der Walt (CC0).
"""

import sys
from pathlib import Path

import numpy as np
import torch
from skimage import data, transform
from transformers import AutoModelForImageClassification, pipeline

import whyglass as wg
from whyglass.charts.display import picture

IMAGES = Path(__file__).parent.parent / "images"
REVIEW = "The plot is a dull mess, but the acting is wonderful and I loved the ending."
# The colour statistics that ImageNet models are trained with.
MEAN, SPREAD = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])


def text() -> None:
    sentiment = pipeline(
        "text-classification", "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    )
    result = wg.explain_text(sentiment, REVIEW, method="shap", samples=1000)
    (IMAGES / "lime-text.png").write_bytes(picture(result.chart()))


def image() -> None:
    network = AutoModelForImageClassification.from_pretrained("microsoft/resnet-50").eval()
    labels = [label.split(",")[0] for _, label in sorted(network.config.id2label.items())]
    photograph = transform.resize(data.chelsea(), (160, 240)).astype(np.float32)

    @torch.inference_mode()
    def classify(batch: np.ndarray) -> torch.Tensor:
        inputs = ((torch.from_numpy(batch) - MEAN) / SPREAD).permute(0, 3, 1, 2)
        return network(inputs).logits.softmax(dim=1)

    top = labels[int(classify(photograph[None]).argmax())]
    result = wg.explain_image(
        classify, photograph, method="shap", labels=labels, target=top, segments=30
    )
    (IMAGES / "lime-image.png").write_bytes(picture(result.chart()))


if __name__ == "__main__":
    for draw in (text, image):
        if draw.__name__ in (sys.argv[1:] or ["text", "image"]):
            draw()
