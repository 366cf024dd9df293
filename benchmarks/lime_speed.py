"""Seconds spent outside the model's own calls, beside the lime package at equal sample counts.

The goal is a ratio of at most 0.5. Both sides are set up for their data beforehand, and weigh
every column, word or segment for one class. Tables and texts are simulated. whyglass builds
frames with their text columns, where lime takes only arrays of codes.
"""

import argparse
import contextlib
import io
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from harness import coded, simulated, with_text
from lime.lime_image import LimeImageExplainer
from lime.lime_tabular import LimeTabularExplainer
from lime.lime_text import LimeTextExplainer
from scipy.special import expit
from skimage import data

import whyglass as wg

Work = Callable[[], object]
Case = tuple[str, Work, Work]


class Stopwatch:
    """Makes cheap classifiers, and keeps count of the time spent inside them."""

    def __init__(self) -> None:
        self._inside = 0.0

    def classifier(self, score: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def predict(inputs: Any) -> Any:
            start = time.perf_counter()
            chance = expit(np.asarray(score(inputs), float))
            answer = np.column_stack([1 - chance, chance])
            self._inside += time.perf_counter() - start
            return answer

        return predict

    def outside(self, work: Work, repeats: int) -> float:
        """The median time of ``work`` less that of its model, after a run to warm up."""
        times = []
        for _ in range(1 + repeats):
            self._inside, start = 0.0, time.perf_counter()
            with contextlib.redirect_stderr(io.StringIO()):  # lime's progress bar
                work()
            times.append(time.perf_counter() - start - self._inside)
        return float(np.median(times[1:]))


def tables(watch: Stopwatch, samples: int) -> Iterator[Case]:
    model = watch.classifier(lambda X: X["c0"] if hasattr(X, "columns") else X[:, 0])
    frames = [simulated(10_000, width)[0] for width in (4, 20, 100)] + [with_text(10_000, None)[0]]
    for X in frames:
        numbers = coded(X).to_numpy()
        levels = [j for j, dtype in enumerate(X.dtypes) if dtype.kind != "f"]
        peer = LimeTabularExplainer(numbers, categorical_features=levels, feature_selection="none")
        yield (
            f"table, {X.shape[1]} columns, {len(levels)} of text",
            partial(wg.Explainer(model, X, target=1).lime, 0, samples=samples),
            partial(peer.explain_instance, numbers[0], model, num_samples=samples),
        )


def texts(watch: Stopwatch, samples: int) -> Iterator[Case]:
    model = watch.classifier(lambda batch: ["word1 " in text for text in batch])
    peer = LimeTextExplainer(feature_selection="none")
    for length in (20, 100, 500):
        if length * 2 <= samples:
            # Words repeat as they do in prose, which spares lime: it weighs each distinct one.
            ranks = np.random.default_rng(0).zipf(1.15, length)
            text = " ".join(f"word{rank % 10_000}" for rank in ranks)
            yield (
                f"text, {length} words",
                partial(wg.explain_text, model, text, target=1, samples=samples),
                partial(peer.explain_instance, text, model, num_samples=samples),
            )


def images(watch: Stopwatch, samples: int) -> Iterator[Case]:
    model = watch.classifier(lambda batch: batch[:, :16, :16].mean(axis=(1, 2, 3)) / 255)
    peer = LimeImageExplainer(feature_selection="none")
    for side, step in ((32, 14), (224, 2)):
        image = data.astronaut()[::step, ::step][:side, :side].copy()
        ours = partial(wg.explain_image, model, image, target=1, samples=samples)
        theirs = partial(peer.explain_instance, image, model, top_labels=1, num_samples=samples)
        segments = ours().segments
        yield (
            f"image, {side} x {side}, the same segments given",
            partial(ours, segments=segments),
            partial(theirs, segmentation_fn=lambda _, given=segments: given),
        )
        yield f"image, {side} x {side}, each finding its own", ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=5000, help="images get a fifth as many")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="run the cases whose names contain this")
    options = parser.parse_args()
    watch, samples = Stopwatch(), options.samples
    print("| case | whyglass | lime | ratio |\n|---|---|---|---|")
    cases = [*tables(watch, samples), *texts(watch, samples), *images(watch, samples // 5)]
    for name, *works in cases:
        if options.only in name:
            ours, theirs = (watch.outside(work, options.repeats) for work in works)
            print(f"| {name} | {ours:.3g} | {theirs:.3g} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
