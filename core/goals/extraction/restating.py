"""Code in a comment that says what the commented code says, more plainly, for any operands."""

import re
from collections import Counter
from collections.abc import Iterator

from core.goals.extraction.draft import Draft
from core.goals.extraction.generalising import generalised
from core.goals.extraction.hunk import Hunk, tokens
from core.goals.extraction.remark import Remark
from core.goals.extraction.vocabulary import words

MAX_LINES = 6
_OPERAND = r"\$[A-Z]"
_BOUND = rf"(?<=\|){_OPERAND}(?=\|)|{_OPERAND}(?=\)? [-=]> |: )"  # a closure's parameter
# A text, a number, a keyword argument or a lazy value ties an edit to its place.
_PARTICULAR = rf"""["'`][^"'`]+["'`]|\b[2-9]|\b1\d|{_OPERAND}=(?!=)|\(\|\| |\(\) [-=]> \$"""
# `int(a)` is needless only where `a` is one already, and another member is another value.
_OF_THIS_VALUE = r"(?:[\w.:]+\(\$A\)|\$A\.\w+(?:\(\))?) \$A|\$A\.\w+ \$A\.\w+"


def restated(remark: Remark) -> Iterator[Draft]:
    if remark.has("just_here") or remark.blocks[1:]:  # two versions leave the matter open
        return
    for before, after in remark.versions + remark.changed_lines * remark.states_a_rule:
        for draft in _one_edit(remark.hunk, before, after):
            old, new = draft.detection.pattern, draft.rewrite or ""
            if _holds_for_any(old, new) and (_is_plainer(old, new) or _is_urged(remark, old, new)):
                yield draft


def _one_edit(hunk: Hunk, before: str, after: str) -> list[Draft]:
    """The only difference between the two, though several lines may have it."""
    pairs = zip(before.split("\n"), after.split("\n"), strict=False)
    changed = [(old.strip(), new.strip()) for old, new in pairs if old.split() != new.split()]
    each = [next(generalised(hunk, old, new), None) for old, new in changed[:MAX_LINES]]
    if before.count("\n") == after.count("\n") and len({it and it.name for it in each}) == 1:
        return [it for it in each[:1] if it]
    return list(generalised(hunk, _on_one_line(before), _on_one_line(after)))


def _on_one_line(code: str) -> str:
    return re.sub(r"\s*\n\s*(\.?)", lambda it: it[1] or " ", code.strip())


def _holds_for_any(old: str, new: str) -> bool:
    """Every operand stays, none is new, and the edit does not depend on what they are."""
    kept, both = _operands(new).keys(), f"{old} {new}"
    dropped = _operands(old).keys() - kept - {*re.findall(_BOUND, old)}
    particular = re.search(_PARTICULAR, both) or re.fullmatch(_OF_THIS_VALUE, both)
    return not (dropped or particular or old.lower() == new.lower())


def _is_plainer(old: str, new: str) -> bool:
    """It has fewer names, or one call takes in an operator, or an operand is not repeated."""
    was, now = _names(old), _names(new)
    in_order = [*_operands(old)] == [*_operands(new)] and re.search(r"\w!?\(", old)
    taken_in = (_signs(old) - _signs(new)).keys() - {*"().,&*", *was, "true", "false"}
    absorbed = now - was and taken_in and _is_shorter(old, new)
    if in_order and (now.total() < was.total() or (absorbed and now.total() == was.total())):
        return True
    said_once = _operands(new).total() < _operands(old).total()
    return said_once and (now - was).total() < 2 and _is_shorter(old, new)


def _is_urged(remark: Remark, old: str, new: str) -> bool:
    """The comment's words say that the edit is one of form."""
    gone, fresh = _names(old) - _names(new), _names(new) - _names(old)
    swapped = gone.total() == fresh.total() == 1 and "(" in old
    grown = not _signs(old) - _signs(new)
    return (
        remark.states_a_rule
        or (remark.has("plainer") and not (swapped or grown or remark.rambles))
        or (remark.has("by_default") and _is_shorter(old, new) and not fresh)
        or (remark.has("spreads") and ("(" in new or not fresh))
    )


def _is_shorter(old: str, new: str) -> bool:
    return _signs(new).total() < _signs(old).total()


def _signs(code: str) -> Counter[str]:
    return Counter(it[0] for it in tokens(code))


def _operands(code: str) -> Counter[str]:
    return Counter(re.findall(_OPERAND, code))


def _names(code: str) -> Counter[str]:
    found = re.findall(r"(?<![$\w])([A-Za-z_]\w*)(\(?)", code)
    return Counter(name for name, called in found if called or name not in words("constants"))
