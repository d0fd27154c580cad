from .matrix import *  # noqa: F403
from .repeated import *  # noqa: F403
from .stochastic import *  # noqa: F403
from .trees import *  # noqa: F403
