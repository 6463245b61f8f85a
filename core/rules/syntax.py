"""Editing a Source, and questions about its syntax. Offsets are those of `Source.plain`."""

import warnings
from bisect import bisect_left
from collections.abc import Collection, Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from core.rules.source import Source, Span, has_kind

if TYPE_CHECKING:
    from ast_grep_py import SgNode

SCRIPT = ("javascript", "typescript", "tsx")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(source: Source, edits: Iterable[Edit]) -> Source:
    """New text gets the line ends of the place where it goes. The edits must not overlap."""
    text, pieces, done = source.text, [], 0
    for edit in sorted(edits):
        start, new = source.in_text(edit.start), edit.text
        if "\n" in new:
            line_end = text.find("\n", start)
            crlf = text.startswith("\r\n", (text.rfind("\n") if line_end < 0 else line_end) - 1)
            new = new.replace("\n", "\r\n") if crlf else new
        pieces += [text[done:start], new]
        done = source.in_text(edit.end)
    return Source(source.path, "".join([*pieces, text[done:]]))


def excerpt(source: Source, start: int, end: int) -> str:
    """Unlike a slice of `plain`, it keeps bytes that are not UTF-8."""
    return source.text[source.in_text(start) : source.in_text(end)].replace("\r\n", "\n")


def span(node: "SgNode") -> Span:
    place = node.range()
    return place.start.index, place.end.index


def root(source: Source) -> "SgNode":
    assert source.language
    return source.syntax(source.language)


def find(
    source: Source, kinds: Iterable[str], within: "SgNode | None" = None, **rule: Any
) -> list["SgNode"]:
    """The nodes of those kinds. A grammar need not know every one of them."""
    known: Any = [{"kind": kind} for kind in kinds if has_kind(source.language, kind)]
    return (within or root(source)).find_all(any=known, **rule) if known else []


def nodes_at(source: Source, spans: Collection[Span]) -> dict[Span, "SgNode"]:
    """The innermost node that is exactly each span, where there is one."""
    wanted, starts = set(spans), sorted(start for start, _ in spans)
    found, stack = {}, [root(source)] if source.language else []
    while stack:
        start, end = span(node := stack.pop())
        if bisect_left(starts, start) < bisect_left(starts, end):
            if (start, end) in wanted:
                found[start, end] = node
            stack += node.named_children()
    return found


def faults(source: Source) -> int:
    """How broken a file is. A grammar may lag its language, so compare this with what it was."""
    if not source.language or (source.language == "python" and _compiles(source.plain)):
        return 0
    errors = root(source).find_all(kind="ERROR")
    errors += _forgiven(source) if source.language in SCRIPT else []
    return len(errors) + _missing(root(source)) + (source.language == "python")


def _forgiven(source: Source) -> list["SgNode"]:
    """The grammar takes `a?.b = c` and `a && b ?? c`, and JavaScript does not."""
    targets = ["assignment_expression", "augmented_assignment_expression"]
    optional = {"field": "left", "regex": r"^[\w$.!]+\?\.[\w$.?]+$"}
    signs = [{"has": {"field": "operator", "regex": it}} for it in (r"^\?\?$", r"^(&&|\|\|)$")]
    mixed = (
        find(source, ["binary_expression"], all=[outer], has={"kind": "binary_expression", **inner})
        for outer, inner in (signs, signs[::-1])
    )
    return [*find(source, targets, has=optional), *chain(*mixed)] if "?" in source.plain else []


def _missing(node: "SgNode") -> int:
    """Where a bracket is not closed, the parser supplies an empty one and reports no error."""
    count, stack = 0, node.children()
    while stack:
        children = (node := stack.pop()).children()
        count += not children and not node.text()
        stack += children
    return count


def _compiles(text: str) -> bool:
    """Python's grammar in tree-sitter forgives bad indentation and misplaced arguments."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
