"""The entry point: gathers the commands, and turns bad input into a message and exit code 2."""

import atexit
import gc
import io
import logging
import pkgutil
import sys
from importlib import import_module

import typer

from arena.cli import commands
from arena.core.errors import ArenaError


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Run tournaments, solve games and draw payoff hulls.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(lambda: None)
    for found in pkgutil.iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{found.name}").command
        # Left to itself, the list of commands would cut each summary off at the end of its line.
        app.command(found.name, short_help=command.__doc__.partition("\n")[0])(command)
    return app


def main() -> None:
    # Imports make most of a command's objects. Searching them for cycles would take a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if sys.stderr.isatty():
        logging.basicConfig(format="%(message)s")
        logging.getLogger("arena").setLevel(logging.INFO)
    run(sys.argv[1:])


def run(words: list[str]) -> None:
    # An inline game may start with a minus sign, which would pass for an option.
    words = [
        f" {word}"
        if word[:1] == "-" and word[1:2] in set("0123456789.") and ("," in word or " " in word)
        else word
        for word in words
    ]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a label need not fit the terminal's encoding
    try:
        build_app()(words, prog_name="arena")
    except (ArenaError, OSError) as error:
        from arena.cli.output import printable

        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
