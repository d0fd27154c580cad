"""Compiling never changes what a function does. The oracle is the same function run by Python."""

import functools

import numpy as np
import pytest
from support.snippets import function_of, outcome

import arena
from arena.engine.native import compile_rule

slow = pytest.mark.slow


def cases(*quick, more=()):
    return [*quick, *(pytest.param(case, marks=slow) for case in more)]


def compared(text):
    """Text before ||| stands above the function. Gives why it was interpreted, and its compiled form."""
    above, _, body = text.rpartition("|||")
    function = function_of(body, above)
    compiled, reason = outcome(function, compile=True)
    assert compiled == outcome(function, compile=False)[0]
    return reason, compile_rule(function, None, {})


@pytest.mark.parametrize(
    "text",
    cases(
        "m[t] = view.signal + view.their_score + view.my_score + view.horizon + view.legal[1] + view.done + view.seat"
        "\nm[30 + t] = view.their_payoffs[0, 1] + view.their_defections + len(view.states) + view.intended.count(D)",
        "m[t] = round(t / 2) + math.floor(-t / 3) + (t - 9) // 4 + (t - 9) % -4 + (t - 9.5) // 2 + (t - 9.5) % -2",
        "m[t] = 0.9 ** t\nm[30 + t] = 2 ** (t % 5) + (1 << t) + (-t >> 1) + ((t > 3) + (t > 5))",
        "def scaled(a, *, by=2): return a * by|||m[t] = scaled(t) + scaled(t, by=3)",
        "def row(view): return view.memory[3:]|||ys = [x for x in range(3)]\nk = row(view)\nk[0] = 5",
        "from arena.jit.kernels import helper\n@helper\ndef twice(x): return 2 * x|||m[t] = twice(t)",
        "return t > 3",
        "x = 7\nm[t] = sum([x if x > 1 else -x for x in range(t) if x != 3]) + x",
        "m[t] += t - (view.theirs[-3] if t > 2 else 0)",
        more=[
            "m[1:] = m[:-1]\nm[0] = t\nm[30:40] = m[31:41]\nm[50:54] = m[52:60:2]\nm[52] = t",
            "m[t] = np.array([view.random() for x in range(3) if x > 0]).sum() + len(np.array([x for x in m[t:3]]))",
            "m[t] = all(view.theirs == D) + 2 * any([x == D for x in view.theirs]) + view.theirs[view.mine == D].sum()",
            "m[t] = (0.5 in [0, 1]) + (t / 2 in range(2, 9)) + (t / 2 in view.theirs) + [1, 2].count(t / 2)",
            "k = 0\ndef bump():\n    nonlocal k\n    k += t\nbump(); bump()\nm[t] = k",
            "x = None\nif t > 3: x = t\nm[t] = -1 if x is None else x + 1",
            "def odd(n): return len([x for x in range(n) if x % 2])\nm[t] = odd(t)",
            "m[t] = sum([sum([y for y in range(x) if y > 1]) for x in range(t) if x % 2 for z in range(2)])",
            "a = [0, 0]\nb = a\nb += [1]\nb[0] = t\nm[t] = len(a) + a[0]",
            "import numba\n@numba.njit\ndef square(x): return x * x|||m[t] = square(t)",
        ],
    ),
)
def test_compiles_and_agrees_to_the_last_bit(text):
    assert compared(text)[0] is None


@slow
@pytest.mark.parametrize("size", [7, 8, 100, 129, 1000, 20_001])
def test_sums_and_means_round_as_numpy_does(size):
    def rule(view, values=None):
        view.memory[0], view.memory[1], view.memory[2] = values.sum(), np.mean(values[::2]), values.std()
        return 0

    values = np.random.default_rng(size).normal(size=size)
    result = arena.Match(arena.strategy(rule)(values=values), "tft", turns=1).play()
    assert not result.interpreted
    assert result.memories[0][:3].tolist() == [values.sum(), values[::2].mean(), values.std()]


@pytest.mark.parametrize(
    "text",
    cases(
        "m[t] = int(1e17 * t) % 7",
        "x = 1 if t < 50 else 0.5\nfor _ in range(t * 2): x *= 3\nm[t] = x % 10",
        "def power(k): return 3 ** k\nm[t] = power(3 * t) % 11",
        "m[t] = sum([2**52 + x for x in range(t)]) % 7",
        "m[t] = 2 ** (3 - t)",
        more=[
            "m[t] = max(math.nan * t, 0.0)",
            "m[t] = -t << 60 >> 58",
            "m[t] = (2**40 * t * 2**40) % 7",
            "m[0] = t\nm[1:] += m[:-1]",
            "T = np.array([-2**63, 5])|||m[t] = abs(int(T[0])) % 7",
            "m[t] = (view.theirs * 2**52 * 1024).sum() % 7",
        ],
    ),
)
def test_python_takes_over_where_compiled_code_would_differ(text):
    reason, native = compared(text)
    assert not isinstance(native, str)
    assert "could not follow" in reason


