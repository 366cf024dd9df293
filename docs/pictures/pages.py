"""What the pictures share: the docs' own examples, and the folder of images."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

DOCS = Path(__file__).parents[1]
IMAGES = DOCS / "images"


def example(page: str, heading: str = "") -> str:
    """A page's first example, or the first under a heading, so that pictures match the text."""
    text = (DOCS / f"{page}.md").read_text()
    start = text.index(f"# {heading}\n") if heading else 0
    return re.findall(r"^```python\n(.*?)^```", text[start:], re.DOTALL | re.MULTILINE)[0]


def decode(png: bytes) -> Image.Image:
    return Image.open(BytesIO(png)).convert("RGB")


def reduce(images: list[Image.Image]) -> list[Image.Image]:
    """With one palette. The commonest colours stay exact; Pillow alone would tint the greys."""
    codes = [np.asarray(image) @ np.int32([2**16, 2**8, 1]) for image in images]
    counts = sum(np.bincount(each.ravel(), minlength=2**24) for each in codes)
    seen = np.flatnonzero(counts)
    colours = (seen[:, None] >> [16, 8, 0]).astype(np.uint8)
    spread = Image.fromarray(colours[None]).quantize(190, Image.Quantize.MAXCOVERAGE)
    commonest = colours[np.argsort(-counts[seen])[:64]]
    palette = np.unique([*commonest, *np.reshape(spread.getpalette(), (-1, 3))], axis=0)
    nearest = np.zeros(2**24, np.uint8)
    nearest[seen] = KDTree(palette).query(colours)[1]
    reduced = [Image.fromarray(nearest[each]) for each in codes]
    for image in reduced:
        image.putpalette(palette.ravel().tolist())
    return reduced


def save(name: str, image: Image.Image) -> None:
    image.save(IMAGES / f"{name}.png", optimize=True)
    print(f"{name}.png", flush=True)
