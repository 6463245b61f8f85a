"""A helper that the comment offers, and what the commented code does by hand in its place."""

import re
from collections.abc import Iterator

from core.goals.extraction.draft import Draft
from core.goals.extraction.hunk import bare
from core.goals.extraction.names import CHAIN, Name, is_famous, is_library, name_in, words_in
from core.goals.extraction.remark import Remark
from core.goals.extraction.vocabulary import words
from core.rules.rule import Detection

MAX_OFFERS = 3
_FAULT = r"(?:Error|Exception|Warning)$"


def by_hand(remark: Remark) -> Iterator[Draft]:
    """Only the helper's name tells what it is for, so that has to leave no doubt."""
    if remark.has("just_here") or remark.has("addition") or remark.rambles:
        return
    hunk = remark.hunk
    code = hunk.text(remark.suggested_over if remark.suggestion else hunk.near)
    for offer, helper in _offers(remark):
        for way in (_built, _spelt_out, _compared, _raised, _library_call):
            for name, pattern in way(helper, code, remark):
                draft = Draft(name, Detection(pattern, pattern_description=name), f"`{offer}`")
                if hunk.finds(draft, hunk.near):
                    yield draft


def _offers(remark: Remark) -> Iterator[tuple[str, Name]]:
    asked = remark.has("request") or not re.search(r"[a-z]", remark.english)
    spans = remark.wanted_spans if asked else []
    calls = re.findall(rf"{CHAIN}!?(?=\()", bare(remark.suggestion or ""))
    there = bare(remark.hunk.text(remark.hunk.wide))
    new = [(it, name) for it in dict.fromkeys(spans + calls) if (name := name_in(it))]
    new = [it for it in new if not re.search(rf"\b{re.escape(it[1].chain)}(?!\w)", there)]
    yield from new if len(new) <= MAX_OFFERS else ()


def _built(helper: Name, code: str, remark: Remark) -> Iterator[tuple[str, str]]:
    """`newOrder(…)` for `Order{…}`, and `order_error!(…)` for `Error::Order(…)`."""
    language = remark.hunk.language
    if helper.last[0].isupper() and language != "go":
        return
    own = words_in(helper.chain if helper.chain[0].isupper() else helper.last)
    for new, made, bracket in re.findall(rf"(\bnew )?({CHAIN})(?:<[^()]*>)?([({{])", bare(code)):
        kinds = [part for part in Name(made).parts if part[0].isupper()]
        said = words_in(re.sub(r"\w*Error\b", "Error", ".".join(kinds)))
        by_hand = new or (bracket == "{" if language == "go" else made.endswith(tuple(kinds)))
        if by_hand and said[1:] and _covers(own, said):
            start = r"\bnew\s+" if new else r"\b"
            yield made, start + re.escape(made) + (r"\b" if new else re.escape(bracket))


def _spelt_out(helper: Name, code: str, remark: Remark) -> Iterator[tuple[str, str]]:
    """`set_region(…)` for `add("--region", …)`."""
    own = {*words_in(helper.last)} - words("everyday")
    for call, word in re.findall(r"""(\w+)\(["']-*([a-z]+)["'=]""", code):
        if (
            own == {word}
            and not is_library(helper.chain, remark.hunk.language)
            and call not in ("require", "import")
        ):
            yield f"{call} {word}", rf"""\b{call}\(\s*["']-*{word}["'=]"""


def _compared(helper: Name, code: str, remark: Remark) -> Iterator[tuple[str, str]]:
    """`isDraft(order)` for `order.state == "draft"`."""
    verb, *own = words_in(helper.last) or [""]
    for left, text in re.findall(r"""(typeof|\.\w+)[\w. ]*? [=!]==? ["'](\w+)["']""", code):
        if verb == "is" and own == words_in(text):
            start = r"\btypeof\s+[^=!&|]+" if left == "typeof" else rf"\{left}\s*"
            yield f"{left} {text}", rf"""{start}[=!]==?\s*["']{text}["']"""


def _raised(helper: Name, code: str, remark: Remark) -> Iterator[tuple[str, str]]:
    """The project's own exception for the language's vaguest or, as a rule, for any of its."""
    found = re.search(rf"\b(raise|throw new) ({CHAIN})", bare(code))
    ours = re.search(_FAULT, helper.last) and helper.last not in words("exceptions")
    kinds = words("exceptions") if remark.states_a_rule else words("any_fault")
    if found and ours and Name(found[2]).last in kinds:
        yield found[0], rf"\b{found[1]}\s+{re.escape(found[2])}\b"


def _library_call(helper: Name, code: str, remark: Remark) -> Iterator[tuple[str, str]]:
    """`read_json` for `JSON.parse`."""
    own, language = {*words_in(helper.last)}, remark.hunk.language
    ours = not is_famous(helper.chain, language) and len(own) > 1 and helper.last[0].islower()
    if not ours or (remark.suggestion and remark.argues):
        return
    calls = {it for it in re.findall(rf"({CHAIN})\(", bare(code)) if is_famous(it, language)}
    akin = [it for it in calls if Name(it).qualified and Name(it).parts[0].lower() in own]
    if len(akin) == 1:
        yield akin[0], rf"\b{re.escape(akin[0])}\("


def _covers(own: list[str], said: list[str]) -> bool:
    """Every word is there, though it may be shortened or run together with the next."""
    joined = "".join(own)
    return all(word in joined or any(word.startswith(it) for it in own if it[2:]) for word in said)
