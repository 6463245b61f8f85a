"""The import that a rewrite needs: from the language, the comment, or the repository itself."""

import re
import sys
from collections import Counter
from posixpath import basename, dirname

from core.errors import Invalid
from core.goals.extraction.hunk import bare
from core.goals.extraction.vocabulary import data, words
from core.rules.scope import grammars, is_test, language_of
from core.tree import Tree

MAX_FILES = 100
_SCRIPT = ("javascript", "typescript", "tsx")
_DEFINES = {
    "python": r"^(?:(?:async )?def |class )NAME\b",
    "script": r"^export (?:async )?(?:function\*?|const|class) NAME\b|^(?:module\.)?exports\.NAME ="
    r"|^module\.exports = \{[^}]{0,500}\bNAME\b",
}
# How other files import the name, and the statement to copy from that.
_IMPORTS = {
    "python": (r"^(from \w[\w.]* import |import )(?:[\w, ]*, )?NAME(?:,|$)", "{}NAME"),
    "script": (
        r"""^import \{[^}]{0,500}\bNAME\b[^}]{0,500}\} from ['"]([^.'"][^'"]*)""",
        "import {{ NAME }} from '{}';",
    ),
    "go": (r'^(?:import |\t)"([\w./-]*/)NAME"', 'import "{}NAME"'),
    "java": (r"^import ([\w. ]+\.)NAME;", "import {}NAME;"),
    "kotlin": (r"^import ([\w.]+\.)NAME$", "import {}NAME"),
}


def from_the_language(rewrite: str, old: str, language: str | None) -> tuple[str, ...]:
    known, needed = data("words")["imports"].get(language, {}), []
    for written in re.findall(r"(?<![\w.$])[A-Za-z_][\w.]*", bare(rewrite)):
        head, *rest = chain = written.split(".")
        if head in re.findall(r"(?<![\w.$])\w+", old):
            continue
        if statement := known.get(".".join(chain[:2])) or known.get(head):
            needed.append(statement)
        elif language == "python" and rest and head in sys.stdlib_module_names - words("variables"):
            needed.append(f"import {'.'.join(chain[:-1]) if head in words('packages') else head}")
    return tuple(dict.fromkeys(needed))


def from_the_comment(rewrite: str, said: str, language: str | None) -> tuple[str, ...]:
    """An import statement in it, or "`now` from `app.clock`"."""
    for name in chain_of(rewrite)[:1]:
        statement = rf"(?m)(?:^|`)((?:from [\w.]+ )?import [^`\n]*\b{name}\b[^`\n]*)"
        if spelt_out := re.search(statement, said):
            return (spelt_out[1].strip(),)
        if source := re.search(rf"\b{name}\b[^`\n]*`,? \(?from (?:the )?`([\w./@-]+)`", said):
            return _statement(name, source[1], language)
    return ()


def from_the_repository(
    rewrite: str, old: str, language: str | None, tree: Tree
) -> tuple[str, ...]:
    """The way in which most files import the name, or else the one file that defines it."""
    chain, family = chain_of(rewrite), "script" if language in _SCRIPT else language
    if not (language and chain) or chain[:1] == chain_of(old)[:1] or family not in _IMPORTS:
        return ()
    name, (seen, form) = chain[0], _IMPORTS[family]
    dotted = family == "python" and chain[1:]
    modules = {_module(path) for path in tree.files() if path.endswith(".py")} if dotted else set()
    if (whole := ".".join(chain[:-1])) in modules:
        return (f"import {whole}",)
    holding = (path for path in tree.containing([name]) if language_of(path) in grammars(language))
    texts = {path: text_of(tree, path) for path in sorted(holding)[:MAX_FILES]}
    finder = re.compile(seen.replace("NAME", name), re.M)
    ways = Counter(way for text in texts.values() for way in finder.findall(text))
    if ways:
        return (form.replace("NAME", name).format(ways.most_common(1)[0][0]),)
    if family in ("go", "java"):
        return _defining(name, family, tree)
    defines = re.compile(_DEFINES.get(family, "(?!)").replace("NAME", name), re.M)
    homes = [path for path, text in texts.items() if defines.search(text) and not is_test(path)]
    if len(homes) == 1:
        exact = re.search(r'"type":\s*"module"', text_of(tree, "package.json"))
        if homes[0].endswith(".mjs") or (exact and homes[0].endswith(".js")):
            return (f"import {{ {name} }} from './{homes[0]}';",)  # Node guesses no extension
        return _statement(name, homes[0] if family == "python" else f"./{homes[0]}", language)
    if len(homes := [module for module in modules if module.endswith(f".{name}")]) == 1:
        return _statement(name, homes[0].rpartition(".")[0], language)
    return ()


def _defining(name: str, language: str, tree: Tree) -> tuple[str, ...]:
    """Go and Java name a package or a class by where it is."""
    if language == "go":
        folders = {dirname(path) for path in tree.files() if path.endswith(".go")}
        roots = re.findall(r"(?m)^module (\S+)", text_of(tree, "go.mod"))
        found = [
            f'import "{root}/{it}"' for root in roots for it in folders if basename(it) == name
        ]
    else:
        files = (text_of(tree, path) for path in tree.files() if basename(path) == f"{name}.java")
        packages = re.findall(r"(?m)^package ([\w.]+);", "\n".join(files))
        found = [f"import {package}.{name};" for package in packages]
    return tuple(found) if len(found) == 1 else ()


def chain_of(code: str) -> list[str]:
    """The dotted name that the code starts with."""
    found = re.match(r"(?:await |new |not |throw |raise |@|!)*([A-Za-z_][\w.]*)", code)
    return found[1].split(".") if found else []


def _statement(name: str, source: str, language: str | None) -> tuple[str, ...]:
    if language == "python":
        return (f"from {_module(source)} import {name}",)
    module = re.sub(r"(/index)?\.[cm]?[jt]sx?$", "", source)
    return (f"import {{ {name} }} from '{module}';",) if language in _SCRIPT else ()


def _module(path: str) -> str:
    return re.sub(r"^(?:.*/)?src/|(?:/__init__)?\.py$", "", path).replace("/", ".")


def text_of(tree: Tree, path: str) -> str:
    try:
        return (tree.read(path) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
    except Invalid:
        return ""
