"""What a comment asks for in English: stop writing one thing, write another, and how firmly."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache

from msgspec import Struct

from core.goals.extraction.draft import data, holds, words
from core.goals.extraction.remark import Remark


class Force(IntEnum):
    CASE = -1  # "use this, since the list may be empty"
    IDEA = 0  # "maybe we could"
    REQUEST = 1  # "use this"
    RULE = 2  # "we never"


class Ask(Struct, frozen=True):
    old: str
    new: str
    force: Force = Force.IDEA
    guessed: bool = False  # the old call is a guess, so the new one may take other arguments


_PIECES = {
    "OLD": r"(?:(?:us(?:e|ing)|call(?:ing)?|(?:do|add|creat|access|throw|rais|writ)ing|relying on"
    r"|directly|the|an?|any|all|raw|plain|bare|direct|deprecated"
    r"|built-?in|native|global|old|this|these|those|(?:calls?|uses?|usages?) (?:of|to)) ){0,4}"
    r"(?P<old>`[^`]+`|[A-Za-z_]\w*)",
    "NEW": r"(?:(?:using|the|an?|our|new|existing|own|shared|built-?in|native|helper) ){0,3}"
    r"(?P<new>`[^`]+`|[A-Za-z_]\w*)",
    "GAP": r"(?: (?:from|in) `[^`]+`)?[^`;]{0,40}?",
    "USE": r"\b(?:us(?:e|ing)|prefer|recommend|call(?:ing)?|favou?r|throw|raise|go (?:with|through)"
    r"|(?:switch|migrate|move|stick) (?:to|with)|(?:should|must|to(?= be (?:an? )?`)) be"
    r"|(?:replaced?|swap|change|superseded)(?: it| this| them| these| that)? (?:with|by|for|to)"
    r"|in favou?r of)",
    "NOT": r"(?:instead of|rather than|in place of|as opposed to)",
}
_SWAPS = (
    r"USE NEW,? (?:over|not|never|and not) OLD",
    r"USE NEWGAP NOT OLD",
    r"(?=`)NEWGAP NOT OLD",
    r"NOT OLDGAP USE NEW",
    r"\bprefer NEW to OLD",
    r"\b(?:replace|swap|change|switch(?: from)?|migrate(?: from)?) OLDGAP (?:with|by|to|for) NEW",
    r"(?=`)OLD (?:should|must|can) (?:be (?:replaced|changed) (?:with|by|to)|be|become) (?=`)NEW",
    r"^\W*?(?:nit\W+?)?(?=`)OLD ?(?:-+>|=>|→) ?NEW",
    r"NEW (?:is|are) (?:\w+ )?(?:preferred|preferable|better|safer|faster) (?:over|to|than) OLD",
)
_BANS = (
    r"\b(?:do not|don'?t|never|should ?n[o']t|must ?n[o']t|no longer"
    r"|stop(?:ped)?|rather we didn't|not to|let'?s not"
    r"|(?:please|we|you|to) not)(?: ever| be| really| want to)? "
    r"(?:us(?:e|ing)|call(?:ing)?|allow|rely on|introduce|access|throw|raise|import"
    r"|hard.?code|write to|read from) OLD",
    r"\b(?:do not|don't|never|shouldn't) \w+ OLD(?= directly)",
    r"\b(?P<old>this|that)(?: (?:method|function|API|call|decorator|annotation|helper|one))? "
    r"(?:is|was|has been) (?:deprecated|banned|discouraged|obsolete)",
    r"\bthe (?P<old>\w+) (?:package|module|library) is (?:deprecated|banned|discouraged)",
    r"\b(?:refrain from|not a fan of|(?:get(?:ting)? rid of|remove|phas(?:e|ing) out)(?= all)) OLD",
    r"\b(?:do not|don't|never|shouldn't|should not|let's not) (?=`)OLD",
    r"\b(?:avoid(?:ing)?|ban(?:ned)?|forbid|discourage|(?:mov|stay|migrat)\w* away from) OLD",
    r"\b(?:should ?n[o']t|must ?n[o']t|never) (?P<old>exit|panic|print|sleep|eval|abort)\b",
    r"(?:^\W*|, |please |nit: )no (?:more |new )?(?=`)OLD(?=\W*$|,| please| in | calls| allowed)",
    r"(?=`|^)OLD(?: \w+| (?:on|in|from) [\w ]{1,30}?)? "
    r"(?:is|are|was|has been)(?: now| considered)? "
    r"(?:deprecated|obsolete|banned|forbidden|discouraged|prohibited|unsafe|insecure|dangerous"
    r"|legacy|an anti-?pattern|(?:a )?bad practice|frowned upon|going away|being removed"
    r"|no longer (?:recommended|supported|maintained)"
    r"|a no-go|a security"
    r"|archived|unmaintained|error.prone|a footgun|something we (?:avoid|stay away))",
    r"(?=`|^)OLD(?: \w+)? (?:is|are)(?: not|n't) "
    r"(?:allowed|permitted|recommended|supported|(?:cryptographically )?(?:secure|safe))",
    r"\b(?:can'?t|cannot) use OLD(?=.*\b(?:support|available|deprecated|allowed|exist))",
    r"(?=`)OLD (?:should|must)(?:(?: not|n't| never) (?:be used|be called|appear)| be avoided)",
    r"^\W*?(?=`)OLD [^`]*\b(?:n[o']t|never|shouldn't|don't) use (?:it|that|this|them)\b",
)
_WE_HAVE = (
    r"\b(?:we (?:already )?have|there(?:'s| is)(?: already)?) NEW(?: \w+)? (?:for|that|which)"
)
_RULE = (
    r"(?im)\b(?:(?:^|(?<=we )|(?<=should )|(?<=please )|(?<=, ))(?:always|never)(?! be\b)"
    r"|deprecat\w+|obsolete|banned|forbid\w*|prohibited|discouraged|not allowed|elsewhere"
    r"|anywhere else|all of (?:these|them)|here and (?:below|above|in)|same (?:below|above)"
    r"|anti-?pattern|bad practice"
    r"|(?:moving|migrating) (?:\w+ )?(?:away|to|from)|phas\w+ out|going forward|in new code"
    r"|convention\w*|consisten\w+|idiomatic|in general|generally|as a rule|best practice"
    r"|style ?guide|guidelines?|code ?base|everywhere|throughout"
    r"|rest of the code|we ban|stopped using|must not be used|used directly"
    r"|(?:this|our) (?:project|repo)"
    r"|same (?:for|in|with) (?:all|the other|the rest|other)|(?:all|other) (?:the )?(?:other )?"
    r"(?:places|usages?|uses|occurrences|instances|calls)|insecure|unsafe|cryptographic\w*"
    r"|not supported|we (?:\w+ly )?(?:do not use|don'?t use|use|prefer|avoid|try to|tend to)"
    r"(?<!can we use)(?<!ould we use)(?<!n't we use)(?<!hall we use)"
    r"|should(?:n't| not) (?:use|rely))\b"
)
_IDEA = (
    r"(?i)\b(?:maybe|perhaps|might|wonder\w*|not sure|what about|how about|why not|thoughts"
    r"|(?:we|you) (?:could|can)|(?:can|could|should|shall) we|would it)\b|^(?!.*\byou\b).*\?$"
)
_JUST_HERE = (
    r"(?i)\b(?:in this (?:\w+ )?(?:case|instance|spot|situation|test)|for this (?:one|case|call)"
    r"|(?:only|just) here|for now|you meant?|typo)\b"
)
# The call is fine, and only this way of making it is not.
_CIRCUMSTANCE = (
    r"(?i)(?: \w+)? (?:twice|again|any ?more|yet|anywhere(?! else| in)|repeatedly|multiple"
    r"|more than|before|after|until|while|unless|if|per"
    r"|when|with(?:out)?|(?:on |for )?(?:each|every)|in(?:side)? (?:an?|the|this) (?:\w+ )?loop)\b"
)
_CORRECTION = r"(?i)\b(?:(?:this|it|that) should be|should (?:this|it) be|you (?:want|meant?))\b"
# A reason that is a fact about the call, and so true of every use: "it handles retries".
_OF_THE_CALL = (
    r"(?is)^(?!.*\b(?:here|otherwise)\b).*(?:\b(?:it|which)|[,.;:\n] ?`_`|(?:since|because|as) `_`)"
    r" (?:also |already |\w+ly )?(?:[a-z]{2,}s|doesn't|can|will|won't|is)\b"
)
_ORDER = r"(?i)\W*(?:please |we should )?(?:(?:do not |don't )?use|prefer|replace) `"
_NEARBY = (
    r"(?i)\b(?:the|here|this|these|those|otherwise|if|when|unless|case|may|might|could|can|only"
    r"|already|we|above|below)\b|\?"
)
_NO_REASON = (
    r"`[^`]+`|(?:¶ (?:in|on|inside|under|outside)|\b(?:from|see))"
    r"(?: (?!so |as |since |because )[\w/]+){1,4}"
)
# What turns a request round, or makes it a report: "why use", "we can't use", "if you avoid".
_UNMEANT = (
    r"(?i)(?:\bwhy(?! not| don't)\b[^,]*|\b(?:reason|if|unless|when|since|because|whether)\b[^,`]*"
    r"|(?:n't|\bnot|\bcannot|\bnever|\bno need to|\bdont)(?<!why not)(?: \w+)?) ?$"
)


def asks(remark: Remark) -> Iterator[Ask]:
    """The most explicit first. Either side may be empty."""
    yield from (
        Ask(_term(it, "old"), _term(it, "new"), _force(remark, it)) for it in _all(remark, _SWAPS)
    )
    offers = list(
        _all(
            remark, ("USE NEW", _WE_HAVE, r"(?=`)NEW (?:is|should be|would be) preferr?(?:ed|able)")
        )
    )
    offers.sort(key=lambda it: not it["new"].startswith("`"))
    for ban in _all(remark, _BANS):
        old, rest = _term(ban, "old"), ban.string[ban.end() :]
        others = (_term(it, "new") for it in offers if it["new"].startswith("`"))
        new, force = next((new for new in others if new != old), ""), _force(remark, ban)
        narrowed = not new and re.match(r"(?: \w+)? (?:here|for|on|to|as)\b", rest)
        if narrowed and force == Force.REQUEST:
            force = Force.IDEA
        if remark.insisting or not (
            re.match(_CIRCUMSTANCE, rest) or (narrowed and force == Force.CASE)
        ):
            yield Ask(old, new, force)
    yield from (Ask("", _term(it, "new"), _force(remark, it)) for it in offers)


def states_a_rule(remark: Remark) -> bool:
    return remark.insisting or (bool(re.search(_RULE, remark.english)) and not just_here(remark))


def just_here(remark: Remark) -> bool:
    return bool(re.search(_JUST_HERE, remark.english))


def gives_a_merit(remark: Remark) -> bool:
    """Its reason would hold wherever the code stood."""
    return holds(data("idioms-words")["merit"], remark.prose)


def _all(remark: Remark, frames: tuple[str, ...]) -> Iterator[re.Match[str]]:
    for frame in frames:
        for sentence in remark.sentences:
            for found in _compiled(frame).finditer(sentence):
                before, own = sentence[: found.start()], found[0]
                inside_a_span = before.count("`") % 2
                purpose = own.lower().startswith("avoid") and re.search(r"(?<!try )\bto $", before)
                if re.match(r"(?i)do not|don't|never", own):  # "since we don't use it" gives a rule
                    before = re.sub(r"(?i)\b(?:since|because) we $", "", before)
                if not (inside_a_span or purpose or re.search(_UNMEANT, before)):
                    yield found


@cache
def _compiled(frame: str) -> re.Pattern[str]:
    return re.compile(re.sub("|".join(_PIECES), lambda it: _PIECES[it[0]], frame), re.I)


def _term(found: re.Match[str], side: str) -> str:
    """Without what stands for any type or block: `List<...>`, `build { }`."""
    return re.sub(r"(?<=\w)(?:<(?:\.\.\.|…|[A-Z]?)>| ?\{[ .…]*\})", "", found[side].strip("` ;"))


def _force(remark: Remark, found: re.Match[str]) -> Force:
    if states_a_rule(remark):
        return Force.RULE
    subject = "" if found[0][0] == "`" else found.string[: found.start()].rpartition(", ")[2]
    rest = re.sub(_NO_REASON, " ", remark.prose.replace(subject + found[0], "¶"))
    reason = set(re.findall(r"[a-z']{2,}", rest.lower())) - words("english") - words("polite")
    general = gives_a_merit(remark) or re.search(_OF_THE_CALL, remark.english)
    if (len(reason) > 1 or re.search(_CORRECTION, remark.english)) and not general:
        # An order whose reason points at nothing nearby is still enough for a library's call.
        ordered = re.match(_ORDER, remark.prose) and remark.prose.count("`") == 4
        local = just_here(remark) or re.search(_NEARBY, rest)
        return Force.IDEA if ordered and not local else Force.CASE
    hedged = re.search(_IDEA, re.sub("`[^`]+`", "", found.string)) or just_here(remark)
    return Force.IDEA if hedged else Force.REQUEST
