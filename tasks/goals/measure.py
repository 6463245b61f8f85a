"""Reading a goal's metrics: from CI checks, and from commands that are merged."""

from collections.abc import Collection
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from core import engine
from core.goals.goal import Goal
from core.goals.metrics import VERIFICATION, metrics_of, reading_of
from core.goals.progress import digest, needs_verifying, with_readings
from core.goals.report import Asked, measured
from core.goals.store import read_goals, save_goal, select_goals
from core.plan import Job, Notify, Plan, Propose
from core.rules.metric import Reading, from_check, from_command, script
from core.snapshot import Snapshot
from core.text import say
from tasks.adapters import sandbox
from tasks.host import Host, job


def read_metrics(
    host: Host,
    snapshot: Snapshot,
    goal: Goal,
    commit: str | None,
    only: Collection[str] | None = None,
) -> list[Reading]:
    """The goal's metrics and `verification.command`, on a fresh checkout of `commit`.

    None stands for the default branch, which in the CLI is the working tree as it is.
    """
    goals = read_goals(snapshot)
    trusted = host.local or goals.merged(goal)
    if trusted and not host.local:
        goal = replace(goals.main.goals[goal.id], baseline=goal.baseline)
    readings = []
    with ExitStack() as stack:

        @cache
        def folder() -> Path:
            if host.local and commit is None:
                return host.git.path
            return stack.enter_context(host.git.worktree(commit or host.main)).path

        for metric in metrics_of(goal):
            if only is not None and metric.metric_id not in only:
                continue
            if metric.check and host.local:
                reading = Reading(metric.metric_id, error=say("rules.no_checks_here").plain)
            elif metric.check:
                reading = from_check(metric, host.checks(commit or host.main))
            elif not trusted:
                reading = Reading(metric.metric_id, error=say("goals.unmerged", id=goal.id).plain)
            else:
                seconds = snapshot.config.goals.command_seconds
                ran = sandbox.run(script(metric), folder(), local=host.local, timeout=seconds)
                reading = from_command(metric, *ran)
            readings.append(reading_of(goal, reading))
    return readings


@job("verify")
def verify(host: Host, goal_id: str) -> None:
    """Reads one merged goal's metrics on the default branch, and records what follows."""
    snapshot = host.snapshot()
    goals = read_goals(snapshot)
    goal = goals.by_id.get(goal_id)
    if not goal or snapshot.mode("goals") != "on" or not needs_verifying(snapshot, goals, goal):
        return
    files, readings = digest(snapshot, goal), _on_default_branch(host, snapshot, goal)
    if not any(reading.pending for reading in readings):
        host.settle(partial(_record, goal_id, files, readings))


@job("measure")
def measure(host: Host, subject: str) -> None:
    """Answers `measure` where there are metrics to read."""
    asked, snapshot = msgspec.json.decode(subject, type=Asked), host.snapshot()
    goals = [goal for goal in select_goals(snapshot, asked.names)[0] if goal.has_metrics]
    readings = {goal.id: _on_default_branch(host, snapshot, goal) for goal in goals}
    said = measured(snapshot, asked.names, readings)
    answer = said if host.local else Notify(f"measured-{asked.cause}", said.text, asked.thread)
    host.settle(lambda _: Plan(answer), asked.thread)


def _on_default_branch(host: Host, snapshot: Snapshot, goal: Goal) -> list[Reading]:
    """`verification.command` judges a fix, so it is left out."""
    ids = {metric.metric_id for metric in metrics_of(goal)} - {VERIFICATION}
    return read_metrics(host, snapshot, goal, None, ids)


def _record(goal_id: str, files: str, readings: list[Reading], snapshot: Snapshot) -> Plan:
    goal = read_goals(snapshot).by_id.get(goal_id)
    if not goal or goal.status == "dismissed":
        return Plan()
    return Plan(save_goal(snapshot, with_readings(snapshot, goal, files, readings)))


@job("index")
def index(host: Host, _: str) -> None:
    """In a checkout, what follows from a goal's progress. On GitHub it is one of the syncs."""
    host.settle(lambda snapshot: engine.index(snapshot).without(Propose, Job))
