"""The README's animation: a drag and a click in JupyterLab.

Each frame is taken once the page has settled, so the machine's load does not show, and the
animation says nothing about speed.
"""

import numpy as np
from browser.gestures import slider
from browser.pages import Lab
from pages import IMAGES, decode, reduce
from PIL import Image
from playwright.sync_api import Locator
from views import show

FRAME_MS = 60
# A headless browser draws no pointer, so this one follows the real mouse events.
POINTER = """() => {
  const pointer = document.createElement('div');
  pointer.id = 'pointer';
  pointer.style = 'position:fixed; z-index:9999; pointer-events:none; margin:-14px';
  pointer.innerHTML = `<svg width="44" height="44" viewBox="-14 -14 44 44">
    <circle r="12" fill="#8b5cf6" opacity="0"/>
    <path d="M0 0V20l5-4.5 3.5 8 3.5-1.5-3.5-8H15z" fill="#111" stroke="#fff"
      stroke-width="1.5" stroke-linejoin="round"/></svg>`;
  document.body.append(pointer);
  for (const kind of ['pointermove', 'pointerdown', 'pointerup'])
    addEventListener(kind, event => {
      Object.assign(pointer.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
      pointer.querySelector('circle').setAttribute('opacity', event.buttons ? 0.3 : 0);
    }, true);
}"""


class Film:
    """Moves the mouse over a view, and keeps a frame after each step."""

    def __init__(self, lab: Lab, view: Locator, start: np.ndarray) -> None:
        self.lab, self.clip, self.at = lab, view.bounding_box(), start
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []
        lab.page.mouse.move(*start)

    def shoot(self, milliseconds: int = FRAME_MS) -> None:
        self.lab.settle()
        self.frames.append(decode(self.lab.page.screenshot(clip=self.clip)))
        self.durations.append(milliseconds)

    def glide(self, end: np.ndarray, steps: int, rest: int) -> None:
        """Ease to a point, and stay there for ``rest`` milliseconds."""
        for share in (1 - np.cos(np.linspace(0, np.pi, steps + 1)[1:])) / 2:
            self.lab.page.mouse.move(*(self.at + share * (end - self.at)))
            self.shoot()
        self.at, self.durations[-1] = end, rest

    def save(self, name: str) -> None:
        # With one palette, a pixel that stays the same costs nothing in the next frame.
        first, *rest = reduce(self.frames)
        first.save(
            IMAGES / name, save_all=True, append_images=rest, duration=self.durations, loop=0
        )
        print(name, flush=True)


def point(element: Locator, across: float = 0.5, down: float = 0.5) -> np.ndarray:
    box = element.bounding_box()
    return np.array([box["x"] + across * box["width"], box["y"] + down * box["height"]])


def draw(lab: Lab) -> None:
    view = show(lab, "guide", "", "explorer.feature = 'body_mass_g'; explorer")
    view.locator(".wg-flip").first.wait_for()
    mouse, track = lab.page.mouse, slider(view, "body_mass_g")
    lab.page.evaluate(POINTER)
    film = Film(lab, view, point(view, 0.3, 0.58))
    film.shoot(700)

    film.glide(point(track.locator(".wg-handle")), 6, 200)
    mouse.down()
    film.glide(point(track, 0.14, 0.75), 14, 600)
    film.glide(point(track, 0.5, 0.75), 26, 600)
    mouse.up()
    film.shoot(400)

    film.glide(point(view.locator("[data-row='2']"), 0.3), 7, 250)
    mouse.down()
    film.shoot(120)
    mouse.up()
    lab.settle()
    view.locator(".wg-flip").first.wait_for()
    film.shoot(2200)

    lab.page.evaluate("document.getElementById('pointer').remove()")
    film.save("drag.gif")
