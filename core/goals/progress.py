"""A goal's status follows the default branch."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from math import ceil, floor

from msgspec.structs import replace

from core.goals.goal import Baseline, Goal, Status, Terms, Verified
from core.goals.metrics import COUNT, count_in
from core.goals.store import (
    Goals,
    counts_of,
    dismissing_branch,
    enforcing_branch,
    fix_branch,
    read_goals,
    rules_of,
    save_goals,
    withdrawal,
)
from core.goals.trust import has_expired, to_verify
from core.plan import Job, Plan, Propose
from core.rules.files import moment
from core.rules.measure import Measurement, measure
from core.rules.metric import Reading
from core.rules.resolutions import names_of, resolutions_for
from core.rules.scope import is_within
from core.snapshot import Snapshot
from core.text import say


def index(snapshot: Snapshot) -> Plan:
    goals = read_goals(snapshot)
    # In a checkout the ledger's file is the definition, even while it is still to be written.
    stored = goals.ledger.goals if snapshot.facts.local else {}
    active = [goal for goal in goals.writable() if stored.get(goal.id, goal).status != "dismissed"]
    counted = {goal.id: goal for goal, _ in as_measured(snapshot, active)}
    withdrawn: list[Propose] = []
    for id, goal in counted.items():
        merged = goals.merged(goal)
        if goal.metadata.enforced and not merged:
            goal = _noted(goal, snapshot.now, "removed", status="dismissed")
            withdrawn += map(withdrawal, (fix_branch(id), dismissing_branch(goal)))
        elif merged and goal.metadata.taken_up_by and not goal.metadata.enforced:
            withdrawn.append(withdrawal(enforcing_branch(goal)))
        if not snapshot.facts.local:
            goal = replace(goal, metadata=replace(goal.metadata, enforced=merged))
        counted[id] = goal
    verify = Job("verify") if to_verify(snapshot, replace(goals, by_id=counted)) else None
    return Plan(*save_goals(snapshot, counted.values()), *withdrawn, verify)


def due(snapshot: Snapshot) -> Plan:
    """`index` has just counted every pattern, and asked for the metrics that are due."""
    goals, now = read_goals(snapshot).writable(), snapshot.now
    resumed = [
        _noted(goal, now, "resumed", status="pending")
        for goal in goals
        if goal.status == "deferred" and _has_come(goal.metadata.deferred_to, now)
    ]
    stale = [
        g for g in goals if g.status == "achieved" and not g.has_metrics and has_expired(g, now)
    ]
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
        goal = _rebased(snapshot, goal, one)
        after = _advance(goal, one.count, snapshot.now, known.merged(goal), not one.unscanned)
        reopened = goal.status == "achieved" != after.status
        for lapsed in (
            resolutions_for(snapshot, names_of(goal.id), expired=True) if reopened else ()
        ):
            if any(is_within(instance.path, lapsed.path) for instance in one.instances):
                why = say("goals.history_lapsed", one=lapsed).plain
                after = after.noted(snapshot.now, "default branch", "MEASURE", why)
        terms = _terms(snapshot, after) if goal.target.type == "reduction" else None
        terms = terms if one.count else goal.metadata.counted or terms
        return replace(after, metadata=replace(after.metadata, counted=terms))

    return [(advanced(goal), found.get(goal.id)) for goal in goals]


def with_readings(
    digests: Mapping[str, str], readings: Mapping[str, Sequence[Reading]], snapshot: Snapshot
) -> Plan:
    """Records what the metrics gave on the default branch."""
    goals, now, changed = read_goals(snapshot), snapshot.now, []
    read = [
        _with_reading(goals, goal, Verified(now, digests[goal.id], tuple(readings[goal.id])))
        for goal in goals
        if goal.id in readings
    ]
    for goal, (after, found) in zip(read, as_measured(snapshot, read), strict=True):
        if not found:
            after = _advance(goal, count_in(goal.readings), now, merged=True, complete=True)
        known = {one.fault for one in goals.by_id[goal.id].readings}
        if fresh := [one.fault for one in goal.readings if one.fault and one.fault not in known]:
            after = after.noted(now, "default branch", "VERIFY", fresh[0])
        elif after == goal and goal.status == "achieved" and all(it.passed for it in goal.readings):
            after = _noted(goal, now, "holds", "VERIFY")
        changed.append(after)
    return Plan(*save_goals(snapshot, changed))


def _with_reading(goals: Goals, goal: Goal, new: Verified) -> Goal:
    """A fall that comes with another command is no progress, unless the baseline changed too."""
    old, last = goal.progress.verified or new, goal.progress.current_count
    count = count_in(new.readings)
    if count is None:
        return _verified(goal, replace(new, counted_by=old.counted_by, baseline=old.baseline))
    edited = old.counted_by not in ("", goal.detection.command)
    held_against = old.baseline
    if (terms := goal.metadata.counted) and not goal.has_instances:  # it had a pattern until now
        edited, held_against = True, terms.baseline
        goal = replace(goal, metadata=replace(goal.metadata, counted=None))
    if edited and count < (last or 0) and held_against == goal.baseline.count:
        given = goals.main.goals.get(goal.id, goal).baseline.count
        goal = _rescaled(goal, last, count, new.at, given)
    baseline = count if goal.baseline.count is None else goal.baseline.count
    return _verified(goal, replace(new, counted_by=goal.detection.command, baseline=baseline))


def _rebased(snapshot: Snapshot, goal: Goal, found: Measurement) -> Goal:
    """Counting something else is no progress, so the share that was fixed stays as it was."""
    known, count = read_goals(snapshot), len(found.instances)
    stored, defined = known.ledger.goals.get(goal.id), known.main.goals.get(goal.id)
    if not (stored and defined and count):  # no instance at all may be a slip in the pattern
        return goal
    # In a checkout those two are one file, and `exclude` is in neither.
    old, last = stored.metadata.counted or _terms(snapshot, stored), stored.progress.current_count
    if (
        old == _terms(snapshot, goal)
        or old.baseline != goal.baseline.count
        or last in (None, count)
    ):
        return goal
    target = replace(goal.target, allowed_exceptions=old.exceptions)
    [rule] = rules_of(snapshot, [replace(stored, detection=old.detection, target=target)])
    config = replace(snapshot.config, exclude=old.exclude)
    as_before = measure([rule], snapshot.main, config)[0] if rule else None
    if as_before and last is not None:
        moved = old.detection == replace(goal.detection, search_paths=old.detection.search_paths)
        last = count if as_before.error and moved else _but_for_the_edit(last, as_before, found)
    return _rescaled(goal, last, count, snapshot.now, defined.baseline.count)


def _but_for_the_edit(last: int, as_before: Measurement, found: Measurement) -> int:
    """The count that the new one is held against. `as_before` is today's under the old terms."""
    old, new = len(as_before.instances), len(found.instances)
    if old == new or not last:
        return old
    if not {*found.instances} <= {*as_before.instances}:
        return last
    # Narrower, so any other fall is a fix. What was never counted came with its exclusion.
    return new if old - new > last else min(last, old)


