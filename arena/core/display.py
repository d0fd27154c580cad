"""How games and results show themselves."""

import math


def decimals_for(largest: float) -> int:
    """Three decimals for numbers up to `largest`, or more if they are small."""
    return min(max(3, 3 - math.floor(math.log10(largest or 1))), 100)
