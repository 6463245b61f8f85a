"""A batch, as the ledger holds it."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from core.errors import Invalid
from core.goals.remediation.run import Options
from core.plan import Store
from core.rules.metric import Reading
from core.snapshot import Snapshot

BATCHES = "docs/acis/state/parallel"
Conflict = Literal["none", "trivial", "partial", "semantic", "unresolvable"]
State = Literal["waiting", "running", "fixed", "merged", "partly merged", "not merged", "met"]


class Member(Struct, frozen=True, kw_only=True, omit_defaults=True):
    goal: str
    group: int
    files: int | None  # how many hold an instance; unknown if the goal has no pattern
    overlaps: tuple[str, ...] = ()
    state: State = "waiting"
    head: str = ""  # of its own branch, if anything was committed there
    conflict: Conflict = "none"
    paths: tuple[str, ...] = ()  # where that was
    readings: tuple[Reading, ...] = ()  # on the integration branch, after every merge
    reason: str = ""  # Markdown

    @property
    def included(self) -> bool:
        return self.state in ("merged", "partly merged")

    @property
    def rest(self) -> str:
        """The goal that takes over what a partial merge left."""
        return f"{self.goal[:115]}-rest"


class Batch(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    began: datetime
    asked_by: str
    cause: str
    thread: int | None = None
    reply_to: int | None = None
    options: Options
    go: bool = False
    max_parallel: int = 4
    force_parallel: bool = False
    skip_squash: bool = False
    swarm: bool = False
    backend: str = "auto"
    members: tuple[Member, ...]  # the most severe first, which is the order of merging
    phase: Literal["fixing", "merging", "merged", "proposed", "done"] = "fixing"
    base: str = ""
    head: str = ""  # of the integration branch, if anything merged
    tags: tuple[str, ...] = ()
    proposed: datetime | None = None
    problem: str = ""  # Markdown

    @property
    def branch(self) -> str:
        order, _, number = self.id.removeprefix("BATCH-").rpartition("-")
        return f"acis/integrate-{order}-batch-{number}"

    @property
    def history(self) -> str:
        return f"acis/history/{self.id}"

    def having(self, *states: State) -> list[Member]:
        return [member for member in self.members if member.state in states]

    def changed(self, goal: str, **fields: Any) -> "Batch":
        members = (replace(one, **fields) if one.goal == goal else one for one in self.members)
        return replace(self, members=tuple(members))


def archive(goal: str) -> str:
    return f"acis/archive/{goal}"


def load_batch(snapshot: Snapshot, name: str) -> Batch | None:
    """By its ID, or by its branch without `acis/`."""
    if name.startswith("integrate-"):
        order, _, number = name.removeprefix("integrate-").rpartition("-batch-")
        name = f"BATCH-{order}-{number}"
    return snapshot.ledger.load(f"{BATCHES}/{name}.json", Batch)


def save_batch(snapshot: Snapshot, batch: Batch) -> Store | None:
    return snapshot.ledger.save(f"{BATCHES}/{batch.id}.json", batch)


def batch_ids(snapshot: Snapshot) -> list[str]:
    names = map(posixpath.basename, sorted(snapshot.ledger.tree.files(BATCHES)))
    return [name.removesuffix(".json") for name in names if name.startswith("BATCH-")]


def unfinished(snapshot: Snapshot) -> Iterator[Batch]:
    for id in batch_ids(snapshot):
        with suppress(Invalid):  # whoever resumes that batch is told
            if (batch := load_batch(snapshot, id)) and batch.phase != "done":
                yield batch
