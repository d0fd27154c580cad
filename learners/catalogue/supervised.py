"""Agents that learn to predict their opponent, and plan against the prediction."""

from collections.abc import Sequence

from arena.core.exact import Number
from arena.engine.base import Strategy
from arena.engine.registry import register


def _modeller(name: str, summary: str, *aliases: str, source: str = "") -> None:
    def build(depth: int | None = None, exploration: Number = 1, growth: Number = 1.25) -> Strategy:
        from arena.learners.supervised.modeller import opponent_modeller
        from arena.learners.supervised.named_models import MODELS

        return opponent_modeller(*MODELS[name], depth=depth, exploration=exploration, growth=growth)

    build.__doc__ = f"Plans against a model of the opponent: {summary}."
    register(name, aliases=aliases, family="supervised", source=source)(build)


_modeller("decision-tree", "an ID3 tree", "id3", source="Quinlan 1986")
_modeller("knn", "its moves in the nearest situations", "k-nearest-neighbours", "k-nearest-neighbors")
_modeller("perceptron", "a perceptron", source="Rosenblatt 1958")
_modeller("neural-net", "a neural net with one hidden layer", "neural-network", "mlp")
_modeller("svm", "a linear support vector machine", "support-vector-machine")
_modeller("bagging", "trees fitted to bootstrap samples", source="Breiman 1996")
_modeller("adaboost", "boosted trees", "boosting", source="Freund and Schapire 1997")
_modeller("naive-bayes", "naive Bayes, on turns taken apart or joined")
_modeller("bayes-net", "a Bayes net that learns which moves matter")
_modeller(
    "cascade", "screens for its usual move, then a tree for the rare ones", source="Viola and Jones 2001"
)
_modeller("payoff-regression", "ridge regression of what each action pays", "regression")
_modeller("cross-validated", "a tree, naive Bayes or logistic regression, whichever predicts best")


@register("bayesian", family="supervised")
def bayesian(
    candidates: Sequence[str] | None = None,
    rule: str = "bayes",
    error: Number = 0.02,
    depth: int | None = None,
    exploration: Number = 1,
    growth: Number = 1.25,
) -> Strategy:
    """Keeps a posterior over candidate strategies and memory depths, and plays by it: bayes, map or ml."""
    from arena.learners.supervised.bayesian import bayesian_agent

    return bayesian_agent(
        candidates, rule=rule, error=error, depth=depth, exploration=exploration, growth=growth
    )
