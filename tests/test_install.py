"""A built wheel and a git URL each work outside the checkout, beside a user's own strategies.py."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = [
    "arena",
    "solvers",
    "strategies",
    "tournaments",
    "learners",
    "pyproject.toml",
    "README.md",
    "LICENSE",
]
OWN_FILE = """
import arena

@arena.strategy
def mirror(view):
    return view.theirs[-1] if view.turn else arena.C
"""
SCRIPT = """
import arena, strategies
print(arena.__file__)
print(arena.Tournament([strategies.mirror, "always-defect"], "pd.csv", turns=10).play().payoff_matrix.iloc[0, 1])
print(*arena.solvers.nash("pd.csv").equilibria[0].payoffs, *arena.solvers.folk_region("pd.csv").minmax)
"""


def run(*words, cwd=None):
    environment = {
        key: value for key, value in os.environ.items() if key != "PYTHONPATH" and key[:4] != "GIT_"
    }
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel_of(source):
    run(
        sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "-w", source.parent, source
    )
    return next(source.parent.glob("*.whl"))


def git_url_of(source):
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run(
        "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test", cwd=source
    )
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize(
    "package",
    [
        wheel_of,
        pytest.param(git_url_of, marks=pytest.mark.skipif(not shutil.which("git"), reason="needs git")),
    ],
)
def test_an_installed_arena_does_all_three_jobs(package, tmp_path):
    source, home, work = tmp_path / "source", tmp_path / "venv", tmp_path / "work"
    source.mkdir()
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, source / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, source)
    venv.create(home)
    # The dependencies come from this environment, so that the test needs no network.
    libraries = Path(sysconfig.get_path("purelib", vars={"base": home}))
    (libraries / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    scripts = Path(sysconfig.get_path("scripts", vars={"base": home}))
    options = ["--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(scripts / "python", "-m", "pip", "install", *options, package(source))

    def files(folder):
        return {file.relative_to(folder) for file in folder.rglob("*.*") if "__pycache__" not in file.parts}

    for layer in SOURCES[1:5]:
        assert files(ROOT / layer) <= files(libraries / "arena" / layer)
    assert files(ROOT / "arena") <= files(libraries / "arena")
    shutil.rmtree(source)

    work.mkdir()
    (work / "strategies.py").write_text(OWN_FILE)
    shutil.copy(ROOT / "examples" / "pd.csv", work)

    def arena(*words):
        return json.loads(run(scripts / "arena", *words, "--json", cwd=work))

    played = arena("tournament", "strategies.py", "always-defect", "--game", "pd.csv", "--turns", "10")
    assert played["payoff_matrix"]["mirror"]["always-defect"] == 0.9
    assert arena("solve", "pd.csv")["equilibria"][0]["payoffs"] == ["1", "1"]
    assert arena("hull", "pd.csv", "--plot", "hull.png")["minmax"] == ["1", "1"]
    assert (work / "hull.png").stat().st_size > 10_000
    place, score, exact = run(scripts / "python", "-c", SCRIPT, cwd=work).splitlines()
    assert Path(place).is_relative_to(home)
    assert (score, exact) == ("0.9", "1 1 1 1")
