"""Brackets and semicolons that JavaScript needs, where its grammar in tree-sitter forgives much."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from core.rules.source import Source, Span
from core.rules.syntax import SCRIPT, Edit, edited, find, nodes_at, root, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_ASSIGNING = "x = ("  # alone, `a * b` can be a declaration, or no statement at all
_LOOSEST = "arrow_function|yield|assignment|ternary"
_UNARY = "unary|await|type_assertion"
_INFIX = "binary|^as_|satisfies"
_OWNING = "member|subscript|call|new_|non_null"
_CONTINUES = re.compile(r"[(\[`+<-]|/(?![/*])")
_LOGICAL = {"&&", "||"}


def expression(source: Source, code: str) -> "SgNode | None":
    """`code` parsed by itself, in the file's language."""
    value = (len(_ASSIGNING), len(_ASSIGNING) + len(code))
    return nodes_at(Source(source.path, f"{_ASSIGNING}{code});\n"), [value]).get(value)


def misread(source: Source, values: Collection[Span], bracketed: Collection[Span]) -> set[Span]:
    """Those that need brackets. They must not overlap.

    With a plain name in each one's place, the file parses as it is meant to.
    """
    names = [Edit(start, end, "_" * (end - start)) for start, end in values]
    slots = nodes_at(edited(Source(source.path, source.plain), names), values) if values else {}
    opened = {start for start, _ in bracketed}
    return {
        (start, end)
        for (start, end), slot in slots.items()
        if slot.kind() == "identifier"
        and (value := expression(source, source.plain[start:end]))
        and (_binds_wrongly(value, slot) or (start not in opened and _opens_wrongly(value, slot)))
    }


def statement_starts(source: Source) -> set[int]:
    if source.language not in SCRIPT:
        return set()
    lists = [root(source), *find(source, ["statement_block", "switch_case", "switch_default"])]
    listed = (one for node in lists for one in node.named_children())
    return {span(one)[0] for one in listed if re.search("statement$|declaration", one.kind())}


def joined(source: Source, starts: Collection[int]) -> set[int]:
    """The statements meant to start there that, with no semicolon, continue the one above."""
    suspects = {at for at in starts if _CONTINUES.match(source.plain, at)}
    return suspects and suspects - statement_starts(source)


def _opens_wrongly(value: "SgNode", slot: "SgNode") -> bool:
    """`{` would open a block, and `function` or `class` a declaration."""
    opening = re.match(r"\{|(?:(?:async\s+)?function|class)(?![\w$])", value.text())
    led = [up for up in (slot, *slot.ancestors()) if span(up)[0] == span(slot)[0]]
    before = led[-1].prev()
    while before and before.kind() == "comment":
        before = before.prev()
    after = before.kind() if before else ""
    statement = any(up.kind() == "expression_statement" for up in led)
    if not opening or opening[0] == "{":
        return bool(opening) and (statement or after == "=>")
    declares = re.search("function|class", value.kind())
    if statement:
        return not (declares and value.field("name") and led[1].kind() == "expression_statement")
    return after == "default" and not (declares and len(led) == 1)


def _binds_wrongly(value: "SgNode", slot: "SgNode") -> bool:
    parent = slot.ancestors()[0]
    kind, around, first = value.kind(), parent.kind(), span(parent)[0] == span(slot)[0]
    signs = {sign.text() for node in (value, parent) if (sign := node.field("operator"))}
    tags = first and (after := slot.next()) and after.kind() == "template_string"
    if (tags or _is_constructed(slot)) and _calls_or_may_stop(value):
        return True
    if "in" in signs and any(_begins_a_loop(up) for up in slot.ancestors()):
        return True
    if (first and re.search(_OWNING, around)) or re.search("new_|heritage|extends", around):
        bare_new = kind == "new_expression" and not value.field("arguments")
        return bare_new or bool(re.search(f"{_LOOSEST}|{_INFIX}|{_UNARY}|update", kind))
    if re.search(f"{_INFIX}|{_UNARY}", around) or (first and "ternary" in around):
        power = first and (sign := parent.field("operator")) and sign.text() == "**"
        mixed = "??" in signs and signs & _LOGICAL
        return bool(mixed or re.search(f"{_LOOSEST}|{_UNARY}" if power else _LOOSEST, kind))
    return False


def _begins_a_loop(node: "SgNode") -> bool:
    initializer = (node.parent() or node).field("initializer")
    return initializer is not None and span(initializer) == span(node)


def _is_constructed(node: "SgNode") -> bool:
    parent = node.ancestors()[0]
    owns = re.search("member|subscript", parent.kind()) and span(parent)[0] == span(node)[0]
    return _is_constructed(parent) if owns else parent.kind() == "new_expression"


def _calls_or_may_stop(value: "SgNode | None") -> bool:
    """After `new`, the first call takes the arguments. Neither it nor a tag allows `?.`."""
    while value and value.kind() != "call_expression" and not value.field("optional_chain"):
        value = value.field("object")
    return bool(value)
