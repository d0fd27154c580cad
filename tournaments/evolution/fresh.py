"""A population whose payoffs come from matches played afresh at every step."""

import contextlib
from collections.abc import Iterator

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError
from arena.core.jobs import ROUND_SECONDS, State
from arena.engine.lineup import Lineup
from arena.engine.streams import draw_at
from arena.engine.tally import Tallies
from arena.tournaments.evolution.graph_births import Tree
from arena.tournaments.evolution.graph_steps import meeting
from arena.tournaments.evolution.networks import Network
from arena.tournaments.evolution.on_graph import OnGraph
from arena.tournaments.evolution.selection import BIRTH_DEATH, DEATH_BIRTH, FERMI, Selection
from arena.tournaments.evolution.stepping import NO_LOG, Log, after
from arena.tournaments.records import Record
from arena.tournaments.result import TournamentResult
from arena.tournaments.running import pools
from arena.tournaments.running.pieces import Job
from arena.tournaments.running.trust import needs_guard

MAX_WELL_MIXED = 2000
# A match's randomness is keyed by its players' labels, so copies give independent matches in one call.
_COPIES = 16
_PILOT_MATCHES = 256
_TURNS_EACH_CALL = 200_000


def everyone(size: int, selection: Selection) -> Network:
    """The graph on which a rule is the well-mixed one. Offspring may replace their own parent."""
    from scipy import sparse

    whole_number(size, "with sampled payoffs, size", most=MAX_WELL_MIXED)
    others = Network(sparse.csr_array(1 - np.eye(size)), range(size))
    if selection.code != BIRTH_DEATH:
        return others
    network = Network(sparse.csr_array(np.ones((size, size))), range(size))
    vars(network)["matches"] = others.matches
    return network


class Matches:
    """Plays new matches between strategies, and tells by how much each differed from the mean."""

    def __init__(self, tournament: TournamentResult, timeout: float | None) -> None:
        schedule, game = tournament.schedule, tournament.game
        roster = [schedule.entrants[entrant] for entrant in schedule.rosters[0]]
        if any(isinstance(each, Record) for each in roster):
            raise InputError(
                "a stored tournament keeps its payoffs but not its players, so no match can be sampled; "
                "give the players themselves, or use mean payoffs"
            )
        copies = [
            each.renamed(f"{each.name} (copy {copy})") for each in roster for copy in range(2 * _COPIES)
        ]
        self._lineup = Lineup(copies, game, tournament.conditions, tournament.seed)
        self._guarded = needs_guard(self._lineup) & (timeout is not None)
        self._timeout = timeout
        self._pool: pools.Pool | None = None
        self._means = [tournament.payoffs_of(seat).to_numpy() for seat in (0, 1)]
        self._both_seatings = not game.is_symmetric
        pairs = np.indices((len(roster),) * 2).reshape(2, -1).T
        varies = tournament.conditions.continuation or game.terminal.any()
        with self.guarding():
            pilot = self._play((2 * pairs + np.arange(2)) * _COPIES, range(_PILOT_MATCHES if varies else 1))
        chancy = pilot.chancy.reshape(len(roster), -1)
        self.chancy = chancy | chancy.T
        self._lengths = (pilot.origin[:, -1] + pilot.sums[:, -1] / pilot.counts).reshape(len(roster), -1)

    @contextlib.contextmanager
    def guarding(self) -> Iterator[None]:
        """Meanwhile users' code plays in a process of its own, as in a tournament."""
        with contextlib.ExitStack() as stack:
            if self._guarded.any():
                self._lineup.play(
                    np.zeros((0, 2), np.int64), range(0)
                )  # Compiled once, and not in each fork.
                self._pool = stack.enter_context(pools.processes(self._lineup, 1, self._timeout))
                stack.callback(setattr, self, "_pool", None)
            yield

    def _play(self, seatings: Ints, repetitions: range) -> Tallies:
        if self._pool is None or not self._guarded[seatings].any():
            return self._lineup.play(seatings, repetitions)
        game, promise = self._lineup.game, self._pool.submit(Job(seatings, repetitions, None))
        tallies = Tallies.empty(len(seatings), game.player_count, game.joint_count)
        while True:
            with contextlib.suppress(TimeoutError):
                (tallies.rows[:],) = promise.result(ROUND_SECONDS).blocks
                return tallies

    def luck(self, pairs: Ints, key: int) -> Floats:
        """[match, player]: the payoff a turn above the mean. In an asymmetric game, they play both ways round."""
        luck = np.zeros(pairs.shape)
        played = np.flatnonzero(self.chancy[pairs[:, 0], pairs[:, 1]])
        for first in range(0, len(played), _COPIES**2):
            some = played[first : first + _COPIES**2]
            luck[some] = self._seated(pairs[some], draw_at(key, first))
            if self._both_seatings:
                luck[some] = (
                    luck[some] + self._seated(pairs[some, ::-1], draw_at(key, first + 1))[:, ::-1]
                ) / 2
        return luck

    def _seated(self, pairs: Ints, key: int) -> Floats:
        copies = np.column_stack(np.divmod(np.arange(len(pairs)), _COPIES)) + np.array([0, _COPIES])
        repetition = key % 2**62
        totals = self._play(pairs * 2 * _COPIES + copies, range(repetition, repetition + 1)).origin
        row, column = pairs.T
        means = np.column_stack([self._means[0][row, column], self._means[1][column, row]])
        # Over the mean length and not the match's own, or short matches would count for too much.
        luck: Floats = (totals[:, :2] - means * totals[:, 2:]) / self._lengths[row, column, None]
        return luck


