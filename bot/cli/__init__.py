"""The `acis` command. A command imports what is slow to load only when it runs."""

import click

import core.engine  # noqa: F401  (declares the commands)
from bot.cli import local, servers
from core.commands import COMMANDS
from core.errors import nearest


class Acis(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and args[0] not in self.commands and args[0][:1] != "-":
            meant = nearest(args[0], self.commands)
            ctx.fail(
                f"There is no command {args[0]!r}." + (f" Did you mean {meant!r}?" * bool(meant))
            )
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Decisions": [], "Goals": []}
        for name, command in sorted(self.commands.items()):
            half = COMMANDS[name].half if name in COMMANDS else None
            title = "Running the bot" if command in servers.COMMANDS else (half or "both").title()
            groups.setdefault(title, []).append((name, command.get_short_help_str(200)))
        for title, rows in filter(lambda group: group[1], groups.items()):
            with formatter.section(title):
                formatter.write_dl(rows)


@click.group(
    "acis",
    cls=Acis,
    commands=[*local.commands(), *servers.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="acis-bot")
def main() -> None:
    """Make what a team agrees in review stay true.

    Exit status: 0 fine, 1 failures or a refusal, 2 error.
    """
