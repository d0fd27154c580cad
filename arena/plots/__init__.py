"""Figures. A result of class `XyzAbc` is drawn by `draw(result, ax, **options)` in the module `xyz_abc`."""