class Fresh(OnGraph):
    """Before each step, those whose fitness could decide it play all their matches anew."""

    def __init__(
        self,
        payoffs: Floats,
        selection: Selection,
        network: Network,
        tournament: TournamentResult,
        timeout: float | None,
    ) -> None:
        super().__init__(payoffs, selection, network)
        if selection.linear:
            selection.check(*network.payoff_range(tournament.game.rewards))
        self.source, self._everyone = Matches(tournament, timeout), np.arange(network.size)
        self._lucky = self.source.chancy.any()
        if self._lucky and self.parents:
            self.parents = Tree(logs=True)  # Luck can take a fitness outside the range of the means.
        edges = network.matches.tocoo()
        self._ends, self._weights = np.column_stack([edges.row, edges.col]).astype(np.int64), edges.data
        matches = len(self._weights) / (network.size if self.rule == FERMI else 1)
        self.stride = 1 + int(_TURNS_EACH_CALL / (matches * tournament.conditions.mean_length))

    def advance(
        self, state: State, key: int, first: int, last: int, mutation: float, log: Log = NO_LOG
    ) -> int:
        if not self._lucky:
            return super().advance(state, key, first, last, mutation, log)
        for step in range(first, last):
            contenders = self._contenders(key, step)
            strategies = state["strategies"][contenders]
            contested = (strategies != strategies[:1]).any()
            if contested:
                state["earned"][contenders] += self._luck(state, contenders, draw_at(~key, step))
                self.weigh(state)
            if super().advance(state, key, step, step + 1, mutation, after(log, step)) == step:
                return step
            if contested:
                self._forget(state, contenders)
                self.weigh(state)
        return last

    def _contenders(self, key: int, step: int) -> Ints:
        if self.rule not in (FERMI, DEATH_BIRTH):
            return self._everyone
        node, model = meeting(self.candidates, self.size, key, step)
        offsets, nodes, _ = self.candidates
        return np.array([node, model]) if self.rule == FERMI else nodes[offsets[node] : offsets[node + 1]]

    def _edges(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The edges from these nodes, and for each the place in `nodes` of the one it leaves."""
        offsets = self.matches[0]
        counts = offsets[nodes + 1] - offsets[nodes]
        owners = np.repeat(np.arange(len(nodes)), counts)
        return (offsets[nodes] + counts - counts.cumsum())[owners] + np.arange(len(owners)), owners

    def _luck(self, state: State, nodes: Ints, key: int) -> Floats:
        """Two contenders who are neighbours share one match."""
        edges, owners = self._edges(nodes)
        mine, theirs = self._ends[edges].T
        matches, which = np.unique(
            np.minimum(mine, theirs) * self.size + np.maximum(mine, theirs), return_inverse=True
        )
        pairs = state["strategies"][np.column_stack(np.divmod(matches, self.size))].astype(np.int64)
        luck = self.source.luck(pairs, key)[which, 1 * (mine > theirs)]
        return np.bincount(owners, self._weights[edges] * luck, len(nodes)).astype(np.float64)

    def _forget(self, state: State, nodes: Ints) -> None:
        """Put the earnings back to their means."""
        edges, owners = self._edges(nodes)
        mine, theirs = state["strategies"][self._ends[edges]].T
        state["earned"][nodes] = np.bincount(
            owners, self._weights[edges] * self.payoffs[mine, theirs], len(nodes)
        )
