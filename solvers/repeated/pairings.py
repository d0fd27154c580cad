"""Expected totals of many seatings of machines, by the rules that the engine plays by."""

import math
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from arena.core.arguments import Progress
from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError, SolverError
from arena.engine.automaton import Automaton, with_noise
from arena.engine.base import Strategy
from arena.games.stochastic import StochasticGame
from arena.jit import small_jobs
from arena.solvers.repeated import chains
from arena.solvers.repeated.chains import Chain, Machines, Rules
from arena.solvers.repeated.seating import automata

MAX_EDGES = 2**26
_PARTS_FOR_A_WORKER, _FEWEST_AT_ONCE = 25, 16


class Pairings:
    """Machines packed for the kernel. `pairings` is [pairing, seat], an index into `entrants`."""

    def __init__(
        self,
        entrants: Sequence[Strategy],
        pairings: Ints,
        game: StochasticGame,
        noise: float,
        restart: bool,
        workers: int = 1,
    ) -> None:
        players, self._workers = game.player_count, workers
        places = pairings * players + np.arange(players)
        used = np.bincount(places.ravel()) > 0
        seats = [divmod(int(place), players) for place in np.flatnonzero(used)]
        forms = automata([(entrants[entrant], seat) for entrant, seat in seats], game)
        self._seatings = np.ascontiguousarray((np.cumsum(used) - 1)[places])
        self._machines = _packed(forms, [game.legal[seat] for _, seat in seats], noise)
        self._rules = _rules(game, restart)
        self._can_end = bool(game.terminal.any()) and not restart
        self._names = [entrants[entrant].name for entrant, _ in seats]
        largest = self._machines.forms[self._seatings, chains.STATES].max(axis=0).tolist()
        if math.prod(largest) * game.state_count >= 2**63:
            raise InputError("the machines have more than 2**63 joint states; enter smaller ones")

    def expected(
        self,
        turns: int | None,
        factor: float,
        rows: Ints | slice = slice(None),
        progress: Progress | None = None,
    ) -> tuple[Floats, Floats]:
        """[row, each seat's total payoff and then the total weight], and [row, joint action], for those pairings.

        Turn t has weight factor**t. Without `turns`, play goes on for ever and the weights are
        scaled to sum to one, so that a factor of 1 gives the long-run average.
        """
        if turns is None and factor == 1 and self._can_end:
            raise InputError("this game ends, so it has no long run; give turns, a discount or restart")
        seatings = self._seatings[rows]
        count, players = seatings.shape
        totals, outcomes = np.zeros((count, players + 1)), np.zeros((count, len(self._rules.actions)))
        length = max(count // (_PARTS_FOR_A_WORKER * self._workers), _FEWEST_AT_ONCE)
        parts = [slice(first, min(first + length, count)) for first in range(0, count, length)]

        stop = threading.Event()

        def solve(part: slice) -> float:
            self._solve(seatings[part], turns, float(factor), totals[part], outcomes[part], stop)
            return float(part.stop / count)

        threads = ThreadPoolExecutor(self._workers)
        try:
            for share in (threads.map if min(self._workers, len(parts)) > 1 else map)(solve, parts):
                if progress is not None:
                    progress(share)
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)
        return totals, outcomes

    def _solve(
        self,
        seatings: Ints,
        turns: int | None,
        factor: float,
        totals: Floats,
        outcomes: Floats,
        stop: threading.Event,
    ) -> None:
        chain, done, given = Chain.with_room(64, 1024, seatings.shape[1]), 0, False
        while done < len(seatings) and not stop.is_set():
            status, finished, size = small_jobs.run(
                chains.solve_seatings, self._machines, self._rules, chain, seatings[done:],
                turns or 0, factor, given, totals[done:], outcomes[done:],
                seconds=self._interpreted_seconds(seatings[done:], turns),
            )  # fmt: skip
            done, given = done + finished, status == chains.TOO_LARGE
            if status == chains.OUT_OF_ROOM:
                chain = self._more_room(chain, seatings[done])
            elif given:
                chain.visits[:size] = self._large_visits(chain, size, turns, factor, seatings[done])

    def _interpreted_seconds(self, seatings: Ints, turns: int | None) -> float:
        """Roughly, to build each chain and solve it densely, if play reaches every joint state."""
        forms, rules = self._machines.forms, self._rules
        nodes = forms[seatings, chains.STATES].prod(axis=1, dtype=np.float64)
        edges = nodes * len(rules.targets) * forms[seatings, chains.BRANCHES].prod(axis=1, dtype=np.float64)
        products = (nodes * len(rules.terminal)) ** 3 * (turns or 1).bit_length()
        return float(3e-5 * edges.sum() + 2e-7 * products.sum())

    def _more_room(self, chain: Chain, seated: Ints) -> Chain:
        nodes, edges = len(chain.modes), len(chain.heads)
        nodes, edges = (4 * nodes, edges) if chain.table.max() == nodes - 1 else (nodes, 4 * edges)
        if max(4 * nodes, edges) > MAX_EDGES:
            raise SolverError(f"{self._who(seated)} reach too many joint states to solve; simulate them")
        return Chain.with_room(nodes, edges, len(seated))

    def _large_visits(
        self, chain: Chain, size: int, turns: int | None, factor: float, seated: Ints
    ) -> Floats:
        if turns is not None:
            raise SolverError(
                f"{self._who(seated)} reach {size - 1:,} joint states, too many to follow for {turns:,} turns; "
                "give fewer turns, or ask for the long-run average"
            )
        from arena.solvers.repeated.reduction import sparse_visits

        return sparse_visits(chain, size, factor, self._who(seated))

    def _who(self, seated: Ints) -> str:
        return " and ".join(self._names[form] for form in seated)


def _packed(forms: Sequence[Automaton], legal: Sequence[np.ndarray], noise: float) -> Machines:
    rows, plays, targets, chances = [], [], [], []
    play_at = branches_at = 0
    for form, allowed in zip(forms, legal, strict=True):
        play, starts = with_noise(form.play, allowed, noise), np.flatnonzero(form.start)
        start_at = branches_at + form.targets.size
        branching = branches_at, *form.targets.shape[2:]
        rows.append([form.state_count, play_at, play.shape[1], *branching, start_at, len(starts)])
        plays.append(play.ravel())
        targets += [form.targets.ravel(), starts]
        chances += [form.chances.ravel(), form.start[starts]]
        play_at, branches_at = play_at + play.size, start_at + len(starts)
    return Machines(np.array(rows), np.concatenate(plays), np.concatenate(targets), np.concatenate(chances))


def _rules(game: StochasticGame, restart: bool) -> Rules:
    """With `restart`, a move into a terminal state leads to the start distribution instead."""
    moves, starts = game.transitions, np.flatnonzero(game.start)
    again = game.terminal[moves.targets] & restart
    counts = np.where(again, len(starts), 1)
    targets, chances = np.repeat(moves.targets, counts), np.repeat(moves.chances, counts)
    targets[np.repeat(again, counts)] = np.tile(starts, again.sum())
    chances[np.repeat(again, counts)] *= np.tile(game.start[starts], again.sum())
    return Rules(
        np.array(game.shape),
        np.indices(game.shape).reshape(game.player_count, -1).T.copy(),
        game.rewards.reshape(game.player_count, game.state_count, -1).copy(),
        game.terminal.copy(),
        np.r_[np.r_[0, np.cumsum(counts)][moves.offsets], len(targets) + len(starts)],
        np.r_[targets, starts],
        np.r_[chances, game.start[starts]],
    )
