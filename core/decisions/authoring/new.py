"""`acis new`: the next record, named and laid out like the folder's others."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from click import Argument, Option

from core.commands import Request, command
from core.decisions.dossier import registry
from core.decisions.publishing.edits import edited, with_status
from core.decisions.publishing.layout import HOME, has_state_folders, root_of
from core.decisions.reading import next_free_id, read_records
from core.decisions.reading.document import Document
from core.decisions.reading.ids import key_of
from core.decisions.reading.layouts import Rank
from core.decisions.reading.places import place_of, split_at_root
from core.decisions.reading.shelf import MAX_RECORD_BYTES
from core.decisions.reading.statuses import prevailing, statuses_of
from core.decisions.reading.syntax import EXTENSIONS
from core.decisions.record import Record, State
from core.decisions.templates import our_template, template_in
from core.errors import Invalid, Refusal
from core.plan import Plan, Propose, Say
from core.rules.scope import excluded
from core.snapshot import Snapshot
from core.text import say

USUAL_FOLDER = "docs/adr"


@command(
    "new",
    Argument(["words"], nargs=-1, required=True, metavar="TITLE"),
    Option(["--category"], help="The ID's prefix, such as INFRA, where IDs have one."),
    Option(["--folder"], help="The records folder, if there are several."),
    Option(["--template"], help="The path of a template in the repository."),
    half="decisions",
    doors=("cli",),
)
def new(
    snapshot: Snapshot,
    request: Request,
    words: tuple[str, ...],
    category: str | None,
    folder: str | None,
    template: str | None,
) -> Plan:
    """Start a decision record, with the next free ID."""
    title, config = " ".join(" ".join(words).split()), snapshot.config
    records = read_records(snapshot.main, config)
    folder = posixpath.normpath(folder) if folder else _folder(snapshot, records)
    id, stem = next_place(snapshot, title, folder, category)
    root = root_of(snapshot, folder)
    template = template or template_in(snapshot, root)
    path = stem + (posixpath.splitext(template)[1] if template else ".md")
    if path in snapshot.main.files() or not place_of(path, config.decisions.folders):
        raise Refusal(say("records.name_taken", path=path))

    readable = (it for it in records if it.folder == folder and not it.problem)
    model, laid_out = max(readable, key=_recency, default=None), has_state_folders(snapshot, root)
    state = State.DRAFT if laid_out else State.PROPOSED
    values = {"title": title, "id": id, "date": f"{snapshot.now:%Y-%m-%d}", "status": state.value}
    values |= {"category": category} if category else {}
    content = _template(snapshot, template, laid_out or bool(model and model.front_matter))
    heading = _numbering(snapshot, id, model) + title
    given = prevailing(statuses_of(Document(path, content), config))
    if given and given.mark and given.state is state:  # in the team's own word
        values["status"] = given.mark.word[0].upper() + given.mark.word[1:]
    content = _filled(path, content, heading, values)
    content = with_status(path, content, state, config, word=values["status"])
    done = say("records.created", path=path, id=id, draft=laid_out)
    proposal = Propose("acis/new", title, done, {path: content})
    return Plan(proposal, Say(done, {"id": id, "path": path}))


def next_place(
    snapshot: Snapshot, title: str, folder: str, category: str | None = None
) -> tuple[str, str]:
    """The ID of a folder's next record, and its path without an extension."""
    slug = "-".join(re.findall(r"[^\W_]+", title.lower().replace("'", "")))[:60].strip("-")
    if not slug or not re.fullmatch(r"(?i)[a-z][a-z0-9]{1,12}", category or "none"):
        raise Invalid(say("records.bad_new", has_title=bool(slug)))
    if not split_at_root(folder, snapshot.config.decisions.folders):
        raise Invalid(say("records.no_records_folder", folder=folder))
    root, records = root_of(snapshot, folder), read_records(snapshot.main, snapshot.config)
    laid_out = has_state_folders(snapshot, root)
    siblings = sorted((it for it in records if it.folder == folder), key=_recency)
    id, name = _name(snapshot, folder, siblings, slug, category, laid_out)
    below = folder.removeprefix(root).strip("/")
    return id, posixpath.normpath(posixpath.join(root, "draft" if laid_out else "", below, name))


