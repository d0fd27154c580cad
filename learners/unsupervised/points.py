"""The rows that are clustered and mapped."""

from typing import Any

import pandas as pd

from arena.core.arguments import float_array
from arena.core.errors import InputError
from arena.learners.unsupervised.fingerprinting import Fingerprints


def as_points(data: Any) -> pd.DataFrame:
    """Fingerprints, a DataFrame or an array [point, feature], as a table of finite floats."""
    if isinstance(data, Fingerprints):
        data = data.table
    labelled = isinstance(data, pd.DataFrame | pd.Series)
    values = float_array(data.to_numpy() if labelled else data, "the data")
    if values.ndim not in (1, 2) or len(values) < 2 or not values.size:
        raise InputError(
            f"the data have shape {values.shape}; give [point, feature], with two points or more"
        )
    return pd.DataFrame(values, data.index if labelled else None, getattr(data, "columns", None))
