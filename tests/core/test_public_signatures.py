"""Editors, mocks and documentation tools read signatures, which evaluates their annotations."""

import inspect
from importlib import import_module

import pytest


@pytest.mark.parametrize("package", ["", ".games", ".solvers", ".strategies", ".tournaments", ".learners"])
def test_every_public_signature_can_be_read(package):
    module = import_module(f"arena{package}")
    public = [getattr(module, name) for name in module.__all__]
    methods = [
        method
        for kind in filter(inspect.isclass, public)
        for name, method in vars(kind).items()
        if name == "__init__" or not name.startswith("_")
    ]
    assert [inspect.signature(each) for each in filter(inspect.isfunction, public + methods)]
