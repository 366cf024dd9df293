"""A simulated table with every ordinary kind of column, and a function of it with known effects."""

import numpy as np
import pandas as pd

JOB_EFFECTS = {"</script><b>": 0.0, "it's": 1.0, "x[0]": -2.0, None: 5.0}


def mixed_table(length=120):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "a.b": rng.normal(size=length).astype("float32"),
            "count": pd.array(rng.integers(0, 40, length), dtype="Int64"),
            "job": rng.choice(np.array(list(JOB_EFFECTS), dtype=object), length),
            "day": pd.Timestamp("2020-01-01", tz="Europe/Paris")
            + pd.to_timedelta(rng.integers(0, 60, length), "D"),
            "flag": rng.random(length) < 0.4,
            "same": 7.5,
        }
    )
    table.loc[::9, "count"] = pd.NA
    return table.set_axis(rng.permutation(length) + 1000)


def days(dates):
    elapsed = pd.Series(dates) - pd.Timestamp("2020-01-01", tz="Europe/Paris")
    return (elapsed / pd.Timedelta(days=1)).to_numpy()


def mixed_model(rows):
    """Additive, but for the product of ``a.b`` and ``flag``."""
    job = [JOB_EFFECTS[None if pd.isna(level) else level] for level in rows["job"]]
    count = rows["count"].to_numpy(float, na_value=-10)
    slope = np.where(rows["flag"], 3, -1)
    return rows["a.b"].to_numpy(float) * slope + 0.1 * count + job + 0.01 * days(rows["day"])
