"""What can be asked of a finite population, well mixed or on a graph."""

import contextlib
import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np

from arena.core.arguments import Progress, one_of, probability, whole_number
from arena.core.arrays import Array, Floats, Ints
from arena.core.errors import InputError
from arena.core.folders import FolderLike, stored_seed
from arena.core.jobs import State, keeping, run_all
from arena.engine.streams import settle_seed
from arena.tournaments.evolution.chains import MAX_STATES, Fixation
from arena.tournaments.evolution.fresh import Fresh, everyone
from arena.tournaments.evolution.graph_fixation import fate_on_graph
from arena.tournaments.evolution.invading import Invasions
from arena.tournaments.evolution.mixed_fixation import fate, log_fixations
from arena.tournaments.evolution.networks import Network
from arena.tournaments.evolution.on_graph import OnGraph, graph_payoffs
from arena.tournaments.evolution.payoffs import PayoffTable
from arena.tournaments.evolution.runs import MAX_STEPS, check_room, sample_steps
from arena.tournaments.evolution.selection import BEST_NEIGHBOUR, WRIGHT_FISHER, Selection
from arena.tournaments.evolution.simulating import FixationEstimate, Process, Sampling, estimate_fixation
from arena.tournaments.evolution.starts import start_counts, start_layout
from arena.tournaments.evolution.trajectories import Simulation
from arena.tournaments.evolution.well_mixed import WellMixed

MAX_SIZE = 10**9
_MOST_CELLS_IN_FRAMES = 20_000_000


