"""Runs and batches once they have begun: cancelled, lost by the queue, closed or in conflict."""

import posixpath

import click
from msgspec.structs import replace

from core.commands import Request, command
from core.errors import Refusal
from core.goals.asker import Asker
from core.goals.batches.batch import Batch, batch_ids
from core.goals.goal import Status
from core.goals.remediation.commands import meant_goal
from core.goals.remediation.run import RUNS, Run, run_name
from core.goals.store import read_goals, save_goals
from core.goals.work import load_work, readable_work
from core.plan import Job, Plan, Say
from core.snapshot import Part, Snapshot
from core.text import Text, say
from core.tree import Tree


@command("cancel", click.Argument(["name"], metavar="[GOAL|BATCH]", required=False), half="goals")
def cancel(snapshot: Snapshot, request: Request, name: str | None) -> Plan:
    """Stop fixing a goal, or a batch of them. What is on their branches stays there."""
    ids = [id for id in batch_ids(snapshot) if id.lower() == (name or "").lower()]
    if not name:
        batches = readable_work(snapshot, batch_ids(snapshot))
        here = snapshot.thread and snapshot.thread.number
        ids = [it.name for it in batches if it.asker.thread == here and not it.finished]
    id = ids[0] if len(ids) == 1 else meant_goal(snapshot, name, "cancel").id
    works = (load_work(snapshot, run_name(id, verifying)) for verifying in (False, True))
    if not (unfinished := [work for work in works if work and not work.finished]):
        raise Refusal(say("remediation.not_running", id=id))
    said = say("remediation.cancelled", id=id, by=request.actor)
    return Plan(*(stopped(snapshot, work, request.cause, said) for work in unfinished), Say(said))


def stopped(snapshot: Snapshot, work: Run | Batch, cause: str, why: Text) -> Plan:
    """A batch takes its runs with it. Their goals are no longer in progress."""
    if isinstance(work, Batch):
        members = readable_work(snapshot, (member.goal for member in work.members))
        runs = [run for run in members if isinstance(run, Run) and run.options.batch == work.id]
        for member in work.having("waiting", "running"):
            work = work.changed(member.goal, state="not merged")
        ended = [replace(work, phase="done", problem=str(why)).saved(snapshot)]
    else:
        runs, ended = [work], []
    goals, noted = read_goals(snapshot).by_id, []
    for run in runs:
        if not run.ending:
            ended.append(replace(run, ending="CANCELLED", reason=str(why)).saved(snapshot))
        if (goal := goals.get(run.goal)) and goal.status == "in_progress":
            noted.append(goal.noted(snapshot.now, cause, "VERIFY", why.plain, status="pending"))
    return Plan(*ended, *save_goals(snapshot, noted))


def refreshed(old: Run | Batch, in_conflict: int | None, tried: Tree, snapshot: Snapshot) -> Plan:
    """A fix whose pull request is `in_conflict` is done again, and speaks there if it fails.

    Any other is left alone until its files differ from those that it was `tried` against.
    """
    if load_work(snapshot, old.name) != old:
        return Plan()
    if in_conflict is None:
        return replace(old, replaces=_contents(tried, old)).saved(snapshot)
    asker = Asker(old.asker.login, f"conflict-{old.head}", in_conflict)
    return replace(old.afresh(), began=snapshot.now, asker=asker, redone=True).saved(snapshot)


def _observe(snapshot: Snapshot) -> Plan:
    """The goals that this pull request fixes are in progress only while it is open."""
    thread, pull = snapshot.thread, snapshot.pull
    if not (thread and pull and pull.ours):
        return Plan()
    goals, changed, cause = read_goals(snapshot), [], f"pull-{thread.number}"
    closed, reopened = (
        say("remediation.h_pull", number=thread.number, open=open, merged=pull.merged_at).plain
        for open in (False, True)
    )
    works = list(readable_work(snapshot, [pull.branch[len("acis/") :]]))
    if works and pull.merged_at:  # later work has the same branch
        latest = snapshot.facts.proposal(pull.branch).number == thread.number
        works = [work for work in works if latest and work.awaits_merge]
    ids = [id for work in works for id in work.goals]
    for goal in (goal for goal in goals if goal.id in ids):
        said = [entry.action for entry in goal.progress.history if entry.cause == cause]
        known_closed = said[-1:] == [closed]
        was: Status = "pending" if thread.open else "in_progress"
        if goal.status == was and known_closed == thread.open:
            now: Status = "in_progress" if thread.open else "pending"
            action = reopened if thread.open else closed
            changed.append(goal.noted(snapshot.now, cause, "VERIFY", action, status=now))
    return Plan(*save_goals(snapshot, changed))


def _index(snapshot: Snapshot) -> Plan:
    """Only a fix whose files have changed on the default branch can conflict with it."""
    if snapshot.facts.local:
        return Plan()
    ids = (goal.id for goal in read_goals(snapshot) if goal.status == "in_progress")
    names = sorted({run.options.batch or run.name for run in readable_work(snapshot, ids)})
    proposed = (work for work in readable_work(snapshot, names) if work.awaits_merge)
    at_risk = (one for one in proposed if one.replaces != _contents(snapshot.main, one))
    return Plan(*(Job("refresh", work.name) for work in at_risk))


def _due(snapshot: Snapshot) -> Plan:
    """The queue may have lost a next step. In a checkout, a command resumes the work."""
    if snapshot.facts.local:
        return Plan()
    runs = (posixpath.dirname(path)[len(RUNS) + 1 :] for path in snapshot.ledger.tree.files(RUNS))
    return Plan(*(work.next_job for work in readable_work(snapshot, [*runs, *batch_ids(snapshot)])))


def _contents(tree: Tree, work: Run | Batch) -> dict[str, str]:
    return {path: tree.id(path) or "" for path in work.replaces}


PART = Part(half="goals", observe=_observe, index=_index, due=_due)
