import importlib
import inspect
import pkgutil

import whyglass


def functions():
    for found in pkgutil.walk_packages(whyglass.__path__, "whyglass."):
        if found.name.endswith("__main__"):
            continue
        for member in vars(importlib.import_module(found.name)).values():
            if getattr(member, "__module__", None) == found.name:
                inner = vars(member).values() if inspect.isclass(member) else [member]
                yield from filter(inspect.isfunction, inner)


def test_help_can_show_every_signature():
    """It evaluates annotations, unless their module has ``from __future__ import annotations``."""
    shown = {function.__qualname__: str(inspect.signature(function)) for function in functions()}
    assert "budget" in shown["Explainer.shap"]
