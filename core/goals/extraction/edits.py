"""A detector from the difference between the commented code and what the reviewer would write."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from typing import TYPE_CHECKING

from msgspec.structs import replace

from core.goals.extraction.draft import Draft
from core.goals.extraction.hunk import Hunk, bare, mended, tokens
from core.goals.extraction.names import is_library, name_in, named, words_in
from core.goals.extraction.remark import Remark
from core.goals.extraction.vocabulary import words
from core.goals.extraction.wording import Ask, Force
from core.rules.rule import Detection
from core.rules.source import Source

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_CHANGED_TOKENS = 16
MAX_LINES = 6
_FIXED = r"(?<![$\w])[A-Za-z_]\w*"
_PARTICULAR = r"""["'`][^"'`]+["'`]|\b[2-9]|\b1\d|\$[A-Z]=(?!=)"""  # a text, a number or a keyword
_CALLEE = r"(?:[\w$]+(?:\.|::))*[\w$]+(?=!?(?:<[\w, ]*>)?\()"
_VARIABLE = r"(?:(?<![\w$.:])|(?<=\.\.\.))[a-z_]\w*(?![\w(!=:])"
_OWN = r"^(?:self|this)\.(?!assert)\w+\("
_WHOLE = "call|invocation|operator|subscript|binary|unary|new_|creation|index"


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
            if rule or force:
                yield draft if exact else replace(draft, rewrite=None)


def restated(remark: Remark) -> Iterator[Draft]:
    """The comment's code says the same in another way, whatever its operands are."""
    if remark.has("just_here"):
        return
    for before, after in remark.versions:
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
    was, now = (Counter(re.findall(_FIXED, it)) for it in (pattern, rewrite))
    unwrapped = rewrite in old and was.total() < 2  # `int(a)` is needless only where `a` is one
    if [*old] != [*new] or unwrapped or re.search(_PARTICULAR, f"{pattern} {rewrite}"):
        return False
    shorter = len(tokens(rewrite)) < len(tokens(pattern))
    fewer_names = now.total() < was.total() and "(" in pattern
    said_once = new.total() < old.total() and (now - was).total() < 2
    if fewer_names or (said_once and shorter and not remark.has("correction")):
        return True
    by_default = shorter and not now - was and remark.has("by_default")
    same_kind = "(" in rewrite or not now - was or (now - was).keys() <= words("constants")
    return by_default or remark.states_a_rule or (remark.has("spreads") and same_kind)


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


def respelt(remark: Remark, asks: list[Ask]) -> Iterator[Draft]:
    """A word is to be spelt another way: "we say `login`", "and the same for the others"."""
    for ask in asks:
        alike = SequenceMatcher(None, ask.old.lower(), ask.new.lower()).ratio() > 0.8
        if ask.force >= Force.RULE and alike and ask.old.isalpha() and ask.new in remark.spans:
            draft = Draft(ask.old, Detection(f"{ask.old}([^a-z]|$)"), f"`{ask.new}`")
            if remark.hunk.finds(draft, remark.hunk.meant):
                yield draft
    if not remark.has("spreads"):
        return
    hunk, word = remark.hunk, r"\.?\w[\w.-]*\w"
    there = set(re.findall(word, hunk.text(hunk.focus)))
    in_code = set(re.findall(word, "\n".join(hunk.code)))
    offered = {*remark.spans, *re.findall(word, remark.suggestion or "")} - there
    gone = there - in_code - set(re.findall(word, remark.suggestion or ""))
    for new in sorted(
        it for it in (span.strip("\"'") for span in offered) if re.fullmatch(word, it)
    ):
        akin = (old for old in sorted(gone) if old != new and old[:2].lower() == new[:2].lower())
        by_lower = {old.lower(): old for old in akin}
        for near in get_close_matches(new.lower(), by_lower, 1, 0.6):
            old = by_lower[near]
            pattern = r"\b" * old[0].isalnum() + re.escape(old) + r"\b"
            yield Draft(old, Detection(pattern), f"`{new}`", new, reads_comments=True)


def generalised(hunk: Hunk, before: str, after: str, *, whole: bool = False) -> Iterator[Draft]:
    """The smallest expression that holds the edit, with a variable for each part that it keeps."""
    old, new = tokens(before), tokens(after)
    was, now = [it[0] for it in old], [it[0] for it in new]
    edits = [op for op in SequenceMatcher(None, was, now).get_opcodes() if op[0] != "equal"]
    changed = sum(last - first + end - start for _, first, last, start, end in edits)
    if not (hunk.language and old and new) or not 0 < changed <= MAX_CHANGED_TOKENS:
        return
    text = mended(before)
    shift = text.index(before)
    first = 0 if whole else min(edits[0][1], len(old) - 1)
    place = old[first].start() + shift, old[-1 if whole else first].end() + shift
    for node in _around(Source("", text).syntax(hunk.language), *place):
        ahead = sum(it.start() + shift < node.range().start.index for it in old)
        behind = sum(it.start() + shift >= node.range().end.index for it in old)
        inner = new[ahead : len(new) - behind]
        same = was[:ahead] == now[:ahead] and was[::-1][:behind] == now[::-1][:behind]
        shown = after[inner[0].start() : inner[-1].end()] if inner else ""
        if same and shown and node.text() in before and mended(shown).strip() == shown:
            yield from _abstracted(node, shown, hunk.language, whole)
            return


def _abstracted(node: "SgNode", shown: str, language: str, whole: bool) -> Iterator[Draft]:
    pattern, rewrite = node.text(), shown
    for number, part in enumerate(dict.fromkeys(_kept(node, rewrite, language))):
        variable = "$" + chr(ord("A") + number % 26)
        pattern, rewrite = (_alone(part).sub(variable, it) for it in (pattern, rewrite))
    fixed = [it[0] for it in tokens(pattern) if re.match(r"[A-Za-z_]", it[0])]
    # A variable that is left in either makes the edit this one place's.
    local = _variables(f"{pattern} {rewrite}", language)
    if fixed and ("$" in pattern or whole) and not local and not re.search(_OWN, node.text()):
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
        text, previous = child.text(), child.prev()
        member = previous is not None and previous.text() in (".", "?.", "::", "->")
        fixed = (
            member
            or _is_callee(child)
            or (text in words("constants") and not text.isdigit())
            or is_library(text, language)
        )
        if not fixed and "argument" not in child.kind() and _alone(text).search(after):
            yield text
        else:
            yield from _kept(child, after, language)


def _is_callee(node: "SgNode") -> bool:
    following = node.next()
    return following is not None and following.text().startswith(("(", "!"))


def _alone(part: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$.]){re.escape(part)}(?![\w$])")
