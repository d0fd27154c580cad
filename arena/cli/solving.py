"""What `arena solve` finds out about a game, in words and as data."""

import contextlib
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena import solvers
from arena.core.arguments import Progress
from arena.core.errors import InputError
from arena.core.exact import spell
from arena.games.matrix import Game
from arena.games.tree import GameTree
from arena.solvers.matrix.clock import Clock
from arena.solvers.matrix.payoffs import MOST_SPELLED, matrix_game, numbered, spell_outcome
from arena.solvers.matrix.search import find_equilibria

# Beyond these numbers of outcomes, an extra would keep the main answer waiting.
_PLANS_UP_TO = 400
_MIXED_DOMINANCE_UP_TO = 400
_DOMINANCE_UP_TO = 40_000
_CORRELATED_UP_TO = 64
_PRINTED_UP_TO = 10
# Up to here, exact security levels come sooner than the compiler would give floats.
_EXACT_UP_TO = 10_000


@dataclass
class Findings:
    data: dict[str, Any] = field(default_factory=dict)
    paragraphs: list[str] = field(default_factory=list)
    figure: object = None

    def add(self, paragraph: object, **data: Any) -> None:
        self.paragraphs.append(str(paragraph))
        self.data |= data


def solve(
    loaded: Any, seconds: float | None, exact: bool | None, most: int | None, progress: Progress
) -> Findings:
    """`most` limits the length of the printed lists."""
    Clock(seconds)  # refuses a bad budget before any work
    findings = Findings()
    if isinstance(loaded, GameTree) and not _solve_tree(
        findings, loaded, exact, most, insist=seconds is not None
    ):
        return findings
    game = matrix_game(loaded)
    _introduce(findings, game, isinstance(loaded, GameTree))
    outcomes = math.prod(game.shape)
    if outcomes <= _DOMINANCE_UP_TO:
        _add_dominance(findings, game, outcomes <= _MIXED_DOMINANCE_UP_TO, most)
    found = find_equilibria(game, seconds or "auto", progress, alone=True)
    _add_equilibria(findings, found, most)
    with contextlib.suppress(KeyboardInterrupt):  # the equilibria are still printed
        _add_security(findings, found, exact or outcomes <= _EXACT_UP_TO)
        if game.constant_sum is None and outcomes <= _CORRELATED_UP_TO:
            _add_welfare(findings, game)
    findings.figure = findings.figure or found
    return findings


def save_game(game: Any, path: Path) -> None:
    from arena.games.writing import write_game

    if path.exists():
        raise InputError(f"{path} already exists; choose another name, or delete it first")
    write_game(matrix_game(game) if path.suffix.lower() == ".nfg" else game, path)


def _solve_tree(
    findings: Findings, tree: GameTree, exact: bool | None, most: int | None, insist: bool
) -> bool:
    """Solve the tree itself where that can be done. True if its strategic form should be solved too."""
    from arena.solvers.trees.reduction import count_plans

    information = "perfect" if tree.perfect_information else "hidden"
    opening = f"{tree.name}: a tree of {len(tree.nodes):,} nodes with {information} information."
    forgetful = " A player forgets something, so plans are mixed as wholes." * (not tree.perfect_recall)
    findings.add(opening + forgetful, game=tree.name, players=tree.players)
    findings.figure = tree
    if tree.perfect_information:
        solution = solvers.backward_induction(tree)
    elif tree.player_count == 2 and tree.constant_sum is not None and tree.perfect_recall:
        solution = solvers.sequence_form(tree, exact=exact)
    else:
        return True
    found = {"strategies": solution.strategies, "payoffs": solution.payoffs, "method": solution.method}
    findings.add(solution.describe(most and 2 * most), tree_solution=found)
    findings.figure = solution
    if insist or math.prod(count_plans(tree)) <= _PLANS_UP_TO:
        return True
    if solution.value is not None:
        findings.add(_value_in_words(tree, solution.value), value=solution.value)
    advice = "To search its strategic form for all Nash equilibria, add --seconds 60."
    findings.add(advice, equilibria=[found], complete=False, method=solution.method)
    return False


def _introduce(findings: Findings, game: Game, from_tree: bool) -> None:
    size = "x".join(map(str, game.shape)) if game.player_count > 1 else f"one-player, {game.shape[0]}-action"
    opening = f"As a choice among whole plans it is {size}." if from_tree else f"{game.name}: {size}."
    if game.player_count == 2 and max(game.shape) <= _PRINTED_UP_TO:
        opening += f" {game.players[0]} picks the row and {game.players[1]} the column." * (
            game.players[0] != "Row"
        )
        opening += f"\n\n{game}"
    findings.add(opening, game=game.name, players=game.players, actions=game.actions)


def _add_dominance(findings: Findings, game: Game, mixed: bool, most: int | None) -> None:
    strict = solvers.dominance(game, mixed=mixed)
    results = {"dominance": strict}
    if not strict.solvable:
        weak = solvers.dominance(game, weak=True, mixed=mixed)
        results |= {"weak_dominance": weak} if weak.steps != strict.steps else {}
    for key, result in results.items():
        data = {"steps": result.steps, "surviving": result.surviving, "by_mixes": mixed}
        findings.add(result.describe(most and most // 2), **{key: data})


def _add_equilibria(findings: Findings, found: solvers.Equilibria, most: int | None) -> None:
    words = found.describe(most)
    if most is not None and len(found) > most:
        words += " Add --all to print them."
    if any(len(support) > MOST_SPELLED for shown in found.equilibria[:most] for support in shown.supports):
        words += "\nAdd --json for every chance."
    if not found.complete and found.game.player_count == 2:
        words += "\nTo search for more, allow more time, as in --seconds 600."
    findings.add(
        words,
        equilibria=found.equilibria,
        complete=found.complete,
        reason=found.reason or None,
        method=found.method,
        components=[component.members for component in found.components],
    )


def _add_security(findings: Findings, found: solvers.Equilibria, exact: bool) -> None:
    game = found.game
    levels = solvers.minimax(game, exact=exact)
    if levels.value is not None:
        value = found[0].payoffs[0] if found else levels.value
        findings.add(_value_in_words(game, value), value=value)
    keys = "values strategies pure_values pure_actions minmax pure_minmax correlated_punishment exact gap"
    findings.add(levels, minimax={key: getattr(levels, key) for key in keys.split()})


def _add_welfare(findings: Findings, game: Game) -> None:
    best, efficient = solvers.correlated(game), solvers.pareto(game)
    outcomes = "actions " * numbered(game) + ", ".join(spell_outcome(game, cell) for cell in efficient)
    findings.add(
        f"{best}\nPareto efficient outcomes: {outcomes}.",
        correlated={"distribution": best.distribution, "payoffs": best.payoffs},
        pareto=efficient,
    )


def _value_in_words(game: Game | GameTree, value: Any) -> str:
    total = "constant" if game.constant_sum else "zero"
    return f"The game is {total}-sum, and worth {spell(value)} to {game.players[0]}."
