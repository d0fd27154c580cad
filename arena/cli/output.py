"""What commands print: tables and sentences for people, or one JSON value for programs."""

import contextlib
import dataclasses
import json
import math
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from arena.core.display import decimals_for

PATIENCE_SECONDS = 0.5


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)


def say(text: str = "") -> None:
    try:
        print(printable(text), flush=True)
    except BrokenPipeError:
        # A reader such as `head` has seen enough, but the command may still have files to save.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say_saved(path: object) -> None:
    print(f"Saved {printable(str(path))}", file=sys.stderr)


def say_interpreted(reasons: Mapping[str, str]) -> None:
    for name, reason in reasons.items():
        say(f"{name} ran in the interpreter: {reason}.")


def number_format(values: Iterable[float]) -> Callable[[float], str]:
    """Formats numbers like `values` alike: three decimals, or more if they are small. NaN is blank."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=1) or 1
    form = f".{decimals_for(largest)}f" if 1e-6 < largest < 1e12 else ".4g"
    return lambda value: "" if math.isnan(value) else format(value, form)


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, left: Sequence[int] = (0,)
) -> None:
    """A table whose columns are right-aligned, except those in `left`."""
    from rich.cells import cell_len

    cells = [[printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    total = sum(widths) + 3 * (len(widths) - 1)
    # Rich takes a quarter of a millisecond for each cell, so it only folds what is too wide and can be folded.
    if sys.stdout.isatty() and 8 * len(widths) < shutil.get_terminal_size().columns < total:
        _print_folded(cells, left)
        return

    def padded(cell: str, index: int) -> str:
        gap = " " * (widths[index] - cell_len(cell))
        return cell + gap if index in left else gap + cell

    first, *rest = ("   ".join(map(padded, row, range(len(row)), strict=True)).rstrip() for row in cells)
    say("\n".join([first, "─" * total, *rest]))


def _print_folded(cells: list[list[str]], left: Sequence[int]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, title in enumerate(cells[0]):
        table.add_column(title, justify="left" if index in left else "right", overflow="fold")
    for row in cells[1:]:
        table.add_row(*row)
    Console(markup=False, highlight=False, emoji=False).print(table)


def print_json(value: object) -> None:
    say(json.dumps(plain(value), indent=2, allow_nan=False))


def plain(value: Any) -> Any:
    """`value` in JSON's types: fractions as text, DataFrames as rows, and what is not finite as null."""
    if isinstance(value, Fraction):
        return str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "columns"):
        return plain(value.to_dict(orient="records"))
    return plain(value.tolist()) if hasattr(value, "tolist") else value


def save_figure(result: object, path: Path | None, **options: Any) -> None:
    if path is not None:
        from arena.plots.dispatch import save_plot

        save_plot(result, path, **options)
        say_saved(path)


@contextlib.contextmanager
def working(description: str, out: object = None) -> Iterator[Callable[[float], None]]:
    """Run the work of a command. Yields a function to call with the share done, from 0 to 1.

    A bar appears on a terminal once the work proves long. What strategies print meanwhile goes to
    standard error, so that it cannot spoil JSON. `out` is the folder that keeps the work.
    """
    started = time.monotonic()
    bar: Any = None
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))

        def report(share: float) -> None:
            nonlocal bar
            if bar is None and time.monotonic() - started > PATIENCE_SECONDS and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
                bar.add_task(description, total=1)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=share)

        try:
            yield report
        except KeyboardInterrupt:
            if out is not None:
                print(f"Stopped. The same command resumes from {printable(str(out))}", file=sys.stderr)
            raise
