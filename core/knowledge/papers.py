"""The list of handoffs and bundles, so that a decision can find its own."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from core.decisions.dossier import Standing
from core.plan import Store
from core.snapshot import Snapshot

PAPERS = ".index/handoffs.json"
Kind = Literal["handoff", "bundle"]


class Paper(Struct, frozen=True, omit_defaults=True, rename="camel"):
    kind: Kind
    id: str
    path: str
    folder: str
    decision_id: str
    actor: str
    timestamp: datetime
    cause: str
    pull: int | None = None  # two pull requests can claim one ID


class Papers(Struct, frozen=True):
    papers: tuple[Paper, ...]


def papers(snapshot: Snapshot) -> tuple[Paper, ...]:
    return (snapshot.ledger.load(PAPERS, Papers) or Papers(())).papers


def papers_of(snapshot: Snapshot, standing: Standing) -> list[Paper]:
    record, entry = standing.record, standing.entry
    pulls = (
        (entry.pull,) if entry.pull and not standing.before else (None, entry.pull, *entry.merged)
    )
    return [
        it
        for it in papers(snapshot)
        if (it.folder, it.decision_id) == (record.folder, record.id) and it.pull in pulls
    ]


def listed(snapshot: Snapshot, paper: Paper) -> Store | None:
    return snapshot.ledger.save(PAPERS, Papers((*papers(snapshot), paper)))
