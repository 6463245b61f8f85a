"""The instances inside the very function that the rewrite calls, known by its name alone."""

import re
from collections.abc import Collection

from core.rules.source import Source, Span, covering
from core.rules.syntax import SCRIPT, find, span

_FUNCTIONS = ("function_definition", "function_declaration")
_METHODS = ("method_declaration", "method", "singleton_method")
_READ_BY_BINDINGS = ("python", "go", "rust", *SCRIPT)


def in_the_helper(source: Source, rewrite: str, found: Collection[Span]) -> list[Span]:
    if not (callee := re.match(r"\w[\w.:]*[!?]?", rewrite)):
        return []
    *owner, name = map(re.escape, re.split(r"\.|::", callee[0]))
    holder = rf"\b(module|class|object) \S*\b{owner[-1]}\b" if owner else ""
    if source.language in SCRIPT and not owner:
        nodes = find(source, ["assignment_expression"], regex=rf"^(module\.)?exports\.{name} =")
    elif source.language == "rust" and callee[0].endswith("!"):
        nodes = find(source, ["macro_definition"], regex=rf"^macro_rules! +{name[:-1]}\b")
    elif source.language in _READ_BY_BINDINGS or not re.search(holder, source.plain):
        return []
    else:
        methods = _METHODS if owner or source.language != "php" else ()
        head = rf"^[^{{=;]*?\b{name}\s*(<[^<>()]*>)?\("
        head = rf"^def (self\.)?{name}[\s(]" if source.language == "ruby" else head
        nodes = find(source, [*_FUNCTIONS, *methods], regex=head)
    inside = covering(map(span, nodes))
    # `user.update(a)` in a method `update` is another object's.
    return [it for it in found if inside(it[0]) and source.plain[it[0] - 1] != "."]
