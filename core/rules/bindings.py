"""What a name means in a file: imported from where, defined there, or not used at all."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from core.rules.source import Source
from core.rules.syntax import SCRIPT, find, span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

# A kind of node that binds names, and the field that holds them ("" for all of it).
_BINDS = {
    **dict.fromkeys(("assignment", "for_statement", "for_in_statement", "for_in_clause"), "left"),
    **dict.fromkeys(("parameters", "lambda_parameters", "formal_parameters"), ""),
    **dict.fromkeys(("function_definition", "class_definition", "named_expression"), "name"),
    **dict.fromkeys(("function_declaration", "class_declaration", "variable_declarator"), "name"),
    **dict.fromkeys(("function_expression", "function_item", "method_declaration"), "name"),
    **dict.fromkeys(("arrow_function", "catch_clause"), "parameter"),
    **dict.fromkeys(("as_pattern_target", "closure_parameters"), ""),
    "let_declaration": "pattern",
}
_GO_BINDS = {
    **dict.fromkeys(("short_var_declaration", "range_clause"), "left"),
    **dict.fromkeys(("parameter_declaration", "variadic_parameter_declaration"), ""),
    "var_spec": "name",
}
_KOTLIN_BINDS = ("function_declaration", "variable_declaration", "parameter")  # it has no fields
_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_USES = (*_NAMES, "shorthand_property_identifier", "type_identifier", "package_identifier")
_LABELS = {"attribute": "attribute", "keyword_argument": "name"}
_SCOPE = re.compile("function|func_literal|method|lambda|class_de|comprehension|generator_exp")
_BLOCK = re.compile(
    f"{_SCOPE.pattern}|block|^(if|for|for_in)_statement|_switch_|switch_body|(?<!switch)_case$"
)


class Imported(NamedTuple):
    name: str
    module: str  # with slashes, and from the repository's root if it was written as relative
    member: str  # empty for the module itself
    item: "SgNode"
    statement: "SgNode"
    written: str  # the module, as the statement has it

    @property
    def target(self) -> str:
        return f"/{self.module}/{self.member}".rstrip("/")

    def same_as(self, other: "Imported") -> bool:
        """One of them may be spelt from a source folder, and the other from the root."""
        short, long = sorted([self, other], key=lambda one: len(one.target))
        relative = long.statement.text().startswith("from .")
        return long.target.endswith(short.target) if relative else long.target == short.target


class Defined(NamedTuple):
    name: str
    node: "SgNode"
    scope: "SgNode | None"  # None at the top level


def imported(source: Source) -> list[Imported]:
    """What the file imports, at any depth. Only Python, JavaScript, TypeScript and Go are read."""
    path = source.path
    if source.language == "python":
        nodes = find(source, ["import_statement", "import_from_statement"])
        return [one for node in nodes for one in _python(node, path)]
    if source.language in SCRIPT:
        nodes = find(source, ["import_statement", "variable_declarator"])
        return [one for node in nodes for one in _script(source, node)]
    return list(map(_go, find(source, ["import_spec"]))) if source.language == "go" else []


def imported_by(statement: str, path: str) -> list[Imported]:
    return imported(Source(path, statement + "\n"))


def defined(source: Source, name: str = "") -> list[Defined]:
    """What the file binds other than by importing it; with `name`, only that."""
    found = []
    binds = _BINDS | _GO_BINDS if source.language == "go" else _BINDS
    for node in find(source, binds, regex=re.escape(name)):
        field = binds[node.kind()]
        if (holders := node.field_children(field) if field else [node]) and not _required(node):
            scope = reach_of(source, node)
            found += [Defined(one, node, scope) for one in _bound(holders) if name in ("", one)]
    return found


def is_defined(source: Source, name: str) -> bool:
    if source.language != "kotlin":
        return any(one.node.kind() in _BINDS for one in defined(source, name))
    declared = {"any": [{"kind": kind} for kind in _KOTLIN_BINDS]}
    return bool(find(source, ["simple_identifier"], regex=f"^{name}$", inside=declared))


def scope_of(around: list["SgNode"]) -> "SgNode | None":
    return next((node for node in around if _SCOPE.search(node.kind())), None)


def reach_of(source: Source, binding: "SgNode") -> "SgNode | None":
    """The function or the block that it binds names for. None at the top level."""
    kind, around = binding.kind(), binding.ancestors()
    if kind in ("arrow_function", "catch_clause", "function_expression"):
        return binding
    keyword = binding.field("kind") or (around[0].field("kind") if around else None)
    if source.language == "go" or (keyword and keyword.text() in ("let", "const")):
        holders = (binding, *around) if kind == "for_in_statement" else around
        return next((up for up in holders if _BLOCK.search(up.kind())), None)
    return scope_of(around)


def is_used(source: Source, name: str) -> bool:
    """A string may be a use too: in `__all__`, or as an annotation."""
    word = re.escape(name)
    importing = [
        span(one.statement if "import" in one.statement.kind() else one.item)
        for one in imported(source)
    ]
    in_string = rf"\A([\w.\[\], |]*[\[,|] ?)?{word}( ?[.\[\],|][\w.\[\], |]*)?\z"
    for node in find(source, _USES, regex=rf"\A{word}\z"):
        parent, start = node.parent() or node, span(node)[0]
        label = parent.field(_LABELS[parent.kind()]) if parent.kind() in _LABELS else None
        if not (label and span(label)[0] == start) and not any(
            first <= start < last for first, last in importing
        ):
            return True
    return bool(find(source, ["string_content"], regex=in_string))


def module_of(path: str) -> str:
    return re.sub(r"(/__init__|/index)?(\.(pyi?|[cm]?[jt]sx?))?$", "", path, count=1)


def _bound(stack: list["SgNode"]) -> Iterator[str]:
    while stack:
        node = stack.pop()
        if node.kind() in _NAMES:
            yield node.text()
        elif node.kind().endswith("parameter") or node.kind().endswith("assignment_pattern"):
            stack += [node.field("pattern") or node.named_children()[0]]
        elif node.kind() not in ("attribute", "subscript", "member_expression"):
            stack += node.named_children()


def _python(node: "SgNode", path: str) -> Iterator[Imported]:
    source = node.field("module_name")
    written = source.text() if source else ""
    dots = len(written) - len(written.lstrip("."))
    module = "/".join(filter(None, path.split("/")[:-dots] + written.split(".")))
    for item in node.field_children("name"):
        name, alias = (item.field("name") or item).text(), item.field("alias")
        if source:
            yield Imported(alias.text() if alias else name, module, name, item, node, written)
        elif alias:
            yield Imported(alias.text(), name.replace(".", "/"), "", item, node, name)
        else:
            package = name.partition(".")[0]
            yield Imported(package, package, "", item, node, package)


def _script(source: Source, node: "SgNode") -> Iterator[Imported]:
    modern = node.kind() == "import_statement"
    if not (origin := node.field("source") if modern else _required(node)):
        return
    statement = node if modern else node.parent() or node
    module = written = origin.text()[1:-1].removeprefix("node:")
    if module.startswith("."):
        module = module_of(posixpath.normpath(f"{source.path}/../{module}"))
    listed = ("import_specifier", "pair_pattern", _NAMES[1])
    for item in find(source, [*listed, "namespace_import", "identifier"], node.named_children()[0]):
        name = re.findall(r"[\w$]+", item.text())[-1]
        if item.kind() in listed:
            member = item.field("name") or item.field("key") or item
            yield Imported(name, module, member.text(), item, statement, written)
        elif item.ancestors()[0].kind() in ("import_clause", "variable_declarator"):
            yield Imported(name, module, "", item, statement, written)


def _required(node: "SgNode") -> "SgNode | None":
    """The module's name in `x = require("name")`."""
    call = node.field("value") if node.kind() == "variable_declarator" else None
    if not call or call.kind() != "call_expression" or not call.text().startswith("require("):
        return None
    function, arguments = call.named_children()[0], call.named_children()[-1]
    return arguments.find(kind="string") if function.text() == "require" else None


def _go(node: "SgNode") -> Imported:
    module, alias = node.named_children()[-1].text()[1:-1], node.field("name")
    name = alias.text() if alias else re.sub(r"/v\d+$", "", module).rpartition("/")[2]
    return Imported(name, module, "", node, node.ancestors()[-2], module)
