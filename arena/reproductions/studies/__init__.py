"""One short script for each result: `run()` in `press_dyson.py` is `arena reproduce press-dyson`.

The first line of a script's docstring describes it.
"""
