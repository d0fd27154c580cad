"""Whether a pair of machines is a Nash equilibrium, and whether it is subgame perfect."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from arena.core.errors import SolverError
from arena.core.exact import Number
from arena.engine.base import Strategy
from arena.engine.registry import PlayerLike, get
from arena.games.matrix import Game
from arena.games.reading import GameLike, as_matrix_game
from arena.solvers.matrix.payoffs import spell_all
from arena.solvers.repeated.audit import Audit
from arena.solvers.repeated.beliefs import visible
from arena.solvers.repeated.deviations import Deviation
from arena.solvers.repeated.horizon import Horizon
from arena.solvers.repeated.joint import Joint
from arena.solvers.repeated.replies import best_response
from arena.solvers.repeated.seating import Model
from arena.solvers.repeated.sweep import NO_RANGES, Discounts, is_quick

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
    _audit: Audit | None = field(default=None, repr=False)

    @cached_property
    def nash_discounts(self) -> Discounts:
        """All discounts below 1 at which the pair is a Nash equilibrium."""
        return self._visible.discounts(on_path=True)

    @cached_property
    def subgame_perfect_discounts(self) -> Discounts:
        """All discounts below 1 at which it is subgame perfect."""
        return self._visible.discounts(on_path=False)

    @property
    def discounts_are_quick(self) -> bool:
        """Whether the sets of discounts can be had without a wait."""
        return self._audit is not None and all(is_quick(m, self.horizon) for m in self._audit.joint.models)

    @property
    def _visible(self) -> Audit:
        if self._audit is None:
            raise SolverError(NO_RANGES)
        return self._audit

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
    audit = Audit(stage, names, Joint.of(first, second, float(horizon.noise)), horizon, exact)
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
        _audit=audit,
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
