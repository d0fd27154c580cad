"""Tells what a user typed from a command's defaults."""

from typing import Any

import typer


def options_given(context: typer.Context) -> dict[str, Any]:
    sources = {key: context.get_parameter_source(key) for key in context.params}
    return {
        key: context.params[key] for key, source in sources.items() if source and source.name != "DEFAULT"
    }
