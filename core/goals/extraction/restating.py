"""Code in a comment that says what the commented code says, more plainly, for any operands."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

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
    """Nothing here proves the two alike, so there is a rewrite only if the comment says so."""
    if remark.has("just_here") or remark.argues or remark.blocks[1:]:  # two leave the matter open
        return
    by_line = remark.changed_lines if remark.states_a_rule else []
    for before, after in remark.versions + by_line:
        for draft in _one_edit(remark.hunk, before, after):
            old, new = draft.detection.pattern, draft.rewrite or ""
            if _holds_for_any(old, new) and _is_of_form(remark, old, new):
                yield draft if remark.has("plainer") else replace(draft, rewrite=None)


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


def _is_of_form(remark: Remark, old: str, new: str) -> bool:
    gone, fresh = _names(old) - _names(new), _names(new) - _names(old)
    signs = iter(it[0] for it in tokens(old))
    if all(it[0] in signs for it in tokens(new)):  # it only takes something away
        return remark.has("needless")
    if not (gone or fresh or _is_said_once(old, new)):  # it only changes an operator
        return False
    swapped = gone.total() == fresh.total() == 1 and "(" in old
    null_safe = re.search(r"[&?]\.|\?\?", new)
    grown = not _signs(old) - _signs(new)
    return (
        _is_folded(old, new)
        or (_is_said_once(old, new) and bool(remark.has("of_form") or fresh or null_safe))
        or remark.states_a_rule
        or (remark.has("plainer") and not (swapped or grown or remark.rambles))
        or (remark.has("spreads") and "(" in new)
    )


def _is_folded(old: str, new: str) -> bool:
    """It has fewer names, or one new call takes in an operator."""
    was, now = _names(old), _names(new)
    in_order = [*_operands(old)] == [*_operands(new)] and re.search(r"\w!?\(", old)
    taken_in = (_signs(old) - _signs(new)).keys() - {*"().,&*+-/1", *was, "true", "false"}
    absorbed = now - was and taken_in and _is_shorter(old, new) and now.total() == was.total()
    return bool(in_order and (now.total() < was.total() or absorbed))


def _is_said_once(old: str, new: str) -> bool:
    fewer = _operands(new).total() < _operands(old).total()
    return fewer and (_names(new) - _names(old)).total() < 2 and _is_shorter(old, new)


def _is_shorter(old: str, new: str) -> bool:
    return _signs(new).total() < _signs(old).total()


def _signs(code: str) -> Counter[str]:
    return Counter(it[0] for it in tokens(code))


def _operands(code: str) -> Counter[str]:
    return Counter(re.findall(_OPERAND, code))


def _names(code: str) -> Counter[str]:
    plain = words("constants") | words("operators")
    found = re.findall(r"(?<![$\w])([A-Za-z_]\w*)(\(?)", code)
    return Counter(name for name, called in found if called or name not in plain)
