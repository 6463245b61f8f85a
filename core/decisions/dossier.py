"""What the ledger holds about a decision: a row in the registry, its history and its ratings."""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from core.config import Config
from core.decisions.reading.ids import key_of
from core.decisions.record import Record, State
from core.decisions.scoring import Rating, Tally, tally
from core.ledger import Ledger
from core.memory import File, per_commit
from core.snapshot import Snapshot

REGISTRY = ".index/decisions.json"
RECENT = ".index/recent.json"
BINDING = (State.APPROVED, State.IN_PROGRESS, State.COMPLETED)
DECIDED = (*BINDING, State.SUPERSEDED, State.DEPRECATED)
# With no history to say what came before.
STANDS_FOR: dict[State | None, State] = {
    State.STUCK: State.IN_PROGRESS,
    State.ARCHIVED: State.COMPLETED,
}
RESTORED = "approved-text-restored"  # the cause of a step that takes back a lapse
Trigger = Literal["manual", "label", "auto", "action", "file", "force", "undo"]
Need = Literal["ratings", "consent"]
ActionStatus = Literal["ready", "in-progress", "stuck", "done"]


class Stored(Struct, frozen=True, omit_defaults=True, rename="camel"):
    pass


class Entry(Stored, frozen=True, kw_only=True):
    id: str
    folder: str
    path: str
    title: str
    status: State | None
    score: float | None = None
    seen: State | None  # what its file last said
    digest: str
    since: datetime  # when that digest was first seen
    key: str = ""  # its files' name, once it is in the registry
    filed: bool = False  # whether it has any files
    actions: int = 0
    pull: int | None = None  # until that merges
    refers: bool = False  # to other records, so a change in those concerns its pull request
    thread: int | None = None  # the merged pull request that goes on showing its state
    merged: tuple[int, ...] = ()  # every pull request that has landed in it
    gone: bool = False  # deleted, or its pull request was closed


class Registry(Stored, frozen=True, dict=True):
    decisions: tuple[Entry, ...]

    @cached_property
    def by_key(self) -> dict[str, Entry]:
        return {row.key: row for row in self.decisions}

    @cached_property
    def in_pulls(self) -> list[Entry]:
        return [row for row in self.decisions if row.pull]

    @cached_property
    def by_path_with_deleted(self) -> dict[str, Entry]:
        """The default branch's rows."""
        return {row.path: row for row in self.decisions if not row.pull}

    @cached_property
    def by_path(self) -> dict[str, Entry]:
        return {row.path: row for row in self.decisions if not row.pull and not row.gone}

    @cached_property
    def by_merge(self) -> dict[int, list[Entry]]:
        """The rows that each pull request has landed in."""
        found: dict[int, list[Entry]] = {}
        for row in self.decisions:
            for number in set(row.merged) if row.merged else ():
                found.setdefault(number, []).append(row)
        return found


class Recent(Stored, frozen=True):
    """The rows that have changed since the registry was written, by key. None deletes."""

    decisions: dict[str, Entry | None] = {}


class Transition(Stored, frozen=True, kw_only=True):
    from_state: State | None
    to_state: State | None
    timestamp: datetime
    actor: str
    reason: str
    trigger: Trigger
    cause: str

    @property
    def is_note(self) -> bool:
        return self.from_state == self.to_state


class Approval(Stored, frozen=True, kw_only=True):
    actor: str
    timestamp: datetime
    cause: str  # the comment, label or review, which is looked up again until the merge
    version: str
    commit: str = ""


class Action(Stored, frozen=True, kw_only=True):
    id: str
    title: str
    status: ActionStatus
    reason: str = ""
    seen: ActionStatus | None = None  # the folder that its file was last in
    passed: tuple[ActionStatus, ...] = ()  # its statuses since then


class Life(Stored, frozen=True, kw_only=True):
    decision_id: str = ""
    transitions: tuple[Transition, ...] = ()
    seen_after: int = 0  # how many of them the file's status has caught up with
    versions: tuple[str, ...] = ()  # of the text in its pull request, oldest first
    commit: str = ""  # the first that had the present version
    held: str = ""  # the version at which someone undid or forced a state, which then stays
    approval: Approval | None = None
    authors: tuple[str, ...] = ()
    successor: str = ""  # the path of the record that superseded it
    actions: tuple[Action, ...] = ()


class Ratings(Stored, frozen=True):
    decision_id: str
    ratings: tuple[Rating, ...]


