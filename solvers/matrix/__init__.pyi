from .batch import MinimaxBatch as MinimaxBatch
from .batch import minimax_batch as minimax_batch
from .security import Minimax as Minimax
from .security import minimax as minimax