ERRORS = {
    "m[t] = view.theirs[t]": "IndexError",
    "xs = [1, 2, 3]\nm[t] = xs[t]": "IndexError",
    "ys = [x for x in range(3)]\nunused = 1 // (t - 3)": "ZeroDivisionError",
    "if t < 5: x = 1\nm[t] = x": "UnboundLocalError",
    "m[t] = math.sqrt(5 - t)": "ValueError",
    "m[t] = (5.0 - t) ** 0.5": "complex",
    "if t > 4: return None": "returned None at turn 5",
    "for i in range(t): pass\nm[t] = i": "UnboundLocalError",
    "m[t] = int(math.nan * t)": "NaN",
    "m[t] = math.exp(100 * t)": "OverflowError",
    "m[64 + t] = 1": "IndexError",
    "m[t] = view.moves[:, 2].sum()": "IndexError",
    "look = lambda k: view.theirs[k]\nm[t] = look(t)": "IndexError",
    "assert t < 10, 'too long'": "too long",
    "if t and view.theirs[-2:] == view.mine[-2:]: m[t] = 1": r"use \.all\(\)",
    "return 0.5": "returned 0.5",
}


@pytest.mark.parametrize("text", cases(*list(ERRORS)[:7], more=list(ERRORS)[7:]))
def test_compiled_code_hides_no_error(text):
    assert not isinstance(compared(text)[1], str)
    with pytest.raises(arena.ArenaError, match=ERRORS[text]):
        arena.Match(function_of(text), "random", turns=24, seed=1).play()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("m[t] = sum(x for x in view.theirs)", "line 4 makes a generator; put square brackets"),
        ("try: m[t] = 3 ** (3 * t) % 5\nexcept Exception: m[t] = -1", "has a try or with block"),
        ("print(end='')", "line 4 prints"),
        ("import random|||m[t] = random.random()", "line 4 draws from random or numpy.random; view.random()"),
        ("m[t] = np.random.default_rng().random()", "draws from random"),
        ("PLAN = [C, D]|||return PLAN[t % 2]", "reads PLAN, a list; a tuple"),
        (
            "def f(n): return 1 if n < 2 else n * f(n - 1)|||m[t] = f(t) % 1001",
            "line 1 calls f from within itself",
        ),
        ("def add(a, b=t): return a + b\nm[t] = add(1, b=7)", "inner function with defaults"),
        ("m[t] = max([1, t], key=lambda x: -x)", "passes a lambda"),
        ("xs = [1, 2]\nxs[0] = 0.5\nm[t] = xs[0]", "line 5 mixes floats"),
        ("a = np.ones(2)\nm[t] = (a[0] > 0) + (a[1] > 0)", "numpy's truth values"),
        ("T = np.array([100, 100], dtype=np.int8)|||m[t] = T[0] + T[1]", "int8"),
        ("m[t] = (m.argmax() >= 0) + (m.argmin() >= 0)", "numpy's truth values"),
        ("xs = []\nxs.append(np.ones(1)[0] > 0)\nm[t] = xs[0] + xs[0]", "numpy's truth values"),
        ("m[t] = round(t / 7, 2)", "calls round in a way"),
        ("m[t] = abs(-2**63) % 7", "beyond 2**53"),
        ("m[t] = ~(t > 3)", "use `not`"),
        ("m[t] = (t > 3) is True", "compares with `is`"),
    ],
)
def test_what_cannot_compile_still_runs_and_says_why(text, reason):
    assert reason in compared(text)[0]


