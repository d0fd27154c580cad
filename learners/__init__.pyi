from .reinforcement import *  # noqa: F403
from .search import *  # noqa: F403
from .supervised import *  # noqa: F403
from .unsupervised import *  # noqa: F403
