"""Where a record gives its status: in its front matter, in its text, or in a notice."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from msgspec import Struct

from core.config import Config
from core.decisions.reading.dates import DATE
from core.decisions.reading.document import Document
from core.decisions.reading.layouts import Field, Rank
from core.decisions.reading.saying import (
    ACCEPTED,
    ENDED,
    ENTRY,
    SUCCESSOR,
    Mark,
    only_states,
    said,
)
from core.decisions.reading.words import OwnWords, blanked, field_named, folded, meaning, pattern
from core.decisions.record import State

# A documentation site's own, on a line to itself.
_BADGE = r'(?m)^<(?:Badge|Callout)\b(?:[^<>]*? (?:text|title)="([^"<>]++)|[^<>]*+>([^<>\n]++)</)'


class Status(Struct, frozen=True):
    field: Field
    text: str
    state: State | None
    mark: Mark | None  # the one that counts
    marks: list[Mark]

    @property
    def start(self) -> int:
        return (self.mark or self.field).start


def state_named(word: str, config: Config) -> State | None:
    """The state that a name or a status word stands for."""
    return meaning(word, tuple(config.decisions.statuses.items()))


def statuses_of(document: Document, config: Config) -> list[Status]:
    """The status in the front matter and the one in the text, where there are such."""
    own, fields = tuple(config.decisions.statuses.items()), document.named("status")
    front = [_read(document, each, own) for each in fields[:1] if each.rank is Rank.FRONT_MATTER]
    body = [_read(document, each, own) for each in fields[:4] if each.rank > Rank.FRONT_MATTER]
    body = [status for status in body if status.text] or body
    if body and not body[0].state:  # A section may hold a labelled line, or a table.
        body = [it for it in body if it.state and it.field.start <= body[0].field.end] or body
    stated = [*front, *body[:1]]
    if any(each.state not in ACCEPTED for each in stated):
        return stated
    below = document.header_start, document.header_end
    above = document.body, document.title.start if document.title else document.body
    ended = _notices(document, own, *above, True)
    notices = chain(ended, _notices(document, own, *below, bool(stated)))
    return [*stated, *islice(notices, 1)]


def prevailing(statuses: list[Status]) -> Status | None:
    """Where the front matter and the text disagree, nothing is taken for accepted."""
    return min(statuses, key=lambda each: (not each.state, each.state in ACCEPTED), default=None)


def _notices(
    document: Document, own: OwnWords, start: int, end: int, overruling: bool
) -> Iterator[Status]:
    """A sentence of its own beside the title: `Accepted on 3 May 2024`, `Superseded by ADR-7`.

    Only the second kind, with nothing to qualify it, overrules a status that is still Accepted.
    """
    header = document.prose[start : min(end, start + 2000)]
    if overruling and not pattern(SUCCESSOR).search(header):
        return
    for line in pattern(ENTRY).finditer(header):
        field = Field(Rank.ASIDE, start + line.start(), start + line.end(), "status")
        status = _read(document, field, own)
        if (mark := status.mark) and mark.state and not line[0].startswith(("    ", "\t", "`")):
            rest = re.split(r"\.[\s*]|·", blanked(document.prose[mark.end : field.end], DATE))[0]
            succeeded = mark.state in ENDED and mark.end - mark.start > len(mark.word) + 5
            alone = folded(rest) in ("", "on") and "]" not in rest and "|" not in rest
            stands = succeeded or (alone and not field_named(mark.word))
            if (succeeded and alone) if overruling else stands:
                yield status
    for badge in () if overruling else reversed([*pattern(_BADGE).finditer(header)]):
        first, last = badge.span(badge.lastindex or 0)
        if folded(header[first:last]) and only_states(header[first:last], own):
            yield _read(
                document, Field(Rank.ASIDE, start + first, start + last, "status", True), own
            )
    for field in () if overruling else document.named("changelog")[:1]:
        if only_states(document.value(field), own):
            yield _read(document, field, own)


def _read(document: Document, field: Field, own: OwnWords) -> Status:
    text, mark, marks = said(document.value(field), own)
    marks = [each.shifted(field.start) for each in marks]
    return Status(
        field, text, mark.state if mark else None, mark and mark.shifted(field.start), marks
    )
