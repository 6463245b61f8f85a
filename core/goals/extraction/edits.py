"""A detector from the difference between the commented code and what the reviewer would write."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from core.goals.extraction.draft import Draft
from core.goals.extraction.generalising import generalised, variables
from core.goals.extraction.hunk import Hunk, bare, tokens
from core.goals.extraction.names import CHAIN, Name, is_famous, is_library, name_in, named, words_in
from core.goals.extraction.remark import Remark
from core.goals.extraction.wording import Ask, Force
from core.rules.rule import Detection

_CALLEE = r"(?:[\w$]+(?:\.|::))*[\w$]+(?=!?(?:<[\w, ]*>)?\()|(?<=<)(?<!\w<)[A-Z]\w*"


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


def quoted(hunk: Hunk, ask: Ask) -> Iterator[Draft]:
    """The comment quotes more than a name: "`first(rows)` instead of `list(rows)[0]`"."""
    parts = [it[0] for it in tokens(ask.old)]
    a_field = re.fullmatch(r"(?:self|this)[\w.]+", ask.old)
    if ask.force >= Force.IDEA and len(parts) > 3 and tokens(ask.new)[1:] and not a_field:
        yield from generalised(hunk, ask.old, ask.new, whole=True)
    if ask.force >= Force.RULE and re.fullmatch(r"\w+(?:\.|::)\w*\*", ask.old):  # `chrome.*`
        detection = Detection(rf"\b{re.escape(ask.old[:-1])}\w", pattern_description=ask.old)
        yield Draft(ask.old, detection, f"`{ask.new}`" if ask.new else "")
    # A piece of syntax with no variable in it, such as `| null`, is counted as it is written.
    varies = hunk.language != "css" and variables(ask.old, hunk.language)
    plain = not varies and re.search("[A-Za-z]{2}", ask.old)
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


def constant(remark: Remark, asks: list[Ask]) -> Iterator[Draft]:
    """The comment offers a constant that is named after a string on the line."""
    line = remark.hunk.text(remark.hunk.focus)
    offers = [it.new for it in asks if it.new in remark.spans and it.force > Force.CASE]
    was, now = (re.findall(rf"{CHAIN}|\S", bare(it)) for it in (line, remark.suggestion or ""))
    offers += [
        it for it in now if it not in was and " ".join(now).replace(it, '" "') == " ".join(was)
    ]
    for offer in offers:
        name = name_in(offer)
        if name and name.args is None and _is_a_constant(name):
            for text in re.findall(r"""["']([\w/.:-]{3,40})["']""", line):
                spelt = "".join(words_in(text))
                if spelt and "".join(words_in(name.last)).endswith(spelt):
                    pattern = f"""["']{re.escape(text)}["']"""
                    yield Draft(text, Detection(pattern, pattern_description=text), f"`{offer}`")


def _is_a_constant(name: Name) -> bool:
    """`LIMIT`, `codes.NotFound`, or a member of an enum."""
    return name.last.isupper() or any(it[0].isupper() for it in name.parts[-2:] if name.qualified)
