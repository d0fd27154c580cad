"""Several strategies that play as one: by a vote on every turn, or by drawing one of them."""

from collections.abc import Callable, Iterable, Sequence
from types import FunctionType
from typing import Any

import numpy as np

from arena.core.arguments import distributions, one_of
from arena.core.arrays import Floats
from arena.core.calls import spell_call
from arena.core.errors import InputError
from arena.core.exact import Number
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy, Tailored
from arena.engine.machine import Machine
from arena.engine.perspective import Perspective
from arena.engine.program import Act, Observe, Program
from arena.engine.registry import PlayerLike, get_all
from arena.engine.rule import Rule
from arena.engine.streams import thresholds
from arena.games.stochastic import StochasticGame
from arena.jit.fingerprint import reachable
from arena.strategies import voting
from arena.strategies.automata import State, TooManyStatesError, from_steps
from arena.strategies.parts import Part, Seated, of_the_view, stacked

_MAX_JOINT_STATES = 2000


def team(
    members: Iterable[PlayerLike],
    vote: str = "majority",
    weights: Sequence[Number] | None = None,
    *,
    own_histories: bool = False,
) -> Tailored:
    """Every member proposes C or D on every turn, and the vote picks the move.

    Args:
        vote: "majority" or "minority", both with C in a tie; "best", the member whose proposals would
            have earned most so far, C in a tie; "lottery", a member drawn each turn; "once", a member
            drawn for the whole match.
        weights: each member's share of the vote, or chance of being drawn; equal by default.
        own_histories: members, who must then be machines, take their proposals for the moves played.
    """
    players, shares = _with_shares(members, weights)
    method = voting.METHODS.index(one_of(vote, "vote", voting.METHODS))

    def build(game: StochasticGame, seat: int) -> Strategy:
        view = Perspective.of("a team", game, seat, roles=True)
        return _assembled(
            [Part.of(player, game, seat) for player in players], view, method, shares, own_histories
        )

    return Tailored(build, _label("team", players, weights, vote=vote))


def mixture(members: Iterable[PlayerLike], weights: Sequence[Number] | None = None) -> Tailored:
    """Draws one of the members, by `weights` or uniformly, and plays it for the whole match."""
    players, shares = _with_shares(members, weights)

    def build(game: StochasticGame, seat: int) -> Strategy:
        forms = [Part.of(player, game, seat).form for player in players]
        automata = [form for form in forms if isinstance(form, Automaton)]
        if len(automata) < len(forms):
            return team(players, "once", list(shares)).fitted(game, seat)
        return Seated(_side_by_side(automata, shares))

    return Tailored(build, _label("mixture", players, weights))


def _with_shares(
    members: Iterable[PlayerLike], weights: Sequence[Number] | None
) -> tuple[list[Strategy], Floats]:
    players = get_all(members)
    if not players:
        raise InputError("there are no members; give at least one strategy")
    shares = np.full(len(players), 1 / len(players)) if weights is None else distributions(weights, "weights")
    if shares.shape != (len(players),):
        raise InputError(f"there are {shares.size} weights for {len(players)} members; give one for each")
    return players, shares


def _label(kind: str, players: list[Strategy], weights: Sequence[Number] | None, **settings: Any) -> str:
    shown = {} if weights is None else {"weights": list(weights)}
    return spell_call(kind, {"members": [player.name for player in players], **settings, **shown})


def _side_by_side(automata: list[Automaton], shares: Floats) -> Automaton:
    """One automaton with the states of all, which starts among those of each with its share."""
    firsts = np.cumsum([0, *(each.state_count for each in automata[:-1])])
    plays, targets = (
        tuple(np.max([getattr(a, f).shape[1:] for a in automata], axis=0)) for f in ("play", "targets")
    )
    return Automaton(
        np.concatenate([share * each.start for each, share in zip(automata, shares, strict=True)]),
        stacked([each.play for each in automata], plays),
        stacked([each.targets + first for each, first in zip(automata, firsts, strict=True)], targets),
        stacked([each.chances for each in automata], targets),
    )


def _assembled(
    parts: list[Part], view: Perspective, method: int, shares: Floats, own_histories: bool
) -> Strategy:
    order = sorted(range(len(parts)), key=lambda index: isinstance(parts[index].form, Program))
    automata = [_in_roles(part.name, part.form, view) for part in parts if isinstance(part.form, Automaton)]
    others = [part for part in parts if isinstance(part.form, Program)]
    programs = [part.form for part in parts if isinstance(part.form, Program)]
    for part, program in zip(others, programs, strict=True):
        if own_histories:
            raise InputError(f"{part.name} is not a machine, so it cannot have its own history")
        if not np.array_equal(program.perspective.seen, view.seen):
            raise InputError(f"{part.name} does not think in C and D, as members must")
    if not others and not own_histories and (joint := _as_one_machine(automata, method, shares)):
        return joint
    tables, first_states = _tables(automata)
    sizes = [len(program.memory) for program in programs]
    # Memory: room for the member whose turn it is, the cells of `voting`, and each program's own.
    at = max(sizes, default=0)
    memory = np.concatenate([np.zeros(at + 2 * len(parts) + 1), first_states, *(p.memory for p in programs)])
    starts = len(memory) - np.cumsum(sizes[::-1], dtype=int)[::-1]
    places = [(at + len(automata) + index, int(starts[index]), size) for index, size in enumerate(sizes)]
    settings = (at, method, shares[order], own_histories, *tables)
    rules = [part.rule for part in others if part.rule is not None and _can_share_memory(part)]
    if len(rules) == len(others):
        asks = [
            voting.asking(of_the_view(r.function, r), *place) for r, place in zip(rules, places, strict=True)
        ]
        return Rule(voting.chaired(asks), memory=memory, roles=True)(*settings)

    def begin() -> tuple[Act, Observe]:
        begun = [
            (_with_own_memory(p.begin(), *place[1:]), place[0])
            for p, place in zip(programs, places, strict=True)
        ]
        chair = voting.chaired([voting.asking(act, vote, 0, 0) for (act, _), vote in begun])
        return (lambda view: chair(view, *settings)), lambda view: [
            observe(view) for (_, observe), _ in begun
        ]

    return Seated(Program(view, memory, begin, "a member is an object, or a function with its own memory"))


