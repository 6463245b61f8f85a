"""A fix that has been proposed: it may be closed, or the default branch may move under it."""

from collections.abc import Iterable
from contextlib import suppress

from core.errors import Invalid
from core.goals.goal import Status
from core.goals.remediation.run import Run, load_run, save_run
from core.goals.store import read_goals, save_goals
from core.plan import Job, Plan
from core.snapshot import Snapshot
from core.text import say


def observe(snapshot: Snapshot) -> Plan:
    pull = snapshot.pull
    return follow(snapshot, [pull.branch.removeprefix("acis/")]) if pull and pull.ours else Plan()


def follow(snapshot: Snapshot, ids: Iterable[str]) -> Plan:
    """The goals that this thread would fix are not in progress while it is closed."""
    thread, goals, changed = snapshot.thread, read_goals(snapshot).by_id, []
    if not thread or not thread.pull or thread.pull.merged_at:
        return Plan()
    cause = f"pull-{thread.number}"
    closed, reopened = (
        say("remediation.h_pull", number=thread.number, open=open).plain for open in (False, True)
    )
    for goal in (goals[id] for id in ids if id in goals):
        said = [entry.action for entry in goal.progress.history if entry.cause == cause]
        known_closed = said[-1:] == [closed]
        was: Status = "pending" if thread.open else "in_progress"
        if goal.status == was and known_closed == thread.open:
            now: Status = "in_progress" if thread.open else "pending"
            action = reopened if thread.open else closed
            changed.append(goal.noted(snapshot.now, cause, "VERIFY", action, status=now))
    return Plan(*save_goals(snapshot, changed))


def index(snapshot: Snapshot) -> Plan:
    """Only a fix whose files have changed on the default branch can conflict with it."""
    jobs = []
    for goal in () if snapshot.facts.local else read_goals(snapshot):
        with suppress(Invalid):  # whoever next asks for that goal is told
            run = awaiting_merge(snapshot, goal.id) if goal.status == "in_progress" else None
            files = snapshot.main.files() if run else {}
            if run and any(files.get(path, "") != id for path, id in run.replaces.items()):
                jobs.append(Job("refresh", goal.id))
    return Plan(*jobs)


def awaiting_merge(snapshot: Snapshot, name: str) -> Run | None:
    run = load_run(snapshot, name)
    return run if run and run.proposed and run.ending in (None, "ACHIEVED") else None


def again(old: Run, number: int, snapshot: Snapshot) -> Plan:
    """The same run from today's default branch. It speaks only if it fails, on its pull request."""
    if load_run(snapshot, old.name) != old:
        return Plan()
    run = Run(
        goal=old.goal,
        began=snapshot.now,
        asked_by=old.asked_by,
        cause=f"conflict-{old.head}",
        thread=number,
        options=old.options,
        go=old.go,
        done={"announce": ""},
        spent_earlier=old.spent_earlier + old.spent,
    )
    return save_run(snapshot, run)
