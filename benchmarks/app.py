"""Times the demo app from a visitor's request to a usable page, on a warm kernel."""

import tempfile
import time
from contextlib import closing

from playwright.sync_api import sync_playwright
from widget import STAGES, Server, launch, report

VISITS = 3
WARMING_SECONDS = 12


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Server("demo", home, None, ["whyglass", "demo", "--no-browser"])) as server,
        sync_playwright() as playwright,
        closing(launch(playwright)) as browser,
    ):
        times = []
        for _ in range(VISITS):
            time.sleep(WARMING_SECONDS)
            with closing(browser.new_page()) as page:
                page.goto(server.url, wait_until="commit")
                page.wait_for_selector(STAGES["SHAP values and sliders"])
                times.append(page.evaluate("() => performance.now()"))
        report("Request to SHAP values and sliders, nothing cached", times)


if __name__ == "__main__":
    main()
