"""What an approval holds for: a record's text, less what the bot itself writes into it."""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256

from core.decisions.reading.document import Document
from core.decisions.reading.places import without_state_folders
from core.decisions.reading.statuses import Status

BOT_FIELDS = ("ratings", "score", "stateHistory", "lastTransition")
THEN = " → "  # between a status and the one that followed it
Edit = tuple[int, int, str]


def digest_of(
    document: Document, folder: str, statuses: list[Status], links: list[tuple[int, int, str]]
) -> str:
    """Links count by where they lead, so that moves between state folders change nothing."""
    edits = [(*span, "") for status in statuses for span in _written_by_us(document, status)]
    for start, end, path in links:
        anchor = re.sub(r"^[^#?]*", "", document.text[start:end])
        edits.append((start, end, without_state_folders(path).removeprefix(f"{folder}/") + anchor))
    if not (front := document.front):
        text = spliced(document.text, edits).removeprefix(":status: \n\n")
        return sha256(f"\0{text}".encode()).hexdigest()
    edits += [(0, front.start, ""), (front.end, front.after, "\0")]
    edits += [(*span, "") for name in BOT_FIELDS if (span := bot_field(document, name))]
    head, _, body = spliced(document.text, edits).partition("\0")
    head = re.sub(r"""(?im)^status ?[:=] ?(""|'')?\n""", "", head)
    return sha256(f"{head}\0{body}".encode()).hexdigest()


def _written_by_us(document: Document, status: Status) -> Iterator[tuple[int, int]]:
    """Its marks, and an arrow before the one that counts. A successor before that is prose."""
    follows = document.text.endswith(THEN, 0, status.start) and status.state
    for mark in status.marks:
        if not follows:
            yield mark.start, mark.end
        elif mark == status.mark:
            yield mark.start - len(THEN), mark.end
        else:
            yield (
                mark.start,
                min(mark.end, document.text.find(mark.word, mark.start) + len(mark.word)),
            )


def bot_field(document: Document, name: str) -> tuple[int, int] | None:
    """The lines of a field of the bot's. Only numbers and times count, so no prose hides there."""
    front = document.front
    if not front or document.text.find(name, front.start, front.end) < 0:
        return None
    value = r"""[ \t]*+["']?[-\d.:TZ+]*+["']?[ \t]*+"""
    inline = r"[ ]\{(?: ?\w{1,30} = [\d.]++,?)*+ ?\}"
    lines = rf"(?m)^{name} ?[:=](?:{inline}|{value})\n(?:[ ]++\w{{1,30}}:{value}\n)*+(?![ -])"
    found = re.compile(lines).search(document.text, front.start, front.end)
    return found.span() if found else None


def spliced(text: str, edits: Iterable[Edit]) -> str:
    """An edit that starts inside an earlier one is dropped."""
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        if start >= done:
            pieces += [text[done:start], new]
            done = end
    return "".join([*pieces, text[done:]])
