"""What people are told of a batch: its plan, its merge report and its pull request."""

from datetime import timedelta
from typing import Any

from msgspec.structs import replace

from core.goals.batches.batch import Batch, Member, load_batch, save_batch
from core.goals.goal import Baseline, Goal, Metadata, Progress
from core.goals.metrics import metrics_of
from core.goals.remediation import delivery
from core.goals.remediation.run import load_run, save_run
from core.goals.remediation.turn import Bench, Turn, count_in
from core.goals.store import read_goals, save_goals
from core.plan import Job, Notify, Plan, Propose, Say, Store
from core.rules.files import as_file
from core.snapshot import Snapshot
from core.text import Text, say, verbatim

REPORTS = "docs/acis/merge-reports"
_PASSING = ("success", "neutral", "skipped")


def planned(batch: Batch, dry_run: bool, local: bool) -> Say:
    rows = [
        (
            one.group,
            one.goal,
            "unknown" if one.files is None else one.files,
            ", ".join(one.overlaps),
        )
        for one in sorted(batch.members, key=lambda one: one.group)
    ]
    goals = [
        {"id": one.goal, "group": one.group, "files": one.files, "overlaps": one.overlaps}
        for one in batch.members
    ]
    text = say("batches.plan", batch=batch, rows=rows, dry_run=dry_run, local=local)
    return Say(text, {"id": batch.id, "branch": batch.branch, "goals": goals})


def outcome(snapshot: Snapshot, batch: Batch) -> Say:
    goals = [_entry(snapshot, member) for member in batch.members]
    text = say(
        "batches.outcome",
        batch=batch,
        proposal=snapshot.facts.proposal(batch.branch),
        problem=verbatim(batch.problem),
        details=_details(snapshot, batch),
    )
    data = {"id": batch.id, "branch": batch.branch if batch.head else None, "tags": batch.tags}
    whole = len(batch.having("merged", "met")) == len(batch.members) and not batch.problem
    return Say(text, data | {"problem": batch.problem, "goals": goals}, int(not whole))


def delivered(bench: Bench, name: str, snapshot: Snapshot) -> Plan:
    """From the merges to the end. The pull request is a draft until the repository's CI passes."""
    batch = load_batch(snapshot, name)
    if not batch or batch.phase not in ("merged", "proposed"):
        return Plan()
    goals = read_goals(snapshot).by_id
    runs = (load_run(snapshot, member.goal) for member in batch.members if member.included)
    turns = [Turn(snapshot, bench, goals[r.goal], r) for r in runs if r and r.goal in goals]
    held, has_ci = any(map(delivery.held, turns)), any(map(delivery.has_ci, turns))
    if batch.phase == "merged":
        if snapshot.facts.local or not batch.head:
            done = replace(batch, phase="done")
            return Plan(_records(snapshot, done), save_batch(snapshot, done), _told(snapshot, done))
        return Plan(
            _records(snapshot, batch),
            _pull(snapshot, batch, turns, draft=held or has_ci),
            save_batch(snapshot, replace(batch, phase="proposed", proposed=snapshot.now)),
            Job("batch", batch.id),
        )
    proposal, done = snapshot.facts.proposal(batch.branch), replace(batch, phase="done")
    if proposal.state != "open" or not proposal.head:
        return Plan(_told(snapshot, batch), save_batch(snapshot, done))
    checks = snapshot.facts.checks(proposal.head)
    latest = {one.name: one.conclusion for one in checks if not one.ours}
    named = [
        reading
        for turn in turns
        for reading in bench.metrics(
            turn.goal, proposal.head, [one.metric_id for one in metrics_of(turn.goal) if one.check]
        )
    ]
    assert batch.proposed
    patience = timedelta(minutes=snapshot.config.remediation.ci_minutes)
    awaited = has_ci and not latest and snapshot.now < batch.proposed + patience
    if awaited or {*latest.values()} - {*_PASSING} or not all(one.passed for one in named):
        return _told(snapshot, batch)
    ready = _pull(snapshot, batch, turns, draft=held)
    return Plan(_told(snapshot, done), ready, save_batch(snapshot, done))


