"""What is played: matrix games, stochastic games and the catalogue of named games."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
