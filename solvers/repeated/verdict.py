"""Whether a pair of machines is a Nash equilibrium, and whether it is subgame perfect.

Each player's decision problem is solved from every state of the other's machine. A machine is then a
best response wherever it can get to if it uses no costly action there. For the long-run average
it must also use no wasteful action in a state that play keeps coming back to.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from arena.core.arrays import Bools, Ints
from arena.core.exact import Number
from arena.engine.base import Strategy
from arena.engine.registry import PlayerLike, get
from arena.games.matrix import Game
from arena.games.reading import GameLike, as_matrix_game
from arena.solvers.matrix.payoffs import spell_all
from arena.solvers.repeated.beliefs import visible
from arena.solvers.repeated.decisions import Problem, solve
from arena.solvers.repeated.deviations import Deviation
from arena.solvers.repeated.horizon import Horizon
from arena.solvers.repeated.joint import Joint
from arena.solvers.repeated.replies import best_response, policy_machine
from arena.solvers.repeated.seating import Model
from arena.solvers.repeated.sweep import Discounts, Sweep, common_discounts

# Beyond this many states, the sets of discounts can take seconds.
QUICK_STATES = 30
_TIE_OF_BOUNDS = 1e-9


@dataclass(frozen=True, repr=False, eq=False)
class Verdict:
    """What `check` found. A verdict is None only if a hidden state leaves it undecided.

    Attributes:
        nash: whether neither can gain by any other strategy.
        subgame_perfect: whether that holds after every history, their own deviations included.
        deviation: the earliest witness against `nash`, or else against `subgame_perfect`; None if there is none.
        payoffs: what each earns a turn.
        exact: whether the verdicts were reached in rationals. If not, a gain within rounding counts as a tie.
        most_gain: if `nash` is None, a bound on what either could gain a turn by deviating.
    """

    game: Game
    names: tuple[str, str]
    horizon: Horizon
    nash: bool | None
    subgame_perfect: bool | None
    deviation: Deviation | None
    payoffs: tuple[Fraction | float, ...]
    exact: bool
    method: str
    most_gain: float | None = None
    _joint: Joint | None = field(default=None, repr=False)

    @cached_property
    def nash_discounts(self) -> Discounts:
        """All discounts below 1 at which the pair is a Nash equilibrium of endless play."""
        sweeps = self._sweeps
        assert self._joint
        spans = [
            list(sweeps[seat].where_best(self._choices(seat, self._joint.path_from(0)))) for seat in (0, 1)
        ]
        for seat, own in enumerate(spans):  # at discount 0 only the first turn counts
            own += [
                (Fraction(0), Fraction(0))
                for low, _ in sweeps[seat].where_best(self._choices(seat, [0]))
                if low == 0
            ]
        return common_discounts(spans[0], spans[1], any(sweep.rounded for sweep in sweeps))

    @cached_property
    def subgame_perfect_discounts(self) -> Discounts:
        """All discounts below 1 at which it is subgame perfect."""
        first, second = (
            sweep.where_best(self._choices(seat, slice(None))) for seat, sweep in enumerate(self._sweeps)
        )
        return common_discounts(first, second, any(sweep.rounded for sweep in self._sweeps))

    @property
    def state_count(self) -> int | None:
        """That of the larger machine as it was analysed, or None if one is hidden."""
        return max(model.state_count for model in self._joint.models) if self._joint else None

    @cached_property
    def _sweeps(self) -> list[Sweep]:
        models = self._joint.models if self._joint else (None, None)
        return [Sweep.against(models[1 - seat], self.game, seat, self.horizon) for seat in (0, 1)]

    def _choices(self, seat: int, nodes: list[int] | slice) -> list[list[int]]:
        """Each state of the other machine among `nodes`, with each action that is used against it."""
        assert self._joint
        where, actions = np.nonzero(self._joint.used(seat)[nodes])
        pairs: list[list[int]] = np.unique(
            np.c_[self._joint.states[nodes, 1 - seat][where], actions], axis=0
        ).tolist()
        return pairs

    def __repr__(self) -> str:
        words = {
            True: "yes",
            False: "no",
            None: "undecided, as a machine's state cannot be told from the moves",
        }
        lines = [
            f"{' v '.join(self.names)} in {self.game.name}, {self.horizon}: payoffs {spell_all(self.payoffs)} a turn",
            f"Nash equilibrium: {words[self.nash]}",
            f"Subgame perfect: {words[self.subgame_perfect]}",
        ]
        lines += [str(self.deviation)] * (self.deviation is not None)
        if self.most_gain is not None:
            lines.append(f"No better reply was found, and none gains over {self.most_gain:.3g} a turn.")
        return "\n".join(
            lines + ["A gain within rounding was taken for a tie."] * (not self.exact and bool(self.nash))
        )


def check(
    game: GameLike,
    a: PlayerLike,
    b: PlayerLike,
    discount: Number = 1,
    *,
    noise: Number = 0,
    turns: int | None = None,
    exact: bool | None = None,
) -> Verdict:
    """Whether machines `a` (row) and `b` (column) are an equilibrium of a repeated matrix game.

    Deviations are to any strategy at all, and a tie is no gain. The settings are those of `best_response`.

    >>> verdict = check("lecture-dilemma", "grim", "tft", discount=0.9)
    >>> verdict.nash, verdict.subgame_perfect, verdict.nash_discounts
    (True, False, at discounts from 1/6 up)
    """
    stage, players = as_matrix_game(game, players=2), (get(a), get(b))
    horizon, names = Horizon.of(discount, noise, turns), (players[0].name, players[1].name)
    first, second = (
        visible(Model.of(player, stage, seat), float(horizon.noise)) for seat, player in enumerate(players)
    )
    if first is None or second is None:
        return _from_bounds(stage, players, horizon)
    audit = _Audit(stage, names, Joint.of(first, second, float(horizon.noise)), horizon, exact)
    deviation = audit.deviation(on_path=True) or audit.deviation(on_path=False)
    return Verdict(
        stage,
        names,
        horizon,
        nash=deviation is None or not deviation.on_path,
        subgame_perfect=deviation is None,
        deviation=deviation,
        payoffs=tuple(audit.conforming(seat, 0, 0) for seat in (0, 1)),
        exact=not any(problem.tie for problem in audit.problems),
        method="policy iteration" if turns is None else "backward induction",
        _joint=audit.joint,
    )


class _Audit:
    """Both players' best play, set beside what their machines do."""

    def __init__(
        self, game: Game, names: tuple[str, str], joint: Joint, horizon: Horizon, exact: bool | None
    ) -> None:
        self.game, self.names, self.joint, self.horizon = game, names, joint, horizon
        self.problems = [
            Problem.against(joint.models[1 - seat], game, seat, horizon, exact) for seat in (0, 1)
        ]
        self.best = [solve(problem, horizon) for problem in self.problems]
        self.used = [joint.used(seat) for seat in (0, 1)]
        long_run = horizon.turns is None and horizon.discount == 1
        self.recurrent = joint.recurrent() if long_run else np.zeros(len(joint.states), dtype=bool)

    def mistakes(self, seat: int, turn: int, nodes: Ints) -> Bools:
        """[node, action]: whether the machine may play it there, to its cost."""
        at = turn if self.horizon.turns else 0, self.joint.states[nodes, 1 - seat]
        bad: Bools = self.best[seat].costly[at] | (self.best[seat].wasteful[at] & self.recurrent[nodes, None])
        return bad & self.used[seat][nodes]

    def conforming(self, seat: int, turn: int, node: int) -> Fraction | float:
        left = self.horizon.turns and self.horizon.turns - turn
        return self.joint.value(self.problems[seat], seat, node, self.horizon.discount, left)

    def deviation(self, on_path: bool) -> Deviation | None:
        def errs(turn: int, nodes: Ints) -> Bools:
            return np.asarray(
                self.mistakes(0, turn, nodes).any(axis=1) | self.mistakes(1, turn, nodes).any(axis=1)
            )

        turns = 1 if on_path and self.horizon.discount == 0 else self.horizon.turns
        found = self.joint.search(errs, on_path, turns, endless=self.horizon.turns is None)
        if found is None:
            return None
        node, history = found
        mistakes = [self.mistakes(seat, len(history), np.array([node]))[0] for seat in (0, 1)]
        seat = 0 if mistakes[0].any() else 1
        turn, state, best = (
            len(history) if self.horizon.turns else 0,
            self.joint.states[node, 1 - seat],
            self.best[seat],
        )
        return Deviation(
            self.game,
            seat,
            self.names[seat],
            history,
            on_path,
            action=int(best.policy[turn, state]),
            instead_of=int(mistakes[seat].argmax()),
            strategy=policy_machine(self.joint.models[1 - seat], best.policy[turn:], "deviation", state),
            value=self.problems[seat].plain(best.values[turn, state]),
            conforming=self.conforming(seat, turn, node),
        )


