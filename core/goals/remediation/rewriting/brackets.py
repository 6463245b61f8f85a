"""Brackets and semicolons that JavaScript needs, where its grammar in tree-sitter forgives much."""

import re
from collections.abc import Collection, Iterator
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
    alone = without_assertions(Source(source.path, f"{_ASSIGNING}{code});\n"))
    value = (len(_ASSIGNING), len(alone.plain[:-3].rstrip()))
    return nodes_at(alone, [value]).get(value)


def without_assertions(source: Source) -> Source:
    """Tree-sitter reads `a + b!.c` as `(a + b)!.c`, and rightly with a space for the `!`."""
    ends = [span(node)[1] for node in _assertions(source)]
    return edited(source, [Edit(end - 1, end, " ") for end in ends]) if ends else source


def misgrouped(source: Source) -> set[Span]:
    """The nodes that only such a reading makes, and so a pattern should not have matched."""
    false = set()
    for node in _assertions(source):
        inner, parts = node.named_children()[0], []
        while re.search(f"{_INFIX}|{_UNARY}|update", inner.kind()) or _is_bare_new(inner):
            parts.append(inner)
            inner = inner.named_children()[-1]
        while parts and re.search(f"{_OWNING}|{_INFIX}|{_UNARY}", _parent(node).kind()):
            parts.append(node)
            node = _parent(node)
        false |= set(map(span, parts))
    return false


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


def _assertions(source: Source) -> list["SgNode"]:
    return find(source, ["non_null_expression"], regex=r"!\z") if "!" in source.plain else []


def _parent(node: "SgNode") -> "SgNode":
    return node.parent() or node


def _is_bare_new(node: "SgNode") -> bool:
    return node.kind() == "new_expression" and not node.field("arguments")


def _opens_wrongly(value: "SgNode", slot: "SgNode") -> bool:
    """`{` would open a block, and `function` or `class` a declaration."""
    opening = re.match(r"\{|(?:(?:async\s+)?function|class)(?![\w$])", value.text())
    if not opening:
        return False
    led = [up for up in (slot, *slot.ancestors()) if span(up)[0] == span(slot)[0]]
    before = led[-1].prev()
    while before and before.kind() == "comment":
        before = before.prev()
    after = before.kind() if before else ""
    statement = any(up.kind() == "expression_statement" for up in led)
    if opening[0] == "{":
        return statement or after == "=>"
    declares = re.search("function|class", value.kind())
    if statement:
        return not (declares and value.field("name") and led[1].kind() == "expression_statement")
    return after == "default" and not (declares and len(led) == 1)


def _binds_wrongly(value: "SgNode", slot: "SgNode") -> bool:
    parent = _parent(slot)
    kind, around, first = value.kind(), parent.kind(), span(parent)[0] == span(slot)[0]
    signs = {sign.text() for node in (value, parent) if (sign := node.field("operator"))}
    tags = first and (given := parent.field("arguments")) and given.kind() == "template_string"
    links = set(_links(value))
    may_stop = not links.isdisjoint(("optional_chain", "?."))
    if (tags and may_stop) or ((may_stop or "arguments" in links) and _is_constructed(slot)):
        return True  # after `new`, the first call takes the arguments
    if "in" in signs and any(_begins_a_loop(up) for up in slot.ancestors()):
        return True
    if (first and re.search(_OWNING, around)) or re.search("new_|heritage|extends", around):
        return _is_bare_new(value) or bool(re.search(f"{_LOOSEST}|{_INFIX}|{_UNARY}|update", kind))
    if re.search(f"{_INFIX}|{_UNARY}", around) or (first and "ternary" in around):
        power = first and (sign := parent.field("operator")) and sign.text() == "**"
        mixed = "??" in signs and signs & _LOGICAL
        return bool(mixed or re.search(f"{_LOOSEST}|{_UNARY}" if power else _LOOSEST, kind))
    return False


def _begins_a_loop(node: "SgNode") -> bool:
    initializer = _parent(node).field("initializer")
    return initializer is not None and span(initializer) == span(node)


def _is_constructed(node: "SgNode") -> bool:
    parent = _parent(node)
    owns = re.search("member|subscript", parent.kind()) and span(parent)[0] == span(node)[0]
    return _is_constructed(parent) if owns else parent.kind() == "new_expression"


def _links(value: "SgNode | None") -> Iterator[str]:
    """The kinds of the parts in a chain such as `a?.b(c).d`."""
    while value and re.search("member|subscript|call", value.kind()):
        yield from (part.kind() for part in value.children())
        value = value.field("object") or value.field("function")
