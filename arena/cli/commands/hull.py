"""`arena hull`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import options
from arena.cli.output import print_json, save_figure, say, working
from arena.core.errors import InputError


def command(
    game: options.GameArgument = "prisoners-dilemma",
    column_file: options.SecondFile = None,
    discount: Annotated[
        list[str] | None,
        options.chance("Add the subgame-perfect payoffs at this discount; repeat for more.", str),
    ] = None,
    turns: Annotated[
        int | None, options.count("Add the subgame-perfect payoffs with a known last turn.")
    ] = None,
    pure: Annotated[bool, typer.Option("--pure", help="Punishers may not mix their actions.")] = False,
    stage: Annotated[bool, typer.Option("--stage", help="Add the one-shot Nash equilibria.")] = False,
    correlated: Annotated[bool, typer.Option("--correlated", help="Add the correlated equilibria.")] = False,
    pair: Annotated[
        list[str] | None, typer.Option(help='Add where two machines land, as "tft v grim"; repeat for more.')
    ] = None,
    noise: Annotated[float, options.chance("For each --pair, the chance that a move slips.")] = 0.0,
    run: Annotated[
        Path | None, typer.Option(help="Add the matches of the tournament saved in this folder.")
    ] = None,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """The folk theorem's picture: feasible, enforceable and equilibrium payoffs."""
    import arena
    from arena.plots.hull_layers import hull_layers
    from arena.solvers.repeated.perfect_payoffs import equilibrium_payoffs
    from arena.solvers.repeated.region import folk_region

    if noise and not pair:
        raise InputError(
            "--noise moves only the point of a --pair, not the regions; give one, or leave it out"
        )
    with working("Solving"):
        played = options.load_game(game, kind, cooperation, punishment, second=column_file)
        if isinstance(played, arena.StochasticGame):
            region, perfect = _stochastic_region(played, discount or [], pure or turns is not None), []
        else:
            region = folk_region(played, pure=pure)
            discounts = discount or ["1"] * (turns is not None)
            perfect = [equilibrium_payoffs(played, each, turns=turns) for each in discounts]
        layers = hull_layers(
            played,
            stage=stage,
            correlated=correlated,
            pairs=[_players(text) for text in pair or ()],
            noise=noise,
            tournament=None if run is None else arena.load(run),
        )
    if json:
        facts = ("feasible", "enforceable", "minmax", "punishment", "bargaining", "egalitarian", "exact")
        sets = [{key: getattr(each, key) for key in ("discount", "vertices", "residual")} for each in perfect]
        added = {
            key.lower().replace(" ", "_").replace("-", "_"): v
            for key, v in (layers.sets | layers.points).items()
        }
        print_json(
            {"game": played.name, "players": played.players, "turns": turns}
            | {key: getattr(region, key) for key in facts}
            | {"equilibrium_payoffs": sets, **added}
        )
    else:
        say("\n".join(map(str, [region, *perfect])))
        _say_layers(layers)
    outlines = {f"Subgame perfect {each.horizon}": each.vertices for each in perfect}
    save_figure(region, plot, sets=outlines | layers.sets, points=layers.points)


def _stochastic_region(game: Any, discounts: list[Any], for_matrices: bool) -> Any:
    from arena.solvers.stochastic.payoff_region import stochastic_region

    if len(discounts) != 1 or for_matrices:
        raise InputError(
            f"{game.name} is a stochastic game; give one --discount, and leave out --pure and --turns"
        )
    return stochastic_region(game, discounts[0])


def _players(text: str) -> list[str]:
    names = re.split(r"\s+vs?\.?\s+|,(?![^(]*\))", text)
    if len(names) < 2:
        raise InputError(f'--pair is {text!r}; give a player for each seat, as in --pair "tft v grim"')
    return [name.strip() for name in names]


def _say_layers(layers: Any) -> None:
    from arena.solvers.matrix.payoffs import spell_all
    from arena.solvers.repeated.region import spell_region

    for legend, vertices in layers.sets.items():
        say(f"{legend}: {spell_region(vertices)}")
    for legend, marks in layers.points.items():
        if not isinstance(marks, dict):
            say(f"{legend}: {', '.join(f'({spell_all(point)})' for point in marks)}")
        elif len(marks) > 20:
            say(f"{legend}: {len(marks):,}, which --plot and --json show")
        else:
            say("\n  ".join([f"{legend}:", *(f"{name}: ({spell_all(at)})" for name, at in marks.items())]))
