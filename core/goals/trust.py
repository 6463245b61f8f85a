"""Trust, but verify again: when a goal's metrics are due to be read."""

import re
from bisect import bisect_left
from datetime import date, datetime, timedelta
from typing import Any

import msgspec

from core.errors import Invalid
from core.goals.goal import SCOPE_KEYS, Goal
from core.goals.metrics import count_in
from core.goals.store import Goals
from core.memory import per_commit
from core.rules.metric import from_check
from core.rules.rule import Detection, Origin, Rule
from core.rules.scope import Scope
from core.snapshot import Snapshot
from core.tree import Tree, content_id

TRUSTED_DAYS = {"low": 14, "medium": 30, "high": 60}


def to_verify(snapshot: Snapshot, goals: Goals) -> dict[str, str]:
    """The goals whose metrics are due, each with a digest of those and of the files they read.

    Metrics wait until the count of instances meets the target.
    """
    ready = [
        goal
        for goal in goals.writable()
        if goal.has_metrics and goals.merged(goal)
        if not goal.has_instances or goal.meets_target(goal.progress.current_count)
    ]
    return {
        goal.id: _digest(snapshot, goal)
        for goal in ready
        if is_outdated(snapshot, goal)
        or has_expired(goal, snapshot.now)
        or _spot_checked(snapshot, goal)
        or _may_have_healed(snapshot, goal)
    }


def is_outdated(snapshot: Snapshot, goal: Goal) -> bool:
    """Its readings are of other files or commands, or were held against another baseline."""
    if not (verified := goal.progress.verified):
        return True
    rebased = count_in(verified.readings) is not None and verified.baseline != goal.baseline.count
    return rebased or verified.files != _digest(snapshot, goal)


def is_drawn(goal_id: str, day: date, percent: int) -> bool:
    """The spot check's draw depends on the day, so running `tend` more often checks no more."""
    return int(content_id(f"{day} {goal_id}".encode()), 16) % 100 < percent


def has_expired(goal: Goal, now: datetime) -> bool:
    syntax = goal.detection.engine == "ast-grep"
    usual = "low" if goal.has_metrics else "high" if syntax else "medium"
    trusted = timedelta(days=TRUSTED_DAYS[goal.verification.confidence or usual])
    verified = goal.progress.verified  # `tend --now` can leave a date that is yet to come
    return not (verified and -timedelta(days=1) < now - verified.at < trusted)


def _spot_checked(snapshot: Snapshot, goal: Goal) -> bool:
    today, verified = snapshot.now.date(), goal.progress.verified
    drawn = is_drawn(goal.id, today, snapshot.config.goals.spot_check)
    return drawn and goal.status == "achieved" and bool(verified and verified.at.date() < today)


def _may_have_healed(snapshot: Snapshot, goal: Goal) -> bool:
    """An error is tried again the next day, and a check once it has another result."""
    verified, unpassed = goal.progress.verified, [it for it in goal.readings if not it.passed]
    if any(it.fault for it in unpassed) and verified and verified.at.date() < snapshot.now.date():
        return True
    values = {it.metric_id: it.value for it in unpassed}
    commit = getattr(snapshot.main, "commit", "")
    return any(
        from_check(metric, snapshot.facts.ci(commit)).value != values[metric.metric_id]
        for metric in goal.metrics
        if metric.check and metric.metric_id in values
    )


def _digest(snapshot: Snapshot, goal: Goal) -> str:
    # A metric may read any kind of file, whatever the goal's pattern looks at.
    keys = ("search_paths",) if goal.metrics else SCOPE_KEYS
    where = {key: getattr(goal.detection, key) for key in keys}
    commands = " ".join([goal.detection.command, *(metric.command for metric in goal.metrics)])
    words = [word.removeprefix("./").rstrip("/") for word in re.findall(r"[\w./-]+", commands)]
    if folders := [it for it in words if where["search_paths"] and _is_a_folder(snapshot.main, it)]:
        where["search_paths"] = (*where["search_paths"], *folders)
    files = _files_digest(snapshot.main, snapshot.config.exclude, **where)
    scripts = [snapshot.main.files().get(word) for word in words]
    read = [files, scripts, goal.detection, goal.metrics, goal.target]
    return content_id(msgspec.json.encode(read))


def _is_a_folder(tree: Tree, word: str) -> bool:
    paths = _sorted_paths(tree)
    at = bisect_left(paths, f"{word}/")
    return word == "." or any(path.startswith(f"{word}/") for path in paths[at : at + 1])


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
