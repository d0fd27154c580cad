"""Axelrod's players as arena's strategies."""

import contextlib
import copy
import math
from typing import Any

from arena.core.errors import InputError, StrategyError
from arena.engine.agent import Agent
from arena.engine.base import Strategy
from arena.engine.machine import Machine
from arena.engine.registry import STRATEGIES, get
from arena.strategies.axelrod_adapters import tables
from arena.strategies.axelrod_adapters.library import axelrod, their_game
from arena.strategies.declaring import BORROWED
from arena.strategies.teams import team

# The twins that are also tested with other parameters than the default ones.
ADJUSTABLE = {
    "AdaptiveTitForTat", "FirstByDavis", "ForgetfulFoolMeOnce", "GeneralSoftGrudger", "GoByMajority", "GTFT", "Grumpy",
    "HardGoByMajority", "NaiveProber", "NTitsForMTats", "OmegaTFT", "Random", "RemorsefulProber", "Retaliate",
}  # fmt: skip

_READERS = {
    "FSMPlayer": tables.finite_state,
    "HMMPlayer": tables.hidden_markov,
    "LookerUp": tables.look_up,
    "Gambler": tables.look_up,
    "MemoryOnePlayer": tables.memory_one,
    "MemoryTwoPlayer": tables.memory_two,
    "Cycler": tables.cycler,
    "ANN": tables.network,
    "AbstractAdaptor": tables.adaptor,
    "Momentum": tables.momentum,
}
_VOTES = {"MetaMajority": "majority", "MetaMinority": "minority", "MetaWinner": "best"}


def from_axelrod(player: Any) -> Strategy:
    """Any Axelrod player, or its class, as a strategy under the name that Axelrod prints.

    The result's `compiled` says whether it runs on the compiled path, as a native twin or converted
    from the player's tables. Otherwise the player itself is asked for every move.
    """
    library = axelrod()
    if isinstance(player, type) and issubclass(player, library.Player):
        player = player()
    if not isinstance(player, library.Player):
        raise StrategyError(f"{player!r:.80} is not an Axelrod player; give one such as axelrod.TitForTat()")
    fresh = copy.deepcopy(player) if "strategy" in vars(player) else player.clone()
    compiled = _compiled(fresh)
    if "name" in vars(player):
        fresh.name = player.name
    elif "name" not in vars(type(player)) and not _is_axelrods(type(player)):
        fresh.name = type(player).__name__  # else it would pass for its parent
    strategy = (compiled or Agent(lambda: _Guest(fresh), roles=True)).renamed(str(fresh))
    vars(strategy)["compiled"] = compiled is not None
    return strategy


def _is_axelrods(kind: type) -> bool:
    return getattr(axelrod(), kind.__name__, None) is kind


def _compiled(player: Any) -> Strategy | None:
    kind: Any = type(player)
    # A subclass or a transformed class may play differently, whatever it is called.
    if not _is_axelrods(kind) or "strategy" in vars(player):
        return None
    with contextlib.suppress(InputError, StrategyError):
        if twin := _twin(player):
            return twin
        for base in kind.__mro__:
            if base.__name__ in _READERS and kind.strategy is base.strategy:
                return _READERS[base.__name__](player)
            if base.__name__ in _VOTES and (kind.strategy, kind.meta_strategy) == (
                base.strategy,
                base.meta_strategy,
            ):
                return _machine_team(player, _VOTES[base.__name__])
    return None


def _twin(player: Any) -> Strategy | None:
    kind = type(player)
    entry = STRATEGIES.find(kind.__name__) if kind in axelrod().all_strategies else None
    if entry is None or entry.family == BORROWED:
        return None
    defaults = kind.init_params()
    changed = {
        key.lower(): value for key, value in player.init_kwargs.items() if repr(value) != repr(defaults[key])
    }
    if kind.__name__ in ("Random", "GTFT"):
        changed["p"] = player.p  # arena's defaults follow the game, and Axelrod's do not
    return get(entry.name, **changed) if not changed or kind.__name__ in ADJUSTABLE else None


def _machine_team(player: Any, vote: str) -> Strategy | None:
    members = []
    for member in player.team:
        converted = _compiled(member)
        if converted is None or not (
            isinstance(converted, Machine) or isinstance(member, axelrod().MemoryOnePlayer)
        ):
            return None
        members.append(converted)
    return team(members, vote, own_histories=True)


class _Guest:
    """Shows an Axelrod player the match through a stand-in for its opponent."""

    def __init__(self, model: Any) -> None:
        library = axelrod()
        self._actions = [library.Action.C, library.Action.D]
        self._opponent = library.Player()
        self._player = copy.deepcopy(model) if "strategy" in vars(model) else model.clone()
        if isinstance(model, library.Darwin):
            model.reset_genome()  # its class would carry that from one match to the next

    def act(self, view: Any) -> int:
        player, opponent = self._player, self._opponent
        if view.turn:
            mine, theirs = self._actions[view.mine[-1]], self._actions[view.theirs[-1]]
            player.update_history(mine, theirs)
            opponent.update_history(theirs, mine)
        else:
            length = view.horizon if view.horizon > 0 else math.inf
            player.set_match_attributes(length=length, game=their_game(view.payoffs, view.their_payoffs))
            player.set_seed(int(view.random() * 2**32))
        move = player.strategy(opponent)
        if move not in self._actions:
            raise StrategyError(f"it returned {move!r:.80}, which is neither Action.C nor Action.D")
        return self._actions.index(move)
