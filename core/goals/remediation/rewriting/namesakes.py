"""Names that are spelt as the pattern spells them, and mean something else where they stand."""

import builtins
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from core.goals.extraction.vocabulary import words
from core.rules.bindings import Defined, Imported, defined, imported, scope_of
from core.rules.rule import Detection
from core.rules.source import Source, Span
from core.rules.syntax import SCRIPT, find, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_OWNER_OR_CALLEE = ("object", "operand", "function", "constructor")
_ALSO_VARIABLES = {"calendar", "email", "html", "platform"}
_SCRIPT_NAMES = re.compile(
    "Array|BigInt|Boolean|Buffer|Date|Error|Function|Intl|JSON|Map|Math|Number|Object|Promise"
    "|Reflect|RegExp|Set|String|Symbol|URL|console|crypto|document|globalThis|history|location"
    "|navigator|process|window|(local|session)Storage|alert|atob|btoa|confirm|eval|fetch|prompt"
    "|(un)?escape|is(Finite|NaN)|parse(Float|Int)|(clear|set)(Interval|Timeout)|structuredClone"
    "|(de|en)codeURI(Component)?|assert|child_process|fs|https?|os|path|querystring|util|zlib"
)


def namesakes(source: Source, detection: Detection, wanted: list[Imported]) -> Iterator[int]:
    """Where each starts. Of the team's own names, only one that hides an import can be told."""
    pattern = re.sub(r"\\\w", " ", f"{detection.pattern} {detection.rule}")
    imports = imported(source)
    for name in set(re.findall(r"(?<![\w.$])[A-Za-z_]\w*", pattern)):
        importing = [one for one in imports if one.name == name]
        defining = [one for one in defined(source, name) if not _stands_for_the_original(one)]
        uses = find(source, ["identifier"], regex=f"^{name}$") if importing or defining else []
        for use in filter(_is_owner_or_callee, uses):
            outer = [(_reach(source, scope_of(it.statement.ancestors())), it) for it in importing]
            outer = [(reach, one) for reach, one in outer if reach[0] <= span(use)[0] < reach[1]]
            nearest = max((reach[0] for reach, _ in outer), default=-1)
            foreign = any(_is_foreign(one, wanted) for reach, one in outer if reach[0] == nearest)
            hidden = any(_hides(source, one, span(use)[0], nearest) for one in defining)
            if (hidden and outer) or ((hidden or foreign) and _is_the_languages(source, use)):
                yield span(use)[0]


def _is_owner_or_callee(use: "SgNode") -> bool:
    parts = map((use.parent() or use).field, _OWNER_OR_CALLEE)
    return any(part and span(part) == span(use) for part in parts)


def _is_the_languages(source: Source, use: "SgNode") -> bool:
    """A module is never called, and `input.strip()` is not about the built-in `input`."""
    name = use.text()
    if source.language != "python":
        return source.language in SCRIPT and bool(_SCRIPT_NAMES.fullmatch(name))
    if not (attribute := (use.parent() or use).field("attribute")):
        return hasattr(builtins, name)
    if name in sys.stdlib_module_names:
        return name not in words("variables") | _ALSO_VARIABLES
    return hasattr(builtins, name) and hasattr(getattr(builtins, name), attribute.text())


def _is_foreign(one: Imported, wanted: list[Imported]) -> bool:
    home = re.split("[./]", one.written)[0]
    return home not in (one.name.lower(), "builtins") and not any(map(one.same_as, wanted))


def _stands_for_the_original(one: Defined) -> bool:
    """`const fs = require("fs").promises`, or `declare const process`."""
    loads = rf"\S+ = (require|await import)\(.(node:)?{one.name}\b[/'\"]"
    ambient = any(up.kind() == "ambient_declaration" for up in one.node.ancestors())
    return ambient or bool(re.match(loads, one.node.text()))


def _hides(source: Source, one: Defined, use: int, import_reach: int) -> bool:
    """In Python, what is assigned beside an import is a fallback for it."""
    start, end = _reach(source, one.scope)
    if source.language == "go":  # `path := path.Join(a, b)` calls the package
        start = span(one.node)[1]
    return import_reach + (source.language == "python") <= start <= use < end


def _reach(source: Source, scope: "SgNode | None") -> Span:
    """What a class binds is out of its methods' reach."""
    if scope is None:
        return 0, len(source.plain)
    return (0, 0) if "class" in scope.kind() else (span(scope)[0] + 1, span(scope)[1])