def _in_roles(name: str, automaton: Automaton, view: Perspective) -> Automaton:
    """The same automaton with the actions C and D, and the joint actions CC, CD, DC and DD."""
    rounds = 2 * view.seen[:, 0] + view.seen[:, 1]
    samples = np.array([np.argmax(rounds == each) for each in range(4)])
    play, steps = automaton.play[..., view.played], (automaton.targets, automaton.chances)
    plain = play.shape[1] == automaton.targets.shape[2] == 1 and np.allclose(
        play.sum(axis=-1), 1, atol=1e-12, rtol=0
    )
    if not plain or not all(np.array_equal(table, table[:, samples[rounds]]) for table in steps):
        raise InputError(f"{name} does not think in C and D alone, as members must")
    return Automaton(automaton.start, play, automaton.targets[:, samples], automaton.chances[:, samples])


def _as_one_machine(automata: list[Automaton], method: int, shares: Floats) -> Machine | None:
    """The machine of the members' joint states, if the move depends on those alone and they are few."""
    counts = method in (voting.MAJORITY, voting.MINORITY) and np.ptp(shares) == 0
    certain = all(each.start.max() == 1 and each.chances.shape[-1] == 1 for each in automata)
    if not certain or not (counts or method == voting.LOTTERY):
        return None
    cooperation = [each.play[:, 0, 0].tolist() for each in automata]
    targets = [each.targets[..., 0, 0].tolist() for each in automata]
    lead = np.sign(2 * np.arange(len(automata) + 1) - len(automata))
    kind = lead <= 0 if method == voting.MAJORITY else lead >= 0

    def state(modes: list[int]) -> State:
        chances = [table[mode] for table, mode in zip(cooperation, modes, strict=True)]
        if not counts:
            return min(float(np.average(chances, weights=shares)), 1.0), *modes
        defectors = np.ones(1)
        for chance in chances:
            defectors = np.convolve(defectors, [chance, 1 - chance])
        return min(float(defectors[kind].sum()), 1.0), *modes

    def step(mine: str, theirs: str, *modes: int) -> State:
        joint = 2 * (mine == "D") + (theirs == "D")
        return state([table[mode][joint] for table, mode in zip(targets, modes, strict=True)])

    try:
        return from_steps(
            state([int(each.start.argmax()) for each in automata]), step, max_states=_MAX_JOINT_STATES
        )
    except TooManyStatesError:
        return None


def _tables(automata: list[Automaton]) -> tuple[tuple[Any, ...], Any]:
    """All the machines' states in the arrays that `voting` reads, and the state before each one's first."""
    if not automata:
        return (*np.zeros((3, 0), dtype=np.int64), 0), []
    entered = []
    for each in automata:
        firsts = np.flatnonzero(each.start)
        shape = (4, 1, max(len(firsts), each.targets.shape[-1]))
        targets = stacked([firsts.reshape(1, 1, 1, -1), each.targets], shape) + 1
        chances = stacked([each.start[firsts].reshape(1, 1, 1, -1), each.chances], shape)
        entered.append(
            Automaton(np.eye(1, len(targets))[0], np.r_[each.play[:1], each.play], targets, chances)
        )
    whole = _side_by_side(entered, np.ones(len(entered)))
    tables = (
        thresholds(whole.play)[:, 0, 0].copy(),
        whole.targets.ravel(),
        thresholds(whole.chances).ravel(),
        len(automata),
    )
    return tables, np.flatnonzero(whole.start)


def _can_share_memory(part: Part) -> bool:
    """Whether a rule can be lent the front of the team's memory: ours never look at its length or far end."""
    assert part.rule is not None
    return part.rule.observe is None and not any(
        isinstance(item, FunctionType)
        and "memory" in item.__code__.co_names
        and not str(item.__module__).startswith("arena.strategies.")
        for item in reachable(part.rule.function)
    )


class _MemberView:
    def __init__(self, view: Any, memory: Any) -> None:
        self._view, self.memory = view, memory

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)


def _with_own_memory(functions: tuple[Act, Observe], start: int, size: int) -> list[Callable[[Any], Any]]:
    def lent(function: Observe) -> Callable[[Any], Any]:
        return lambda view: function and function(_MemberView(view, view.memory[start : start + size]))

    return [lent(function) for function in functions]