@pytest.mark.parametrize("compile", [True, False])
def test_histories_follow_the_habits_of_lists(compile):
    def habits(theirs):
        if not theirs:
            return -1
        return (
            theirs.count(1)
            + 100 * (theirs[-2:] == [1, 1])
            + 200 * (theirs[-2:] != [0, 1])
            + 400 * (0 in theirs[-2:])
        )

    def rule(view):
        view.memory[view.turn] = habits(view.theirs) if view.mine else -1
        return 0

    result = arena.Match(arena.strategy(rule, compile=compile), "random", turns=30, seed=1).play()
    moves = result.actions[:, 1].tolist()
    assert result.memories[0][:30].tolist() == [habits(moves[:turn]) for turn in range(30)]
    assert bool(result.interpreted) != compile


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("m[t] = [D, D] in view.theirs", "compare a slice"),
        ("m[t] = len(view.theirs + [C])", r"list\(moves\)"),
        ("m[t] = len(view.theirs + view.mine)", "join or add"),
        ("m[t] = t and view.theirs[-1] is D", "line 4.*use =="),
        ("m[t] = t and view.theirs[-1] is not arena.C", "use =="),
        ("m[t] = t and view.theirs[-1] == 'D'", "moves are numbers"),
        ("m[t] = 'D' in view.theirs", "moves are numbers"),
        ("m[t] = view.theirs.count('D')", "moves are numbers"),
        ("m[t] = view.theirs[-2:] == ['D', 'D']", "moves are numbers"),
        ("return 'C'", r"returned 'C' at turn 0.*0 \(Cooperate\)"),
        ("view.payoffs[0, 0] = 9", "read-only"),
        ("m[t] = view.turns", "no attribute 'turns'"),
    ],
)
def test_misleading_idioms_are_errors(text, cure):
    with pytest.raises(arena.ArenaError, match=cure):
        arena.Match(function_of(text), "tft").play()


def test_another_librarys_moves_may_be_compared_by_identity():
    function = function_of("return D if Action.D is Action.D else C", "class Action:\n    D = object()")
    assert arena.Match(arena.strategy(function, compile=False), "tft", turns=1).play().actions[0, 0] == 1


def test_a_match_statement_reads_a_history():
    function = function_of("match view.theirs[-2:]:\n    case [1, 1]: return 1\nreturn 0")
    result = arena.Match(arena.strategy(function, compile=False), "always-defect", turns=4).play()
    assert result.actions[:, 0].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("above", "body"),
    [("C, D = 0, 1", "return D if sum(view.theirs) else C"), ("", "return view.their_defections > 0")],
)
def test_homemade_roles_follow_a_game_that_lists_defection_first(above, body):
    game = arena.Game.symmetric([[1, 5], [0, 3]], actions=["Defect", "Cooperate"])
    grim = arena.strategy(function_of(body, above), compile=False)
    assert arena.Match(grim, "cycle(CCD)", game=game, turns=4).play().payoffs[:, 0].tolist() == [3, 3, 0, 5]


@pytest.mark.parametrize("read", ["view.moves[-1, 1]", "view.rewards[-1, 0] < 2", "view.states[-1] == 0"])
def test_a_tournament_keeps_the_record_for_a_helper_that_reads_it(read):
    function = function_of("return int(look(view)) if t else 0", f"def look(view): return {read}")
    compiled, interpreted = (
        arena.Tournament(
            [arena.strategy(function, compile=compile), "gtft"], noise=0.1, repetitions=3, seed=1
        ).play()
        for compile in (True, False)
    )
    assert not compiled.interpreted
    assert compiled.payoff_matrix.equals(interpreted.payoff_matrix)


def test_a_tournament_keeps_the_record_for_a_users_own_numba_helper():
    above = "import numba\n@numba.njit\ndef last(view): return getattr(view, 'rew' + 'ards')[-1, view.seat]"
    rule = arena.strategy(function_of("return int(t > 0 and last(view) != 3)", above))
    result = arena.Tournament([rule, "tft"], turns=20, repetitions=1).play()
    assert not result.interpreted
    assert (result.payoff_matrix == 3).all(axis=None)


def test_parameters_of_every_kind_reach_both_forms():
    body = "m[t] = (table[t % 2] + table[0]) * scale + shift + flag"
    function = function_of(
        body, parameters="table=np.array([100, 90], dtype=np.int8), flag=True, *, scale=0.5, shift=3"
    )
    compiled, reason = outcome(function, compile=True)
    assert (compiled, reason) == (outcome(function, compile=False)[0], None)
    assert compiled[1].startswith("[104.0, 99.0,")


def test_a_decorated_function_keeps_its_decorator_and_parameters():
    def contrary(function):
        @functools.wraps(function)
        def wrapper(*values, **named):
            return 1 - function(*values, **named)

        return wrapper

    rule = arena.strategy(contrary(function_of("return int(t >= after)", parameters="after=1")))
    result = arena.Match(rule(after=2), "tft", turns=4).play()
    assert result.actions[:, 0].tolist() == [1, 1, 0, 0]
    assert "decorator" in result.interpreted["rule(after=2)"]
