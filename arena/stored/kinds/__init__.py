"""One module for each kind of study, named for it, with a function `load(folder)` that runs no stored code."""
