"""Exact, fast game theory. Names load on first use, so that importing arena costs nothing."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
