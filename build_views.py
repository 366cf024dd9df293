"""The build hook that bundles the widgets' views into a wheel."""

import shutil

from hatch_jupyter_builder import npm_builder


def build(target_name: str, version: str) -> None:
    if shutil.which("npm") is None:
        raise RuntimeError(
            "Installing whyglass from source needs Node 26 or later, and npm is not on the PATH. "
            "Install Node from nodejs.org, or install a built wheel, which needs none."
        )
    npm_builder(target_name, version, npm="npm")
