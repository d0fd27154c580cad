"""Breeding a machine that does well against a field."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from arena.core.arguments import Progress, whole_number
from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError, StrategyError
from arena.core.folders import Folder, FolderLike, stored_seed
from arena.core.jobs import State, keeping, run_all
from arena.engine.base import Strategy
from arena.engine.conditions import Conditions
from arena.engine.machine import Machine
from arena.engine.machine_text import read_machine, write_machine
from arena.engine.registry import PlayerLike, digest, uniquely_labelled
from arena.engine.streams import label_key, settle_seed
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.learners.search.distributions import Mimic
from arena.learners.search.genetic_algorithm import Genetic
from arena.learners.search.genomes import Genome, Machines
from arena.learners.search.method import Method, Pool
from arena.learners.search.optimiser import METHODS, Generation, Search, SearchResult, get_method
from arena.learners.search.trials import Trial
from arena.tournaments.entrants import enlist
from arena.tournaments.storage.games import game_digest
from arena.tournaments.tournament import settle_workers

KIND = "breeding"
MACHINE_FILE = "bred.machine"
_FINAL_TRIAL = 20
# Two machines number their states differently, so a crossover of them is rarely any good.
_FOR_SMALL_POPULATIONS: dict[object, Method] = {
    "genetic": Genetic(survivors=0.25, crossover=0, mutation=0.3),
    "mimic": Mimic(elite=0.1),
}


@dataclass(frozen=True)
class Breeding(SearchResult):
    """`best` is a `Machine`. Its `fitness` is its mean payoff a turn, in matches that had no part in choosing it."""

    best: Machine
    summary: str

    def write_into(self, folder: Folder) -> None:
        write_machine(self.best, folder.path / MACHINE_FILE)
        facts = {key: getattr(self, key) for key in ("fitness", "method", "seed", "summary")}
        folder.finish({"curve": self.curve}, **facts)

    @classmethod
    def load(cls, folder: Folder) -> Breeding:
        facts = {key: folder.result[key] for key in ("fitness", "method", "seed", "summary")}
        history = folder.read_table("curve").to_numpy(dtype=float)
        return cls(best=read_machine(folder.path / MACHINE_FILE), history=history, **facts)


def breed(
    against: Iterable[PlayerLike] | str = "classic",
    game: GameLike = DEFAULT_GAME,
    *,
    genome: Genome | int = 16,
    method: Method | str = "genetic",
    population: int | None = None,
    generations: int = 100,
    repetitions: int = 8,
    turns: int | None = None,
    continuation: float | None = None,
    noise: float = 0.0,
    discount: float = 1.0,
    name: str = "bred",
    seed: int | None = None,
    workers: int | None = None,
    out: FolderLike | None = None,
    progress: Progress | None = None,
) -> Breeding:
    """Search for the machine with the highest mean payoff `against` a field of players, files or rosters.

    Args:
        genome: `Machines` or `Tables`; a number stands for machines of up to that many states.
        population: the candidates in a generation; 40 if the method is given by name.
        repetitions: matches against each opponent in the last generation. They rise to it from
            one, since early differences are large.
        out: a folder that keeps the work. The same call resumes it, to the identical result.
    """
    played = as_stochastic_game(game)
    conditions = Conditions(turns, continuation, noise, discount)
    field = uniquely_labelled([strategy for strategy, _ in enlist(against, played)])
    space = genome if isinstance(genome, Genome) else _machines_for(played, genome)
    chosen, seed = _method(method, population), settle_seed(stored_seed(out, seed))
    generations = whole_number(generations, "generations", most=10**6)
    repetitions = whole_number(repetitions, "repetitions", most=10**6)
    trial = Trial(field, played, conditions, settle_workers(workers))
    _check_fit(space, played)

    def score(genes: Ints, generation: int) -> Floats:
        count = round(repetitions ** ((generation + 1) / generations))
        return trial.scores(space.decode(genes), count, label_key((seed, generation)))

    settings = {
        "conditions": conditions,
        "method": chosen,
        "generations": generations,
        "matches": repetitions,
    }
    spec = {} if out is None else _spec(field, played, space) | settings | {"name": name, "seed": seed}
    with keeping(out, KIND, spec) as folder:
        (state,) = run_all(
            _Job(Search(score, space, chosen, generations, seed, noisy=True)),
            1,
            1,
            folder,
            progress,
            atomic=True,
        )
        finalists = np.concatenate([state["best"], state["genes"]])
        scores = trial.scores(space.decode(finalists), _FINAL_TRIAL * repetitions, label_key((seed, "final")))
        best = space.machine(finalists[scores.argmax()], name)
        (fitness,) = trial.scores([best], _FINAL_TRIAL * repetitions, label_key((seed, "check")))
        summary = f"{played.name}: {conditions}, against a field of {len(field):,}, seed {seed}"
        result = Breeding(best, float(fitness), repr(chosen), seed, state["history"], summary)
        if folder:
            result.write_into(folder)
    return result


def _method(method: Method | str, population: int | None) -> Method:
    chosen = get_method(method)
    if method in METHODS:
        chosen = _FOR_SMALL_POPULATIONS.get(method, chosen)
        population = 40 if population is None else population
    return chosen if population is None else dataclasses.replace(chosen, population=population)


def _machines_for(game: StochasticGame, states: int) -> Machines:
    if set(game.shape) == {2}:
        return Machines(states)
    return Machines(states, actions=(game.shape[0], game.joint_count // game.shape[0]))


def _check_fit(space: Genome, game: StochasticGame) -> None:
    try:
        for seat in range(game.player_count):
            space.machine(space.sizes - 1, "the genome").seated(game, seat)
    except StrategyError as error:
        raise InputError(f"{error}; breeding needs the same legal actions in every seat and state") from None


def _spec(field: list[Strategy], game: StochasticGame, space: Genome) -> dict[str, object]:
    players = sorted(f"{player.name} {digest(player)}" for player in field)
    return {"field": players, "game": game_digest(game), "genome": [type(space).__name__, space.sizes]}


@dataclass(frozen=True)
class _Job:
    """A search, with its generation held as the arrays that `run_all` saves."""

    search: Search

    @property
    def steps(self) -> int:
        return self.search.generations

    def begin(self, repetition: int) -> State:
        return {"step": np.array(0), "history": np.zeros((self.steps, 3))}

    def advance(self, repetition: int, state: State) -> None:
        done, last = int(state["step"]), None
        if done:
            evaluations, fitness, mean = state["history"][done - 1]
            pool, best = (
                Pool(state["genes"], state["fitness"], state["notes"]),
                Pool(state["best"], fitness[None]),
            )
            last = Generation(done - 1, int(evaluations), pool, best, mean)
        now = self.search.after(last)
        state["history"][done] = now.row
        state.update(vars(now.pool), best=now.best.genes, step=np.array(done + 1))
