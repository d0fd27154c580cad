"""The agent that sorts its opponent into a type."""

from arena.core.exact import Number
from arena.engine.base import Strategy
from arena.engine.registry import register


@register("clustering", family="unsupervised")
def clustering(
    clusters: int = 128, depth: int | None = None, exploration: Number = 1, growth: Number = 1.25
) -> Strategy:
    """Probes, places the opponent in a k-means cluster of fingerprints, and plays the best reply to its centre."""
    from arena.learners.supervised.modeller import opponent_modeller
    from arena.learners.unsupervised.cluster_model import ClusterModel

    return opponent_modeller(ClusterModel(clusters), depth=depth, exploration=exploration, growth=growth)
