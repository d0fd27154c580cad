"""MIMIC and the genetic algorithm against mlrose, on four peaks."""

import harness

# isort: split
import functools

import mlrose_ky as mlrose

from arena import learners

SEEDS = range(1, 11)


def peer_run(algorithm, length, seed):
    """mlrose's best fitness, and the time at which it first had it."""
    problem = mlrose.DiscreteOpt(length, mlrose.FourPeaks(t_pct=0.1))
    problem.set_mimic_fast_mode(True)
    started, best = harness.cpu_time(), (0, 0)

    def watch(fitness, **_):
        nonlocal best
        if fitness > best[0]:
            best = fitness, harness.cpu_time() - started
        return True

    algorithm(
        problem,
        max_attempts=30,
        max_iters=400,
        random_state=seed,
        state_fitness_callback=watch,
        callback_user_info={},
    )
    return best


def time_to_reach(method, length, target, seed):
    """Runs that fall short are restarted, and their time counts."""
    objective, started = functools.partial(learners.four_peaks, threshold=length // 10), harness.cpu_time()
    for attempt in range(1000):
        found = learners.maximise(
            objective,
            learners.Space.bits(length),
            method,
            generations=3 * length,
            target=target,
            seed=1000 * seed + attempt,
        )
        if found.fitness >= target:
            return harness.cpu_time() - started
    raise AssertionError(f"{method} never reached {target}")


def four_peaks():
    for method, algorithm in (("genetic", mlrose.genetic_alg), ("mimic", mlrose.mimic)):
        # Both are timed warm: this loads our kernels, and whatever mlrose imports late.
        learners.maximise(lambda bits: bits.sum(axis=1), learners.Space.bits(10), method, generations=3)
        peer_run(algorithm, 10, 0)
        for length in (40, 100):
            runs = [peer_run(algorithm, length, seed) for seed in SEEDS]
            ours = sum(
                time_to_reach(method, length, target, seed)
                for seed, (target, _) in zip(SEEDS, runs, strict=True)
            )
            theirs = sum(seconds for _, seconds in runs)
            work = f"{method}, four peaks on {length} bits: time to the peer's best fitness"
            harness.compare(work, ours / len(runs), "mlrose", theirs / len(runs), target=20)


if __name__ == "__main__":
    harness.run(four_peaks)
