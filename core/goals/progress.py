"""A goal's status follows the default branch: trust an achieved goal, but verify it again."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

import msgspec
from msgspec.structs import replace

from core.errors import Invalid
from core.goals.goal import Baseline, Goal, Status, Verified
from core.goals.metrics import COUNT, count_in
from core.goals.store import (
    Goals,
    enforcing_branch,
    measure_goals,
    read_goals,
    save_goals,
)
from core.plan import Job, Plan, Propose
from core.rules.measure import Measurement
from core.rules.metric import Reading
from core.rules.rule import Detection, Origin, Rule
from core.rules.scope import Scope
from core.snapshot import Snapshot
from core.text import joined, say
from core.tree import content_id

TRUSTED_DAYS = {"low": 14, "medium": 30, "high": 60}


def index(snapshot: Snapshot) -> Plan:
    goals = read_goals(snapshot)
    # In a checkout the ledger's file is the definition, even while it is still to be written.
    stored = goals.ledger.goals if snapshot.facts.local else {}
    active = [goal for goal in _writable(goals) if stored.get(goal.id, goal).status != "dismissed"]
    counted = {goal.id: goal for goal, _ in as_measured(snapshot, active)}
    effects: list[Job | Propose] = []
    for id, goal in counted.items():
        merged = goals.merged(goal)
        if goal.metadata.enforced and not merged:
            goal = _noted(goal, snapshot.now, "removed", status="dismissed")
        elif merged and goal.metadata.taken_up_by and not goal.metadata.enforced:
            effects.append(Propose(enforcing_branch(goal), "", joined([]), {}))
        if not snapshot.facts.local:
            goal = replace(goal, metadata=replace(goal.metadata, enforced=merged))
        counted[id] = goal
        effects += [Job("verify", id)] if needs_verifying(snapshot, goals, goal) else []
    return Plan(*save_goals(snapshot, counted.values()), *effects)


def due(snapshot: Snapshot) -> Plan:
    """`index` has just counted every pattern, and asked for the metrics that are due."""
    goals, now = read_goals(snapshot), snapshot.now
    changed = []
    for goal in _writable(goals):
        if goal.status == "deferred" and _has_come(goal.metadata.deferred_to, now):
            changed.append(_noted(goal, now, "resumed", status="pending"))
        elif goal.status == "achieved" and not goal.has_metrics and _expired(goal, now):
            [found] = measure_goals(snapshot, [goal])
            if goal.meets_target(found.count):
                changed.append(_verified(_noted(goal, now, "holds", "VERIFY"), Verified(now)))
    return Plan(*save_goals(snapshot, changed))


def as_measured(snapshot: Snapshot, goals: Sequence[Goal]) -> list[tuple[Goal, Measurement | None]]:
    """Each goal as the default branch leaves it. One with only metrics has no Measurement."""
    known = read_goals(snapshot)
    counting = [goal for goal in goals if goal.has_instances]
    found = {one.id: one for one in measure_goals(snapshot, counting)}

    def advanced(goal: Goal) -> Goal:
        one = found.get(goal.id)
        if not one or one.count is None or goal.status == "dismissed":
            return goal
        return _advance(goal, one.count, snapshot.now, known.merged(goal), not one.unscanned)

    return [(advanced(goal), found.get(goal.id)) for goal in goals]


def needs_verifying(snapshot: Snapshot, goals: Goals, goal: Goal) -> bool:
    """Whether to read its metrics. They wait until the count of instances meets the target."""
    ready = not goal.has_instances or goal.meets_target(goal.progress.current_count)
    if not (goal.has_metrics and goals.merged(goal) and goal.status != "deferred" and ready):
        return False
    verified = goal.progress.verified
    changed = not verified or verified.files != digest(snapshot, goal)
    return changed or _expired(goal, snapshot.now) or _spot_checked(snapshot, goal)


def is_drawn(goal_id: str, day: date, percent: int) -> bool:
    """The spot check's draw depends on the day, so running `tend` more often checks no more."""
    return int(content_id(f"{day} {goal_id}".encode()), 16) % 100 < percent


