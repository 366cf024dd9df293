import numpy as np

from whyglass.charts import shifts_data


def test_columns_that_did_not_move_are_folded_into_the_rest():
    names, before = list("abcdefghij"), np.arange(10.0)
    after = before + np.eye(10)[7]
    shifts = shifts_data.datasets(names, names, {2}, before, after, np.zeros(10))["shifts"]
    assert shifts["name"].tolist() == ["c", "h", "8 others"]
    assert shifts["after"].sum() == after.sum()
