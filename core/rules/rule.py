"""A rule: what to find, where, and who said so. Goals, decisions and manifests all yield these."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from core.snapshot import Snapshot


class Detection(Struct, frozen=True, omit_defaults=True):
    pattern: str = ""
    engine: Literal["regex", "ast-grep"] = "regex"
    language: str | None = None
    example: str | None = None
    pattern_description: str = ""
    search_paths: tuple[str, ...] = ()
    file_types: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()


class Exceptions(Struct, frozen=True, omit_defaults=True):
    in_tests: bool = False
    in_mocks: bool = False
    in_comments: bool = False
    patterns: tuple[str, ...] = ()


class Origin(Struct, frozen=True):
    path: str  # the file that defines the rule
    said: str  # the review comment or the decision, to quote
    by: str = ""
    url: str = ""


class Rule(Struct, frozen=True):
    id: str
    detection: Detection
    origin: Origin
    exceptions: Exceptions = Exceptions()
    blocks: bool = True  # otherwise it only advises
    ignorable: bool = True  # by an `acis-ignore` comment


class Instance(Struct, frozen=True):
    path: str
    line: int
    end_line: int
    text: str  # its whole lines


RuleSource = Callable[[Snapshot], Iterable[Rule]]
_SOURCES: list[RuleSource] = []


def rule_source(source: RuleSource) -> RuleSource:
    """Declares where rules come from, so that neither half has to import the other."""
    _SOURCES.append(source)
    return source


def rules_in_force(snapshot: Snapshot) -> list[Rule]:
    """Every rule that blocks or advises on all pull requests."""
    return [rule for source in _SOURCES for rule in source(snapshot)]
