"""A `--help` in sections, for a command with many options. Typer's own panels need its rich output."""

from typing import Any

import typer


def help_in_sections(**titles: str) -> Any:
    """The option. Each keyword is the parameter with which a section begins."""

    def show(context: typer.Context, asked: bool) -> None:
        if not asked:
            return
        command, page = context.command, context.make_formatter()
        command.format_usage(context, page)
        command.format_help_text(context, page)
        sections: dict[str, list[Any]] = {}
        title = "Arguments"
        for parameter in command.params:
            title = titles.get(str(parameter.name), title)
            sections.setdefault(title, []).append(parameter.get_help_record(context))
        for title, records in sections.items():
            with page.section(title):
                page.write_dl(records)
        print(page.getvalue(), end="")
        raise typer.Exit

    return typer.Option("--help", help="Show this message and exit.", is_eager=True, callback=show)
