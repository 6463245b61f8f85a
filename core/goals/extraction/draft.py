"""A detector read from a comment, before it has a number, a scope or a count."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from core.goals.goal import Lens, Severity
from core.rules.rule import Detection


class Draft(Struct, frozen=True):
    name: str
    detection: Detection
    replacement: str = ""  # in words
    rewrite: str | None = None
    imports: tuple[str, ...] = ()
    lens: Lens | None = None
    severity: Severity | None = None
    reads_comments: bool = False  # an instance in a code comment counts
    catalogued: bool = False
    dictated: bool = False  # a person gave the rewrite outright
    by: str = ""  # the model that wrote it


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[2] / f"data/{name}.toml").read_text("utf-8"))


@cache
def words(kind: str) -> frozenset[str]:
    return frozenset(data("idioms-words")[kind].split())


def holds(pattern: str, text: str) -> bool:
    """Whether a regular expression from the data files finds anything in a person's text."""
    return bool(pattern and _compiled(pattern).search(text))


@cache
def _compiled(pattern: str) -> Any:
    import re2

    return re2.compile(pattern)
