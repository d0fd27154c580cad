"""New strategies from old. A machine stays a machine, and a compiled function stays compiled."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from arena.core.arguments import probability
from arena.core.arrays import Floats, Ints
from arena.core.calls import spell_call
from arena.core.errors import InputError
from arena.core.exact import Number
from arena.engine.automaton import Automaton, with_noise
from arena.engine.base import Strategy, Tailored
from arena.engine.perspective import Perspective
from arena.engine.program import Act, Observe, Program
from arena.engine.registry import PlayerLike, get
from arena.engine.rule import Rule
from arena.games.labels import Action, action_index
from arena.games.stochastic import StochasticGame
from arena.strategies.constructors import letters
from arena.strategies.parts import Part, Seated, nestable, of_the_view

MAX_OPENING = 1000


def opening(player: PlayerLike, moves: str | Sequence[Action]) -> Tailored:
    """Opens with `moves`, such as "DD" or a list of actions, while the player follows the match and then takes over.

    >>> from arena import Match
    >>> Match(opening("tft", "DD"), "always-cooperate", turns=4).play().actions[:, 0].tolist()
    [1, 1, 0, 0]
    """
    inner = get(player)
    script = (
        letters(moves, "moves") if isinstance(moves, str) else list(np.ravel(np.array(moves, dtype=object)))
    )
    if not 0 < len(script) <= MAX_OPENING:
        raise InputError(f"there are {len(script):,} opening moves; give from 1 to {MAX_OPENING:,}")

    def build(game: StochasticGame, seat: int) -> Strategy:
        if isinstance(script, str):
            actions = Perspective.of(inner.name, game, seat, True).played[
                ["CD".index(move) for move in script]
            ]
        else:
            actions = np.array([action_index(move, game.actions[seat], "an opening move") for move in script])
        part = Part.of(inner, game, seat)
        if isinstance(part.form, Automaton):
            return Seated(_after_opening(part.form, actions, game, seat))
        return _amended(part, _open, _in_own_terms(part.form, actions))

    return Tailored(build, spell_call("opening", {"player": inner.name, "moves": script}))


def forgiving(player: PlayerLike, p: Number = 0.1) -> Tailored:
    """Cooperates with chance p whenever the player would not."""
    inner, chance = get(player), probability(p, "p")

    def build(game: StochasticGame, seat: int) -> Strategy:
        kind = Perspective.of(inner.name, game, seat, True).played[:1]
        part = Part.of(inner, game, seat)
        if isinstance(part.form, Automaton):
            play = (1 - chance) * part.form.play + chance * _where_legal(part.form.play, kind[0], game, seat)
            return Seated(replace(part.form, play=play))
        return _amended(part, _forgive, np.array([chance, *_in_own_terms(part.form, kind)]))

    return Tailored(build, spell_call("forgiving", {"player": inner.name, "p": p}))


def trembling(player: PlayerLike, p: Number = 0.05) -> Tailored:
    """With chance p, makes another legal move than the player would, chosen uniformly."""
    inner, chance = get(player), probability(p, "p")

    def build(game: StochasticGame, seat: int) -> Strategy:
        part = Part.of(inner, game, seat)
        if isinstance(part.form, Automaton):
            return Seated(replace(part.form, play=with_noise(part.form.play, game.legal[seat], chance)))
        if part.form.perspective.action_count < game.shape[seat]:
            raise InputError(
                f"{inner.name} knows only C and D, so it cannot slip into the other actions; use noise"
            )
        return _amended(part, _tremble, chance)

    return Tailored(build, spell_call("trembling", {"player": inner.name, "p": p}))


def _where_legal(play: Floats, action: int, game: StochasticGame, seat: int) -> Floats:
    legal = game.legal[seat][:, [action]]
    return np.where(legal[:1] if legal.all() else legal, np.eye(game.shape[seat])[action], play)


def _after_opening(automaton: Automaton, actions: Ints, game: StochasticGame, seat: int) -> Automaton:
    """A copy of the states for each opening move, leading to the next copy."""
    count, copies = automaton.state_count, len(actions) + 1
    plays = [*(_where_legal(automaton.play, action, game, seat) for action in actions), automaton.play]
    return Automaton(
        np.pad(automaton.start, (0, count * len(actions))),
        np.concatenate(np.broadcast_arrays(*plays)),
        np.concatenate([automaton.targets + count * min(turn + 1, len(actions)) for turn in range(copies)]),
        np.concatenate([automaton.chances] * copies),
    )


def _in_own_terms(program: Program, actions: Ints) -> Ints:
    known = program.perspective.played.tolist()
    if not set(actions.tolist()) <= set(known):
        raise InputError("the player knows only C and D, so give no other action")
    return np.array([known.index(action) for action in actions])


def _amended(part: Part, amend: Callable[[Any, Any, Any], Any], setting: Any) -> Strategy:
    """The program that plays `amend(view, the part's move, setting)`."""
    program, rule = part.form, part.rule
    assert isinstance(program, Program)
    if rule is None:

        def begin() -> tuple[Act, Observe]:
            act, observe = program.begin()
            return (lambda view: amend(view, act(view), setting)), observe

        reason = program.native if isinstance(program.native, str) else "it is built on an object"
        return Seated(replace(program, begin=begin, native=reason))
    inner = of_the_view(rule.function, rule)

    def amended(view: Any, setting: Any = setting) -> Any:
        return amend(view, inner(view), setting)

    observe = None if rule.observe is None else of_the_view(rule.observe, rule)
    return Rule(nestable(amended), memory=program.memory, observe=observe, roles=program.perspective.roles)


def _open(view: Any, move: Any, actions: Any) -> Any:
    return actions[view.turn] if view.turn < len(actions) and view.legal[actions[view.turn]] else move


def _forgive(view: Any, move: Any, setting: Any) -> Any:
    kind = int(setting[1])
    return kind if view.random() < setting[0] and view.legal[kind] else move


def _tremble(view: Any, move: Any, chance: float) -> Any:
    slip, others = move, 0
    if view.random() < chance:
        for action in range(view.action_count):
            if action != move and view.legal[action]:
                others += 1
                if view.random() * others < 1:
                    slip = action
    return slip
