"""The pictures of widgets, taken in JupyterLab."""

from collections.abc import Callable
from contextlib import closing
from tempfile import TemporaryDirectory

from browser.pages import Lab, Tab
from pages import decode, example, reduce, save
from playwright.sync_api import Locator

# The page and heading of the example that makes the widget, and code that sets it and shows it.
SCENES = {
    "row": ("guide", "", "explorer.edits = {'body_mass_g': 3400}; explorer"),
    "whatif-panel": ("guide", "What if", "explorer.edits = {}; explorer"),
    "importance-panel": ("guide", "", "explorer.tab = 'importance'; explorer"),
    "effects-panel": ("guide", "", "explorer.tab = 'effects'; explorer"),
    "cohorts-panel": ("guide", "Cohorts", "explorer.tab = 'cohorts'; explorer"),
    "data-panel": ("guide", "", "explorer.tab = 'data'; explorer"),
    "boundaries-panel": ("guide", "Boundaries", ""),
    "comparison": ("guide", "Comparing models", ""),
    "live-text": ("guide", "Text", "words"),
    "live-image": ("guide", "Images", "pictures"),
    "teaching-game": ("teaching", "A Shapley game", "game"),
    "teaching-shuffle": ("teaching", "A shuffle", ""),
    "saved-page": ("sharing", "", "view"),
}
GESTURES: dict[str, Callable[[Locator], None]] = {
    "row": lambda view: view.locator(".wg-flip").first.wait_for(),
    "whatif-panel": lambda view: view.locator("[data-scenario] .wg-changes").first.click(),
    "teaching-shuffle": lambda view: view.get_by_role("button", name="Shuffle").click(),
}


def show(lab: Lab, page: str, heading: str, last: str) -> Locator:
    """Run the page's opening example, the one under the heading, and the last line."""
    cells = dict.fromkeys([example(page), example(page, heading), last])
    return lab.show("\n".join(cells))


def draw(lab: Lab, name: str) -> None:
    view = show(lab, *SCENES[name])
    if name == "saved-page":
        _saved_page(lab)
        return
    if name in GESTURES:
        GESTURES[name](view)
    _photograph(lab, name)


def _saved_page(lab: Lab) -> None:
    with TemporaryDirectory() as folder, closing(Tab(lab.page.context.browser, None)) as tab:
        lab.run(f"view.save_html({folder!r} + '/page.html')")
        tab.page.goto(f"file://{folder}/page.html")
        _photograph(tab, "saved-page")


def _photograph(tab: Tab, name: str) -> None:
    tab.page.mouse.move(0, 0)
    tab.settle()
    png = tab.page.locator(".whyglass").first.screenshot(animations="disabled")
    save(name, *reduce([decode(png)]))
