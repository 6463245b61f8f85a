"""Declaring a command, once, for comments, the CLI, the help and the reference."""

from collections.abc import Callable, Sequence
from datetime import datetime
from inspect import cleandoc
from typing import Any, Literal

import click
from msgspec import Struct

from core.errors import Invalid
from core.facts import Access, Comment, ReviewComment
from core.plan import Plan
from core.snapshot import Snapshot
from core.text import say

Door = Literal["comment", "cli"]


class Request(Struct, frozen=True, kw_only=True):
    """Someone asked for something, in a comment, with a label or on the command line."""

    command: str
    words: tuple[str, ...]
    actor: str
    at: datetime
    cause: str  # `comment-12`, `label-…` or `cli`; a history names it
    trigger: Literal["comment", "label", "cli"]
    text: str = ""  # the lines of the comment between this command and the next
    comment: Comment | None = None

    @property
    def reply_to(self) -> int | None:
        """The review thread in which it was asked."""
        if isinstance(self.comment, ReviewComment):
            return self.comment.reply_to or self.comment.id
        return None


class LocalOption(click.Option):
    """An option that only the CLI has. Use it for anything that touches the caller's machine."""


class Command(Struct, frozen=True):
    name: str
    run: Callable[..., Plan]
    params: Sequence[click.Parameter]
    half: str | None
    who: Access
    also: Callable[[Snapshot, Request], bool] | None
    doors: tuple[Door, ...]
    bare: bool
    attested: bool

    @property
    def help(self) -> str:
        return cleandoc(self.run.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.help.partition("\n")[0]

    @property
    def spelling(self) -> str:
        return f"/{self.name}" if self.bare else f"/acis {self.name}"

    @property
    def usage(self) -> str:
        shared = (param for param in self.params if not isinstance(param, LocalOption))
        shown = (param for param in shared if not getattr(param, "hidden", False))
        return " ".join([self.spelling, *map(_usage, shown)])

    def parse(self, words: Sequence[str]) -> dict[str, Any]:
        """The arguments in a comment's words. A local option is unknown there, and so unset."""
        local = [param for param in self.params if isinstance(param, LocalOption)]
        shared = [param for param in self.params if param not in local]
        in_words = [param.name for param in shared] == ["name", "reason"]
        if (
            in_words
            and words[2:]
            and not any(word.startswith("-") for word in (*words[:2], words[-1]))
        ):
            words = ["--", *words]  # a reason may name a flag
        try:
            given = _parser(self.name, shared).make_context(self.name, list(words)).params
        except click.UsageError as error:
            cause = error.format_message()
            raise Invalid(say("engine.bad_usage", cause=cause, usage=self.usage)) from None
        return _parser(self.name, local).make_context(self.name, []).params | given


COMMANDS: dict[str, Command] = {}
_CONTEXT = click.Context(click.Command(None))


def command(
    name: str,
    *params: click.Parameter,
    half: str | None = None,
    who: Access = Access.WRITE,
    also: Callable[[Snapshot, Request], bool] | None = None,
    doors: tuple[Door, ...] = ("comment", "cli"),
    bare: bool = False,
    attested: bool = False,
) -> Callable[[Callable[..., Plan]], Callable[..., Plan]]:
    """Declares `function(snapshot, request, **arguments) -> Plan`. Its docstring is its help.

    It answers with a Say, or raises a Refusal. The CLI adds `--json`.

    half: the half whose `mode` it obeys.
    who, also: the access that it needs, and who may use it without.
    bare: it is typed as `/name`, without `/acis`.
    attested: who gave it matters, so with a ledger branch the CLI prints the comment to post.
    """

    def declare(run: Callable[..., Plan]) -> Callable[..., Plan]:
        COMMANDS[name] = Command(name, run, params, half, who, also, doors, bare, attested)
        return run

    return declare


def _parser(name: str, params: list[Any]) -> click.Command:
    return click.Command(name, params=params, add_help_option=False)


def _usage(param: click.Parameter) -> str:
    value = param.make_metavar(_CONTEXT)
    if not isinstance(param, click.Option):
        return value
    typed = param.opts[0] if param.is_flag else f"{param.opts[0]} {value}"
    return typed if param.required else f"[{typed}]"