def folders_in_use(snapshot: Snapshot, records: Sequence[Record]) -> list[str]:
    """The fullest first. With no record yet, those that are configured or hold any file."""
    config = snapshot.config
    if counted := Counter(record.folder for record in records):
        return [folder for folder, _ in counted.most_common()]
    started = (
        split[0]
        for path in snapshot.main.files()
        if (split := split_at_root(posixpath.dirname(path), ()))
        and not excluded(path, config.exclude)
        if path.lower().endswith((*EXTENSIONS, ".gitkeep"))
    )
    return [posixpath.normpath(it) for it in config.decisions.folders] or sorted(set(started))


def _folder(snapshot: Snapshot, records: Sequence[Record]) -> str:
    folders = folders_in_use(snapshot, records)
    if len(folders) > 1:
        return snapshot.facts.ask(say("records.ask_folder").plain, folders, folders[0])
    return folders[0] if folders else HOME if snapshot.main.files("T4CT1CS") else USUAL_FOLDER


def _recency(record: Record) -> tuple[bool, str, str]:
    """Names that start with a number or a date come last, in its order."""
    number = key_of(record.id).number
    return number[0].isdecimal(), number.zfill(9), record.path


def _name(
    snapshot: Snapshot,
    folder: str,
    siblings: Sequence[Record],
    slug: str,
    category: str | None,
    laid_out: bool,
) -> tuple[str, str]:
    """Its ID, and its file's name: numbered, dated or neither, as the latest record is."""
    same = [it for it in siblings if category and key_of(it.id).prefix == category.lower()]
    like, rest = ("ADR-000", "") if laid_out else (None, "-")
    for latest in (same or siblings)[-1:]:
        place = place_of(latest.path, snapshot.config.decisions.folders)
        if place and not place.number and latest.id == place.name:
            spelling = "%Y-%m-%d-" if str(place.day) in place.name else "%Y%m%d-"
            name = snapshot.now.strftime(spelling) + slug if place.day else slug
            return name, name
        like, rest = latest.id, place.name.removeprefix(place.number or "") if place else rest
    if category and not same and (laid_out or not like or key_of(like).prefix):
        like = f"{category.upper()}-000"
    rows = registry(snapshot).decisions
    claimed = (row.id for row in rows if row.folder == folder and not row.gone)
    id, joint = next_free_id(siblings, folder, like, claimed), "_" if rest[:1] == "_" else "-"
    return id, id + joint + slug.replace("-", joint) if rest else id


def _numbering(snapshot: Snapshot, id: str, model: Record | None) -> str:
    """What stands before the title in the latest record's heading, with the new number."""
    number = key_of(id).number
    if not model:
        return f"{number}. " if id.isdecimal() else f"{id}: "
    heading = Document(model.path, snapshot.main.read(model.path) or b"").title
    lead = heading.title.rpartition(model.title)[0].lstrip("*_") if heading else ""
    if model.id in lead:
        return lead.replace(model.id, id)
    return re.sub(r"\d+", lambda old: number.zfill(len(old[0])), lead, count=1)


def _template(snapshot: Snapshot, path: str | None, front_matter: bool) -> bytes:
    content = snapshot.main.read(path, MAX_RECORD_BYTES) if path else our_template(front_matter)
    with suppress(UnicodeError):
        if content and content.decode():
            return content
    raise Invalid(say("records.no_template", path=path))


def _filled(path: str, content: bytes, heading: str, values: dict[str, str]) -> bytes:
    """The template with its heading and these fields set. Its other placeholders stay."""
    document, edits = Document(path, content), []
    text = document.text
    if title := document.title:
        start = text.index(title.title, title.start)
        old = text[start : title.body].rstrip()
        rule = f"\n{old[-1] * len(heading)}" if "\n" in old else ""
        edits.append((start, start + len(old), heading + rule))
    for field in document.named(*values):
        old, new = document.prose[field.start : field.end], values[field.name]
        new = new.lower() if field.name == "status" and old[:9].islower() else new
        if field.rank is Rank.FRONT_MATTER:
            quoted = text[field.start - 1] in "\"'"
            if quoted or field.name == "title" or new.isdecimal():
                new = json.dumps(new, ensure_ascii=False)
            gap = " " if text[field.start - 1] == ":" else ""
            edits.append((field.start - quoted, field.end + quoted, gap + new))
        elif old.strip():
            start = field.start + len(old) - len(old.lstrip())
            edits.append((start, start + len(old.strip()), new))
    return edited(content, edits)
