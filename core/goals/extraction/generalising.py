"""One edit to an expression, made into a pattern and its rewrite."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from core.goals.extraction.draft import Draft
from core.goals.extraction.hunk import Hunk, bare, mended, tokens
from core.goals.extraction.names import is_library
from core.goals.extraction.vocabulary import words
from core.rules.rule import Detection
from core.rules.source import Source

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_CHANGED_TOKENS = 16
_VARIABLE = r"(?:(?<![\w$.:])|(?<=\.\.\.))\$?[a-z_]\w*(?![\w(!=:])"
_PARAMETER = r"(?:(?<=\|)\w+(?=\|)|(?<=lambda )\w+|\$?\w+(?=\)? [-=]> ))"
_OWN = r"^(?:self|this)\.(?!assert)\w+\("
_WHOLE = (
    "call|invocation|operator|subscript|binary|unary|new_|creation|index|member_exp|attribute"
    "|ternary|conditional"
)


def variables(code: str, language: str | None) -> set[str]:
    """Names that mean something only where the code stands."""
    found = set(re.findall(_VARIABLE, bare(code))) - words("constants") - words("operators")
    known = words("keywords") | words("builtins") | words("types")
    return {word for word in found - known if not is_library(word, language)}


def generalised(hunk: Hunk, before: str, after: str, *, whole: bool = False) -> Iterator[Draft]:
    """The smallest expression that holds the edit, with a variable for each part that it keeps."""
    before, after = (re.sub(r"^(?=\.\w)", "it", code) for code in (before, after))
    old, new = tokens(before), tokens(after)
    was, now = [it[0] for it in old], [it[0] for it in new]
    edits = [op for op in SequenceMatcher(None, was, now).get_opcodes() if op[0] != "equal"]
    changed = sum(last - first + end - start for _, first, last, start, end in edits)
    if not (hunk.language and old and new) or not 0 < changed <= MAX_CHANGED_TOKENS:
        return
    text = "<?php " * (hunk.language == "php") + mended(before)
    shift = text.index(before)
    differing = (at for at, word in enumerate(was) if [word] != now[at : at + 1])
    first = 0 if whole else next(differing, len(old) - 1)
    place = old[first].start() + shift, old[-1 if whole else first].end() + shift
    for node in _around(Source("", text).syntax(hunk.language), *place):
        ahead = sum(it.start() + shift < node.range().start.index for it in old)
        behind = sum(it.start() + shift >= node.range().end.index for it in old)
        inner = new[ahead : len(new) - behind]
        same = was[:ahead] == now[:ahead] and was[::-1][:behind] == now[::-1][:behind]
        shown = after[inner[0].start() : inner[-1].end()] if inner else ""
        if same and shown and node.text() in before and mended(shown).strip() == shown:
            yield from _abstracted(node, shown, hunk, whole)
            return


def _abstracted(node: "SgNode", shown: str, hunk: Hunk, whole: bool) -> Iterator[Draft]:
    language, pattern, rewrite = hunk.language or "", node.text(), shown
    parameters = re.findall(_PARAMETER, pattern)
    operands = [
        *_kept(node, shown, language),
        *(it for it in parameters if not _alone(it).search(shown)),
    ]
    for number, part in enumerate(dict.fromkeys(operands)):
        variable = "$" + chr(ord("A") + number % 26)
        pattern, rewrite = (_alone(part).sub(variable, it) for it in (pattern, rewrite))
    listed = re.search(r"(?<=\()\$[A-Z](?:, \$[A-Z]){2,}(?=\))", pattern)
    if listed and f"({listed[0]})" in rewrite:  # so many are a list of any length
        shorter = [it.replace(listed[0], "$$$ARGS") for it in (pattern, rewrite)]
        if not any(_alone(one).search(" ".join(shorter)) for one in listed[0].split(", ")):
            pattern, rewrite = shorter
    fixed = [it[0] for it in tokens(pattern) if re.match(r"[A-Za-z_]", it[0])]
    # A variable that is left in either makes the edit this one place's.
    local = variables(f"{pattern} {rewrite}", language)
    if language == "go":
        local -= {*re.findall(r"(\w+)\.[A-Z]\w*\(", f"{pattern} {rewrite}")} - hunk.defined
    if whole and local and len({*fixed} - local) > 1:  # it is quoted, so only the fix is lost
        for number, name in enumerate(sorted(local)):
            pattern = _alone(name).sub(f"$V{number}", pattern)
        yield Draft(" ".join(fixed), Detection(pattern, "ast-grep"), f"`{shown}`")
    elif fixed and ("$" in pattern or whole) and not local and not re.search(_OWN, pattern):
        yield Draft(" ".join(fixed), Detection(pattern, "ast-grep"), f"`{shown}`", rewrite)


def _around(node: "SgNode", start: int, end: int) -> Iterator["SgNode"]:
    """The expressions that hold this text, from the inside out."""
    for child in node.named_children():
        if child.range().start.index <= start and end <= child.range().end.index:
            yield from _around(child, start, end)
            if re.search(_WHOLE, child.kind()) and not _is_callee(child):
                yield child


def _kept(node: "SgNode", after: str, language: str) -> Iterator[str]:
    """The largest operands that the edit leaves as they are."""
    for child in node.named_children():
        text, beside = child.text(), (child.prev(), child.next())
        member, owner = (it is not None and it.text() in (".", "?.", "::", "->") for it in beside)
        fixed = (
            member
            or _is_callee(child)
            or (text in words("constants") and not text.isdigit())
            or (owner and all(is_library(it, language) for it in text.split(".")))
        )
        if not fixed and "argument" not in child.kind() and _alone(text).search(after):
            yield text
        else:
            yield from _kept(child, after, language)


def _is_callee(node: "SgNode") -> bool:
    following = node.next()
    return following is not None and (following.text()[:1] == "(" or following.text() == "!")


def _alone(part: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$.]){re.escape(part)}(?![\w$])")
