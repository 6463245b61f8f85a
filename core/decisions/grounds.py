"""Whether GitHub bears out a state that only the ledger gives a merged record.

Any writer can edit the ledger, so it only says where to look. A status that approves or ends a
decision is published, or passes unapproved, only if its cause is there to read.
"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from core.commands import COMMANDS, Request
from core.decisions.approval import answers_to, asks_approval, is_real, passed_as_approved
from core.decisions.dossier import BINDING, DECIDED, Standing, load, registry, version_of
from core.decisions.reading import read_record, read_records, resolve
from core.decisions.record import State
from core.decisions.states import UNDECIDED, By, move, state_in
from core.errors import Refusal
from core.facts import Access, Thread
from core.requests import requests_in
from core.snapshot import Snapshot
from core.text import say

MAX_THREADS_READ = 3
MAX_REMEMBERED = 50_000
_UNAPPROVED = (*UNDECIDED, State.REJECTED)
_GOING_ON = (*BINDING, State.STUCK)
_BORNE_OUT: set[object] = set()  # so that a state that waits to be published is looked up once


def borne_out(snapshot: Snapshot, standing: Standing, status: State | None) -> bool:
    """Whether the record's file may be given this status on the strength of its history."""
    filed = standing.record.state
    if snapshot.facts.local or status is filed:
        return True
    if status in (State.STUCK, State.ARCHIVED):  # Each stands for the state before it.
        return is_founded(snapshot, standing)
    approves = filed in _UNAPPROVED and status in DECIDED
    ends_or_revives = filed not in _UNAPPROVED and not (filed in _GOING_ON and status in BINDING)
    if not (approves or ends_or_revives) or (filed is State.STUCK and status in UNDECIDED):
        return True
    where = snapshot.facts.url(standing.record.path)
    claim = (where, standing.record.digest, filed, status, standing.history[-1:])
    if claim in _BORNE_OUT:
        return True
    if approves and not _was_approved(snapshot, standing):
        return False
    if (ends_or_revives or status not in BINDING) and not _was_moved(snapshot, standing, status):
        return False
    if len(_BORNE_OUT) >= MAX_REMEMBERED:
        _BORNE_OUT.clear()
    _BORNE_OUT.add(claim)
    return True


def is_founded(snapshot: Snapshot, standing: Standing) -> bool:
    """The same, of the state that it is in."""
    in_step = standing.state is standing.record.state
    return in_step or borne_out(snapshot, standing, standing.phase)


def believed(snapshot: Snapshot, standing: Standing) -> Standing:
    """The standing, or if that is unfounded, the record as its file has it."""
    if is_founded(snapshot, standing):
        return standing
    by = By("system", snapshot.now, "default-branch", "file")
    return move(standing, standing.record.state, by, say("decisions.why_not_borne_out"))


def who_asked(snapshot: Snapshot, standing: Standing, status: State | None) -> str:
    """The writer whose command or label last gave it this state, if that is still there."""
    moves = (step for step in reversed(standing.history) if step.from_state != step.to_state)
    step = next((step for step in moves if step.to_state is status), None)
    for thread, request in _requests(snapshot, step.cause) if step else ():
        if _asks_for(replace(snapshot, thread=thread), standing, request, status):
            return request.actor
    return ""


def _was_approved(snapshot: Snapshot, standing: Standing) -> bool:
    approval, numbers = standing.life.approval, standing.entry.merged[::-1]
    versioned = standing.with_life(versions=(version_of(standing.record),))
    for thread in map(snapshot.facts.thread, numbers[:MAX_THREADS_READ]):
        if not (thread and thread.pull and thread.pull.merged_at):
            continue
        then = replace(snapshot, thread=thread, change=None)
        there = versioned.with_life(authors=tuple(thread.pull.authors))
        # The check outlasts the comment, which after the merge may be deleted.
        if passed_as_approved(then, there) or (approval and is_real(then, there, approval)):
            return True
    return any(
        asks_approval(replace(snapshot, thread=thread), standing, request)
        and _after_the_merge(standing, thread, request)
        for thread, request in (_requests(snapshot, approval.cause) if approval else ())
    )


def _after_the_merge(standing: Standing, thread: Thread, request: Request) -> bool:
    """Whether a command was about the default branch's record, and not a pull request's text."""
    if thread.number not in standing.entry.merged:
        return any(answers_to(standing, word) for word in request.words)
    return bool(thread.pull and thread.pull.merged_at and thread.pull.merged_at <= request.at)


def _was_moved(snapshot: Snapshot, standing: Standing, status: State | None) -> bool:
    if status is State.SUPERSEDED and _has_successor(snapshot, standing):
        return True
    return bool(who_asked(snapshot, standing, status))


def _has_successor(snapshot: Snapshot, old: Standing) -> bool:
    """An approved record on the default branch says that it supersedes this one."""
    new = read_record(snapshot.main, old.successor, snapshot.config) if old.successor else None
    if not new:
        return False
    records = read_records(snapshot.main, snapshot.config)
    targets = (resolve(records, new, it) for it in new.relations if it.kind == "supersedes")
    if not any(target and target.path == old.record.path for target in targets):
        return False
    rows = (row for row in registry(snapshot).decisions if row.path == new.path and not row.pull)
    return new.state in BINDING or any(
        _was_approved(snapshot, load(snapshot, row, new)) for row in rows
    )


def _requests(snapshot: Snapshot, cause: str) -> Iterator[tuple[Thread, Request]]:
    """The unedited command or label that a history cites. Its outbox tells which thread has it."""
    for thread in _threads(snapshot, cause):
        for request in requests_in(thread):
            if request.cause == cause and not (request.comment and request.comment.edited):
                yield thread, request


def _threads(snapshot: Snapshot, cause: str) -> Iterator[Thread]:
    if snapshot.thread:
        yield snapshot.thread
    if re.fullmatch(r"(comment|label)-[\w.=-]{1,100}", cause):
        paths = "\n".join(snapshot.ledger.tree.containing([f'"{cause}"']))
        numbers = re.findall(r"(?m)^\.index/threads/(\d{1,9})\.json$", paths)[:MAX_THREADS_READ]
        yield from filter(None, (snapshot.facts.thread(int(number)) for number in numbers))


def _asks_for(
    snapshot: Snapshot, standing: Standing, request: Request, status: State | None
) -> bool:
    if request.command not in ("state", "supersede", "undo"):
        return False
    try:
        given = COMMANDS[request.command].parse(request.words)
        if request.command == "state":
            name, to, _ = state_in(snapshot, given["words"])
            fits = to is status
        else:  # `undo` does not say where it leads.
            name = given.get("old") or given.get("name")
            fits = request.command == "undo" or status is State.SUPERSEDED
    except Refusal:
        return False
    here = snapshot.thread and snapshot.thread.number in standing.entry.merged
    meant = answers_to(standing, name) if name else bool(here)
    return fits and meant and snapshot.facts.access(request.actor) >= Access.WRITE
