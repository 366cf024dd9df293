"""What the pictures share: the docs' own examples, and the folder of images."""

import re
from io import BytesIO
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).parents[1]
IMAGES = DOCS / "images"


def example(page: str, heading: str = "") -> str:
    """A page's first example, or the first under a heading, so that pictures match the text."""
    text = (DOCS / f"{page}.md").read_text()
    start = text.index(f"# {heading}\n") if heading else 0
    return re.findall(r"^```python\n(.*?)^```", text[start:], re.DOTALL | re.MULTILINE)[0]


def decode(png: bytes) -> Image.Image:
    return Image.open(BytesIO(png)).convert("RGB")


def reduce(image: Image.Image, colours: int = 256) -> Image.Image:
    """With a palette. This method keeps flat colours true, and dithering would speckle them."""
    return image.quantize(colours, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def save(name: str, png: bytes) -> None:
    reduce(decode(png)).save(IMAGES / f"{name}.png", optimize=True)
    print(f"{name}.png", flush=True)
