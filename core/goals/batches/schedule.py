"""Which goals touch the same files, and which may start now."""

from collections.abc import Mapping, Set
from itertools import count

from msgspec.structs import replace

from core.errors import Refusal
from core.goals.batches.batch import Batch, Member, load_batch
from core.goals.remediation.commands import is_beyond_us, start
from core.goals.remediation.fixing import needs_fixer
from core.goals.remediation.run import Run, load_run
from core.goals.store import fix_branch, read_goals
from core.plan import Plan
from core.snapshot import Snapshot
from core.text import say


def grouped(files: Mapping[str, Set[str] | None], force: bool = False) -> tuple[Member, ...]:
    """Colours the goals in the order given. One whose files are unknown overlaps every other."""
    members: dict[str, Member] = {}
    for goal, mine in files.items():
        overlaps = tuple(
            other
            for other, theirs in files.items()
            if other != goal and (mine is None or theirs is None or not mine.isdisjoint(theirs))
        )
        taken = {members[other].group for other in overlaps if other in members and not force}
        group = next(colour for colour in count(1) if colour not in taken)
        size = None if mine is None else len(mine)
        members[goal] = Member(goal=goal, group=group, files=size, overlaps=overlaps)
    return tuple(members.values())


def next_to_start(batch: Batch) -> Member | None:
    """A goal waits for a free place and for those that it overlaps, not for a whole group."""
    running = {member.goal for member in batch.having("running")}
    waiting = sorted(batch.having("waiting"), key=lambda member: member.group)
    free = (one for one in waiting if batch.force_parallel or running.isdisjoint(one.overlaps))
    return next(free, None) if len(running) < batch.max_parallel else None


def scheduled(name: str, snapshot: Snapshot) -> Plan:
    """Notes the runs that have stopped, and starts those that this unblocks."""
    batch, plan = load_batch(snapshot, name), Plan()
    if not batch or batch.phase != "fixing":
        return plan
    for member in batch.having("running"):
        batch = _noted(batch, member.goal, load_run(snapshot, member.goal))
    while ready := next_to_start(batch):
        try:
            plan = Plan(plan, _started(snapshot.after(plan), batch, ready.goal))
            batch = batch.changed(ready.goal, state="running")
        except Refusal as refusal:
            batch = batch.changed(ready.goal, state="not merged", reason=str(refusal.text))
    if not batch.having("running"):
        batch = replace(batch, phase="merging")
    return Plan(plan, batch.saved(snapshot))


def _started(snapshot: Snapshot, batch: Batch, id: str) -> Plan:
    if not (goal := read_goals(snapshot).by_id.get(id)):
        raise Refusal(say("remediation.goal_gone", id=id))
    if (proposal := snapshot.facts.proposal(fix_branch(id))).state == "open":
        raise Refusal(say("batches.has_pull", proposal=proposal))
    if not (snapshot.facts.local or batch.options.paths) and is_beyond_us(snapshot, goal):
        raise Refusal(needs_fixer(snapshot, goal))
    asker = replace(batch.asker, thread=None, reply_to=None)
    return start(snapshot, asker, goal, batch.options, batch.go)


def _noted(batch: Batch, goal: str, run: Run | None) -> Batch:
    if not run or run.options.batch != batch.id:
        return batch.changed(goal, state="not merged", reason=str(say("batches.taken_over")))
    if run.active:
        return batch
    head = run.head if run.head != run.base else ""
    if run.ending == "ACHIEVED" and head:
        return batch.changed(goal, state="fixed", head=head)
    if run.ending == "ACHIEVED":
        return batch.changed(goal, state="met", reason=run.reason)
    reason = str(say("batches.needs_go", goal=goal)) if run.waiting else run.reason
    return batch.changed(goal, state="not merged", head=head, reason=reason)
