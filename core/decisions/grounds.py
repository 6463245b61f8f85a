"""Whether GitHub bears out a state that only the ledger gives a merged record.

A state that approves or ends a decision is published, binds, lifts rules or passes unapproved only
if its cause is there to read.
"""

from msgspec.structs import replace

from core.commands import Request
from core.decisions.approval import (
    asks_approval,
    had_consent,
    is_real,
    passed_as_approved,
    was_earned,
)
from core.decisions.dossier import (
    BINDING,
    RESTORED,
    STANDS_FOR,
    Standing,
    Transition,
    current_row,
    load,
    version_of,
)
from core.decisions.evidence import (
    MAX_THREADS_READ,
    answers_to,
    arguments,
    cited,
    is_about,
    state_asked,
)
from core.decisions.reading import read_record, read_records, resolve
from core.decisions.record import Record, State
from core.decisions.states import OVERTAKEN, UNDECIDED, By, move
from core.facts import Access
from core.memory import Memory, per_commit
from core.snapshot import Snapshot
from core.text import say

_UNAPPROVED = {*UNDECIDED, State.REJECTED}
_PASSED = Memory(50_000)  # texts that merged as approved, which is final, unlike a comment


def filed_phase(snapshot: Snapshot, record: Record) -> State | None:
    """What its file says. If that is Stuck or Archived, what the file said before."""
    return _filed_before(snapshot, record) if record.state in STANDS_FOR else record.state


@per_commit(
    1024, by=lambda snapshot, it: (snapshot.main, snapshot.config, it.path, it.id, it.state)
)
def _filed_before(snapshot: Snapshot, record: Record) -> State | None:
    for tree, path in snapshot.facts.earlier(record.path):
        before = read_record(tree, path, snapshot.config)
        if before and before.id != record.id:  # git takes a new file for a copy of a similar one
            break
        if before and not before.problem and before.state not in STANDS_FOR:
            return before.state
    return STANDS_FOR[record.state]


def borne_out(snapshot: Snapshot, standing: Standing, status: State | None) -> bool:
    """Whether the record may be taken to have this status, on the strength of its history."""
    if snapshot.facts.local:
        return True
    filed = filed_phase(snapshot, standing.record)
    status = standing.phase if status in STANDS_FOR else status
    if status is filed or {filed, status} <= _UNAPPROVED or {filed, status} <= set(BINDING):
        return True
    return _has_grounds(snapshot, standing, filed, status)


def is_founded(snapshot: Snapshot, standing: Standing) -> bool:
    """The same, of the state that it is in."""
    return borne_out(snapshot, standing, standing.phase)


def believed(snapshot: Snapshot, standing: Standing) -> Standing:
    """The standing, or if that is unfounded, the record as its file has it."""
    if standing.entry.pull or is_founded(snapshot, standing):
        return standing
    by = By("system", snapshot.now, "default-branch", "file")
    why = say("decisions.why_not_borne_out")
    return move(standing, filed_phase(snapshot, standing.record), by, why)


def overtaken(snapshot: Snapshot, standing: Standing, by: By) -> Standing:
    """After an edit. An approval that only the ledger has does not hold for the new text."""
    unpublished = standing.entry.seen in UNDECIDED and standing.binds
    if unpublished and not is_founded(snapshot, standing.with_life(approval=None)):
        why = say("decisions.why_overtaken")
        return move(standing, State.REVISED, replace(by, cause=OVERTAKEN), why)
    return standing


def restored(snapshot: Snapshot, standing: Standing, by: By) -> Standing:
    """After an edit that may have taken such an edit back."""
    last = standing.moves[-1] if standing.state is State.REVISED and standing.moves else None
    if not (last and last.cause == OVERTAKEN):
        return standing
    why = say("decisions.why_restored")
    back = move(standing, last.from_state, replace(by, cause=RESTORED), why)
    return back if is_founded(snapshot, back) else standing


