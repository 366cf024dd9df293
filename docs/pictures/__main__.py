"""Draw the docs' pictures: ``python docs/pictures [NAME ...]``, by default all.

It needs what ``make test`` installs. pretrained.py draws the two that need a download.
"""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path += [str(Path(__file__).parents[2] / "tests")]

import animation
import charts
import views
from browser.hosts import Server
from browser.pages import Lab, launch
from playwright.sync_api import sync_playwright

NAMES = [*charts.HEADINGS, *views.SCENES, "drag"]


def draw_in_browser(names: list[str]) -> None:
    with (
        TemporaryDirectory() as home,
        closing(Server("lab", home)) as server,
        sync_playwright() as playwright,
        closing(launch(playwright)) as browser,
    ):
        browser.new_context = partial(browser.new_context, device_scale_factor=2)
        lab = Lab(browser, server)
        lab.page.set_viewport_size({"width": 1100, "height": 1400})
        for name in names:
            if name == "drag":
                animation.draw(lab)
            else:
                views.draw(lab, name)


wanted = sys.argv[1:] or NAMES
if unknown := set(wanted) - set(NAMES):
    sys.exit(f"There is no picture {', '.join(unknown)}. Choose from {', '.join(NAMES)}.")
charts.draw([name for name in wanted if name in charts.HEADINGS])
if live := [name for name in wanted if name not in charts.HEADINGS]:
    draw_in_browser(live)
