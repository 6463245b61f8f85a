"""Showing answers: formatted for a person, plain for a pipe, or as one JSON value."""

import sys

import click
import msgspec

from core.plan import Say
from core.text import Text


class Terminal:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.answers: list[Say] = []

    def show(self, said: Say) -> None:
        for path, content in said.files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self.answers.append(said)
        failed_without_data = said.status and said.data is None
        if not self.as_json or failed_without_data:
            _print(said.text, err=self.as_json or bool(failed_without_data and said.status > 1))

    def progress(self, line: Text) -> None:
        click.echo(line.plain, err=True)

    def finish(self) -> int:
        """The exit status."""
        status = max((said.status for said in self.answers), default=0)
        if self.as_json:
            data = [said.data for said in self.answers if said.data is not None] or [
                {"error" if status else "message": "\n".join(s.text.plain for s in self.answers)}
            ]
            encoder = msgspec.json.Encoder(enc_hook=_plain, decimal_format="number")
            click.echo(msgspec.json.format(encoder.encode(data[-1])))
        return status


def _plain(value: object) -> str:
    return value.plain if isinstance(value, Text) else str(value)


def _print(text: Text, err: bool) -> None:
    if not (sys.stderr if err else sys.stdout).isatty():
        if plain := text.plain:
            click.echo(plain, err=err)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    # Rich drops HTML, and a script may be watching the terminal for a promise.
    markdown = str(text).replace("<promise>", r"\<promise>").replace("</promise>", r"\</promise>")
    Console(stderr=err).print(Markdown(markdown.replace("\u200b", "")))
