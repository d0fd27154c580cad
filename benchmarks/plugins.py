"""Users' own strategies: beside built-in ones, and beside the same objects in Axelrod."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import harness

import arena
from arena import C, D, strategies

TURNS, NOISE = 200, 0.05
OPPONENTS = {"tft": "TitForTat", "grim": "Grudger", "pavlov": "WinStayLoseShift", "alternator": "Alternator"}

FILE = """
import arena
from arena import C, D

@arena.strategy
def own_tft(view):
    return view.theirs[-1] if view.turn else C

@arena.strategy
def own_majority(view):
    if view.turn and view.theirs[-1] == D:
        view.memory[0] += 1
    return D if 2 * view.memory[0] > view.turn else C
"""


class Copier:
    def act(self, view):
        return view.theirs[-1] if view.turn else C


class Counter:
    def __init__(self):
        self.lead = 0

    def act(self, view):
        return D if self.lead > 0 else C

    def observe(self, view):
        self.lead += 1 if view.theirs[-1] == D else -1


def against(player, opponents, repetitions):
    """Seconds a turn, and the player's mean payoff. With no timeout it plays here, where its time is counted."""
    tournament = arena.Tournament(
        seats=[[player], opponents],
        turns=TURNS,
        noise=NOISE,
        repetitions=repetitions,
        seed=1,
        workers=1,
        timeout=0,
    )
    took = harness.seconds(tournament.play, repeat=5)
    result = tournament.play()
    return took / (TURNS * repetitions * len(opponents)), result.payoff_matrix.iloc[0].mean()


def functions():
    """A user's function beside the catalogue's entry for the same rule, a function and a machine."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "mine.py")
        file.write_text(FILE)
        for own, name, form in [("own_majority", "soft-majority", "function"), ("own_tft", "tft", "machine")]:
            ours, score = against(strategies.get(f"{file}:{own}").renamed("x"), list(OPPONENTS), 5000)
            built_in, same = against(strategies.get(name).renamed("x"), list(OPPONENTS), 5000)
            assert abs(score - same) < 0.01, (score, same)
            ratio, is_target = ours / built_in, form == "function"
            harness.row(
                f"a user's function against four machines, beside the built-in {form}, a turn",
                harness.duration(ours),
                f"{name} {harness.duration(built_in)}",
                f"{ratio:.1f}x the time",
                "within 3x" if is_target else "",
                ratio <= 3 or not is_target,
            )


def objects():
    import axelrod as axl

    class AxelrodCopier(axl.Player):
        def strategy(self, opponent):
            return opponent.history[-1] if self.history else axl.Action.C

    class AxelrodCounter(axl.Player):
        def __init__(self):
            super().__init__()
            self.lead = 0

        def strategy(self, opponent):
            if self.history:
                self.lead += 1 if opponent.history[-1] == axl.Action.D else -1
            return axl.Action.D if self.lead > 0 else axl.Action.C

    for ours, theirs, work in [(Copier, AxelrodCopier, "act"), (Counter, AxelrodCounter, "act and observe")]:
        scores = []

        def play(theirs=theirs, scores=scores):
            for name in OPPONENTS.values():
                match = axl.Match((theirs(), getattr(axl, name)()), turns=TURNS, noise=NOISE, seed=1)
                for _ in range(100):
                    match.play()
                    scores.append(match.final_score_per_turn()[0])

        peer = harness.seconds(play, warm_up=False) / (TURNS * 100 * len(OPPONENTS))
        took, score = against(ours, list(OPPONENTS), 300)
        assert abs(score - sum(scores) / len(scores)) < 0.1, (score, sum(scores) / len(scores))
        harness.compare(
            f"an object with {work} against four classics, a turn", took, "Axelrod", peer, target=5
        )


def start_up():
    """What each further rule adds to a run, the first time and from the cache."""
    script = """
import sys, time
from arena import strategies
from arena.games.reading import as_stochastic_game
game = as_stochastic_game("pd")
rules = [strategies.get(f"{sys.argv[1]}:{name}") for name in ("own_tft", "own_majority")]
rules[0].seated(game, 0)
started = time.process_time()
rules[1].seated(game, 0)
print(time.process_time() - started)
"""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mine.py").write_text(FILE)
        command, settings = (
            [sys.executable, "-c", script, f"{folder}/mine.py"],
            {**os.environ, "NUMBA_CACHE_DIR": folder},
        )
        for work in ("compiling one more function", "loading one more function from the cache"):
            harness.row(
                work,
                harness.duration(float(subprocess.check_output(command, env=settings))),
                "",
                "",
                "",
                True,
            )


if __name__ == "__main__":
    harness.run(functions, objects, start_up)
