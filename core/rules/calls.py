"""The spellings of one call that its plain pattern misses: `a?.f()`, `f<T>()`, an imported `f`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from core.rules.bindings import imported, is_defined
from core.rules.source import Source, Span
from core.rules.syntax import SCRIPT, find, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

CALLEE = "callee"  # captured in place of the pattern's variables, which are in capitals
_SEPARATOR = r"\.|::"
_CALL = rf"(?:\$[A-Z]+(\.|->))?([A-Za-z_]\w*(?:(?:{_SEPARATOR})\w+)*!?)\(\$\$\$[A-Z]*\)"
_CALLS = ("call", "call_expression", "invocation_expression", "method_invocation")
_OTHERS = ("member_call_expression", "nullsafe_member_call_expression", "macro_invocation")
_TYPE = r"=>|->|[^<>]"
_TYPES = rf"(?:::)?<(?:{_TYPE}|<(?:{_TYPE}|<(?:{_TYPE})*+>)*+>)++>"
_END = rf"\s*+(?:\?\.)?(?:{_TYPES})?\s*+\Z"
# Some grammars take what stands before a call for a part of its callee: `a + f<T>()`, `[*f()]`.
_FREE = r"(?:\A|[-+*!&|?=] ?|\?: ?|\b(?:await|void|typeof) )"
_JVM = ("java", "kotlin")
_LEAVES = ("identifier", "scoped_identifier", "use_as_clause", "use_wildcard", "self")


class Call(NamedTuple):
    on: str  # the sign before a method's name
    chain: str

    @property
    def parts(self) -> list[str]:
        return re.split(_SEPARATOR, self.chain)


class Spelt(NamedTuple):
    """One call, in which `name` is so many characters before its `arguments`."""

    first: "SgNode"
    arguments: "SgNode"
    name: Span

    def placed(self) -> tuple[Span, dict[str, Span | None]]:
        start, end = span(self.arguments)
        bracket = self.arguments.text().startswith("(") and self.arguments.text().endswith(")")
        callee = start - self.name[0], start - self.name[1]
        return (span(self.first)[0], end), {
            CALLEE: callee,
            "ARGS": (start + bracket, end - bracket),
        }


def call_in(pattern: str) -> Call | None:
    """Of a pattern that is one call by name, whatever its arguments."""
    found = re.fullmatch(_CALL, pattern.strip())
    return Call(found[1] or "", found[2]) if found else None


def spellings(call: Call, source: Source) -> Iterator[Spelt]:
    """Every such call, the plain ones too."""
    names = [call.parts] if call.on else _names(call, source)
    chains = "|".join(r"\s*(?:\??\.|::)\s*".join(map(re.escape, parts)) for parts in names)
    start = rf"(?!\A){re.escape(call.on)}\s*(?:{_TYPES}|template )?" if call.on else _FREE
    callee = re.compile(rf"{start}(?P<name>{chains}){_END}")
    mention = "|".join(re.escape(parts[-1]) for parts in names)
    for first, arguments, head in (*_calls(source, mention), *_calls_in_macros(source, mention)):
        if found := callee.search(head):
            begin, end = found.span("name")
            yield Spelt(first, arguments, (len(head) - begin, len(head) - end))


def renamed(written: str, old: Call, new: Call) -> str | None:
    """The new name for a call that was `written` so. None if that may not be in reach."""
    *owner, last = old.parts
    if written == old.chain or old.parts[0] != new.parts[0]:
        return new.chain if "?" not in written else None
    sibling = new.parts[:-1] == owner and re.search(rf"\W{last}\Z", written)
    return written.removesuffix(last) + new.parts[-1] if sibling else None


def _calls(source: Source, mention: str) -> Iterator[tuple["SgNode", "SgNode", str]]:
    """Each call that may be meant, its arguments, and the text before those."""
    for node in find(source, _CALLS + _OTHERS, regex=mention):
        arguments = node.children()[-1]
        if not arguments.text().startswith(("[", "`")):  # Swift's subscript, a tagged template
            yield node, arguments, node.text().removesuffix(arguments.text())


def _calls_in_macros(source: Source, mention: str) -> Iterator[tuple["SgNode", "SgNode", str]]:
    """A Rust macro's input is not parsed: it is a `token_tree`, and so is each bracket in it."""
    last = "!" if mention.endswith("!") else mention  # the sign is a token of its own
    for arguments in find(source, ["token_tree"], regex=r"^\(", follows={"regex": f"^({last})$"}):
        first, head = arguments, ""
        while (token := first.prev()) and (
            head in ("", "!") or head.startswith("::") or token.text() in ("::", ".", "fn")
        ):
            first, head = token, token.text() + head
        if not any(it.kind() == "attribute" for it in first.ancestors()) and head[:2] != "..":
            yield first, arguments, "receiver" * head.startswith(".") + head


def _names(call: Call, source: Source) -> list[list[str]]:
    """What this file calls it. A name that the file gives to something else as well is left out."""
    meant, head = [call.parts], call.parts[0]
    if not call.parts[1:]:
        return meant
    if head == "datetime":  # the class has its module's name
        meant.append(["datetime", *call.parts])
    if source.language == "rust":
        meant.append(["std", *call.parts])
    targets: dict[str, set[tuple[str, ...]]] = {}
    for name, path in _imports(source):
        in_a_package = source.language in _JVM and head in path  # which a call does not name
        inner = path[path.index(head) :] if in_a_package else path
        targets.setdefault(name, set()).add(tuple(inner))
    inherited = source.language in _JVM and call.parts[-1] in ("equals", "hashCode", "toString")
    stars = targets.pop("*", set())
    for *module, _ in () if inherited else stars:  # a name imported by itself hides one of these
        for parts in (it for it in meant if it[: len(module)] == module and it[len(module) :]):
            targets.setdefault(parts[len(module)], {tuple(parts[: len(module) + 1])})
    return meant + [
        [name, *parts[len(target) :]]
        for name, (target, *others) in targets.items()
        for parts in meant
        if [*target] == parts[: len(target)] and not others and not is_defined(source, name)
    ]


def _imports(source: Source) -> Iterator[tuple[str, list[str]]]:
    """Each imported name and its path as written: a count may not depend on the file's folder."""
    for one in imported(source):
        path = one.written.split("/" if source.language in SCRIPT else ".")
        yield one.name, [*path, one.member] if one.member else path
    stars = find(source, ["import_from_statement"], has={"regex": r"^\*$"})
    for last in stars[-1:]:  # which may hide any name of those before it
        yield "*", [*last.named_children()[0].text().split("."), "*"]
    jvm = source.language in _JVM
    for node in find(source, ["import_declaration", "import_header"]) if jvm else ():
        found = re.match(r"import (?:static )?([\w.]+[\w*])(?: as (\w+))?", node.text())
        if found and not re.fullmatch(r"import [\w.]+\*;", node.text()):  # Java's types alone
            yield found[2] or found[1].rpartition(".")[2], found[1].split(".")
    for node in find(source, ["use_declaration"]):
        listed = {"any": [{"kind": "use_list"}, {"kind": "use_declaration"}]}
        for leaf in find(source, _LEAVES, node, inside=listed):
            owners = [it.field("path") for it in leaf.ancestors() if it.kind() == "scoped_use_list"]
            text, _, alias = leaf.text().partition(" as ")
            path = "::".join([*(it.text() for it in owners[::-1] if it), text]).split("::")
            path = path[:-1] if path[-1] == "self" else path
            if path[-1:] != ["*"] or len(node.ancestors()) == 1:  # an inner one has its own scope
                yield alias or "".join(path[-1:]), path