def who_asked(snapshot: Snapshot, standing: Standing, status: State | None) -> str:
    """The writer whose command or label last gave it this state, if that is still there."""
    steps = [step for step in standing.moves if step.to_state is status]
    return _who_took(snapshot, standing, steps[-1]) if steps else ""


def has_successor(snapshot: Snapshot, old: Standing) -> bool:
    """Whether an approved record on the default branch says that it supersedes this one."""
    if not (new := read_record(snapshot.main, old.successor, snapshot.config)):
        return False
    records = read_records(snapshot.main, snapshot.config)
    targets = (resolve(records, new, it) for it in new.relations if it.kind == "supersedes")
    if not any(target and target.path == old.record.path for target in targets):
        return False
    row = current_row(snapshot, new)
    return new.state in BINDING or bool(row and _was_approved(snapshot, load(snapshot, row, new)))


def _has_grounds(
    snapshot: Snapshot, standing: Standing, filed: State | None, status: State | None
) -> bool:
    if filed is State.REJECTED:  # Its approval may be older than that.
        ways_back = [step for step in standing.moves if step.from_state is filed]
        if not (ways_back and _who_took(snapshot, standing, ways_back[-1])):
            return False
    if filed in _UNAPPROVED and not _was_approved(snapshot, standing):
        return False
    if filed in _UNAPPROVED and status in BINDING:
        return True
    superseded = status is State.SUPERSEDED and has_successor(snapshot, standing)
    return superseded or bool(who_asked(snapshot, standing, status))


def _was_approved(snapshot: Snapshot, standing: Standing) -> bool:
    approval = standing.life.approval
    versioned = standing.with_life(versions=(version_of(standing.record),))
    ahead = snapshot.change and snapshot.main is snapshot.change.base  # only in a merge group
    for number in standing.pulls[::-1][:MAX_THREADS_READ]:
        text = snapshot.facts.url(standing.record.path), number, versioned.version
        if _PASSED.get(text):
            return True
        thread = snapshot.facts.thread(number)
        if not (
            thread and thread.pull and (thread.pull.merged_at or (ahead and thread.pull.queued))
        ):
            continue
        then = replace(snapshot, thread=thread, change=None)
        there = versioned.with_life(authors=tuple(thread.pull.authors))
        # The check outlasts the comment, which after the merge may be deleted.
        if passed_as_approved(then, there) or had_consent(then, there):
            if thread.pull.merged_at:
                _PASSED.put(text, True, 1)
            return True
        if approval and is_real(then, there, approval):
            return was_earned(then, there, approval)
    if not approval:
        return False
    return any(
        asks_approval(there, standing, request)
        and _after_the_merge(there, standing, request)
        and was_earned(there, standing, approval)
        for there, request in cited(snapshot, approval.cause)
    )


def _after_the_merge(snapshot: Snapshot, standing: Standing, request: Request) -> bool:
    """Whether a command was about the default branch's record, and not a pull request's text."""
    if not is_about(snapshot, standing, None):
        return any(answers_to(standing, word) for word in request.words)
    merged_at = snapshot.pull and snapshot.pull.merged_at
    return bool(merged_at and merged_at <= request.at)


def _who_took(snapshot: Snapshot, standing: Standing, step: Transition) -> str:
    for there, request in cited(snapshot, step.cause):
        asks = _asks_for(there, standing, request, step.to_state)
        if asks and snapshot.facts.access(request.actor) >= Access.WRITE:
            return request.actor
    return ""


def _asks_for(snapshot: Snapshot, standing: Standing, request: Request, to: State | None) -> bool:
    if given := arguments(request, "undo"):  # It does not say where it leads.
        return is_about(snapshot, standing, given["name"])
    if given := arguments(request, "supersede"):
        return to is State.SUPERSEDED and is_about(snapshot, standing, given["old"])
    name, asked = state_asked(snapshot, request)
    return bool(asked) and asked is to and is_about(snapshot, standing, name)
