"""A detector from the difference between the commented code and what the reviewer would write."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from msgspec.structs import replace

from core.goals.extraction.draft import Draft
from core.goals.extraction.hunk import Hunk, bare, mended, tokens
from core.goals.extraction.names import Name, is_famous, is_library, name_in, named, words_in
from core.goals.extraction.remark import Remark
from core.goals.extraction.vocabulary import words
from core.goals.extraction.wording import Ask, Force
from core.rules.rule import Detection
from core.rules.source import Source

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_CHANGED_TOKENS = 16
MAX_LINES = 6
_PARTICULAR = r"""["'`][^"'`]+["'`]|\b[2-9]|\b1\d|\$[A-Z]=(?!=)"""  # a text, a number or a keyword
_CALLEE = r"(?:[\w$]+(?:\.|::))*[\w$]+(?=!?(?:<[\w, ]*>)?\()"
_VARIABLE = r"(?:(?<![\w$.:])|(?<=\.\.\.))\$?[a-z_]\w*(?![\w(!=:])"
_PARAMETER = r"(?:(?<=\|)\w+(?=\|)|(?<=lambda )\w+|\$?\w+(?=\)? [-=]> ))"
_WRAPPED = r"[\w.:]+\(\$A\)|\$A\.\w+(?:\(\))?"
_OWN = r"^(?:self|this)\.(?!assert)\w+\("
_WHOLE = (
    "call|invocation|operator|subscript|binary|unary|new_|creation|index|member_exp|attribute"
    "|ternary|conditional"
)


def suggested(remark: Remark, asks: list[Ask]) -> Iterator[Draft]:
    """A suggestion that comes with a reason, or whose new call the comment asks for by name."""
    hunk, rule = remark.hunk, remark.states_a_rule
    after = [line.strip() for line in (remark.suggestion or "").split("\n") if line.strip()]
    before = [hunk.lines[at].strip() for at in sorted(remark.suggested_over)]
    if not after or remark.has("just_here"):
        return
    old, new = ({*re.findall(_CALLEE, bare(" ".join(lines)))} for lines in (before, after))
    if len(old - new) == len(new - old) == 1:
        (was,), (now,) = old - new, new - old
        exact = [line.replace(was, now) for line in before] == after
        (owner, _, method), (new_owner, _, successor) = was.rpartition("."), now.rpartition(".")
        if owner == new_owner and not is_library(owner.partition(".")[0], hunk.language):
            was, now = method, successor
        asked = [ask.force for ask in asks if successor in re.findall(r"\w+", ask.new)]
        force = max([*asked, Force(exact and remark.has("merit"))])
        for draft in named(hunk, Ask(was, f"{now}()", Force.RULE if rule else force)):
            if (rule or force) and was.lower() != now.lower():
                yield draft if exact else replace(draft, rewrite=None)
    famous = [it for it in old - new if is_famous(it, hunk.language) and Name(it).qualified]
    if rule and len(famous) == 1 and new - old:
        yield from named(hunk, Ask(famous[0], "", Force.RULE))


def restated(remark: Remark) -> Iterator[Draft]:
    """The comment's code says the same in another way, whatever its operands are."""
    if remark.has("just_here") or remark.blocks[1:]:  # two versions leave the matter open
        return
    for before, after in remark.versions + remark.changed_lines * remark.states_a_rule:
        for draft in _one_edit(remark.hunk, before, after):
            if _is_general(remark, draft.detection.pattern, draft.rewrite or ""):
                yield draft


def _one_edit(hunk: Hunk, before: str, after: str) -> list[Draft]:
    """The only difference between the two, though several lines may have it."""
    pairs = list(zip(before.split("\n"), after.split("\n"), strict=False))
    changed = [pair for pair in pairs if pair[0].split() != pair[1].split()]
    each = [next(generalised(hunk, a.strip(), b.strip()), None) for a, b in changed[:MAX_LINES]]
    if before.count("\n") == after.count("\n") and len({it and it.name for it in each}) == 1:
        return [it for it in each[:1] if it]
    return list(generalised(hunk, _on_one_line(before), _on_one_line(after)))


def _on_one_line(code: str) -> str:
    return re.sub(r"\s*\n\s*(\.?)", lambda it: it[1] or " ", code.strip())


def _is_general(remark: Remark, pattern: str, rewrite: str) -> bool:
    old, new = (Counter(re.findall(r"\$[A-Z]", it)) for it in (pattern, rewrite))
    was, now = _names(pattern), _names(rewrite)
    unwrapped = rewrite in old and re.fullmatch(
        _WRAPPED, pattern
    )  # `int(a)` is needless only where `a` is one
    bound = {*re.findall(r"(?<=\|)\$[A-Z](?=\|)|\$[A-Z](?=\)? [-=]> |: )", pattern)} - {*new}
    if (
        old.keys() - bound != new.keys()
        or unwrapped
        or re.search(_PARTICULAR, f"{pattern} {rewrite}")
    ):
        return False
    shorter = len(tokens(rewrite)) < len(tokens(pattern))
    fewer_names = now.total() < was.total() and re.search(r"\w!?\(", pattern) and [*old] == [*new]
    said_once = new.total() < old.total() and (now - was).total() < 2
    if fewer_names or (said_once and shorter and not remark.has("correction")):
        return True
    by_default = shorter and not now - was and remark.has("by_default")
    swapped = (was - now).total() == (now - was).total() == 1 and "(" in pattern
    grown = not Counter(it[0] for it in tokens(pattern)) - Counter(it[0] for it in tokens(rewrite))
    # Another member is another value, and one name's new spelling says nothing of its callers.
    if (
        re.fullmatch(r"\$A\.\w+ \$A\.\w+", f"{pattern} {rewrite}")
        or pattern.lower() == rewrite.lower()
    ):
        return False
    if remark.has("plainer") and not (swapped or grown or remark.rambles):
        return True
    same_kind = "(" in rewrite or not now - was
    return by_default or remark.states_a_rule or (remark.has("spreads") and same_kind)


def _names(code: str) -> Counter[str]:
    found = re.findall(r"(?<![$\w])[A-Za-z_]\w*", code)
    return Counter(it for it in found if it not in words("constants"))


def quoted(hunk: Hunk, ask: Ask) -> Iterator[Draft]:
    """The comment quotes more than a name: "`first(rows)` instead of `list(rows)[0]`"."""
    parts = [it[0] for it in tokens(ask.old)]
    if ask.force >= Force.IDEA and len(parts) > 3 and len(tokens(ask.new)) > 1:
        yield from generalised(hunk, ask.old, ask.new, whole=True)
    # A piece of syntax with no variable in it, such as `| null`, is counted as it is written.
    plain = not _variables(ask.old, hunk.language) and re.search("[A-Za-z]{2}", ask.old)
    in_a_string = (
        ask.new and ask.old in hunk.text(hunk.meant) and ask.old not in " ".join(hunk.code)
    )
    if ask.force >= Force.RULE and (plain or in_a_string) and parts[1:] and not name_in(ask.old):
        start = r"\b" if parts[0][0].isalnum() else rf"(^|[^{re.escape(parts[0][0])}])"
        pattern = start + r"\s*".join(map(re.escape, parts)) + r"\b" * parts[-1][-1].isalnum()
        detection = Detection(pattern, pattern_description=ask.old)
        draft = Draft(ask.old, detection, f"`{ask.new}`" if ask.new else "")
        if hunk.finds(draft, hunk.meant):
            yield draft


def moved(remark: Remark) -> Iterator[Draft]:
    """As a rule, the same name is to be imported from another package."""
    for before, after in remark.versions if remark.states_a_rule else ():
        old, new = (re.findall(r"[\w@.:/-]+", it) for it in (before, after))
        gone, fresh = [it for it in old if it not in new], [it for it in new if it not in old]
        if re.match(r"\s*(?:import|from) ", before) and len(gone) == len(fresh) == 1:
            (was,), (now,) = gone, fresh
            same_name = "." in was[1:] and was.rpartition(".")[2] == now.rpartition(".")[2]
            if same_name or re.search(rf"""\bfrom ["']?{re.escape(was)}""", before):
                pattern = rf"""\b(import( static)?|from)\s+["']?{re.escape(was)}($|[\s;"'])"""
                yield Draft(was, Detection(pattern, pattern_description=was), f"`{now}`")


def constant(remark: Remark, ask: Ask) -> Iterator[Draft]:
    """The comment offers a constant that is named after a string on the line."""
    name = name_in(ask.new)
    if (
        name
        and name.args is None
        and (name.qualified or name.last.isupper())
        and name.last[0].isupper()
    ):
        for text in re.findall(
            r"""["']([\w/.:-]{3,40})["']""", remark.hunk.text(remark.hunk.focus)
        ):
            if words_in(text) and "".join(words_in(name.last)).endswith("".join(words_in(text))):
                detection = Detection(f"""["']{re.escape(text)}["']""", pattern_description=text)
                yield Draft(text, detection, f"`{ask.new}`")


def _variables(code: str, language: str | None) -> set[str]:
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
    fixed = [it[0] for it in tokens(pattern) if re.match(r"[A-Za-z_]", it[0])]
    # A variable that is left in either makes the edit this one place's.
    local = _variables(f"{pattern} {rewrite}", language)
    if language == "go":
        local -= {*re.findall(r"(\w+)\.[A-Z]\w*\(", f"{pattern} {rewrite}")} - hunk.defined
    if fixed and ("$" in pattern or whole) and not local and not re.search(_OWN, pattern):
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
            or (owner and is_library(text, language))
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