class Standing(Struct, frozen=True, kw_only=True):
    """Where a decision stands, on the default branch or in one pull request."""

    record: Record
    entry: Entry
    life: Life = Life()
    ratings: tuple[Rating, ...] = ()
    fresh: tuple[Transition, ...] = ()  # made since it was loaded
    # The rest describe what a change does to it.
    before: Record | None = None
    need: Need | None = None  # what that change needs before it may merge
    corrects: bool = False  # it was decided already, so its state is the default branch's
    removed: bool = False
    alone: bool = False  # a command need not name it

    @property
    def state(self) -> State | None:
        return self.entry.status

    @property
    def score(self) -> float | None:
        return self.entry.score

    @property
    def history(self) -> tuple[Transition, ...]:
        return self.life.transitions

    @property
    def moves(self) -> list[Transition]:
        return [step for step in self.history if not step.is_note]

    @property
    def pulls(self) -> tuple[int, ...]:
        """Those that have landed in it, then the one that it is in."""
        return (*self.entry.merged, *filter(None, [self.entry.pull]))

    @property
    def successor(self) -> str:
        return self.life.successor

    @property
    def version(self) -> str:
        """What an approval holds for."""
        return self.life.versions[-1] if self.life.versions else self.record.digest

    @property
    def phase(self) -> State | None:
        """Its state, or the one in which it got stuck or was archived."""
        if self.state not in STANDS_FOR:
            return self.state
        earlier = (step.from_state for step in reversed(self.history) if step.cause != RESTORED)
        return next((state for state in earlier if state not in STANDS_FOR), STANDS_FOR[self.state])

    @property
    def binds(self) -> bool:
        """Whether its rules are in force, once it is merged."""
        return self.phase in BINDING

    @property
    def decided(self) -> bool:
        return self.phase in DECIDED

    @property
    def round(self) -> int:
        resubmitted = (State.REVISED, State.PROPOSED)
        return sum((step.from_state, step.to_state) == resubmitted for step in self.history)

    def tally(self, config: Config) -> Tally:
        return tally(self.ratings, self.record, config.decisions)

    def with_entry(self, **fields: object) -> "Standing":
        return replace(self, entry=replace(self.entry, **fields))

    def with_life(self, **fields: object) -> "Standing":
        return replace(self, life=replace(self.life, **fields))


def registry(snapshot: Snapshot) -> Registry:
    """Every row, the recent ones included."""
    tree = snapshot.ledger.tree
    return _with_recent(File(tree, REGISTRY), File(tree, RECENT))


@per_commit(4)
def _indexed(file: File) -> Registry:
    return Ledger(file.tree).load(file.path, Registry) or Registry(())


@per_commit(16)
def _with_recent(indexed: File, recent: File) -> Registry:
    if not (since := Ledger(recent.tree).load(recent.path, Recent)):
        return _indexed(indexed)
    rows = _indexed(indexed).by_key | since.decisions
    return Registry(tuple(filter(None, rows.values())))


def is_adopted(snapshot: Snapshot) -> bool:
    """Whether the records that were there before the ledger have their rows."""
    return snapshot.ledger.tree.id(REGISTRY) is not None


def current_row(snapshot: Snapshot, record: Record) -> Entry | None:
    """The row of a record of the default branch, unless the index has yet to catch up with it.

    One that was approved and has only just merged still has its pull request's.
    """
    known = registry(snapshot)
    if (row := known.by_path.get(record.path)) and describes(row, record):
        return row
    approved = (it for it in known.in_pulls if it.status in BINDING and not it.gone)
    return next((it for it in approved if it.path == record.path and describes(it, record)), None)


def describes(row: Entry, record: Record) -> bool:
    return (row.digest, row.seen) == (record.digest, record.state)


def new_entry(record: Record, since: datetime) -> Entry:
    return Entry(**_about(record), status=record.state, seen=record.state, since=since)


def described(entry: Entry, record: Record, now: datetime) -> Entry:
    """The row with the record's present name and text."""
    since = entry.since if entry.digest == record.digest else now
    return replace(entry, **_about(record), since=since, gone=False)


def _about(record: Record) -> dict[str, Any]:
    return {name: getattr(record, name) for name in ("id", "folder", "path", "title", "digest")}


def load(snapshot: Snapshot, entry: Entry, record: Record) -> Standing:
    if not entry.filed:
        return Standing(record=record, entry=entry)
    life = snapshot.ledger.load(path_of("states", entry.key), Life) or Life()
    rated = snapshot.ledger.load(path_of("ratings", entry.key), Ratings)
    standing = Standing(record=record, entry=entry, life=life)
    return scored(snapshot, replace(standing, ratings=rated.ratings)) if rated else standing


def merged_standing(
    snapshot: Snapshot, rows: Mapping[str, Entry], record: Record
) -> Standing | None:
    """Publishing may have moved its file since the pull request began."""
    row = rows.get(record.path)
    if not row or (row.gone and row.digest != record.digest):
        same = (it for it in rows.values() if it.title == record.title and not it.gone)
        row = next((it for it in same if claim_of(it) == claim_of(record)), None)
    return load(snapshot, row, record) if row else None


def scored(snapshot: Snapshot, standing: Standing) -> Standing:
    score = standing.tally(snapshot.config).score if standing.ratings else None
    return standing.with_entry(score=score)


def version_of(record: Record, ending: str = "") -> str:
    """A status line is no part of the digest, so one that ends a decision is approved with it."""
    return sha256(f"{record.digest}{ending}".encode()).hexdigest()[:32]


def claim_of(entry: Entry | Record) -> object:
    return entry.folder, key_of(entry.id)


def path_of(kind: str, key: str) -> str:
    return f".index/{kind}/{key}.json"
