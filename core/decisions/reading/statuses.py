"""What a status says, be it a word, a sentence, a dated log, a checklist or unmade choices."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from core.config import Config
from core.decisions.reading.dates import DATE, dates_in
from core.decisions.reading.document import Document, Field, Rank, blanked, pattern
from core.decisions.reading.words import field_named, folded, status_words
from core.decisions.record import State

ACCEPTED = frozenset({State.APPROVED, State.IN_PROGRESS, State.COMPLETED})
_UNDECIDED = frozenset({State.DRAFT, State.PROPOSED, State.CONSULT, State.REVISED})
_ENDED = frozenset({State.SUPERSEDED, State.DEPRECATED})
_OVER = _ENDED | {State.REJECTED}

_STRUCK_OR_UNTICKED = (
    r"(?s)~~++[^~]{1,300}+~~++|<(del|s|strike)>.{0,300}?</\1>|\[\.?line-through\]#[^#]{0,300}#"
    r"|(?:\[ \]|☐)[^\[\n☐☑☒]*+"
)
_NOISE = (
    r"<[^<>\n]{1,200}+>(?<![a-z]{4}>)|</?(?:span|font|mark|strong|code|small)\b[^<>\n]*+>"
    r"|(?<!\w):[a-z_]{1,30}:(?!\w)|\[![A-Z]{1,12}\]|(?<=\])\([^()\s]{0,300}\)|\[[xX✓✔]\]"
)
_ENTRY = r"(?m)^.*\S.*+(?:\n[ >]*+(?:[a-z(]|\[(?![ xX]\])).*+)*+"
_CLAUSE = r"[;,(（|/。、，；]|\.(?=[\s*])|\s[-–]+\s|—|→|⇒|[-=]>|\s(?:or|and|but|then)\s"
_FILLER = (
    r"(?i)(?:[\W\d_]|(?:(?:this|the) (?:adr|decision|proposal|record|document|rfc)"
    r"|is|was|has been|now|currently|later|fully|formally|status)\b)*+"
)
_SUCCESSOR = (
    r"(?i)[ *_]{1,4}(?:by|durch|par|por|pel[oa]|da|door):?\s(?:\[[^\]]{1,200}\]\([^()]{0,300}\)"
    r"|(?:[a-z]{2,12}[- ]?){0,2}\d[\w-]{0,100}+)"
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
_CONDITION = r"(?i)\?|\b(?:if|once|when|upon|after|until|pending|on merge)\b"


class Mark(NamedTuple):
    """Where a status word stands, with its emoji and any `by ADR-7`: what an edit replaces."""

    start: int
    end: int
    state: State | None
    word: str = ""


class Status(NamedTuple):
    field: Field
    text: str
    mark: Mark | None  # the one that counts
    marks: tuple[Mark, ...]

    @property
    def state(self) -> State | None:
        return self.mark.state if self.mark else None


def state_named(word: str, config: Config) -> State | None:
    """The state that a name or a status word stands for."""
    own = {folded(phrase): name for phrase, name in config.decisions.statuses.items()}
    known = status_words().get(folded(own.get(folded(word), word)))
    return known[0] if known else None


def statuses_of(document: Document, config: Config) -> list[Status]:
    """The status in the front matter and the one in the text, where there are such."""
    fields = document.named("status")
    front = [_read(document, each, config) for each in fields[:1] if each.rank is Rank.FRONT_MATTER]
    body = [_read(document, each, config) for each in fields[:4] if each.rank > Rank.FRONT_MATTER]
    body = [status for status in body if status.text] or body
    if body and not body[0].state:  # A section may hold a labelled line, or a table.
        body = [
            each for each in body if each.state and each.field.start <= body[0].field.end
        ] or body
    stated = [*front, *body[:1]]
    if stated and any(each.state not in ACCEPTED for each in stated):
        return stated
    banners = _banners(document, config, overruling=bool(stated))
    return [*stated, *islice(banners, 1)]


def prevailing(statuses: list[Status]) -> Status | None:
    """Where the front matter and the text disagree, nothing is taken for accepted."""
    return min(statuses, key=lambda each: (not each.state, each.state in ACCEPTED), default=None)


def _banners(document: Document, config: Config, overruling: bool) -> Iterator[Status]:
    """A sentence of its own under the title: `Accepted on 3 May 2024`, `Superseded by ADR-7`.

    Only the second kind, with nothing to qualify it, overrules a status that is still Accepted.
    """
    start = document.title.body if document.title else document.body
    header = document.prose[start : min(document.header_end, start + 2000)]
    if overruling and not pattern(_SUCCESSOR).search(header):
        return
    for line in pattern(_ENTRY).finditer(header):
        field = Field(Rank.ASIDE, start + line.start(), start + line.end(), "status")
        status = _read(document, field, config)
        if status.mark and status.state and not line[0].startswith(("    ", "\t", "`")):
            rest = blanked(document.prose[status.mark.end : field.end], DATE)
            rest = re.split(r"\.[\s*]|·", rest)[0]
            length = status.mark.end - status.mark.start
            succeeded = status.state in _ENDED and length > len(status.mark.word) + 5
            alone = folded(rest) in ("", "on") and "]" not in rest and "|" not in rest
            if (succeeded and alone) or (
                not overruling and (succeeded or (alone and not field_named(status.mark.word)))
            ):
                yield status
    for field in () if overruling else document.named("changelog")[:1]:
        lines = blanked(blanked(blanked(document.value(field), _SUCCESSOR), _NOISE), DATE)
        if all(state_named(line, config) for line in lines.splitlines() if folded(line)):
            yield _read(document, field, config)


def _read(document: Document, field: Field, config: Config) -> Status:
    written = document.value(field)
    value = blanked(blanked(written, _STRUCK_OR_UNTICKED), _NOISE)
    entries = []
    marks: list[Mark] = []
    for entry in islice(pattern(_ENTRY).finditer(value), 40):
        start, raw = field.start + entry.start(), written[entry.start() : entry.end()]
        if not any(map(str.isalpha, entry[0])):
            continue
        clauses = list(_marks(entry[0], raw, start, config))
        marks += filter(None, clauses)
        legend = len(clauses) > 2 and not clauses[0] and all(clauses[1:3])
        label = field_named(re.split(r"[:：\[]|ADR|\d", entry[0], maxsplit=1)[0])
        if clauses[0] or not (label or legend) or label == "status":
            entries.append((raw, _meant(document, clauses, start, raw)))
    if not entries:
        blank = Mark(field.start, field.start, None) if field.start == field.end else None
        return Status(field, " ".join(written.split()), blank, tuple(marks))
    raw, mark = _current(entries)
    if mark and not mark.state:
        marks = [mark, *(other for other in marks if not mark.start <= other.start < mark.end)]
    return Status(field, " ".join(raw.split()), mark, tuple(sorted(marks)))


def _marks(entry: str, raw: str, offset: int, config: Config) -> Iterator[Mark | None]:
    """For each clause of an entry, the status that it begins with."""
    text = blanked(entry, DATE) if re.search(r"\d{4}", entry) else entry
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
        while phrase and not (state := _state_of(phrase, config)):
            phrase = re.sub(r"[ _-]?[^\W\d_]++$", "", phrase)
        if not state or (state in ACCEPTED and pattern(_PROSE).match(text, start)):
            taken = end
            yield None
            continue
        successor = pattern(_SUCCESSOR).match(raw, start + len(phrase)) if state in _ENDED else None
        taken = successor.end() if successor and successor[0][0] == " " else start + len(phrase)
        emoji = re.search(r"[\u2300-\u27bf\U0001f300-\U0001faff]\ufe0f? ?$", raw[:start][-3:])
        yield Mark(offset + start - len(emoji[0] if emoji else ""), offset + taken, state, phrase)
    if not taken:
        yield None


def _state_of(phrase: str, config: Config) -> State | None:
    # In most records "in progress" is said of the writing, and not of work on an accepted decision.
    unclear = folded(phrase) == "inprogress" and not phrase.isalpha()
    if unclear and "inprogress" not in map(folded, config.decisions.statuses):
        return None
    return state_named(phrase, config)


def _meant(document: Document, clauses: list[Mark | None], start: int, raw: str) -> Mark | None:
    """The status of one entry. A mark with no state stands where an unknown one is."""
    text, end = document.prose, start + len(raw.rstrip())
    current = clauses[0]
    if not current:
        unknown = re.match(r"[-*_>#:\s]*+([^\n(;,—*_]{1,60}?)(?:\s*+[(;,—*_\n]|\.?\s*+$| - )", raw)
        return unknown and Mark(start + unknown.start(1), start + unknown.end(1), None, unknown[1])
    known = [mark for mark in clauses if mark]
    gaps = [text[one.end : other.start] for one, other in zip(known, known[1:], strict=False)]  # noqa: RUF007
    kinds = {(mark.state in ACCEPTED, mark.state in _UNDECIDED) for mark in known}
    listed = [
        gap for gap in gaps if re.fullmatch(r"[\W_]*+(or )?", gap) and re.search("[|/,]|or", gap)
    ]
    if len(kinds) > 1 and (len(listed) > 1 or (gaps[0] in listed and "," not in gaps[0])):
        bold = [
            mark
            for mark in known
            if text[mark.start - 2 : mark.start] == "**" == text[mark.end : mark.end + 2]
        ]
        first = start + len(raw) - len(raw.lstrip(" -*"))
        return bold[0] if len(bold) == 1 else Mark(first, end, None, current.word)
    for mark, gap in zip(known[1:], gaps, strict=True):
        after = re.split(r"[.;:(—]", text[mark.end : end], maxsplit=1)[0]
        arrow = re.fullmatch(r"(?:[^()]|\([^()]*+\))*?(?:→|⇒|[-=]>|then|later|now)[\W\d]*+", gap)
        if arrow and not re.search(_CONDITION, after):
            current = mark
        elif mark.state in _OVER and current.state not in _OVER:
            rest = blanked(after, DATE)
            named = mark.end - mark.start > len(mark.word) + 3
            whole = named or re.match(r"(?:[\W\d_]|on\b|ADR)*+(?:by\b|$)", rest)
            sure = mark.state in _ENDED or rest != after  # An undated one may be of an option.
            current = mark if whole and sure and not re.search(_IN_PART, after + gap) else current
    after = text[current.end : end]
    if re.match(r"(?i)[*_ ]*+(\?|:[*_ ]*+(no|tbd|not yet|n/a|pending)\b)", after):
        return Mark(current.start, end, None, current.word)
    return current


def _current(entries: list[tuple[str, Mark | None]]) -> tuple[str, Mark | None]:
    """The entry that holds now: the last one ticked, the latest of a log, or else the first."""
    stated = [(raw, mark) for raw, mark in entries if mark and mark.state]
    if ticked := [each for each in stated if re.match(r"[-*+\s]*+\[[xX✓✔]\]", each[0])]:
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
        if mark.state in _ENDED
        and not re.search(_IN_PART + r"|(?i:n/a|none)", re.sub(r"\[.*", "", raw))
        and (re.search(r"\d|\]\(", raw) or folded(raw) == folded(mark.word))
    )
    return next(ended, stated[0])
