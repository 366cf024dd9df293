"""An Explorer as one HTML file that needs neither Python nor a network."""

from os import PathLike
from pathlib import Path
from typing import Any

from whyglass.models.watch import confirmed
from whyglass.widgets.explorer import Explorer
from whyglass.widgets.saving import page
from whyglass.widgets.saving.contents import contents
from whyglass.widgets.saving.rows import chosen


def save_html(view: Explorer, path: str | PathLike[str], rows: Any = None) -> None:
    """Write the page of `Explorer.save_html`. On any failure, an existing file is left as it is."""
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise IsADirectoryError(f"{target} is a folder. Give the name of a file in it.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {target.parent}. Create it first.")
    found = confirmed(contents, may_fail=True)(view, chosen(view, rows), page.room())
    page.write(target, page.html(found))