def given_up(name: str, problem: Text, snapshot: Snapshot) -> Plan:
    if not (batch := load_batch(snapshot, name)):
        return Plan()
    batch = replace(batch, phase="done", problem=str(problem))
    said = say("batches.given_up", batch=batch, problem=problem)
    notify = Notify(f"failed-{batch.id}", said, batch.thread, batch.reply_to)
    return Plan(save_batch(snapshot, batch), notify)


def _told(snapshot: Snapshot, batch: Batch) -> Plan:
    said = outcome(snapshot, batch)
    notify = Notify(f"batch-{batch.id}", said.text, batch.thread, batch.reply_to)
    return Plan(said if snapshot.facts.local else notify)


def _entry(snapshot: Snapshot, member: Member) -> dict[str, Any]:
    run = load_run(snapshot, member.goal)
    return {
        "id": member.goal,
        "state": member.state,
        "conflict": member.conflict,
        "paths": member.paths,
        "count_before": count_in(run.before) if run else None,
        "count_after": count_in(member.readings),
        "readings": member.readings,
        "branch": f"acis/{member.goal}" if member.head and member.state != "merged" else None,
        "reason": member.reason,
    }


def _details(snapshot: Snapshot, batch: Batch) -> Text:
    entries = [_entry(snapshot, member) for member in batch.members]
    columns = ("id", "state", "count_before", "count_after", "conflict")
    rows = [[entry[column] for column in columns] for entry in entries]
    notes = [(one, verbatim(one.reason.replace("\n", "\n  "))) for one in batch.members]
    return say("batches.details", batch=batch, rows=rows, notes=notes)


def _pull(snapshot: Snapshot, batch: Batch, turns: list[Turn], draft: bool) -> Propose:
    measured = {member.goal: member.readings for member in batch.members}
    fixes = [
        (t.goal, delivery.held(t), delivery.evidence(replace(t.run, readings=measured[t.goal.id])))
        for t in turns
    ]
    body = say("batches.pull", batch=batch, details=_details(snapshot, batch), fixes=fixes)
    title = say("batches.title", batch=batch).plain
    return Propose(batch.branch, title, body, None, draft, batch.asked_by)


def _records(snapshot: Snapshot, batch: Batch) -> Plan:
    """The merge report, each goal's history, and a new goal for what a partial merge left."""
    known, goals, freed = read_goals(snapshot).by_id, [], []
    for member in batch.members:
        if member.head and (goal := known.get(member.goal)):
            action = say("batches.h_merged", batch=batch, member=member).plain
            stuck = member.state == "not merged" and goal.status == "in_progress"
            status = "blocked" if stuck else goal.status
            goals.append(goal.noted(snapshot.now, batch.cause, "VERIFY", action, status=status))
            if member.state == "partly merged" and member.rest not in known:
                goals.append(_rest(snapshot, goal, member))
        run = load_run(snapshot, member.goal)
        if run and run.waiting and run.options.batch == batch.id:  # it now goes on alone
            freed.append(save_run(snapshot, replace(run, options=replace(run.options, batch=""))))
    said, path = outcome(snapshot, batch), f"{REPORTS}/{batch.id}-report"
    return Plan(
        *save_goals(snapshot, goals),
        *freed,
        Store(f"{path}.json", as_file(said.data)),
        Store(f"{path}.md", f"# {batch.id}\n\n{said.text}\n".encode()),
    )


def _rest(snapshot: Snapshot, goal: Goal, member: Member) -> Goal:
    narrowed = replace(goal.detection, search_paths=member.paths)
    return replace(
        goal,
        id=member.rest,
        detection=narrowed if goal.detection.finds_instances else goal.detection,
        baseline=Baseline(),
        progress=Progress(),
        metadata=Metadata(snapshot.now, related_goals=(goal.id,)),
    )
