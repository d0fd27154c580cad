import numpy as np
import pytest

import arena
from arena import solvers, strategies
from arena.engine.machine_text import read_machine, write_machine
from arena.strategies import Machine


@pytest.mark.parametrize("seed", range(40))
def test_nothing_is_lost(seed, tmp_path):
    rng = np.random.default_rng(seed)
    states, roles = rng.integers(1, 5), seed % 2 == 0
    actions = 2 if roles else rng.integers(1, 4)
    sees = (states, rng.choice([1, actions]), rng.integers(1, 3), *[rng.integers(1, 4)] * (seed % 3 == 0))
    branches = (rng.integers(1, 4),) * (seed % 5 < 2)
    play = rng.dirichlet(np.ones(actions), (states, *[rng.integers(1, 3)] * (seed % 4 == 0)))
    machine = Machine(
        play if seed % 7 else play == play.max(axis=-1, keepdims=True),
        rng.integers(states, size=sees + branches),
        'a "name"\n\\ é 🙂\x7f',
        chances=rng.dirichlet(np.ones(branches), sees) if branches else None,
        start=rng.dirichlet(np.ones(states)) if seed % 3 else states - 1,
        roles=roles,
    )
    write_machine(machine, tmp_path / "m.machine")
    read = read_machine(tmp_path / "m.machine")
    assert vars(read).keys() == vars(machine).keys()
    for part, value in vars(machine).items():
        assert np.array_equal(getattr(read, part), value), part


def test_a_typed_file_with_a_byte_order_mark_and_windows_lines(examples, tmp_path):
    text = (examples / "forgiving.machine").read_text().replace('"* D"', '"*d"').replace("\n", "\r\n")
    (tmp_path / "m.machine").write_bytes(text.encode("utf-8-sig"))
    found = solvers.exact_payoffs("pd", read_machine(tmp_path / "m.machine"), "random")
    assert found.payoffs == pytest.approx(solvers.exact_payoffs("pd", "gtft", "random").payoffs)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "upgrade arena"),
        ("version = 1", "", "no version"),
        ("start =", "begin =", "'begin' means nothing"),
        ('"* D" = "cross"', "", 'no line for "\\* D"'),
        ('"* D"', '"* *"', "more than one line"),
        ('= "cross"', '= "angry"', "no state 'angry'"),
        ('= "cross"', '= [["calm", 0.5]]', "sum to 1"),
        ('play = "C"', 'play = "X"', "give C or D"),
        ("2/3", "1/3", "sum to 1"),
        ('"* D"', '"* 999999999"', "the limit"),
        ("[states.calm]", "[states.calm", "line 7"),
    ],
)
def test_faults_are_named(old, new, message, examples, tmp_path):
    (tmp_path / "m.machine").write_text((examples / "forgiving.machine").read_text().replace(old, new))
    with pytest.raises(arena.ArenaError, match=message):
        read_machine(tmp_path / "m.machine")


def test_what_is_not_a_machine_leaves_the_file_alone(tmp_path):
    (tmp_path / "m.machine").write_text("kept")
    with pytest.raises(arena.ArenaError, match="not a Machine"):
        write_machine(strategies.get("gtft"), tmp_path / "m.machine")
    assert (tmp_path / "m.machine").read_text() == "kept"
