"""A pattern is a fragment of code, and may mean something else when it is parsed alone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from core.rules.source import Source

# Alone, a call reads as a conversion or a declaration in these, and then finds nothing.
_CALL_CONTEXTS = {
    "go": "func f() { %s }",
    "solidity": "contract C { function f() { %s; } }",
    **dict.fromkeys(("c", "cpp", "dart"), "void f() { %s; }"),
}
# Alone, an expression does not parse in these, and then finds nothing or loses its end.
_VALUE_CONTEXTS = {
    "csharp": "class C { void f() { var v = %s; } }",
    "dart": "void f() { var v = %s; }",
    "solidity": "contract C { function f() { uint v = %s; } }",
    "zig": "fn f() void { const v = %s; }",
}
# Alone, `io.EOF` is a type, `shell=True` an assignment, `a: false` a label and `any` a variable.
_SCRIPT = ("x = {%s}", "try {} %s", "%s class C {}")
_TYPED = ("let x: %s", "let %s", "function f(%s) {}", "class C { %s }", "interface I { %s }")
_JAVA = ("class C { %s x; }", "class C { %s void f() {} }", "class C { void f() { try {} %s } }")
_PART_CONTEXTS = {
    "go": ("func f() { _ = T{%s} }", "var x %s\n"),
    "solidity": ("contract C { function f() { f(%s); } }",),
    "java": ("class C { void f() { f(%s); } }", "class C { void f() %s {} }", *_JAVA),
    "csharp": _JAVA,
    "kotlin": ("val x: %s\n",),
    "rust": ("fn f() { f(%s); }", "type T = %s;"),
    "css": ("a { %s }",),
    "javascript": (*_SCRIPT, "<a %s />"),
    "typescript": (*_SCRIPT, *_TYPED),
    "tsx": (*_SCRIPT, *_TYPED, "<a %s />"),
    "cpp": ("void f() { f(%s); }", "%s x;"),
    "dart": ("void f() { f(%s); }",),
    "python": ("f(%s)", "x: %s", "%s\ndef f(): x", "try: x\n%s", "def f(%s): x"),
    "ruby": ("f(%s)", "begin\n%s\nend"),
}
_PARTS = (
    *("selector_expression", "member_expression", "field_access", "scoped_identifier"),
    *("qualified_identifier", "keyed_element", "keyword_argument", "pair", "jsx_attribute"),
    *("declaration", "catch_clause", "except_clause", "rescue", "throws", "annotation"),
    *("decorator", "type_identifier", "predefined_type", "primitive_type", "generic_type"),
    *("generic_name", "template_type", "union_type", "array_type", "interface_type", "map_type"),
    *("qualified_type", "scoped_type_identifier", "nested_type_identifier", "reference_type"),
    *("user_type", "identifier"),
)
_DECLARED = (
    *("variable_declarator", "required_parameter", "typed_parameter"),
    *("public_field_definition", "property_signature"),
)
# An assignment, any node at all, any subscript, and a decorator that may have arguments.
_NO_PART = r".* = .*|\$+\w*|\$\w+\[.+\]|@[\w.]+"
_SUPERGLOBAL = r"\$(?:_(?:GET|POST|REQUEST|SERVER|SESSION|COOKIE|FILES|ENV)|GLOBALS)\b"
# What can stand around a piece of code to make a whole file of it.
_SURROUNDINGS = (
    *("%s", "%s;", "%s\n", "<?php %s;", "class C { void f() { %s; } }", "a { %s; }"),
    *dict.fromkeys(_CALL_CONTEXTS.values()),
)


def as_rule(grammar: str, pattern: str) -> dict[str, Any]:
    """For ast-grep, to which PHP's `$_GET` is any expression."""
    own = re.finditer(_SUPERGLOBAL, pattern) if grammar == "php" else ()
    named = [{"regex": rf"{'' if it.start() else '^'}\{it[0]}\b"} for it in own]
    return {"all": [_readings(grammar, pattern), *named]} if named else _readings(grammar, pattern)


