"""The docs are held to the product: their examples, links, signatures and messages."""

import ast
import dataclasses
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import anywidget
import pytest

import whyglass as wg
from whyglass import results

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
# An example that needs a download or the reader's own objects is fenced as `py`.
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)

WIDGETS = {
    "Explorer": "explorer",
    "TextExplorer": "media.text",
    "ImageExplorer": "media.image",
    "ShapleyGame": "game",
}
ABSTRACT = {"Result", "OutputResult", "Importance", "Ranking"}
# The API page describes these once, for all results.
COMMON = {"to_frame()", "chart()", "target", "scale"}
# What only the charts and views read. Any other name without an underscore belongs on the page.
INTERNAL = {
    *("explained", "rows", "row", "column", "columns", "points", "positions", "places", "total"),
    *("subject", "grouped", "axis", "axis_title", "note", "notes", "rankings", "rule", "question"),
    *("left_out", "data", "limit", "held", "typical", "ballots", "plane", "bounds", "edits"),
    *("answers", "labels", "pixels", "bar_data", "scenario"),
    *("all_weights", "all_stderr", "all_bases", "all_fidelities"),
}


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def targets(page):
    found = re.findall(r'\]\(([^)]+)\)|src="([^"]+)"', prose(page))
    return [link or source for link, source in found if not link.startswith("http")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def first_table(page, heading):
    """The code in the first column of the first table under a heading."""
    table = re.search(rf"^#+ {heading}\n[^#]*?((?:^\|.*\n)+)", prose(page), re.MULTILINE)
    assert table, f"{page.name} has no table under {heading}"
    cells = [line.split("|")[1] for line in table[1].splitlines()[2:]]
    return {code for cell in cells for code in re.findall(r"`([^`]+)`", cell)}


def entry(name, member):
    """A name as the API page writes it: with its signature, if it can be called."""
    if not (inspect.isroutine(member) or inspect.isclass(member)):
        return name
    given = inspect.signature(member).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return name + str(inspect.Signature(bare)).replace("'", '"')


def public_classes():
    found = {"Explainer": wg.Explainer}
    for name, module in WIDGETS.items():
        found[name] = getattr(import_module(f"whyglass.widgets.{module}"), name)
    for module in pkgutil.iter_modules(results.__path__):
        for name, kind in vars(import_module(f"whyglass.results.{module.name}")).items():
            if inspect.isclass(kind) and issubclass(kind, results.base.Result):
                found[name] = kind
    return {name: kind for name, kind in found.items() if name not in ABSTRACT}


def members(kind):
    names = set(dir(kind)) - set(dir(anywidget.AnyWidget))
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    entries = {entry(name, getattr(kind, name, None)) for name in names if name[0] != "_"}
    return {each for each in entries if not each.endswith("(params)")}  # The browser's requests.


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.stem
)
def test_examples_run(page, tmp_path, monkeypatch):
    """A page's blocks share one namespace, in order."""
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for example in EXAMPLE.findall(page.read_text()):
        exec(compile(example, page.name, "exec"), namespace)
    assert namespace.keys() > {"__builtins__"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_anchors_and_images_resolve(page):
    for target in targets(page):
        path, _, anchor = target.partition("#")
        file = page.parent / path if path else page
        assert file.exists(), target
        assert not anchor or anchor in anchors(file), target


def test_every_picture_is_used_and_the_readme_lists_every_page():
    used = {(page.parent / target).resolve() for page in PAGES for target in targets(page)}
    assert set((DOCS / "images").iterdir()) - used == set()
    assert {f"docs/{page.name}" for page in PAGES[1:]} - set(targets(PAGES[0])) == set()


def test_the_api_page_lists_the_package():
    real = {entry(name, getattr(wg, name)) for name in wg.__all__}
    assert first_table(DOCS / "api.md", "whyglass") == real


@pytest.mark.parametrize(("name", "kind"), public_classes().items())
def test_the_api_page_lists_each_class(name, kind):
    real, listed = members(kind), first_table(DOCS / "api.md", name)
    assert listed - real == set()
    for base in set(kind.__mro__[1:]) & set(public_classes().values()):
        real -= members(base)
    assert {each for each in real - listed - COMMON if each.split("(")[0] not in INTERNAL} == set()


def test_the_api_page_explains_every_argument():
    page = DOCS / "api.md"
    entries = [each for name in ["whyglass", *public_classes()] for each in first_table(page, name)]
    arguments = {name for each in entries for name in re.findall(r"[(\s*](\w+)(?=[=,)])", each)}
    assert len(arguments) > 50
    assert {name for name in arguments if f"`{name}`" not in prose(page)} == set()


def test_troubleshooting_quotes_real_messages():
    messages = [
        "".join(part.value if isinstance(part, ast.Constant) else "…" for part in parts)
        for file in (ROOT / "src").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.JoinedStr | ast.Constant)
        for parts in [node.values if isinstance(node, ast.JoinedStr) else [node]]
        if isinstance(getattr(node, "value", ""), str)
    ]
    quoted = first_table(DOCS / "troubleshooting.md", "Messages")
    assert len(quoted) > 10
    assert [text for text in quoted if not any(text.strip("… ") in m for m in messages)] == []