def _terms(snapshot: Snapshot, goal: Goal) -> Terms:
    exceptions = goal.target.allowed_exceptions
    return Terms(goal.detection, exceptions, snapshot.config.exclude, goal.baseline.count)


def _rescaled(goal: Goal, last: int | None, count: int, now: datetime, given: int | None) -> Goal:
    """`given` is the baseline in the goal's file."""
    if (first := goal.baseline.count) is None or last is None or last == count:
        return goal
    rounded = ceil if goal.meets_target(last) else floor
    rescaled = rounded(first * count / last) if last else first + count
    return replace(goal, baseline=Baseline(rescaled, now, "", given))


def _advance(goal: Goal, count: int | None, now: datetime, merged: bool, complete: bool) -> Goal:
    if goal.baseline.count is None and count is not None:
        goal = replace(goal, baseline=Baseline(count, now))
    before, readings = goal.progress.current_count, goal.readings
    judged = [one for one in readings if one.metric_id != COUNT or one.error]
    failing = [one.metric_id for one in judged if one.failed]
    over = count is not None and not goal.meets_target(count)
    if over and readings and goal.has_instances:  # they are not kept up while it is over
        goal = _verified(goal, None)
    if goal.status == "achieved" and (over or failing):
        relapsed = failing or before is None or (count or 0) > before
        event = "reopened" if relapsed else "retargeted"
        return _noted(goal, now, event, status="pending", count=count, failing=failing)
    proven = complete and all(one.passed for one in judged) and bool(readings) == goal.has_metrics
    # A goal whose instances exist only in an open pull request has achieved nothing yet.
    earned = merged or (before is not None and not goal.meets_target(before))
    if goal.status != "achieved" and not over and proven and earned:
        achieved = _noted(goal, now, "achieved", "VERIFY", status="achieved", count=count)
        return achieved if goal.has_metrics else _verified(achieved, Verified(now))
    return goal if count in (None, before) else _noted(goal, now, "counted", count=count)


def _has_come(until: str | None, now: datetime) -> bool:
    try:
        return moment(until or "").date() <= now.date()
    except ValueError:
        return False


def _verified(goal: Goal, verified: Verified | None) -> Goal:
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
