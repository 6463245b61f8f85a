"""Entering Consult opens a request for each role, and a rating answers it."""

from datetime import datetime

from msgspec import Struct

from core.decisions.dossier import Entry, Standing
from core.decisions.record import State
from core.decisions.roles import configured, named_holders
from core.decisions.scoring import Opinion, Role
from core.plan import Plan, Store
from core.snapshot import Snapshot
from core.text import say


class Consultation(Struct, frozen=True):
    role: Role
    opened: datetime
    answered: bool  # on every dimension, and by someone since the record was last resubmitted
    answers: list[Opinion]


def consultations(snapshot: Snapshot, standing: Standing) -> list[Consultation]:
    opened = [step.timestamp for step in standing.history if step.to_state is State.CONSULT]
    if not opened and standing.state is not State.CONSULT:
        return []
    tally, found = standing.tally(snapshot.config), []
    for role in Role:
        answers = [opinion for opinion in tally.opinions if opinion.role is role]
        if role is Role.ORACLE or answers or configured(snapshot, role):
            recent = any(opinion.round >= standing.round for opinion in answers)
            when = opened[-1] if opened else standing.entry.since
            found.append(Consultation(role, when, recent and not tally.unrated(role), answers))
    return found


def consultation_files(snapshot: Snapshot, standing: Standing) -> Plan:
    """Each request, with its answers, as a page of the ledger."""
    if not standing.history or standing.corrects:
        return Plan()
    writes = []
    for each in consultations(snapshot, standing):
        who = named_holders(snapshot, standing, each.role)
        page = say("decisions.consultation", record=standing.record, request=each, who=who)
        path, content = _path(each.role, standing.entry), f"{page}\n".encode()
        if snapshot.ledger.tree.read(path) != content:
            writes.append(Store(path, content))
    return Plan(*writes)


def without_consultation_files(snapshot: Snapshot, entry: Entry) -> Plan:
    return Plan(*(snapshot.ledger.delete(_path(role, entry)) for role in Role))


def _path(role: Role, entry: Entry) -> str:
    """Flat, because in a working tree a page under a folder named `adr` would be a record."""
    name = "-".join([*entry.folder.split("/"), entry.id[:100]]).lstrip("-.").replace("/", "-")
    return f"consultations/{role.lower()}/{name}{f'.pull-{entry.pull}' if entry.pull else ''}.md"