def _from_bounds(game: Game, players: tuple[Strategy, Strategy], horizon: Horizon) -> Verdict:
    """With a hidden state, a better reply refutes an equilibrium, and an upper bound may prove one."""
    from arena.solvers.repeated.expected import exact_payoffs

    discount, noise, turns = horizon.discount, horizon.noise, horizon.turns
    names = players[0].name, players[1].name
    payoffs = exact_payoffs(game, *players, discount=discount, noise=noise, turns=turns).payoffs
    deviation, gains = None, []
    for seat in (1, 0):
        reply = best_response(game, players[1 - seat], discount, seat=seat, noise=noise, turns=turns)
        level = payoffs[seat] + _TIE_OF_BOUNDS * np.abs(game.payoffs[seat]).max()
        gains += [float(reply.upper - payoffs[seat])] * bool(reply.upper > level)
        if reply.value > level:
            opening = int((reply.strategy.start @ reply.strategy.play).argmax())
            deviation = Deviation(
                game, seat, names[seat], (), True, opening, None, reply.strategy, reply.value, payoffs[seat]
            )
    nash, perfect = (False, False) if deviation else (None if gains else True, None)
    method, most_gain = "bounds from a finite set of beliefs", max(gains) if nash is None else None
    return Verdict(game, names, horizon, nash, perfect, deviation, payoffs, False, method, most_gain)
