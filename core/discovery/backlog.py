"""What already breaks a manifest's rule becomes a goal, for as long as the rule binds."""

from collections.abc import Iterator

from core.discovery.manifest import MANIFESTS, read_shelf
from core.discovery.outputs import slug
from core.goals.goal import Goal, Source
from core.goals.progress import as_measured
from core.goals.store import read_goals, save_goals
from core.plan import Plan
from core.snapshot import Snapshot
from core.text import say


def index(snapshot: Snapshot) -> Plan:
    return Plan(*save_goals(snapshot, _changed_goals(snapshot)))


def _changed_goals(snapshot: Snapshot) -> Iterator[Goal]:
    shelf, goals = read_shelf(snapshot.main), read_goals(snapshot)
    rules = {rule.id: rule for rule in shelf.rules()}
    covered = {goal.rule for goal in goals.by_id.values()}
    new = [
        Goal(
            id=id, rule=rule.id, source=Source(rule.origin.path, original_comment=rule.origin.said)
        )
        for rule in rules.values()
        if rule.id not in covered and (id := slug(rule.id, 100).upper()) not in goals.by_id
    ]
    yield from (goal for goal, found in as_measured(snapshot, new) if found and found.count)
    lifted = say("discovery.history_lifted").plain
    for goal in goals.by_id.values():
        source, history = goal.source.reviewer, goal.progress.history
        if not goal.rule or not source.startswith(f"{MANIFESTS}/") or source in shelf.broken:
            continue
        if goal.rule not in rules and goal.status != "dismissed":
            yield goal.noted(snapshot.now, source, "MEASURE", lifted, status="dismissed")
        elif goal.rule in rules and history and history[-1].action == lifted:
            again = say("discovery.history_binds").plain
            yield goal.noted(snapshot.now, source, "MEASURE", again, status="pending")
