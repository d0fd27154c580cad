"""Names for array types, and the one way to make an array read-only."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Fractions = NDArray[np.object_]
Array = NDArray[Any]


def frozen[Values: Array](array: Values) -> Values:
    """The same array, no longer writeable."""
    array.flags.writeable = False
    return array
