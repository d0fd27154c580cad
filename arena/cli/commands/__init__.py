"""One module for each command: `xyz.command` is `arena xyz`.

All of them load for `arena --help`, so they import numpy and the library inside their functions.
"""
