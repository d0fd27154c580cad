"""Following `rates.derivative` through time.

The method is Dormand and Prince's of order 8 (Hairer, Nørsett and Wanner 1993), with scipy's
coefficients. Its loop is compiled, since scipy's calls back into Python for every derivative. Where
the equation turns stiff, as on a long stay near a rest point, scipy's LSODA takes over.
"""

import functools
import warnings
from typing import Any

import numpy as np

from arena.core.arrays import Floats
from arena.core.errors import SolverError
from arena.jit import small_jobs
from arena.jit.kernels import helper, uncounted_kernel
from arena.tournaments.evolution.rates import derivative, interpreted_seconds

TOLERANCE = 1e-10
# Rows of the tableau: the stages, of which `_END` is the step's result; two errors; the interpolant's terms.
_END, _STAGES, _ERRORS, _TERMS, _ROWS = 12, 16, 16, 18, 25
_FIRST_STEP, _FIRST_STRIDE = 0.1, 40
# Steps are held back by stability, and not by accuracy, once the fastest rate times the step is near 6.
_STIFF_RATE, _STIFF_STEPS, _STEPS_WORTH_LSODA = 4.0, 15, 300
_MOST_STEPS = 2**31 - 1


def integrate(model: Any, start: Floats, times: Floats, floor: float, longest: int) -> Floats:
    """[time, coordinate], to a relative error of `TOLERANCE` a step or an absolute one of `floor`.

    Ctrl-C is heard after each stride, of up to `longest` steps.
    """
    path, point = np.empty((len(times), len(start))), start.copy()
    work = _tableau(), np.empty((_STAGES, len(start))), np.empty((_ROWS, len(start)))
    path[0], place, stride = start, (0.0, _FIRST_STEP, 1, 0), _FIRST_STRIDE
    while place[2] < len(times):
        seconds = 16 * stride * (interpreted_seconds(model) + 5e-6 * len(start))
        place, stiff = small_jobs.run(
            _steps, model, work, point, floor, (times, path), place, stride, seconds=seconds
        )
        stride = min(2 * stride, longest)
        if stiff:
            time, _, sample, _ = place
            path[sample:] = _lsoda(model, point, np.r_[time, times[sample:]], floor)[1:]
            break
    return path


@functools.cache
def _tableau() -> Floats:
    """[row, stage]: the weights of the stages' derivatives."""
    from scipy.integrate import DOP853

    method: Any = DOP853
    listed = [*method.A, method.B, *method.A_EXTRA, method.E5, method.E3]
    rows = np.array([np.pad(row, (0, _STAGES - len(row))) for row in listed])
    whole, (first, last) = rows[_END], np.eye(_STAGES)[[0, _END]]
    return np.vstack([rows, whole, first - whole, 2 * whole - first - last, method.D])


def _lsoda(model: Any, start: Floats, times: Floats, floor: float) -> Floats:
    from scipy.integrate import ODEintWarning, odeint

    rates = np.empty(len(start))

    def slope(point: Floats, time: float) -> Floats:
        derivative(point, model, rates)
        return rates

    with warnings.catch_warnings(action="error", category=ODEintWarning):
        try:
            return odeint(slope, start, times, rtol=TOLERANCE, atol=floor, mxstep=_MOST_STEPS)
        except ODEintWarning as failure:
            raise SolverError(
                f"the integration failed ({str(failure).partition('.')[0]}); lower the selection or the time"
            ) from None


@helper
def _fill(model: Any, work: Any, point: Floats, step: float) -> None:
    """Each row's sum of slopes. A stage's is added to the point, and the slope there is taken."""
    tableau, slopes, sums = work
    for row in range(1, _ROWS):
        for own in range(len(point)):
            sums[row, own] = 0.0
        for stage in range(min(row, _STAGES)):
            weight = step * tableau[row, stage]
            if weight != 0:
                for own in range(len(point)):
                    sums[row, own] += weight * slopes[stage, own]
        if row < _STAGES:
            for own in range(len(point)):
                sums[row, own] += point[own]
            derivative(sums[row], model, slopes[row])


@helper
def _judge(work: Any, point: Floats, floor: float) -> tuple[float, float]:
    """The step's error over the tolerance, and the fastest rate, from the two stages at its end."""
    _, slopes, sums = work
    fine = coarse = apart = turned = 0.0
    for own in range(len(point)):
        scale = 1 / (floor + TOLERANCE * max(abs(point[own]), abs(sums[_END, own])))
        fine += (sums[_ERRORS, own] * scale) ** 2
        coarse += (sums[_ERRORS + 1, own] * scale) ** 2
        apart += ((sums[_END, own] - sums[_END - 1, own]) * scale) ** 2
        turned += ((slopes[_END, own] - slopes[_END - 1, own]) * scale) ** 2
    return fine / np.sqrt((fine + 0.01 * coarse) * len(point) + 1e-300), np.sqrt(turned / apart)


@helper
def _interpolate(sums: Floats, point: Floats, share: float, found: Floats) -> None:
    for own in range(len(point)):
        total = 0.0
        for term in range(_ROWS - 1, _TERMS - 1, -1):
            total = (total + sums[term, own]) * (1 - share if (term - _TERMS) % 2 else share)
        found[own] = point[own] + total


@uncounted_kernel
def _steps(model: Any, work: Any, point: Floats, floor: float, log: Any, place: Any, stride: int) -> Any:
    """Move `point` and fill the path. Returns the new `place`, and whether LSODA should go on from there."""
    (_, slopes, sums), (times, path), (time, step, sample, held_back) = work, log, place
    derivative(point, model, slopes[0])
    for _ in range(stride):
        left = times[-1] - time
        step = min(step, left)
        if time + step == time or (
            held_back > _STIFF_STEPS and left > step * (_STEPS_WORTH_LSODA + len(point))
        ):
            return (time, step, sample, held_back), True
        _fill(model, work, point, step)
        error, rate = _judge(work, point, floor)
        if error <= 1:
            held_back = held_back + 1 if step * rate > _STIFF_RATE else max(held_back - 1, 0)
            while sample < len(times) and times[sample] - time <= step:
                _interpolate(sums, point, (times[sample] - time) / step, path[sample])
                sample += 1
            if sample == len(times):
                break
            time += step
            for own in range(len(point)):
                point[own], slopes[0, own] = sums[_END, own], slopes[_END, own]
        step *= min(0.9 * error**-0.125, 10.0) if error < 1e5 else 0.2
    return (time, step, sample, held_back), False
