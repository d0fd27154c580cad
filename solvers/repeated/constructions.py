"""The folk theorem made concrete: pairs of machines in equilibrium, each verified by `check`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from arena.core.errors import InputError, SolverError
from arena.core.exact import Number, exact, spell
from arena.engine.machine import Machine
from arena.games.matrix import Game
from arena.games.reading import GameLike, as_matrix_game
from arena.solvers import polygon
from arena.solvers.matrix.complementary import lemke_howson
from arena.solvers.matrix.payoffs import own_view, spell_all, spell_outcome
from arena.solvers.matrix.search import nash
from arena.solvers.matrix.security import Minimax, minimax
from arena.solvers.repeated.bargains import bargaining_point
from arena.solvers.repeated.cycles import MAX_PERIOD, Cell, find_cycle
from arena.solvers.repeated.horizon import simple_fraction
from arena.solvers.repeated.polytopes import hull_and_part_above
from arena.solvers.repeated.region import outcome_payoffs, spell_region
from arena.solvers.repeated.threats import Path, Plan, machine_pair
from arena.solvers.repeated.verdict import Verdict, check

_SHORT_PERIOD, _LONG_PERIOD = 24, 300
_FEW_ACTIONS = 8
_MOST_NINES = 8


@dataclass(frozen=True, repr=False, eq=False)
class FolkMachines:
    """Machines for the row and the column player, in equilibrium both in the long run and at `discount`.

    Attributes:
        payoffs: their long-run payoffs a turn; `target` is what was aimed at.
        cycle: the joint actions that they repeat; empty if they repeat a mixed stage equilibrium.
        threat: what answers a deviation, in words.
        threshold: the discount that their incentives need: the least from which all higher ones do
            for machines of up to 30 states, and found by bisection for larger ones.
        discount: that, raised if need be until the discounted payoffs are within the tolerance too.
        average, discounted: what `check` says in the long run, and at `discount`.
    """

    game: Game
    machines: tuple[Machine, Machine]
    payoffs: tuple[Fraction, ...]
    target: tuple[Fraction, ...]
    cycle: tuple[Cell, ...]
    threat: str
    threshold: Fraction
    discount: Fraction
    average: Verdict
    discounted: Verdict

    def __post_init__(self) -> None:
        if not self.nash:
            witness = self.discounted.deviation or self.average.deviation
            raise SolverError(f"the machines built are no equilibrium. {witness}")

    @property
    def nash(self) -> bool:
        return bool(self.average.nash and self.discounted.nash)

    @property
    def subgame_perfect(self) -> bool:
        """Whether they are, both in the long run and at `discount`."""
        return bool(self.average.subgame_perfect and self.discounted.subgame_perfect)

    def __repr__(self) -> str:
        outcomes = [spell_outcome(self.game, cell) for cell in self.cycle]
        if len(outcomes) > 6:
            outcomes = [f"{outcomes.count(each):,} of {each}" for each in dict.fromkeys(outcomes)]
        kinds = [
            "subgame perfect" if v.subgame_perfect else "Nash, not subgame perfect"
            for v in (self.average, self.discounted)
        ]
        path = ", ".join(outcomes) or "a mixed stage equilibrium"
        return (
            f"The machines repeat {path}, for {spell_all(self.payoffs)} a turn.\n"
            f"Threat: {self.threat}.\n"
            f"In the long run: {kinds[0]}. {str(self.discounted.horizon).capitalize()}: {kinds[1]}."
        )


def littman_stone(game: GameLike) -> FolkMachines:
    """An equilibrium pair of machines for any two-player game (Littman and Stone 2005).

    If both can gain over their security levels, they cycle at the Nash bargaining point. The paper
    counts the cycle with counters; here each turn is a state, so a period over 300 gives way to the
    nearest that can be held. If they cannot both gain, or too little for any such cycle to be
    verified, they repeat an equilibrium of the stage game.

    >>> littman_stone("bach-or-stravinsky").payoffs
    (Fraction(3, 2), Fraction(3, 2))
    """
    stage = as_matrix_game(game, players=2)
    levels, outcomes = minimax(stage, exact=True), outcome_payoffs(stage, True)
    target = bargaining_point(hull_and_part_above(outcomes.values(), levels.minmax)[1], levels.minmax)
    if not all(aim > level for aim, level in zip(target, levels.minmax, strict=True)):
        return _repeating(stage, _defensive_equilibrium(stage, levels), target)
    cycle = find_cycle(outcomes, target, levels.minmax, None, _LONG_PERIOD)
    path = Path(stage, cycle) if cycle else None
    built = path and _verified(path, target, [path.with_attacks(levels)], Fraction(0))
    return built or _repeating(stage, lemke_howson(stage).strategies, target)


def folk_machines(game: GameLike, target: Sequence[Number], *, tolerance: Number = 0.01) -> FolkMachines:
    """Machines in equilibrium whose payoffs are within `tolerance` of a strictly enforceable `target`.

    That holds for the long-run averages, and for the discounted payoffs from `.discount` up. The pair
    is made subgame perfect if the target beats a stage equilibrium or the pure minmax point.

    >>> folk_machines("prisoners-dilemma", (3, 3))
    The machines repeat (Cooperate, Cooperate), for 3, 3 a turn.
    Threat: a stage equilibrium for ever. Row plays Defect; Column plays Defect. Payoffs 1, 1.
    In the long run: subgame perfect. At discount 0.5: subgame perfect.
    """
    stage, slack = as_matrix_game(game, players=2), exact(tolerance, "tolerance")
    if slack <= 0:
        raise InputError(f"tolerance is {tolerance}; give a number above 0")
    levels, outcomes = minimax(stage, exact=True), outcome_payoffs(stage, True)
    aim = _enforceable(target, polygon.convex_hull(outcomes.values()), levels)
    beats_pure = all(each > level for each, level in zip(aim, levels.pure_minmax, strict=True))
    floors = [levels.pure_minmax] * beats_pure + [levels.minmax]
    cycle = next(
        filter(None, (find_cycle(outcomes, aim, floor, float(slack) / 2, _SHORT_PERIOD) for floor in floors)),
        None,
    )
    if cycle is None:
        raise SolverError(
            f"no cycle of up to {MAX_PERIOD:,} turns comes near enough to ({spell_all(aim)}); raise the tolerance "
            "or move the target further from the minmax point"
        )
    path = Path(stage, cycle)
    equilibria = nash(stage).equilibria if max(stage.shape) <= _FEW_ACTIONS else [lemke_howson(stage)]
    margin, worst = max(
        (min(np.array(path.payoffs) - each.payoffs), index) for index, each in enumerate(equilibria)
    )
    plans = [path.with_reversion(equilibria[worst])] * (margin > 0)
    plans += filter(None, [path.with_mutual_punishment(levels)])
    # A discounted payoff is within (1 - discount) times the largest surplus of the mean.
    spare, surplus = slack - np.abs(np.array(path.payoffs) - aim).max(), np.abs(path.surplus).max()
    patience = _rounded_up(1 - spare / surplus) if surplus > spare else Fraction(0)
    built = _verified(path, aim, plans or [path.with_attacks(levels)], patience)
    if built is None:
        raise SolverError(
            "the machines need a discount too near 1 to verify; move the target from the minmax point"
        )
    return built


def _enforceable(
    target: Sequence[Number], feasible: polygon.Polygon, levels: Minimax
) -> tuple[Fraction, ...]:
    if np.array(target, dtype=object).shape != (2,):
        raise InputError(f"the target is {target!r}; give a payoff for each player, such as (2, 2.5)")
    aim = tuple(exact(each, "the target") for each in target)
    if not (polygon.contains(feasible, aim) or polygon.contains(feasible, [float(each) for each in aim])):
        raise InputError(
            f"the target ({spell_all(aim)}) is not feasible; give a point in {spell_region(feasible)}"
        )
    for name, each, level in zip(levels.game.players, aim, levels.minmax, strict=True):
        if each <= level:
            raise InputError(
                f"the target gives {name} {spell(each)}; give more than their minmax payoff, {spell(level)}"
            )
    return aim


def _defensive_equilibrium(game: Game, levels: Minimax) -> Sequence[Sequence[Fraction]]:
    """Both defend, unless one gains by a best reply to that; with no mutual gain, the other cannot then."""
    mixes = [np.array(mix, dtype=object) for mix in levels.strategies]
    for seat in (0, 1):
        replies = own_view(game.exact[seat], seat) @ mixes[1 - seat]
        if replies.max() > replies @ mixes[seat]:
            mixes[seat] = np.eye(len(replies), dtype=object)[replies.argmax()]
            break
    return [mix.tolist() for mix in mixes]


def _repeating(game: Game, mixes: Sequence[Sequence[Fraction]], target: tuple[Fraction, ...]) -> FolkMachines:
    machines = machine_pair(game, [mixes], np.zeros((1, *game.shape), np.int64))
    payoffs = tuple(np.array(mixes[0]) @ table @ np.array(mixes[1]) for table in game.exact)
    cycle = (
        (tuple(list(mix).index(Fraction(1)) for mix in mixes),) if all(max(mix) == 1 for mix in mixes) else ()
    )
    # A chance within rounding of a simple fraction would be taken for it, and the pair judged as another.
    misread = any(simple_fraction(float(chance)) not in (None, chance) for mix in mixes for chance in mix)
    average, myopic = (check(game, *machines, at, exact=False if misread else None) for at in (1, 0))
    zero = Fraction(0)
    return FolkMachines(game, machines, payoffs, target, cycle, "none is needed", zero, zero, average, myopic)


def _verified(
    path: Path, target: tuple[Fraction, ...], plans: Sequence[Plan], patience: Fraction
) -> FolkMachines | None:
    """With the plan that needs the least discount; None if that is too near 1 to verify."""
    averages = [check(path.game, *plan.machines) for plan in plans]
    threshold, index = min(
        (_threshold(path.game, plan, averages[index]), index) for index, plan in enumerate(plans)
    )
    plan, discount = plans[index], max(threshold, patience)
    if threshold == 1:
        return None
    verdicts = averages[index], check(path.game, *plan.machines, discount=discount)
    reached = path.payoffs, target, path.cycle
    return FolkMachines(path.game, plan.machines, *reached, plan.threat, threshold, discount, *verdicts)


def _threshold(game: Game, plan: Plan, average: Verdict) -> Fraction:
    """The discount that makes the plan subgame perfect or, failing that, Nash; 1 if none is found."""
    if average.discounts_are_quick:
        for found in (average.subgame_perfect_discounts.threshold, average.nash_discounts.threshold):
            if found is not None:
                return found if isinstance(found, Fraction) else _rounded_up(Fraction(found))

    def holds(discount: Fraction) -> bool:
        try:
            verdict = check(game, *plan.machines, discount=discount, exact=False)
        except SolverError:  # floats cannot tell so near 1
            return False
        return bool(verdict.subgame_perfect if plan.credible else verdict.nash)

    for nines in range(_MOST_NINES):
        step = Fraction(1, 10 ** (nines + 2))
        fails, works = 100, 10  # in steps below 1
        if holds(1 - works * step):
            while fails - works > 1:
                middle = (fails + works) // 2
                fails, works = (fails, middle) if holds(1 - middle * step) else (middle, works)
            # One step more, since floats take a tiny gain for a tie.
            return 1 - (works - 1) * step
    return Fraction(1)


def _rounded_up(discount: Fraction) -> Fraction:
    """A slightly larger short decimal, good to three digits of the distance from 1."""
    grid = 10 ** (2 - math.floor(math.log10(1 - discount)))
    return Fraction(math.floor(discount * grid + Fraction(1, 10**6)) + 1, grid)
