"""Which of the user's columns a model takes, and in what order."""

from collections.abc import Hashable
from typing import Any

from whyglass.data.names import locate
from whyglass.data.table import Table
from whyglass.data.tables import is_named


def fitted_names(first: Any) -> list[str] | None:
    """The column names that a model's first step saw in training, if it saw any."""
    while hasattr(first, "steps"):
        first = first.steps[0][1]
    names: Any = None
    for attribute in ("feature_name_", "feature_names_in_", "feature_names_", "feature_names"):
        if names is None:
            names = getattr(first, attribute, None)
    if names is None and hasattr(first, "feature_name"):  # a LightGBM Booster
        names = first.feature_name()
    if names is None:
        return None
    # LightGBM and CatBoost make names up for an array's columns.
    made_up = all(name in (f"Column_{j}", str(j)) for j, name in enumerate(names))
    return None if made_up else [str(name) for name in names]


def input_columns(first: Any, table: Table) -> list[int]:
    """The positions of the columns to give the model, in its order."""
    everything = list(range(table.width))
    wanted = fitted_names(first)
    if wanted is None or not is_named(table):
        expected = len(wanted) if wanted else getattr(first, "n_features_in_", None)
        if expected and expected != table.width:
            raise ValueError(
                f"X has {table.width} columns, but the model was fitted on {expected}."
            )
        return everything
    known = set(wanted)
    present = [_as_fitted(name, known) for name in table.names]
    if hasattr(first, "transformers_"):
        # A ColumnTransformer does without the columns that it drops, and names any others.
        dropped = {
            wanted[column] if not isinstance(column, str) else column
            for _, step, columns in first.transformers_
            if isinstance(step, str) and step == "drop" and isinstance(columns, list)
            for column in columns
            if not isinstance(column, bool)
        }
        wanted = [name for name in wanted if name in present or name not in dropped]
    return locate(wanted, present, "X")


def _as_fitted(name: Hashable, wanted: set[str]) -> str:
    """A name as the model recorded it: LightGBM writes spaces as underscores."""
    text = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
    underscored = text.replace(" ", "_")
    return underscored if text not in wanted and underscored in wanted else text