class FinitePopulation:
    """The part of `Population` that counts individuals."""

    def __init__(
        self,
        table: PayoffTable,
        selection: Selection,
        size: int | None,
        network: Network | None,
        workers: int,
        timeout: float | None,
    ) -> None:
        self._table, self._selection, self._network, self._workers = table, selection, network, workers
        self._timeout = timeout
        self._processes: dict[bool, Process] = {}
        usual = network.size if network else 100
        self.size = whole_number(
            usual if size is None else size, "size", least=table.tables[0].ndim, most=MAX_SIZE
        )
        if network:
            table.pairwise("a population on a graph")
            if self.size != network.size:
                raise InputError(f"size is {size} but the graph has {network.size:,} nodes; leave size out")
        elif selection.code == BEST_NEIGHBOUR:
            raise InputError("the best-neighbour rule needs neighbours; give a graph or a lattice")
        for payoffs in table.tables:
            selection.check(*(network.payoff_range(payoffs) if network else (payoffs.min(), payoffs.max())))

    def fixation(self, mutant: Any, resident: Any) -> float:
        """The exact chance that one mutant takes over. On a graph, it appears on a node chosen uniformly."""
        pair = self._pair(mutant, resident)
        if self._network or self._selection.code == WRIGHT_FISHER:
            return self._fate(*pair).probability
        logs = log_fixations(self._levelled(), self._selection, self.size, *np.array(pair)[:, None])
        return float(np.exp(logs[0, 0]))

    def fixation_times(self, mutant: Any, resident: Any) -> Fixation:
        """The exact chance, with the mean number of steps that it takes."""
        return self._fate(*self._pair(mutant, resident))

    def invasions(self, *, progress: Progress | None = None) -> Invasions:
        """Exact `fixation` for all pairs, the rare-mutation `stationary` distribution, and the invasion `graph`."""
        payoffs = self._levelled()
        count = whole_number(len(payoffs), "the number of strategies", most=MAX_STATES)
        logs = np.full((count, count), -np.log(self.size))
        for one in range(count):
            others = np.arange(one)
            if self._network or self._selection.code == WRIGHT_FISHER:
                for other in range(one):
                    logs[one, other] = self._fate(one, other).log_probability
                    logs[other, one] = self._fate(other, one).log_probability
            else:
                both = log_fixations(payoffs, self._selection, self.size, np.full(one, one), others)
                logs[one, others], logs[others, one] = both
            if progress:
                progress(((one + 1) / count) ** 2)
        return Invasions(self._table.names[0], logs, self.size, self.method)

    def simulate(
        self,
        steps: int | None = None,
        *,
        mutation: float = 0.0,
        seed: int | None = None,
        start: Any = None,
        layout: Any = None,
        repetitions: int = 1,
        sampled: bool = False,
        samples: int = 1000,
        frames: int | None = None,
        burn_in: int | None = None,
        out: FolderLike | None = None,
        progress: Progress | None = None,
    ) -> Simulation:
        """Follow the population. A step is one revision, or a generation if the rule replaces all at once.

        Args:
            steps: by default, enough for 100,000 revisions and for 100 generations.
            mutation: the chance that a revision ends in one of the other strategies, each alike.
            start: a strategy, or shares or counts by name or in roster order; equal shares by default.
            layout: on a graph, instead of `start`: a strategy for each node.
            sampled: whether matches are played afresh at every step, instead of their means being used.
            samples: how many steps after the start are kept, so that memory does not grow with `steps`.
            frames: on a graph, at how many of those the first run's nodes are kept as well.
            burn_in: the steps that `average` leaves out; the first tenth by default.
            out: a folder that keeps the work. The same call resumes it, and `arena.load` opens it.
        """
        if steps is None:
            steps = self._steps_for(max(100, 100_000 / self.size))
        steps = whole_number(steps, "steps", most=MAX_STEPS)
        mutation, repetitions = probability(mutation, "mutation"), whole_number(repetitions, "repetitions")
        burn_in = (
            steps // 10 if burn_in is None else whole_number(burn_in, "burn_in", least=0, most=steps - 1)
        )
        samples, count = min(steps, whole_number(samples, "samples")), len(self._table.single("a simulation"))
        check_room(repetitions * (samples + 1) * count)
        if mutation and count == 1:
            raise InputError(
                "there is one strategy, so nothing to mutate to; enter more, or leave mutation out"
            )
        process, seed = self._process(sampled), settle_seed(stored_seed(out, seed))
        origin, begin = self._beginning(process, start, layout, mutation > 0)
        times = sample_steps(steps, samples)
        job = Sampling(process, begin, seed, mutation, times, times[self._frames(frames, samples)])
        spec = {"seed": seed, "steps": steps, "mutation": mutation, "repetitions": repetitions}
        spec |= {"samples": samples, "frames": len(job.frames), "burn_in": burn_in, "sampled": bool(sampled)}
        with keeping(out, "evolution", spec | self._spec(origin) if out else {}) as folder:
            with _guarding(process):
                # Interpreted players share Python's generators, so fresh matches keep to one thread.
                states = run_all(job, repetitions, 1 if sampled else self._workers, folder, progress)
            result = self._simulation(job, states, burn_in)
            if folder:
                result.write_into(folder)
        return result

    def simulate_fixation(
        self,
        mutant: Any,
        resident: Any,
        *,
        repetitions: int = 10_000,
        seed: int | None = None,
        sampled: bool = False,
        steps: int | None = None,
        progress: Progress | None = None,
    ) -> FixationEstimate:
        """`fixation` by trial, on a graph of any size. Raises if a trial is undecided after `steps`."""
        pair, process = self._pair(mutant, resident), self._process(sampled)
        if pair[0] == pair[1]:
            raise InputError("the mutant and the resident are the same; enter it twice to see neutral drift")
        self._check_fixable()
        if steps is None:
            steps = self._steps_for(100_000 + 100 * self.size)
        counts = np.zeros(len(self._table.names[0]), np.int64)
        counts[list(pair)] = 1, self.size - 1
        limits = whole_number(repetitions, "repetitions"), whole_number(steps, "steps", most=MAX_STEPS)
        with _guarding(process):
            return estimate_fixation(process, counts, pair[0], *limits, settle_seed(seed), progress)

    @property
    def method(self) -> str:
        """The size or the graph, the rule and the selection, in words."""
        return f"{self._network or f'{self.size:,} individuals'}, {self._selection}"

    def _simulation(self, job: Sampling, states: list[State], burn_in: int) -> Simulation:
        method = f"{self.method}, mutation {job.mutation:g}" + ", sampled payoffs" * isinstance(
            job.process, Fresh
        )
        runs, snapshots = np.array([state["samples"] for state in states]) / self.size, states[0]["snapshots"]
        if self._network and self._network.lattice:
            snapshots = snapshots.reshape(-1, *self._network.lattice.shape)
        return Simulation(
            self._table.names[0], runs, job.times, burn_in, job.seed, method, snapshots, job.frames
        )

    def _steps_for(self, generations: float) -> int:
        return min(round(generations * (1 if self._selection.all_at_once else self.size)), MAX_STEPS)

    def _pair(self, mutant: Any, resident: Any) -> tuple[int, int]:
        self._table.single("fixation")
        return self._table.index(mutant, "the mutant"), self._table.index(resident, "the resident")

    def _levelled(self) -> Floats:
        return self._selection.levelled(self._table.single("fixation"))

    def _check_fixable(self) -> None:
        if self._selection.code == BEST_NEIGHBOUR:
            raise InputError(
                "the best-neighbour rule can freeze or cycle, so it has no fixation; use simulate"
            )
        if self._network:
            self._network.check_fixable()

    def _fate(self, mutant: int, resident: int) -> Fixation:
        self._check_fixable()
        if self._network is None:
            return fate(self._levelled(), self._selection, self.size, mutant, resident)
        payoffs = graph_payoffs(self._table.tables[0], self._selection, self._network)
        return fate_on_graph(payoffs, self._selection, self._network, mutant, resident)

    def _process(self, sampled: bool) -> Process:
        if one_of(sampled, "sampled", (False, True)) not in self._processes:
            table, selection, network = self._table.tables[0], self._selection, self._network
            process: Process
            if not sampled:
                process = (
                    OnGraph(table, selection, network) if network else WellMixed(table, selection, self.size)
                )
            elif (tournament := self._table.tournament) and not tournament.long_run:
                self._table.pairwise("sampling payoffs")
                process = Fresh(
                    table, selection, network or everyone(self.size, selection), tournament, self._timeout
                )
            else:
                raise InputError("these payoffs do not come from finite matches, so none can be sampled")
            self._processes[sampled] = process
        return self._processes[sampled]

    def _beginning(
        self, process: Process, start: Any, layout: Any, mutating: bool
    ) -> tuple[Ints, Callable[[int], State]]:
        """The counts or the layout, and a run's first state from its key."""
        if layout is None:
            counts = start_counts(self._table, start, self.size, mutating)
            return counts, lambda key: process.begin(counts, key)
        if start is not None or not self._network or not isinstance(process, OnGraph):
            raise InputError("layout places strategies on a graph; give a graph, and leave start out")
        strategies = start_layout(self._table, layout, self._network)
        return strategies, lambda key: process.place(strategies)

    def _frames(self, frames: int | None, samples: int) -> Ints:
        """The samples at which the nodes are kept: on a lattice enough for a film, else the first and last."""
        if not self._network:
            return np.zeros(0, np.int64)
        if frames is None:
            frames = int(np.clip(_MOST_CELLS_IN_FRAMES // self.size, 1, 100)) if self._network.lattice else 1
        frames = min(samples, whole_number(frames, "frames"))
        check_room(frames * self.size // 4)
        return sample_steps(samples, frames)

    def _spec(self, origin: Ints) -> dict[str, Any]:
        """Strategies enter by their payoffs, so a change to one that could matter is noticed."""
        selection, network, table = self._selection, self._network, self._table
        spec: dict[str, Any] = {
            "players": table.names[0],
            "source": table.source,
            "payoffs": _digest(table.tables[0]),
        }
        spec |= {"rule": selection.rule, "selection": selection.strength, "fitness": selection.fitness}
        links = network and (network.links.indptr, network.links.indices, network.links.data)
        graph = links and f"{network}, {_digest(*(part.astype(np.float64) for part in links))}"
        return spec | {
            "size": self.size,
            "graph": graph,
            "start": origin if len(origin) < 1000 else _digest(origin),
        }


def _guarding(process: Process) -> contextlib.AbstractContextManager[None]:
    return process.source.guarding() if isinstance(process, Fresh) else contextlib.nullcontext()


def _digest(*arrays: Array) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()
