"""One file's bytes, as a Record."""

import re
from datetime import date
from hashlib import sha256
from itertools import islice
from typing import Any

from core.config import Config
from core.decisions.reading import front_matter
from core.decisions.reading.dates import Readings, dates_in
from core.decisions.reading.digest import digest_of
from core.decisions.reading.document import Document, Field, Rank, blanked, pattern
from core.decisions.reading.ids import key_of
from core.decisions.reading.places import Place, may_be_template
from core.decisions.reading.relations import links_in, relations_of
from core.decisions.reading.statuses import Status, prevailing, state_named, statuses_of
from core.decisions.reading.words import field_named, folded
from core.decisions.record import Record
from core.plan import Finding
from core.text import say

MAX_RECORD_BYTES = 1_000_000
_KIND = r"(?:architectur\w+ |any )?decision(?: record)?(?: \(adr\))?|adr(?:-?x+)?|rfc|kep|pep"
_TITLE_ID = (
    rf"(?i)[\[(]?(?:(?:{_KIND})[-_: ]{{0,2}}(?:[a-z]{{2,12}}-(?=\d))?[#№]?\d+(?:[-.]\d+)*[a-z]?\b"
    r"|(?-i:(?:[A-Z][A-Z0-9]+-){1,2})\d+(?=[\]):]|\.? [-–—]|\. )"
    r"|\d{4}-\d\d-\d\d|#?\d+(?:\.\d+)?(?=[\]):：]|\.(?!\d)| [-–—|·] )|0\d+\b"
    rf"|(?:{_KIND})(?=\s?[:：]| [-–—] |$))[\])]?[-–—:：.|·\s]*+"
)
_AN_ID = r"(?:[A-Z][A-Z0-9]{1,12}-){0,2}\d{1,6}"


def parse(path: str, place: Place, content: bytes, config: Config) -> Record | None:
    """None if the file turns out to be a template, a guide or a page of notes."""
    try:
        document = Document(path, content)
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        return unreadable(path, place, say("records.not_utf8", line=line).plain, content)
    statuses = statuses_of(document, config)
    status = prevailing(statuses)
    if not _is_record(document, place, status):
        return None
    front, problem, problem_line = _front_matter(document)
    id = _id(document, place)
    links = list(links_in(document))
    date_field, date_text, days = _date(document, status, place, config)
    doubts = [_status_doubt(document, statuses, status)] if not problem else []
    if date_field and len(days) != 1:
        rule = "ambiguous-date" if days else "impossible-date"
        doubts.append(_doubt(document, rule, date_field.start, text=date_text, days=days))
    return Record(
        path=path,
        folder=place.folder,
        id=id,
        title=_title(document, id) or place.title,
        digest=digest_of(document, place.folder, statuses, links),
        state=status.state if status else None,
        status_text=(status.text or None) if status else None,
        status_line=document.line((status.mark or status.field).start) if status else 1,
        date=days[0] if len(days) == 1 else None,
        date_text=date_text,
        people=_people(document),
        category=_text(document, "category") or _prefix(id),
        priority=_text(document, "priority"),
        estimate=_text(document, "estimate"),
        relations=relations_of(document, statuses, links, config.decisions.folders),
        front_matter=front,
        problem=problem,
        problem_line=problem_line,
        doubts=tuple(filter(None, doubts)),
    )


def unreadable(path: str, place: Place, problem: str, content: bytes = b"") -> Record:
    return Record(
        path=path,
        folder=place.folder,
        id=place.number or place.name,
        title=place.title,
        digest=sha256(content or problem.encode()).hexdigest(),
        problem=problem,
    )


def _is_record(document: Document, place: Place, status: Status | None) -> bool:
    stated = bool(status and status.state)
    if may_be_template(place) and not stated:
        return False
    if place.number or place.day:
        return True
    if (
        re.search(
            r"(?i)(^|[-_])(readme|index|contributing|process|guide(lines)?|log|toc|summary)$",
            place.name,
        )
        and not stated
    ):
        return False
    parts = {field_named(section.title) for section in document.sections}
    if place.name.isupper():
        return stated and "decision" in parts
    return (
        stated
        or {"context", "decision"} <= parts
        or bool(status and parts & {"context", "decision"})
    )


