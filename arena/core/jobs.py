"""Independent runs, taken in short strides: between them Ctrl-C is heard, and work is saved."""

import contextlib
import time
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

from arena.core.arguments import Progress
from arena.core.arrays import Array
from arena.core.folders import Folder, FolderLike, claim

State = dict[str, Array]

ROUND_SECONDS = 0.2
SAVE_SECONDS = 2.0
_WORK_FOR_EACH_SAVE = 20


class Job(Protocol):
    """A run's state is arrays, of which `step` counts up to `steps`. It alone decides what follows."""

    @property
    def steps(self) -> int: ...

    def begin(self, repetition: int) -> State: ...

    def advance(self, repetition: int, state: State) -> None:
        """Take a stride. After the last, drop from the state whatever is not a result."""


@contextlib.contextmanager
def keeping(out: FolderLike | None, kind: str, spec: Mapping[str, Any]) -> Iterator[Folder | None]:
    """The folder for a study, if one is wanted. More repetitions extend it."""
    if out is None:
        yield None
        return
    with claim(out, kind, spec, may_differ=["repetitions"]) as folder:
        folder.note(spec=spec)
        yield folder


def run_all(
    job: Job,
    repetitions: int,
    workers: int,
    folder: Folder | None,
    progress: Progress | None,
    *,
    atomic: bool = False,
) -> list[State]:
    """The last state of each repetition. Neither `workers` nor an interruption changes it.

    On Ctrl-C or an error, what is finished is saved. A run that is cut in mid-stride falls back to
    its last save, unless the job is `atomic`: it changes a state only as a stride ends.
    """
    saved = _read(folder) if folder else {}
    done = {repetition: state for repetition, state in saved.items() if state["step"] == job.steps}
    waiting = deque((each, saved.get(each)) for each in range(repetitions) if each not in done)
    unsaved: dict[int, State] = {}
    in_hand: dict[int, State] = {}

    def work(deadline: float) -> None:
        while True:
            try:
                repetition, state = waiting.popleft()
            except IndexError:
                return
            state = in_hand[repetition] = state or job.begin(repetition)
            job.advance(repetition, state)
            while state["step"] < job.steps and time.monotonic() < deadline:
                job.advance(repetition, state)
            if state["step"] < job.steps:
                waiting.appendleft((repetition, state))
            else:
                done[repetition] = unsaved[repetition] = state
            del in_hand[repetition]
            if time.monotonic() >= deadline:
                return

    def rescue(failure: type[BaseException] | None, *_: object) -> None:
        if folder and failure:
            whole = {each: state for each, state in waiting if state} | (in_hand if atomic else {})
            torn = {each: state for each, state in _read(folder).items() if each in in_hand}
            _write(folder, unsaved, torn | whole)

    next_save = time.monotonic() + SAVE_SECONDS
    with contextlib.ExitStack() as stack:
        stack.push(rescue)  # once the threads have stopped
        threads = stack.enter_context(ThreadPoolExecutor(workers))
        while waiting:
            hands = min(workers, len(waiting))
            list((threads.map if hands > 1 else map)(work, [time.monotonic() + ROUND_SECONDS] * hands))
            running = {repetition: state for repetition, state in waiting if state}
            if folder and ((started := time.monotonic()) >= next_save or not waiting):
                _write(folder, unsaved, running)
                unsaved.clear()
                next_save = started + max(SAVE_SECONDS, _WORK_FOR_EACH_SAVE * (time.monotonic() - started))
            if progress:
                under_way = sum(int(state["step"]) for state in running.values()) / job.steps
                progress((repetitions - len(waiting) + under_way) / repetitions)
    return [done[repetition] for repetition in range(repetitions)]


def _write(folder: Folder, finished: dict[int, State], running: dict[int, State]) -> None:
    for piece, states in ((f"done-{min(finished, default=0)}", finished), ("running", running)):
        if states:
            arrays = {
                f"{run}-{name}": array for run, state in states.items() for name, array in state.items()
            }
            folder.write_piece(piece, arrays)
    if not running:
        folder.remove_piece("running")


def _read(folder: Folder) -> dict[int, State]:
    states: dict[int, State] = {}
    # A run that is both finished and in an older piece of running ones counts as finished.
    for piece in sorted(folder.pieces(), key=lambda piece: piece != "running"):
        found: dict[int, State] = {}
        for key, array in (folder.read_piece(piece) or {}).items():
            repetition, name = key.split("-")
            found.setdefault(int(repetition), {})[name] = array
        states |= found
    return states
