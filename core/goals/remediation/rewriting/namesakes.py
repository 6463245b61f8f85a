"""Names that are spelt as the pattern spells them, and mean something else where they stand."""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

from core.goals.extraction.vocabulary import words
from core.rules.bindings import Defined, Imported, defined, imported, reach_of, scope_of
from core.rules.rule import Detection
from core.rules.source import Source, Span
from core.rules.syntax import SCRIPT, find, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_LOADING = r"(__import\w+\()?(require|await import)\("
Meaning = Literal["standard", "foreign", "own"]


class Reach(NamedTuple):
    start: int
    end: int
    is_class: bool = False


def namesakes(source: Source, detection: Detection, wanted: list[Imported]) -> Iterator[int]:
    """Where each starts."""
    pattern = re.sub(r"\\\w", " ", f"{detection.pattern} {detection.rule}")
    imports = imported(source)
    for name in set(re.findall(r"(?<![\w.$])[A-Za-z_]\w*", pattern)):
        importing = [one for one in imports if one.name == name]
        if not importing and not _is_known(source, name):
            continue
        meanings = _meanings(source, name, importing, wanted)
        waiting, entered = sorted(meanings, key=lambda it: (-it.start, it.end)), list[Reach]()
        for use in find(source, ["identifier"], regex=f"^{name}$") if meanings else ():
            at = span(use)[0]
            while waiting and waiting[-1].start <= at:
                entered.append(waiting.pop())
            entered = [reach for reach in entered if at < reach.end]
            seen = [meanings[it] for it in entered if not it.is_class or _is_right_in(it, use)]
            if seen and seen[-1] != {"standard"} and _is_another(source, use, seen):
                yield at


def _meanings(
    source: Source, name: str, importing: list[Imported], wanted: list[Imported]
) -> dict[Reach, set[Meaning]]:
    """What shares a `try` or an `if` with the standard import is a fallback for it."""
    bound: list[tuple[SgNode, Meaning]] = [
        (one.statement, "foreign" if _is_foreign(one, wanted) else "standard") for one in importing
    ]
    homes = "|".join([name.lower(), *sorted(words("stand_ins"))])
    loaded = re.search(rf"\b{name} = {_LOADING}.(node:)?({homes})[/'\"]", source.plain)
    bound += [(one.node, "own") for one in defined(source, name) if _is_own(one, bool(loaded))]
    placed = [(_reach(source, node), _choice(node), it) for node, it in bound]
    tried = {(reach, choice) for reach, choice, it in placed if choice and it == "standard"}
    meanings = defaultdict(set)
    for reach, choice, meaning in placed:
        meanings[reach].add("standard" if (reach, choice) in tried else meaning)
    return meanings


def _is_another(source: Source, use: "SgNode", seen: list[set[Meaning]]) -> bool:
    """Of the team's own names, only one that hides an import can be told."""
    name, parent = use.text(), use.parent() or use
    parts = map(parent.field, ("object", "operand", "function", "constructor"))
    if not any(part and span(part) == span(use) for part in parts):
        return False
    member = parent.field("attribute") or parent.field("property")
    if _is_standard(source, name, member.text() if member else ""):
        return True
    hidden = set().union(*seen[:-1]) - {"own"}
    return "own" in seen[-1] and bool(hidden - {"standard"} if _is_known(source, name) else hidden)


def _is_known(source: Source, name: str) -> bool:
    if source.language == "python":
        return name in words("standard_python") or hasattr(builtins, name)
    names = (one.partition(".")[0] for one in words("standard_script"))
    return source.language in SCRIPT and name in names


def _is_standard(source: Source, name: str, member: str) -> bool:
    """Without a member, it is called. `socket.send` and `input.strip` are not standard."""
    if source.language != "python":
        spelt = {f"{name}.", f"{name}.{member}"} if member and name[0].islower() else {name}
        return source.language in SCRIPT and not spelt.isdisjoint(words("standard_script"))
    if member and name in words("standard_python"):
        return hasattr(import_module(name), member)
    return hasattr(builtins, name) and (not member or hasattr(getattr(builtins, name), member))


def _is_foreign(one: Imported, wanted: list[Imported]) -> bool:
    same = re.split("[./]", one.written)[0] == one.name.lower() or one.written in words("stand_ins")
    return not same and not any(map(one.same_as, wanted))


def _is_own(one: Defined, loaded: bool) -> bool:
    """Not `fs = require("fs").promises`, `console = window.console` or `declare const process`."""
    text = one.node.text()
    same = rf"\S+ = (None$|(window|global|globalThis)\.{one.name}$|{_LOADING})"
    if re.match(same, text) and (loaded or "(" not in text):
        return False
    ambient = any(up.kind() == "ambient_declaration" for up in one.node.ancestors())
    return not ambient and not (loaded and text == one.name)


def _reach(source: Source, binding: "SgNode") -> Reach:
    """Go's `path := path.Join(a, b)` calls the package."""
    scope = reach_of(source, binding)
    start, end = span(scope) if scope else (-1, len(source.plain))
    if source.language == "go" and scope:
        start = span(binding)[1]
    return Reach(start, end, scope is not None and "class" in scope.kind())


def _is_right_in(reach: Reach, use: "SgNode") -> bool:
    """What a class binds is out of its methods' reach."""
    return span(scope_of(use.ancestors()) or use)[0] == reach.start


def _choice(binding: "SgNode") -> Span | None:
    kinds = ("try_statement", "if_statement")
    return next((span(up) for up in binding.ancestors() if up.kind() in kinds), None)