def _front_matter(document: Document) -> tuple[dict[str, Any], str | None, int]:
    """What it holds, or else what is wrong with the file and on which line."""
    if "\0" in document.text:
        line = document.line(document.text.index("\0"))
        return {}, say("records.not_utf8", line=line).plain, line
    if not document.text.strip():
        return {}, say("records.empty").plain, 1
    if conflict := re.search(r"\n<{7} ", document.prose):
        line = document.line(conflict.end())
        return {}, say("records.conflict", line=line).plain, line
    if not document.front:
        return {}, None, 1
    try:
        return front_matter.load(document.text, document.front), None, 1
    except front_matter.Broken as error:
        line = document.line(document.front.start) + error.line
        return {}, say("records.bad_front_matter", cause=error, line=line).plain, line


def _id(document: Document, place: Place) -> str:
    """Its front matter's, its name's, or its title's. A date-named record goes by its name."""
    for field in document.named("id"):
        declared = document.value(field).strip(" *`\n")
        if re.fullmatch(_AN_ID, declared) and (field.rank is Rank.FRONT_MATTER or not place.number):
            return declared
    titled = document.title and re.match(rf"({_AN_ID})[:.] ", document.title.title)
    return place.number or (titled[1] if titled and not place.day else place.name)


def _prefix(id: str) -> str | None:
    return key_of(id).prefix.upper() or None


def _title(document: Document, id: str) -> str | None:
    heading = document.title.title if document.title else ""
    for written in (heading, _text(document, "title") or ""):
        title = (
            re.sub(r"<[^<>]*+>|\{#[\w-]++\}", "", written)
            if "</" in written or "{#" in written
            else written
        )
        title = re.sub(r"(?i)^title: |^(\*\*|__)(.*)\1$", r"\2", title.strip())
        if numbered := pattern(_TITLE_ID).match(title):
            title = title[numbered.end() :]
        elif key_of(title.partition(" ")[0]) == key_of(id) and " " in title:
            title = title.partition(" ")[2]
        if title:
            return title
    return None


def _text(document: Document, name: str) -> str | None:
    """A one-line field, without its decoration."""
    values = (document.value(field).strip(" \n*_:>|") for field in document.named(name))
    return next((value.partition("\n")[0].strip(" *") for value in values if value), None)


def _people(document: Document) -> tuple[str, ...]:
    values = (document.value(field) for field in document.named("people"))
    text = blanked("\n".join(values), r"\([^()]*+\)|<[^<>]*+>|\{[^{}]*+\}")
    names = (name.strip(" \t-*_[]\"'`:") for name in re.split(r"[,;\n、&]| and ", text))
    return tuple(dict.fromkeys(name for name in names if folded(name)))


def _date(
    document: Document, status: Status | None, place: Place, config: Config
) -> tuple[Field | None, str | None, Readings]:
    """The date field, or else the earliest in its status or changelog, or else its name's."""
    named = next((days for _, days in dates_in(place.day or "")), ())
    logs = [*([status.field] if status else []), *document.named("changelog")]
    for field in (*document.named("date", "created"), *logs, None, *document.named("updated")):
        if field is None:
            if named:
                return None, place.day, named
        elif found := list(
            dates_in(blanked(document.value(field), r"~~++[^~]++~~|\]\([^()]*+\)|https?:\S++"))
        ):
            earliest = min(found, key=lambda each: each[1] or (date.max,))
            text, days = earliest if field in logs else found[0]
            return field, text, named if named and named[0] in days else days
    for line in document.prose[: min(document.header_end, document.body + 1000)].splitlines():
        for text, days in islice(dates_in(line), 1):
            label = line.replace(text, "")  # Such as `v1.0,`, `Decided:` or `Date issued:`.
            dated = field_named(label.strip(" -*_|").partition(" ")[0]) == "date"
            if dated or folded(label) in ("", "v") or state_named(label, config):
                return Field(Rank.ASIDE, document.prose.index(line), 0, "date"), text, days
    return None, None, ()


def _status_doubt(
    document: Document, statuses: list[Status], status: Status | None
) -> Finding | None:
    if not status or not status.text:
        return _doubt(document, "missing-status", 0)
    at = (status.mark or status.field).start
    if not status.state:
        return _doubt(document, "unknown-status", at, text=status.text[:60])
    other = next((each for each in statuses if each.state not in (None, status.state)), None)
    return other and _doubt(document, "two-statuses", at, state=status.state, other=other.state)


def _doubt(document: Document, rule: str, offset: int, **values: object) -> Finding:
    message = say(f"records.{rule.replace('-', '_')}", **values).plain
    return Finding(rule, "warning", document.path, document.line(offset), message)
