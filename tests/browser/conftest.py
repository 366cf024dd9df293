"""One browser and one server for each host, for the whole run."""

from contextlib import closing

import pytest
from browser.hosts import Server
from browser.pages import Lab, Voila, launch
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright, closing(launch(playwright)) as browser:
        yield browser


@pytest.fixture(scope="package")
def lab_tab(chromium, tmp_path_factory):
    with (
        closing(Server("lab", tmp_path_factory.mktemp("lab"))) as server,
        closing(Lab(chromium, server)) as tab,
    ):
        yield tab


@pytest.fixture(scope="package")
def voila_server(tmp_path_factory):
    with closing(Server("voila", tmp_path_factory.mktemp("voila"))) as server:
        yield server


def _watched(tab):
    yield tab
    blocked, errors = tab.blocked[:], tab.errors[:]
    tab.blocked.clear()
    tab.errors.clear()
    assert blocked == [], "the page asked for something outside this machine"
    assert errors == []


@pytest.fixture
def lab(lab_tab):
    """JupyterLab, on a kernel that all tests share."""
    # Lab swaps its icon twice for each message, and here each swap is an intercepted request.
    lab_tab.page.locator("link.favicon").evaluate_all("all => all.forEach(one => one.remove())")
    yield from _watched(lab_tab)


@pytest.fixture
def voila(chromium, voila_server):
    with closing(Voila(chromium, voila_server)) as tab:
        yield from _watched(tab)
        tab.page.goto("about:blank")  # Voila ends a kernel when its page is left.


@pytest.fixture(params=["lab", "voila"])
def host(request):
    """Each host in turn. Voila starts a kernel for each test, so use this sparingly."""
    return request.getfixturevalue(request.param)
