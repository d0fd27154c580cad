"""What learns. Every public name of the four families is available here."""

from arena.core.namespaces import gather

__getattr__, __dir__, __all__ = gather(__name__, ["reinforcement", "supervised", "unsupervised", "search"])
