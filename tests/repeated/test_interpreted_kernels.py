import os
import subprocess
import sys

import numpy as np
import pytest
from support.random_machines import random_game, random_machine

from arena import solvers
from arena.jit import small_jobs

TEXTBOOK = """
from arena import solvers
print(solvers.exact_payoffs("pd", "tft", "suspicious-tft").payoffs, solvers.equilibrium_payoffs("pd", 0.2).vertices)
"""


def test_a_textbook_game_compiles_nothing(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", TEXTBOOK], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "(2.5, 2.5) ((1.0, 1.0),)"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("seed", range(6))
def test_the_interpreter_gives_the_bits_of_compiled_code(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    game = random_game(rng)
    pair = [random_machine(rng, game, seat, 3, mixed=seed % 2, hidden=seed % 3 == 0) for seat in (0, 1)]
    horizons = [{}, {"discount": 0}, {"discount": 0.9}, {"turns": 3}, {"turns": 10**6, "noise": 0.01}]
    answers = []
    for form in (small_jobs.interpreted, lambda kernel: kernel):
        monkeypatch.setattr(
            small_jobs, "run", lambda kernel, *given, seconds, form=form: form(kernel)(*given)
        )
        with np.errstate(all="ignore"):
            payoffs = [solvers.exact_payoffs(game, *pair, **horizon).payoffs for horizon in horizons]
            answers.append((payoffs, solvers.equilibrium_payoffs(game, 0.6).vertices))
    assert answers[0] == answers[1]
