"""One file's bytes, as a Record."""

import re
from datetime import date
from hashlib import sha256

from core.config import Config
from core.decisions.reading.places import Place
from core.decisions.reading.statuses import state_named
from core.decisions.record import Record

MAX_RECORD_BYTES = 1_000_000


def parse(path: str, place: Place, content: bytes, config: Config) -> Record | None:
    import frontmatter
    import yaml

    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
        front, _ = frontmatter.parse(text)
    except (ValueError, yaml.YAMLError) as error:
        return unreadable(path, place, str(error))
    status = re.search(r"(?im)^(?:#+ status\s+|status: *)(\w+)", text)
    title = re.search(r"(?m)^# (?:[A-Z-]*\d+[.:] )?(.*)", text)
    day = re.search(r"(?im)^date: (\d{4}-\d\d-\d\d)", text)
    rest = text[: status.start(1)] + text[status.end(1) :] if status else text
    return Record(
        path=path,
        folder=place.folder,
        id=place.number or place.name,
        title=title[1] if title else place.title,
        digest=sha256(rest.encode()).hexdigest(),
        state=state_named(status[1], config) if status else None,
        status_text=status[1] if status else None,
        status_line=text.count("\n", 0, status.start(1)) + 1 if status else 1,
        date=date.fromisoformat(day[1]) if day else None,
        front_matter=front,
    )


def unreadable(path: str, place: Place, problem: str) -> Record:
    return Record(
        path=path,
        folder=place.folder,
        id=place.number or place.name,
        title=place.title,
        digest=sha256(problem.encode()).hexdigest(),
        problem=problem,
    )