def with_readings(snapshot: Snapshot, goal: Goal, files: str, readings: Sequence[Reading]) -> Goal:
    """The goal once its metrics have been read on the default branch."""
    before, now = goal.progress.verified, snapshot.now
    goal = _verified(goal, Verified(now, files, tuple(readings)))
    if goal.has_instances:
        after = as_measured(snapshot, [goal])[0][0]
    else:
        after = _advance(goal, count_in(readings), now, merged=True, complete=True)
    error = next((reading.error for reading in readings if reading.error), None)
    if error and not (before and before.readings == tuple(readings)):
        return after.noted(now, "default branch", "VERIFY", error)
    held = after == goal and goal.status == "achieved" and not error
    return _noted(goal, now, "holds", "VERIFY") if held else after


def digest(snapshot: Snapshot, goal: Goal) -> str:
    """Changes with the goal's metrics and with the files in its scope."""
    # A metric may read any kind of file, whatever the goal's pattern looks at.
    folders = Detection(search_paths=goal.detection.search_paths)
    rule = Rule(goal.id, folders if goal.metrics else goal.detection, Origin("", ""))
    try:
        scope = Scope(rule, snapshot.config.exclude)
    except Invalid as problem:
        return content_id(str(problem).encode())
    files = sorted(file for file in snapshot.main.files().items() if file[0] in scope)
    terms = msgspec.json.encode([goal.detection, goal.metrics, goal.target])
    return content_id(terms + ascii(files).encode())


def _writable(goals: Goals) -> list[Goal]:
    """A damaged ledger file is left for a person to repair, and `status` names it."""
    return [goal for goal in goals if goals.path(goal) not in goals.ledger.broken]


def _advance(goal: Goal, count: int | None, now: datetime, merged: bool, complete: bool) -> Goal:
    if goal.baseline.count is None and count is not None:
        goal = replace(goal, baseline=Baseline(count, now))
    before, readings = goal.progress.current_count, goal.readings
    judged = [one for one in readings if one.metric_id != COUNT or one.error]
    failing = [one.metric_id for one in judged if not one.passed and not one.error]
    over = count is not None and not goal.meets_target(count)
    if goal.status == "achieved" and (over or failing):
        return _noted(goal, now, "reopened", status="pending", count=count, failing=failing)
    proven = complete and all(one.passed for one in judged) and bool(readings) == goal.has_metrics
    # A goal whose instances exist only in an open pull request has achieved nothing yet.
    earned = merged or (before is not None and not goal.meets_target(before))
    if goal.status != "achieved" and not over and proven and earned:
        achieved = _noted(goal, now, "achieved", "VERIFY", status="achieved", count=count)
        return achieved if goal.has_metrics else _verified(achieved, Verified(now))
    return goal if count in (None, before) else _noted(goal, now, "counted", count=count)


def _expired(goal: Goal, now: datetime) -> bool:
    syntax = goal.detection.engine == "ast-grep"
    usual = "low" if goal.has_metrics else "high" if syntax else "medium"
    trusted = timedelta(days=TRUSTED_DAYS[goal.verification.confidence or usual])
    return not goal.progress.verified or now - goal.progress.verified.at >= trusted


def _spot_checked(snapshot: Snapshot, goal: Goal) -> bool:
    today, verified = snapshot.now.date(), goal.progress.verified
    drawn = is_drawn(goal.id, today, snapshot.config.goals.spot_check)
    return drawn and goal.status == "achieved" and bool(verified and verified.at.date() < today)


def _has_come(until: str | None, now: datetime) -> bool:
    try:
        return date.fromisoformat(until or "") <= now.date()
    except ValueError:
        return False


def _verified(goal: Goal, verified: Verified) -> Goal:
    return replace(goal, progress=replace(goal.progress, verified=verified))


def _noted(
    goal: Goal,
    now: datetime,
    event: str,
    phase: str = "MEASURE",
    *,
    status: Status | None = None,
    count: int | None = None,
    failing: Sequence[str] = (),
) -> Goal:
    action = say(f"goals.history_{event}", count=count, failing=failing).plain
    return goal.noted(now, "default branch", phase, action, status=status, count=count)
