"""The Boundaries panel for a classifier, or for several side by side."""

from collections.abc import Hashable, Mapping
from typing import Any

from whyglass.methods.boundaries import positions, prepare, require_classifier
from whyglass.methods.context import Context
from whyglass.widgets.explorer import Explorer


class BoundaryExplorer(Explorer):
    """An Explorer that opens on decision boundaries. Its other panels explain the first model.

    Attributes
    ----------
    models
        The classifiers to draw, by name.
    opening
        The positions of the columns across and up at first, if they were given.
    """

    def __init__(
        self, context: Context, models: Mapping[str, Any], columns: Any, **traits: Any
    ) -> None:
        require_classifier(context)
        if context.table.width < 2:
            raise ValueError("Boundaries are drawn over two columns, and X has only one.")
        self.models = prepare(context, models)
        self.opening = () if columns is None else positions(context.table, columns)
        across = {"feature": context.table.names[self.opening[0]]} if self.opening else {}
        super().__init__(context, **{"tab": "boundaries", **across, **traits})
        self._info = {**self._info, "classifier": True}


def explore_boundaries(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    columns: tuple[Hashable, Hashable] | None = None,
    random_state: int = 0,
    **options: Any,
) -> BoundaryExplorer:
    """Live decision boundaries: scrub the held columns, or a voting classifier's weights.

    Parameters
    ----------
    model
        A fitted classifier, or a dict of them by name. The other tabs explain the first.
    columns
        The columns across and up at first. By default two on which the model depends strongly.
    options
        The Explorer's traits, such as the ``row`` at which the other columns are held.
    """
    models = dict(model) if isinstance(model, Mapping) else {}
    if isinstance(model, Mapping) and not models:
        raise ValueError("The dict of models is empty. Give it at least one fitted classifier.")
    context = Context(next(iter(models.values()), model), X, y, random_state=random_state)
    return BoundaryExplorer(context, models, columns, **options)
