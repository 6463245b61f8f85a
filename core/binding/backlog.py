"""What already breaks a decision's or a manifest's rule is a goal, while the rule binds."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from core.binding.force import decision_rules, ruled_records
from core.decisions.reading import read_record
from core.decisions.reading.places import place_of
from core.goals.goal import Goal, Status
from core.goals.manifest import MANIFESTS, read_shelf
from core.goals.progress import as_measured
from core.goals.store import implies_goals, read_goals, save_goals
from core.plan import Plan
from core.rules.rule import Rule
from core.snapshot import Snapshot
from core.text import say


def index(snapshot: Snapshot) -> Plan:
    return Plan(*save_goals(snapshot, _changed_goals(snapshot)))


def goals_for(rules: Sequence[Rule], goals: Iterable[Goal]) -> list[Goal]:
    """Those that refer to one of the rules, or that it was drafted from."""
    ids, detections = {rule.id for rule in rules}, [rule.detection for rule in rules]
    return [
        goal
        for goal in goals
        if goal.rule in ids or (goal.detection in detections and goal.status != "dismissed")
    ]


@implies_goals
def _new_goals(snapshot: Snapshot) -> list[Goal]:
    goals = read_goals(snapshot).by_id
    new = [
        _refreshed(Goal(id=id, rule=rule.id), rule)
        for rule in _rules(snapshot).values()
        if (id := "-".join(re.findall(r"\w+", rule.id))[:110].upper() or "RULE") not in goals
        and not goals_for([rule], goals.values())
    ]
    measured = as_measured(snapshot, new) if new else ()
    return [goal for goal, found in measured if found and found.count]


def _rules(snapshot: Snapshot) -> dict[str, Rule]:
    decided = (rule for rule in decision_rules(snapshot) if rule.blocks and not rule.lifted_by)
    return {rule.id: rule for rule in (*read_shelf(snapshot.main).rules(), *decided)}


def _changed_goals(snapshot: Snapshot) -> Iterator[Goal]:
    yield from _new_goals(snapshot)
    rules, goals = _rules(snapshot), read_goals(snapshot).by_id
    lifted, again = say("binding.history_lifted"), say("binding.history_binds")
    for goal in goals.values():
        source, history = goal.source.reviewer, goal.progress.history
        ours = goal.rule and (
            source.startswith(f"{MANIFESTS}/")
            or place_of(source, snapshot.config.decisions.folders)
        )
        if ours and (rule := rules.get(goal.rule or "")):
            if goal.status == "dismissed" and history and history[-1].action == lifted.plain:
                back: Status = "pending" if goal.progress.current_count else "achieved"
                goal = goal.noted(snapshot.now, source, "MEASURE", again.plain, status=back)
                [(goal, _)] = as_measured(snapshot, [goal])
            yield _refreshed(goal, rule)
        elif ours and goal.status != "dismissed" and not _is_broken(snapshot, source):
            yield goal.noted(snapshot.now, source, "MEASURE", lifted.plain, status="dismissed")


def _refreshed(goal: Goal, rule: Rule) -> Goal:
    """It never holds the detector. Its words and its fix follow the rule's."""
    source = replace(goal.source, reviewer=rule.origin.path, original_comment=rule.origin.said)
    if rule.origin.path.startswith(f"{MANIFESTS}/"):  # A manifest does not say how to fix.
        return replace(goal, source=source)
    fix = {"replacement": rule.fix, "rewrite": rule.rewrite, "imports_required": rule.imports}
    return replace(goal, source=source, remediation=replace(goal.remediation, **fix))


def _is_broken(snapshot: Snapshot, path: str) -> bool:
    """A file that is waiting for its repair has lifted nothing."""
    record = read_record(snapshot.main, path, snapshot.config)
    ruled = ruled_records(snapshot.main, snapshot.config)
    unread = (record and record.problem) or any(it.broken for it in ruled if it.record.path == path)
    return bool(unread) or path in read_shelf(snapshot.main).broken
