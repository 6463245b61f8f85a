"""The bot's words. Messages live in `templates/*.toml`, and what fills them stays text."""

import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Template

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])|^[#=]|^[-+](?=[ -]|$)")
# A backslash does not stop GitHub from seeing a mention, a reference or a slash command.
_ACTIVE = re.compile(r"(?<=@)(?=\w)|(?<=#)(?=\d)|^(?=/)|(?<=:)(?=//)")
_LOGIN = re.compile(r"[A-Za-z0-9][\w-]*(/[\w.-]+)?")


class Text:
    """A message, rendered when it is read: `str(text)` is Markdown, `text.plain` is not escaped."""

    def __init__(self, render: Callable[[bool], str]) -> None:
        self.render = render

    def __str__(self) -> str:
        return self.render(True)

    def __repr__(self) -> str:
        return f"Text({self.plain!r})"

    def __reduce__(self) -> tuple[Callable[[str, str], "Text"], tuple[str, str]]:
        """It crosses to another process rendered."""
        return _rendered, (str(self), self.plain)

    @property
    def plain(self) -> str:
        return self.render(False)


def say(key: str, /, **values: Any) -> Text:
    """The message `file.name`: the Jinja template `name` in `templates/file.toml`.

    Every value is escaped and put on one line, unless it is a Text or goes through one of the
    filters `code`, `block`, `quote`, `mention`, `link` and `table`.
    """
    return Text(lambda markdown: _template(key, markdown).render(values).strip())


def verbatim(markdown: str) -> Text:
    """Markdown that is already safe, because the bot wrote it."""
    return Text(lambda _: markdown)


def joined(parts: Iterable[object], separator: str = "\n\n") -> Text:
    kept = list(parts)
    return Text(lambda markdown: separator.join(_inline(markdown, part) for part in kept))


def code(value: object) -> Text:
    line = _one_line(value)
    fence = _fence(line, 1)
    pad = " " if "`" in line else ""
    return verbatim(f"{fence}{pad}{line}{pad}{fence}" if line else "")


def block(value: object, language: str = "") -> Text:
    body = _CONTROL.sub("", str(value)).rstrip("\n")
    fence = _fence(body, 3)
    return verbatim(f"{fence}{language}\n{body}\n{fence}")


def prose(line: str) -> Text:
    """Its code spans stay code, and all else becomes text."""
    pieces = re.split(r"(?<!`)(`{1,9})(?!`)(\s*+\S.{0,2000}?)(?<!`)\1(?!`)", line.strip())
    return joined((code(it) if n % 3 else it for n, it in enumerate(pieces) if n % 3 != 1), "")


def quote(value: object) -> Text:
    lines = (joined([verbatim("> "), prose(line)], "") for line in str(value).splitlines())
    return joined(lines, "\n")


def mention(login: str) -> Text:
    name = login.removeprefix("@")
    return verbatim(f"@{name}") if _LOGIN.fullmatch(name) else code(name)


def link(label: object, target: str | None) -> Text:
    safe = re.sub(r"[\s()<>\\\"]", lambda char: f"%{ord(char[0]):02X}", target or "")
    linkable = bool(re.match(r"https?://|[^:]+$", safe))
    return Text(
        lambda markdown: (
            f"[{_inline(True, label)}]({safe})"
            if markdown and linkable
            else _inline(markdown, label)
        )
    )


def table(rows: Iterable[Sequence[object]], *header: str) -> Text:
    kept = [header, *rows]

    def render(markdown: bool) -> str:
        cells = [[_inline(markdown, cell) for cell in row] for row in kept]
        if markdown:
            cells.insert(1, ["---"] * len(header))
            piped = ([re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in row] for row in cells)
            return "\n".join(f"| {' | '.join(row)} |" for row in piped)
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)

    return Text(render)


def _rendered(as_markdown: str, plain: str) -> Text:
    return Text(lambda markdown: as_markdown if markdown else plain)


def _one_line(value: object) -> str:
    return " ".join(_CONTROL.sub(" ", str(value)).split())


def _fence(content: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", content))])


def _inline(markdown: bool, value: object) -> str:
    if isinstance(value, Text):
        return value.render(markdown)
    given = "" if value is None else str(value)
    line = _one_line(given)
    safe = _ACTIVE.sub("\u200b", _MARKUP.sub(r"\\\g<0>", line)) if markdown else line
    # A space at either end stays, for templates such as `{{ " and more" if more }}`.
    return " " * given.startswith(" ") + safe + " " * bool(line and given.endswith(" "))


@cache
def _messages(file: str) -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / f"templates/{file}.toml").read_text("utf-8"))


@cache
def _template(key: str, markdown: bool) -> "Template":
    import jinja2  # 30 ms that `--json` and `--help` never need

    environment = jinja2.Environment(
        finalize=partial(_inline, markdown),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        f.__name__: f for f in (code, block, prose, quote, mention, link, table)
    }
    environment.filters["join"] = joined
    file, name = key.split(".")
    return environment.from_string(_messages(file)[name])
