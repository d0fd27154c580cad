"""Agents that model their opponent: what the thinning schedule saves, and how well each one learns."""

import harness  # isort: skip

import sys
from pathlib import Path

import arena

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from support.opponents import AGENTS, draw_opponents, shares_closed

SEED = 2718


def timed(agent, count):
    """The shares of the gap closed against `count` random opponents, and the seconds a match."""
    opponents = draw_opponents(count, SEED)
    arena.Match(agent, "random", turns=30, seed=SEED).play()
    started = harness.cpu_time()
    shares = shares_closed(agent, opponents, SEED)
    return shares, (harness.cpu_time() - started) / count


def refitting():
    (thinned, ours), (eager, theirs) = timed("decision-tree", 2), timed("decision-tree(growth=1)", 2)
    harness.compare("decision-tree, a 2000-turn match", ours, "refitting every turn", theirs, target=30)
    harness.row(
        "the same matches, share of the gap closed without the luck of the draws",
        f"{thinned.expected:.1%}",
        f"refitting every turn {eager.expected:.1%}",
        f"{100 * (thinned.expected - eager.expected):+.1f} points",
        "within 2 points",
        thinned.expected >= eager.expected - 0.02,
    )


def learning():
    for agent, count, bar in [*((agent, 10, 0.85) for agent in AGENTS), ("q-learning", 100, 0.7)]:
        shares, seconds = timed(agent, count)
        harness.row(
            f"{agent}, share of the gap closed in turns 1001-2000",
            f"{harness.duration(seconds)} a match",
            f"{count} random opponents",
            f"{shares.played:.0%} ({shares.expected:.0%} without luck)",
            f"{bar:.0%}",
            shares.played >= bar,
        )


if __name__ == "__main__":
    harness.run(refitting, learning)
