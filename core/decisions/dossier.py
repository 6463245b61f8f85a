"""What the ledger holds about a decision: a row in the registry, its history and its ratings."""

import re
from datetime import datetime
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Literal
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from core.config import Config
from core.decisions.reading.ids import key_of
from core.decisions.record import Record, State
from core.decisions.scoring import Rating, Tally, tally
from core.errors import Invalid
from core.ledger import decode
from core.plan import Job, Plan
from core.snapshot import Snapshot

REGISTRY = ".index/decisions.json"
BINDING = (State.APPROVED, State.IN_PROGRESS, State.COMPLETED)
DECIDED = (*BINDING, State.SUPERSEDED, State.DEPRECATED)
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
    adopted: bool = False  # the records that were there before the ledger have their rows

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


class Transition(Stored, frozen=True, kw_only=True):
    """One that ends in the state that it began in is a note."""

    from_state: State | None
    to_state: State | None
    timestamp: datetime
    actor: str
    reason: str
    trigger: Trigger
    cause: str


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
    def successor(self) -> str:
        return self.life.successor

    @property
    def version(self) -> str:
        """What an approval holds for."""
        return self.life.versions[-1] if self.life.versions else self.record.digest

    @property
    def phase(self) -> State | None:
        """Its state, or the one in which it got stuck or was archived."""
        aside = {State.STUCK: State.IN_PROGRESS, State.ARCHIVED: State.COMPLETED}
        if self.state not in aside:
            return self.state
        earlier = (step.from_state for step in reversed(self.history))
        return next((state for state in earlier if state not in aside), aside[self.state])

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
    content = snapshot.ledger.tree.read(REGISTRY)
    return Registry(()) if content is None else _decoded(content)


@lru_cache(4)
def _decoded(content: bytes) -> Registry:
    return decode(REGISTRY, content, Registry)


def new_entry(record: Record, since: datetime) -> Entry:
    about = {name: getattr(record, name) for name in ("id", "folder", "path", "title", "digest")}
    return Entry(**about, status=record.state, seen=record.state, since=since)


def described(entry: Entry, record: Record, now: datetime) -> Entry:
    """The row with the record's present name and text."""
    about = {name: getattr(record, name) for name in ("id", "folder", "path", "title", "digest")}
    since = entry.since if entry.digest == record.digest else now
    return replace(entry, **about, since=since, gone=False)


def load(snapshot: Snapshot, entry: Entry, record: Record) -> Standing:
    if not entry.filed:
        return Standing(record=record, entry=entry)
    life = snapshot.ledger.load(_path("states", entry.key), Life) or Life()
    rated = snapshot.ledger.load(_path("ratings", entry.key), Ratings)
    standing = Standing(record=record, entry=entry, life=life)
    return scored(snapshot, replace(standing, ratings=rated.ratings)) if rated else standing


def scored(snapshot: Snapshot, standing: Standing) -> Standing:
    score = standing.tally(snapshot.config).score if standing.ratings else None
    return standing.with_entry(score=score)


def store(
    snapshot: Snapshot,
    *standings: Standing,
    gone: tuple[Entry, ...] = (),
    landed: tuple[Entry, ...] = (),
    adopted: bool = False,
) -> Plan:
    """Saves these. Rows that are `gone` keep their files, and those that `landed` are deleted."""
    if not (standings or gone or landed or adopted):
        return Plan()
    ledger, known = snapshot.ledger, registry(snapshot)
    before = {entry.key: entry for entry in known.decisions}
    rows = before | {entry.key: replace(entry, gone=True) for entry in gone}
    vacated = [entry.key for entry in (*landed, *(each.entry for each in standings))]
    deletions = [
        ledger.delete(_path(kind, key))
        for key in vacated
        if (row := rows.pop(key, None)) and row.filed
        for kind in ("states", "ratings")
    ]
    writes, kept = [], set()
    for standing in sorted(standings, key=lambda each: not each.entry.key):
        life, key = standing.life, _free_key(standing.entry, rows)
        filed = bool(standing.ratings) or life != Life()
        entry = scored(snapshot, standing).entry
        rows[key] = replace(entry, key=key, filed=filed, actions=len(life.actions))
        files: dict[str, Struct] = {"states": replace(life, decision_id=entry.id)} if filed else {}
        files |= {"ratings": Ratings(entry.id, standing.ratings)} if standing.ratings else {}
        writes += [ledger.save(_path(kind, key), value) for kind, value in files.items()]
        kept |= {_path(kind, key) for kind in files}
    plan = Plan(*(it for it in deletions if it and it.path not in kept), *writes)
    if rows == before and (known.adopted or not adopted):
        return plan
    ordered = sorted(rows.values(), key=lambda entry: (entry.pull or 0, entry.key))
    saved = ledger.save(REGISTRY, Registry(tuple(ordered), known.adopted or adopted))
    return Plan(plan, saved, *(Job("thread", str(it)) for it in _concerned(before, rows)))


def stays_in_pulls(snapshot: Snapshot, plan: Plan) -> bool:
    """Whether a plan stores only what is yet to merge, from which nothing else follows."""
    paths = plan.writes.keys() - {REGISTRY}
    if not all(re.search(r"\.pull-\d+(~\d+)?\.(json|md)$", path) for path in paths):
        return False
    try:
        before, after = registry(snapshot), registry(snapshot.after(plan))
    except Invalid:
        return False
    return before.adopted and before.by_path_with_deleted == after.by_path_with_deleted


def version_of(record: Record, ending: str = "") -> str:
    """A status line is no part of the digest, so one that ends a decision is approved with it."""
    return sha256(f"{record.digest}{ending}".encode()).hexdigest()[:32]


def claim_of(entry: Entry | Record) -> object:
    return entry.folder, key_of(entry.id)


def _concerned(before: dict[str, Entry], after: dict[str, Entry]) -> list[int]:
    """The pull requests whose check, label or summary these rows' changes put out of date."""
    claims, numbers, on_main = set(), set(), False
    for key in before.keys() | after.keys():
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        if old and new and new.thread and (old.status, old.score) != (new.status, new.score):
            numbers.add(new.thread)
        for entry in filter(None, (old, new)):
            if not (old and new) or old.gone != new.gone or not entry.pull:
                claims.add(claim_of(entry))
                on_main |= not entry.pull and not (old and new and old.gone == new.gone)
    for entry in after.values():
        if entry.pull and not entry.gone and (claim_of(entry) in claims or entry.refers & on_main):
            numbers.add(entry.pull)
    return sorted(numbers)


def _free_key(entry: Entry, taken: dict[str, Entry]) -> str:
    name = f"{entry.folder}/{quote(entry.id, safe='')[:150]}".lstrip("/")
    name += f".pull-{entry.pull}" if entry.pull else ""
    key, copies = entry.key if entry.key.partition("~")[0] == name else name, 1
    while key in taken:
        copies += 1
        key = f"{name}~{copies}"
    return key


def _path(kind: str, key: str) -> str:
    return f".index/{kind}/{key}.json"
