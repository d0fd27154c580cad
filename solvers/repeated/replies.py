"""The best response to a machine, as a machine."""

import itertools
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from arena.core.arguments import whole_number
from arena.core.errors import SolverError
from arena.core.exact import Number, spell
from arena.engine.base import Strategy
from arena.engine.machine import Machine
from arena.engine.registry import PlayerLike, get
from arena.games.matrix import Game
from arena.games.reading import GameLike, as_matrix_game
from arena.solvers.repeated.beliefs import visible
from arena.solvers.repeated.decisions import Problem, solve
from arena.solvers.repeated.handling import policy_machine
from arena.solvers.repeated.histories import spell_play
from arena.solvers.repeated.horizon import Horizon
from arena.solvers.repeated.seating import Model
from arena.solvers.repeated.sweep import NO_RANGES, Bound, Sweep, is_quick, plain_bound, spell_span


@dataclass(frozen=True, repr=False)
class Regime:
    """From discount `low` to `high`, `strategy` is a best response after every history, and brings about `play`."""

    low: Bound
    high: Bound
    strategy: Machine
    play: str

    def __repr__(self) -> str:
        return f"{spell_span(self.low, self.high)}: {self.play}"


@dataclass(frozen=True, repr=False, eq=False)
class BestResponse:
    """A machine for `seat`, and what it earns a turn.

    Attributes:
        value: what `strategy` earns; a Fraction if the answer is exact, else a float.
        upper: no strategy earns more, give or take `error`. It is `value` if the answer is `complete`.
        hidden: whether chance has a part in the opponent's state, so that the moves do not tell it.
        complete: whether `strategy` is proved best, and then after every history. It can be False only if `hidden`.
    """

    game: Game
    opponent: Strategy
    seat: int
    horizon: Horizon
    strategy: Machine
    value: Fraction | float
    upper: Fraction | float
    hidden: bool
    complete: bool
    error: float
    method: str
    _model: Model | None = field(repr=False)

    @property
    def exact(self) -> bool:
        return isinstance(self.value, Fraction)

    @cached_property
    def switches(self) -> tuple[Bound, ...]:
        """The discounts at which the best play from the first turn changes."""
        pairs = itertools.pairwise(self._sweep.pieces)
        found = [after.low for before, after in pairs if not before.earns_as(after, [self._visible.first])]
        return tuple(at for at in (plain_bound(low, self._sweep.rounded) for low in found) if 0 < at < 1)

    @cached_property
    def regimes(self) -> tuple[Regime, ...]:
        """A best response for every discount. It also changes where only play after a slip does."""
        model, turns, regimes = self._visible, self.horizon.turns or 1, []
        for piece in self._sweep.pieces:
            low, high = (plain_bound(end, self._sweep.rounded) for end in (piece.low, piece.high))
            if low < high:
                policy = piece.policy[: turns * model.state_count].reshape(turns, -1)
                machine = policy_machine(model, policy, self.strategy.name)
                regimes.append(Regime(low, high, machine, self._play_of(machine)))
        return tuple(regimes)

    @property
    def play(self) -> str:
        """In words, how play against the opponent goes if nobody slips."""
        return self._play_of(self.strategy)

    @property
    def discounts_are_quick(self) -> bool:
        """Whether `switches` and `regimes` can be had without a wait."""
        return self._model is not None and is_quick(self._model, self.horizon)

    @property
    def _visible(self) -> Model:
        if self._model is None:
            raise SolverError(NO_RANGES)
        return self._model

    @cached_property
    def _sweep(self) -> Sweep:
        return Sweep.against(self._visible, self.game, self.seat, self.horizon)

    def _play_of(self, machine: Machine) -> str:
        return spell_play(self.game, self.seat, machine, self._model, self.horizon.turns)

    def __repr__(self) -> str:
        count = self.strategy.state_count
        machine = f"a machine of {count:,} state{'s' * (count > 1)}"
        earns = f"earns {spell(self.value)} a turn"
        if self.complete:
            return f"The best response to {self.opponent.name} {self.horizon} {earns}, with {machine}."
        return (
            f"The state of {self.opponent.name} cannot be told from the moves. The best reply found {self.horizon} "
            f"{earns}, with {machine}; none earns over {spell(self.upper)}."
        )


def best_response(
    game: GameLike,
    opponent: PlayerLike,
    discount: Number = 1,
    *,
    seat: int = 0,
    noise: Number = 0,
    turns: int | None = None,
    exact: bool | None = None,
) -> BestResponse:
    """The best of all strategies for `seat` against a machine in the other seat of a repeated matrix game.

    Play is endless unless `turns` gives a known last turn, and a discount of 1 then means the
    long-run average. Opponents of up to 400 states are solved in rationals and larger ones in
    sparse floats, unless `exact` says otherwise.

    >>> reply = best_response("prisoners-dilemma", "tft", discount=0.5)
    >>> reply.value, reply.switches
    (Fraction(10, 3), (Fraction(1, 4), Fraction(2, 3)))
    """
    stage, other = as_matrix_game(game, players=2), get(opponent)
    seat, horizon = whole_number(seat, "seat", least=0, most=1), Horizon.of(discount, noise, turns)
    given, name = Model.of(other, stage, 1 - seat), f"best-response({other.name})"
    model = visible(given, float(horizon.noise))
    if model is None:
        from arena.solvers.repeated.bounds import bounded_reply

        strategy, lower, upper = bounded_reply(stage, other, given, seat, horizon)
        facts = (lower, upper, True, False, 0.0, "bounds from a finite set of beliefs", None)
        return BestResponse(stage, other, seat, horizon, strategy.renamed(name), *facts)
    problem = Problem.against(model, stage, seat, horizon, exact)
    best = solve(problem, horizon)
    value, strategy = problem.plain(best.values[0, model.first]), policy_machine(model, best.policy, name)
    method = "policy iteration" if turns is None else "backward induction"
    return BestResponse(
        stage, other, seat, horizon, strategy, value, value, given.hidden, True, best.error, method, model
    )