def _readings(grammar: str, pattern: str) -> dict[str, Any]:
    sample = pattern.replace("$", "x")
    if context := _CALL_CONTEXTS.get(grammar):
        call = Source("", context % sample).syntax(grammar).find(kind="call_expression")
        if call and call.text() == sample:
            return {"pattern": {"context": context % pattern, "selector": "call_expression"}}
    parts = list(_as_a_part(grammar, pattern))
    if value := _as_a_value(grammar, pattern):
        return {"any": [value, *parts]}
    if not parts:
        return {"pattern": pattern}
    with suppress(RuntimeError):  # alone, it may be no pattern at all
        Source("", "").syntax(grammar).find(pattern=pattern)
        parts.append({"pattern": pattern})
    return {"any": parts}


def _as_a_value(grammar: str, pattern: str) -> dict[str, Any] | None:
    if not (context := _VALUE_CONTEXTS.get(grammar)) or pattern.startswith("throw "):
        return None
    sample = re.sub(r"\$+", "x", pattern)
    root = Source("", context % sample).syntax(grammar)
    nodes = () if root.find(kind="ERROR") else root.find_all(regex="")
    kinds = [it.kind() for it in nodes if it.text() == sample and it.children()[1:]]
    if not (kinds and kinds[-1].endswith("expression")):
        return None
    return {"pattern": {"context": context % pattern, "selector": kinds[-1]}}


def _as_a_part(grammar: str, pattern: str) -> Iterator[dict[str, Any]]:
    sample = re.sub(r"(?<=\{)\s*\$\$\$\w*\s*(?=\})", "", pattern).replace("$", "x")
    for context in () if re.fullmatch(_NO_PART, pattern, re.S) else _PART_CONTEXTS.get(grammar, ()):
        root = Source("", context % sample).syntax(grammar)
        nodes = () if root.find(kind="ERROR") else root.find_all(regex="")
        same = [node for node in nodes if node.text().strip() == sample and node.is_named()]
        # `enabled: $VALUE` is an option, where `$NAME: any` is a declaration.
        kinds = _PARTS + _DECLARED * pattern.startswith("$")
        part = same[-1] if same and same[-1].kind() in kinds else None
        if part and part.kind().endswith("identifier") and pattern.isidentifier():
            yield {"kind": part.kind(), "regex": f"^{pattern}$"}
        # A selector takes the first node of its kind, which may be the context's own.
        elif part and root.find_all(kind=part.kind())[0].range() == part.range():
            rule: dict[str, Any] = {
                "pattern": {"context": context % pattern, "selector": part.kind()}
            }
            if grammar == "css" and "$" not in pattern:  # `margin: 0` is not `margin: 0 auto`
                rule["not"] = {"has": {"nthChild": len(part.named_children()) + 1}}
            yield rule


def is_code(grammar: str, pattern: str) -> bool:
    """ast-grep compiles `f(` without complaint, into a pattern that finds nothing."""
    samples = (
        re.sub(r"\$\$?[A-Z_][A-Z0-9_]*", name, re.sub(r"\$\$\$[A-Z0-9_]*", many, pattern))
        for name in ("x", "X", '"x"')
        for many in (name, "", "x;")
    )
    decorator = re.fullmatch(r"@[\w.]+", pattern.strip())
    if decorator and any(_as_a_part(grammar, f"{decorator[0]}()")):
        return True
    return is_balanced(pattern) and (
        any(_as_a_part(grammar, pattern.strip()))
        or bool(_as_a_value(grammar, pattern.strip()))
        or any(
            not Source("", around % sample).syntax(grammar).find(kind="ERROR")
            for sample in samples
            for around in _SURROUNDINGS
        )
    )


def is_balanced(pattern: str) -> bool:
    code = re.sub(r"""\\.|"[^"\n]*"|'[^'\n]*'""", "", pattern)
    return all(code.count(opening) == code.count(end) for opening, end in ("()", "[]", "{}"))


def wholes(grammar: str, fragment: str) -> Iterator[str]:
    """The files that it could be a part of."""
    return (around % fragment for around in (*_SURROUNDINGS, *_PART_CONTEXTS.get(grammar, ())))
