"""A goal's status follows the default branch: trust an achieved goal, but verify it again."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from math import ceil, floor
from typing import Any

import msgspec
from msgspec.structs import replace

from core.errors import Invalid
from core.goals.goal import SCOPE_KEYS, Baseline, Goal, Status, Verified
from core.goals.metrics import COUNT, count_in
from core.goals.store import (
    Goals,
    counts_of,
    enforcing_branch,
    fix_branch,
    measure_goals,
    read_goals,
    save_goals,
    withdrawal,
)
from core.memory import per_commit
from core.plan import Job, Plan
from core.rules.measure import Measurement
from core.rules.metric import Reading
from core.rules.rule import Detection, Origin, Rule
from core.rules.scope import Scope
from core.snapshot import Snapshot
from core.text import say
from core.tree import Tree, content_id

TRUSTED_DAYS = {"low": 14, "medium": 30, "high": 60}


def index(snapshot: Snapshot) -> Plan:
    goals = read_goals(snapshot)
    # In a checkout the ledger's file is the definition, even while it is still to be written.
    stored = goals.ledger.goals if snapshot.facts.local else {}
    active = [goal for goal in _writable(goals) if stored.get(goal.id, goal).status != "dismissed"]
    counted = {goal.id: goal for goal, _ in as_measured(snapshot, active)}
    withdrawn = []
    for id, goal in counted.items():
        merged = goals.merged(goal)
        if goal.metadata.enforced and not merged:
            goal = _noted(goal, snapshot.now, "removed", status="dismissed")
            withdrawn.append(withdrawal(fix_branch(id)))
        elif merged and goal.metadata.taken_up_by and not goal.metadata.enforced:
            withdrawn.append(withdrawal(enforcing_branch(goal)))
        if not snapshot.facts.local:
            goal = replace(goal, metadata=replace(goal.metadata, enforced=merged))
        counted[id] = goal
    verify = Job("verify") if to_verify(snapshot, replace(goals, by_id=counted)) else None
    return Plan(*save_goals(snapshot, counted.values()), *withdrawn, verify)


def due(snapshot: Snapshot) -> Plan:
    """`index` has just counted every pattern, and asked for the metrics that are due."""
    goals, now = _writable(read_goals(snapshot)), snapshot.now
    resumed = [
        _noted(goal, now, "resumed", status="pending")
        for goal in goals
        if goal.status == "deferred" and _has_come(goal.metadata.deferred_to, now)
    ]
    stale = [g for g in goals if g.status == "achieved" and not g.has_metrics and _expired(g, now)]
    counts = counts_of(snapshot, stale)
    holding = [
        _verified(_noted(goal, now, "holds", "VERIFY"), Verified(now))
        for goal in stale
        if goal.meets_target(counts[goal.id].count)
    ]
    return Plan(*save_goals(snapshot, resumed + holding))


def as_measured(snapshot: Snapshot, goals: Sequence[Goal]) -> list[tuple[Goal, Measurement | None]]:
    """Each goal as the default branch leaves it. One with only metrics has no Measurement."""
    known, found = read_goals(snapshot), counts_of(snapshot, goals)

    def advanced(goal: Goal) -> Goal:
        one = found.get(goal.id)
        if not one or one.count is None or goal.status == "dismissed":
            return goal
        goal = _rebased(snapshot, goal, one.count)
        return _advance(goal, one.count, snapshot.now, known.merged(goal), not one.unscanned)

    return [(advanced(goal), found.get(goal.id)) for goal in goals]


def to_verify(snapshot: Snapshot, goals: Goals) -> dict[str, str]:
    """The goals whose metrics are due, each with a digest of those and of the files they read.

    Metrics wait until the count of instances meets the target.
    """
    ready = [
        goal
        for goal in _writable(goals)
        if goal.has_metrics and goals.merged(goal) and goal.status != "deferred"
        if not goal.has_instances or goal.meets_target(goal.progress.current_count)
    ]
    wanted = {}
    for goal in ready:
        digest, verified = _digest(snapshot, goal), goal.progress.verified
        changed = not verified or verified.files != digest
        if changed or _expired(goal, snapshot.now) or _spot_checked(snapshot, goal):
            wanted[goal.id] = digest
    return wanted


def is_drawn(goal_id: str, day: date, percent: int) -> bool:
    """The spot check's draw depends on the day, so running `tend` more often checks no more."""
    return int(content_id(f"{day} {goal_id}".encode()), 16) % 100 < percent


def with_readings(
    digests: Mapping[str, str], readings: Mapping[str, Sequence[Reading]], snapshot: Snapshot
) -> Plan:
    """Records what the metrics gave on the default branch, unless a check has yet to finish."""
    goals, now, changed = read_goals(snapshot), snapshot.now, []
    read = [
        _verified(goal, Verified(now, digests[goal.id], tuple(readings[goal.id])))
        for goal in goals
        if goal.id in readings and not any(one.pending for one in readings[goal.id])
    ]
    for goal, (after, found) in zip(read, as_measured(snapshot, read), strict=True):
        if not found:
            after = _advance(goal, count_in(goal.readings), now, merged=True, complete=True)
        error = next((one.error for one in goal.readings if one.error), None)
        if error and goal.readings != goals.by_id[goal.id].readings:
            after = after.noted(now, "default branch", "VERIFY", error)
        elif after == goal and goal.status == "achieved" and not error:
            after = _noted(goal, now, "holds", "VERIFY")
        changed.append(after)
    return Plan(*save_goals(snapshot, changed))


def _digest(snapshot: Snapshot, goal: Goal) -> str:
    # A metric may read any kind of file, whatever the goal's pattern looks at.
    keys = ("search_paths",) if goal.metrics else SCOPE_KEYS
    where = {key: getattr(goal.detection, key) for key in keys}
    files = _files_digest(snapshot.main, snapshot.config.exclude, **where)
    return content_id(msgspec.json.encode([files, goal.detection, goal.metrics, goal.target]))


@per_commit(1024)
def _files_digest(tree: Tree, exclude: tuple[str, ...], **where: Any) -> str:
    try:
        scope = Scope(Rule("", Detection(**where), Origin("", "")), exclude)
    except Invalid as problem:
        return str(problem)
    files = tree.files()
    paths = sorted(path for path in scope.likely(_sorted_paths(tree)) if path in scope)
    return content_id(ascii([(path, files[path]) for path in paths]).encode())


@per_commit(1)
def _sorted_paths(tree: Tree) -> list[str]:
    return sorted(tree.files())


def _writable(goals: Goals) -> list[Goal]:
    """A damaged ledger file is left for a person to repair, and `status` names it."""
    return [goal for goal in goals if goals.path(goal) not in goals.ledger.broken]


def _rebased(snapshot: Snapshot, goal: Goal, count: int) -> Goal:
    """Counting something else is no progress, so the share that was fixed stays as it was."""
    known = read_goals(snapshot)
    stored, defined = known.ledger.goals.get(goal.id), known.main.goals.get(goal.id)
    if not (stored and defined) or (first := stored.baseline.count) is None:
        return goal
    same = (stored.detection, stored.target) == (goal.detection, goal.target)
    if same or first != goal.baseline.count:
        return goal
    last = stored.progress.current_count
    if last is None or last == count or measure_goals(snapshot, [stored])[0].count == count:
        return goal
    rounded = ceil if goal.meets_target(last) else floor
    rebased = rounded(first * count / last) if last else first + count
    return replace(goal, baseline=Baseline(rebased, snapshot.now, "", defined.baseline.count))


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
