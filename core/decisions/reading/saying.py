"""What a status says, be it a word, a sentence, a dated log, a checklist or unmade choices."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import islice, pairwise

from msgspec import Struct

from core.decisions.reading.dates import DATE, dates_in
from core.decisions.reading.words import OwnWords, blanked, field_named, folded, meaning, pattern
from core.decisions.record import State

ACCEPTED = frozenset({State.APPROVED, State.IN_PROGRESS, State.COMPLETED})
_UNDECIDED = frozenset({State.DRAFT, State.PROPOSED, State.CONSULT, State.REVISED})
ENDED = frozenset({State.SUPERSEDED, State.DEPRECATED})
OVER = ENDED | {State.REJECTED}

_STRUCK_OR_UNTICKED = (
    r"(?s)~~++[^~]{1,300}+~~++|<(del|s|strike)>.{0,300}?</\1>|\[\.?line-through\]#[^#]{0,300}#"
    r"|(?:\[ \]|☐)[^\[\n☐☑☒]*+"
)
_NOISE = (
    r"<[^<>\n]{1,200}+>(?<![a-z]{4}>)|</?(?:span|font|mark|strong|code|small)\b[^<>\n]*+>"
    r"|(?<!\w):[a-z_]{1,30}:(?!\w)|\[![A-Z]{1,12}\]|(?<=\])\([^()\s]{0,300}\)|\[[xX✓✔]\]"
)
ENTRY = r"(?m)^.*\S.*+(?:\n[ >]*+(?:[a-z(]|\[(?![ xX]\])).*+)*+"
_CLAUSE = r"[;,(（|/。、，；]|\.(?=[\s*])|\s[-–]+\s|—|→|⇒|[-=]>|\s(?:or|and|but|then)\s"
_FILLER = (
    r"(?i)(?:[\W\d_]|(?:(?:this|the) (?:adr|decision|proposal|record|document|rfc)"
    r"|is|was|has been|now|currently|later|fully|formally|status)\b)*+"
)
BY = r"(?:by|durch|par|por|pel[oa]|da|door)"
SUCCESSOR = (
    rf"(?i)[ *_]{{1,4}}{BY}:?\s"
    r"(?:\[[^\]]{1,200}\]\([^()]{0,300}\)"
    r"|(?:[a-z]{2,12}[- ]?){0,2}(?!0+\b(?!-))\d[\w-]{0,100}+)"
)
_SUCCESSOR_FIRST = (
    r"已?[被由](?:(?!部分).){1,200}?(?P<zh>取代|替代)"
    r"|ADR\W?\d++\W{0,200}?(?:により|によって|에 의해|으?로) ?(?P<other>置換|置き換え|대체됨)"
)
_IN_PART = r"(?i)\b(?:in part|part(?:ial)?ly|only|for|regarding|sections?|if|when|once|until)\b"
# "Final decision pending" and "Decided against" start with a status word, and state none.
_PROSE = (
    r"(?i)(?:active|final|complete|effective|done|confirmed) (?!(?:as|since|on|from|in|for|and)\b)"
    r"[a-z]|decided (?:against|not)|implementing [a-z]"
    r"|\w++ pending (?:approval|review|sign|ratif|confirm)"
)
_EMOJI = r"[\u2300-\u27bf\U0001f300-\U0001faff]\ufe0f? ?$"
_UNKNOWN = r"[-*_>#:\s]*+([^\n(;,—*_]{1,60}?)(?:\s*+[(;,—*_\n]|\.?\s*+$| - )"
_DENIED = r"(?i)[*_ ]*+(\?|:[*_ ]*+(no|tbd|not yet|n/a|pending)\b)"
_THEN = r"(?:[^()]|\([^()]*+\))*?(?:→|⇒|[-=]>|then|later|now)[\W\d]*+"
_CONDITION = r"(?i)\?|\b(?:if|once|when|upon|after|until|pending|on merge)\b"


class Mark(Struct, frozen=True, order=True, gc=False):
    """Where a status word stands, with its emoji and any `by ADR-7`: what an edit replaces."""

    start: int
    end: int
    state: State | None
    word: str = ""

    def shifted(self, by: int) -> "Mark":
        return Mark(self.start + by, self.end + by, self.state, self.word)


@lru_cache(1024)
def said(written: str, own: OwnWords) -> tuple[str, Mark | None, list[Mark]]:
    """The entry that holds now, the mark that counts, and every mark."""
    value = blanked(blanked(written, _STRUCK_OR_UNTICKED), _NOISE)
    entries = []
    marks: list[Mark] = []
    for entry in islice(pattern(ENTRY).finditer(value), 40):
        if not any(map(str.isalpha, entry[0])):
            continue
        start, raw = entry.start(), written[entry.start() : entry.end()]
        clauses = list(_marks(entry[0], raw, start, own))
        marks += filter(None, clauses)
        legend = len(clauses) > 2 and not clauses[0] and all(clauses[1:3])
        label = field_named(pattern(r"[:：\[]|ADR|\d").split(entry[0], 1)[0])
        if clauses[0] or not (label or legend) or label == "status":
            entries.append((raw, _meant(written, clauses, start, raw)))
    raw, mark = _current(entries) if entries else (written, None if written else Mark(0, 0, None))
    if mark and not mark.state:
        marks = [mark, *(other for other in marks if not mark.start <= other.start < mark.end)]
    return " ".join(raw.split()), mark, sorted(marks)


def only_states(log: str, own: OwnWords) -> bool:
    """Whether each line of a changelog is a state, with at most a date and a successor."""
    lines = blanked(blanked(blanked(log, SUCCESSOR), _NOISE), DATE).splitlines()
    return all(meaning(line, own) for line in lines if folded(line))


def _marks(entry: str, raw: str, offset: int, own: OwnWords) -> Iterator[Mark | None]:
    """For each clause of an entry, the status that it begins with."""
    text = blanked(entry, DATE) if pattern(r"\d{4}").search(entry) else entry
    breaks = [(0, 0), *(found.span() for found in islice(pattern(_CLAUSE).finditer(text), 12))]
    taken = 0
    for (_, start), (end, _) in zip(breaks, [*breaks[1:], (len(text), 0)], strict=True):
        filler = pattern(_FILLER).match(text, start, end)
        start = filler.end() if filler else start
        if start == end or start < taken:
            continue
        if ended := pattern(_SUCCESSOR_FIRST).match(text, start, end):
            taken, verb = ended.end(), ended["zh"] or ended["other"]
            yield Mark(offset + start, offset + taken, State.SUPERSEDED, verb)
            continue
        words = pattern(r"[^\W\d_]++(?:[ _-][^\W\d_]++){0,3}").match(text, start, end)
        phrase, state = words[0] if words else "", None
        while phrase and not (state := _state_of(phrase, own)):
            phrase = pattern(r"[ _-]?[^\W\d_]++$").sub("", phrase)
        if not state or (state in ACCEPTED and pattern(_PROSE).match(text, start)):
            taken = end
            yield None
            continue
        successor = pattern(SUCCESSOR).match(raw, start + len(phrase)) if state in ENDED else None
        taken = successor.end() if successor and successor[0][0] == " " else start + len(phrase)
        emoji = pattern(_EMOJI).search(raw, max(0, start - 3), start)
        yield Mark(offset + start - len(emoji[0] if emoji else ""), offset + taken, state, phrase)
    if not taken:
        yield None


def _state_of(phrase: str, own: OwnWords) -> State | None:
    # In most records "in progress" is said of the writing, and not of work on an accepted decision.
    unclear = folded(phrase) == "inprogress" and not phrase.isalpha()
    if unclear and all(folded(word) != "inprogress" for word, _ in own):
        return None
    return meaning(phrase, own)


def _meant(text: str, clauses: list[Mark | None], start: int, raw: str) -> Mark | None:
    """The status of one entry. A mark with no state stands where an unknown one is."""
    current, end = clauses[0], start + len(raw.rstrip())
    if not current:
        unknown = pattern(_UNKNOWN).match(raw)
        return unknown and Mark(start + unknown.start(1), start + unknown.end(1), None, unknown[1])
    known = list(filter(None, clauses))
    gaps = [text[one.end : other.start] for one, other in pairwise(known)]
    if gaps and _are_choices(known, gaps):
        bold = [it for it in known if text[: it.start][-2:] == "**" == text[it.end : it.end + 2]]
        first = start + len(raw) - len(raw.lstrip(" -*"))
        return bold[0] if len(bold) == 1 else Mark(first, end, None, current.word)
    for mark, gap in zip(known[1:], gaps, strict=True):
        after = re.split(r"[.;:(—]", text[mark.end : end], maxsplit=1)[0]
        followed = re.fullmatch(_THEN, gap) and not re.search(_CONDITION, after)
        followed = followed or (gap == ") → " and not after.strip())
        if followed or (current.state not in OVER and _ends_it(mark, gap, after)):
            current = mark
    if pattern(_DENIED).match(text, current.end, end):
        return Mark(current.start, end, None, current.word)
    return current


def _are_choices(marks: list[Mark], gaps: list[str]) -> bool:
    """As a template offers them: `Proposed | Accepted | Rejected`."""
    kinds = {(mark.state in ACCEPTED, mark.state in _UNDECIDED) for mark in marks}
    listed = [it for it in gaps if re.fullmatch(r"[\W_]*+(or )?", it) and re.search("[|/,]|or", it)]
    return len(kinds) > 1 and (len(listed) > 1 or (gaps[0] in listed and "," not in gaps[0]))


def _ends_it(mark: Mark, before: str, after: str) -> bool:
    """Whether a later clause ends the whole decision. An undated rejection may be an option's."""
    if mark.state not in OVER or re.search(_IN_PART, after + before):
        return False
    undated = blanked(after, DATE)
    names_successor = mark.end - mark.start > len(mark.word) + 3
    whole = names_successor or re.match(r"(?:[\W\d_]|on\b|ADR)*+(?:by\b|$)", undated)
    return bool(whole) and (mark.state in ENDED or undated != after)


def _current(entries: list[tuple[str, Mark | None]]) -> tuple[str, Mark | None]:
    """The entry that holds now: the last one ticked, the latest of a log, or else the first."""
    stated = [(raw, mark) for raw, mark in entries if mark and mark.state]
    if ticked := [each for each in stated if pattern(r"[-*+\s]*+\[[xX✓✔]\]").match(each[0])]:
        return ticked[-1]
    if len(stated) < 2 or entries[0] != stated[0]:
        return entries[0]
    days = [next((days[0] for _, days in dates_in(raw) if days), date.min) for raw, _ in stated]
    if days[0] > date.min < days[1]:
        return stated[max(range(len(days)), key=lambda index: (days[index], index))]
    if len({mark.state for _, mark in stated}) > 2 and re.match(r"\s*+[-*+] ", stated[0][0]):
        return stated[0][0], None
    ended = (
        (raw, mark)
        for raw, mark in stated[1:]
        if mark.state in ENDED
        and not re.search(_IN_PART + r"|(?i:n/a|none)", re.sub(r"\[.*", "", raw))
        and (re.search(r"\d|\]\(", raw) or folded(raw) == folded(mark.word))
    )
    return next(ended, stated[0])
