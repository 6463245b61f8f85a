"""Writes the references for commands and configuration from the code that declares them."""

import json
from pathlib import Path

import click
import msgspec
from pydantic import SecretStr

from bot.cli import main
from bot.model_settings import ModelSettings
from bot.settings import Settings
from core.commands import COMMANDS, LocalOption
from core.config import config_keys
from core.config.section import Section

DOCS = Path(__file__).parents[2] / "docs"
WRITTEN = "<!-- Written by script/reference. Edit the code instead. -->"
COMMANDS_INTRO = """# Commands

In a comment, a command starts a line that is not quoted or code. It runs once and gets an answer.
An edited comment is never run. On the command line, `--json` prints only JSON, and the exit status
is 0 if all is well, 1 for failures or a refusal, and 2 for an error. For completion in bash, run
`eval "$(_ACIS_COMPLETE=bash_source acis)"`; zsh and fish have `zsh_source` and `fish_source`."""
CONFIGURATION_INTRO = """# Configuration

## A repository's settings

These go in `.github/acis.toml` on the default branch, and none is needed to start. On the command
line, `acis.local.toml` overrides that file, and the environment overrides both:
`ACIS_DECISIONS__THRESHOLD=80` sets `decisions.threshold`."""
AGENT = [
    ("`ACIS_AGENT_COMMAND`", "", "A coding agent that [fixes goals](remediation.md)."),
    ("`ACIS_AGENT_ENV`", "", "The names of the variables that it gets, separated by commas."),
]


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |" for line in lines)


def shown(default):
    if isinstance(default, SecretStr) or default in (None, "", (), {}, [], msgspec.NODEFAULT):
        return ""
    plain = str(default) if isinstance(default, Path) else msgspec.to_builtins(default)
    return f"`{json.dumps(plain)}`"


def command_section(name):
    declared, cli = COMMANDS.get(name), main.commands.get(name)
    context = click.Context(cli or main)
    spellings = []
    if declared and "comment" in declared.doors:
        arguments = [it for it in declared.params if isinstance(it, click.Argument)]
        words = [declared.spelling, *(it.make_metavar(context) for it in arguments)]
        spellings.append(f"`{' '.join(words)}`, with {declared.who.name.lower()} access")
    if cli:
        spellings.append(f"`{' '.join(['acis', name, *cli.collect_usage_pieces(context)[1:]])}`")
    options = [
        [f"`{record[0]}`", record[1] + " (Command line only.)" * (local and len(spellings) > 1)]
        for param in (declared or cli).params
        if isinstance(param, click.Option) and param.name != "as_json"
        for record, local in [(param.get_help_record(context), isinstance(param, LocalOption))]
        if record
    ]
    about = declared.help if declared else click.unstyle(cli.help).strip()
    parts = [f"## {name}", "; or ".join(spellings) + ".", about.replace("\b\n", "")]
    return "\n\n".join([*parts, table(["Option", "Meaning"], options)] if options else parts)


def repository_settings():
    rows = [
        [f"`{key}`", shown(field.default), field.type.__metadata__[0].description]
        for key, field in config_keys().items()
        if not isinstance(field.default, Section)
    ]
    return table(["Key", "Default", "Meaning"], rows)


def operator_settings():
    rows = [
        [f"`ACIS_{name.upper()}`", "" if it.is_required() else shown(it.default), it.description]
        for name, it in (Settings.model_fields | ModelSettings.model_fields).items()
    ]
    return table(["Variable", "Default", "Meaning"], rows + AGENT)


def pages():
    commands = map(command_section, sorted(COMMANDS.keys() | main.commands.keys()))
    operator = "## The operator's settings\n\nFrom the environment, or for the App, from `.env`."
    configuration = [CONFIGURATION_INTRO, repository_settings(), operator, operator_settings()]
    return {
        "commands.md": "\n\n".join([WRITTEN, COMMANDS_INTRO, *commands]) + "\n",
        "configuration.md": "\n\n".join([WRITTEN, *configuration]) + "\n",
    }


if __name__ == "__main__":
    for name, page in pages().items():
        (DOCS / name).write_text(page)
