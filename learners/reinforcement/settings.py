"""The methods by name, and what can be set for each."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

from arena.core.arguments import float_array, one_of, probability, whole_number
from arena.core.errors import InputError
from arena.core.exact import exact
from arena.solvers.stochastic import concepts

# Backups of a learner that treats the others as part of the world. The rest are `concepts`.
GREEDY, SARSA, MODEL, GRADIENT, WOLF = range(-5, 0)


@dataclass(frozen=True)
class Method:
    backup: int
    summary: str
    source: str
    extras: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


METHODS = {
    "q-learning": Method(
        GREEDY,
        "Learns each action's value from the best action that follows.",
        "Watkins 1989",
        ("temperature",),
    ),
    "sarsa": Method(
        SARSA,
        "Learns each action's value from the action that it takes next.",
        "Rummery and Niranjan 1994",
        ("temperature",),
    ),
    "td-lambda": Method(
        SARSA,
        "SARSA that passes each surprise back along a fading trace.",
        "Sutton 1988",
        ("temperature", "trace_decay"),
        ("sarsa-lambda",),
    ),
    "model-based": Method(
        MODEL,
        "Estimates rewards and transitions, and plans on its estimates.",
        "Kumar and Varaiya 1986",
        ("temperature",),
    ),
    "policy-gradient": Method(
        GRADIENT,
        "Moves a softmax policy up the natural gradient of its value.",
        "Kakade 2001",
        ("step",),
        ("policy-search",),
    ),
    "wolf-phc": Method(
        WOLF,
        "Climbs towards its best action, and faster while it is losing.",
        "Bowling and Veloso 2002",
        ("step",),
        ("wolf",),
    ),
    "minimax-q": Method(
        concepts.FOE, "Learns the policy that is safest against any opponent.", "Littman 1994", (), ("foe-q",)
    ),
    "friend-q": Method(concepts.FRIEND, "Learns as if the other player would always help.", "Littman 2001"),
    "nash-q": Method(
        concepts.NASH,
        "Backs up a Nash equilibrium of both players' Q-values.",
        "Hu and Wellman 2003",
        ("selection",),
    ),
    "ce-q": Method(
        0,
        "Backs up a correlated equilibrium, and follows the public signal.",
        "Greenwald and Hall 2003",
        ("objective",),
        ("correlated-q",),
    ),
    "coco-q": Method(
        concepts.COCO,
        "Backs up values with side payments, and plays for the best total.",
        "Sodomka, Hilliard, Littman and Greenwald 2013",
    ),
}
_EXTRAS = {extra for method in METHODS.values() for extra in method.extras}


@dataclass(frozen=True)
class Settings:
    """How a learner learns. A situation is the game's state together with the last `depth` turns.

    After t turns, the nth update of a Q-value has the rate `rate * rate_decay**t / n**rate_power`,
    and the nth visit to a situation explores with chance `exploration * exploration_decay**t /
    n**exploration_power`. Neither falls below its `least_`. A `rate` or `exploration` that is given
    alone is constant; left out, they start at 1 and fall with n.

    Attributes:
        discount: by default 0.9, or 0.8 for a learner that remembers turns.
        temperature: above 0, play is a softmax of the Q-values, which cools as exploration does.
        initial: the first Q-values: a number, an array [state, action], or "optimistic", which is
            what the best reward would be worth on every turn. That is the default with a model. A
            learner that remembers turns expects three quarters of the way from the worst reward to
            the best, and any other starts at 0.
        depth: by default 0 for a learner of joint actions, in an MDP and in a large game. Otherwise 2
            if that makes at most 16 situations, or else 1.
        trace_decay: lambda.
        step: how far the policy moves at first.
        selection, objective: as for `nash_values` and `correlated_values`.
    """

    discount: float | None = None
    rate: float | None = None
    rate_power: float | None = None
    rate_decay: float = 1.0
    least_rate: float = 0.0
    exploration: float | None = None
    exploration_power: float | None = None
    exploration_decay: float = 1.0
    least_exploration: float = 0.0
    initial: Any = None
    depth: int | None = None
    temperature: float = 0.0
    trace_decay: float = 0.6
    step: float = 0.05
    selection: str = "best-pure"
    objective: str = "utilitarian"

    def __post_init__(self) -> None:
        checked = vars(self)
        for key, value in checked.items():
            if key in ("selection", "objective"):
                one_of(value, key, concepts.SELECTIONS if key == "selection" else concepts.OBJECTIVES)
            elif value is None and getattr(Settings, key) is None:
                continue
            elif key == "initial":
                if not isinstance(value, str) or value != "optimistic":
                    checked[key] = float_array(value, 'initial, unless "optimistic",').tolist()
            elif key == "depth":
                checked[key] = whole_number(value, key, least=0, most=30)
            elif key == "temperature":
                checked[key] = float(exact(value, key))
                if checked[key] < 0:
                    raise InputError(f"temperature is {value}; give 0 or more")
            else:
                checked[key] = probability(value, key)

    def completed(self, backup: int, remembers: bool) -> Self:
        """With the defaults filled in. A learner that remembers turns is tuned to learn within one match."""
        counted = self.rate is None and self.rate_decay == 1
        fading = self.exploration is None and self.exploration_decay == 1 and not self.temperature
        defaults: dict[str, Any] = {
            "discount": 0.8 if remembers else 0.9,
            "rate": 1.0,
            "rate_power": 0.6 * counted,
            "exploration": float(not self.temperature),
            "exploration_power": (
                1 if remembers and backup in (GREEDY, SARSA) else 0.5 if remembers else 0.25
            )
            * fading,
        }
        return replace(self, **{key: value for key, value in defaults.items() if getattr(self, key) is None})


def setting_names(method: str) -> list[str]:
    own = METHODS[method].extras
    return [field.name for field in fields(Settings) if field.name in own or field.name not in _EXTRAS]
