"""Showing goals: in a pull request's summary, and in answer to `status` and `measure`."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, get_args

import click
import msgspec

from core.commands import Request, command
from core.goals.asker import Asker
from core.goals.goal import Goal, Lens, Severity, Status
from core.goals.metrics import COUNT, count_in
from core.goals.progress import as_measured
from core.goals.store import counts_of, measure_goals, read_goals, rules_of, select_goals
from core.plan import Job, Plan, Say, Section
from core.rules.gate import differences
from core.rules.measure import Measurement
from core.rules.metric import Reading
from core.rules.rule import Instance, Rule, rules_in_force
from core.snapshot import Snapshot
from core.text import Text, code, joined, link, prose, say, table

GOALS_IN_SUMMARY = 20
ROWS_IN_COMMENT = 200
GOALS_ARGUMENT = click.Argument(["names"], nargs=-1, metavar="[GOAL...]")


def report(snapshot: Snapshot) -> Plan:
    thread, goals = snapshot.thread, read_goals(snapshot)
    raised = [goal for goal in goals if thread and goal.raised_on(thread.number)]
    shown = [goal for goal in raised if goal.has_instances][:GOALS_IN_SUMMARY]
    if not shown:
        return Plan()
    added: dict[str, Sequence[Instance]] = {}
    if snapshot.change and thread and thread.open:
        rules = list(filter(None, rules_of(snapshot, [goal for goal in shown if not goal.rule])))
        added = {d.rule.id: d.added for d in differences(rules, snapshot.change, snapshot.config)}
    items = [
        say(
            "goals.raised",
            goal=goal,
            found=found,
            added=len(added.get(goal.id, ())),
            places=_places(snapshot, found.instances, 3),
            merged=goals.merged(goal),
            can_think=snapshot.can_think,
        )
        for goal, found in zip(shown, measure_goals(snapshot, shown), strict=True)
    ]
    return Plan(Section(say("goals.section", items=joined(items), more=len(raised) - len(shown))))


class _Words(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return super().normalize_choice(choice, ctx).replace("-", "_")


def _filter(name: str, words: Sequence[object]) -> click.Option:
    choices = _Words([str(word) for word in words], case_sensitive=False)
    help = f"Only goals of this {name}: {', '.join(choices.choices)}."
    return click.Option([f"--{name}"], type=choices, multiple=True, metavar=name.upper(), help=help)


FILTERS = (
    _filter("status", get_args(Status)),
    _filter("lens", get_args(Lens)),
    _filter("severity", get_args(Severity)),
    _filter("tier", (1, 2, 3)),
    click.Option(["--tag"], multiple=True, metavar="TAG", help="Only goals with this tag."),
)


def goal_status(
    snapshot: Snapshot, names: Sequence[str], only: Mapping[str, Sequence[str]]
) -> tuple[Text, list[dict[str, Any]], list[Goal]]:
    """A table of the goals that pass the filters, its rows, and the goals as just measured."""
    goals = read_goals(snapshot)
    dismissed = "dismissed" in only["status"] or "acis-dismissed" in only["tag"]
    chosen, broken = select_goals(snapshot, names, dismissed)
    measured = [pair for pair in as_measured(snapshot, chosen) if _passes(pair[0], only)]
    errors = [  # an achieved goal is trusted while its check runs
        _errors(found, [it for it in goal.readings if it.fault or goal.status != "achieved"])
        for goal, found in measured
    ]
    blocking = [rule for rule in rules_in_force(snapshot) if rule.blocks]
    rows = [
        {
            "id": goal.id,
            "baseline": goal.baseline.count,
            "current": None if error else goal.progress.current_count,
            "target": goal.target_count,
            "status": goal.status,
            "gate": _gate(goal, blocking, goals.in_force(goal), found),
            "lens": goal.source.lens,
            "severity": goal.source.severity,
            "tier": goal.complexity.tier,
            "tags": goal.metadata.tags,
            "deferred_to": goal.metadata.deferred_to,
            **({"error": error} if error else {}),
        }
        for (goal, found), error in zip(measured, errors, strict=True)
    ]
    columns = ("baseline", "current", "target", "status", "gate")
    limit = None if snapshot.facts.local else ROWS_IN_COMMENT
    cells = [(code(row["id"]), *(row[column] for column in columns)) for row in rows[:limit]]
    text = say(
        "goals.status",
        rows=cells and table(cells, "Goal", *map(str.title, columns)),
        more=len(rows) - len(cells),
        filtered=bool(goals.by_id),
        problems=[*map(prose, filter(None, errors)), *broken.values()][:limit],
        one=measured[0][0] if names and len(measured) == 1 else None,
    )
    unreadable = [{"id": _stem(path), "error": problem.plain} for path, problem in broken.items()]
    return text, [*rows, *unreadable], [goal for goal, _ in measured]


@command("measure", GOALS_ARGUMENT, half="goals")
def measure(snapshot: Snapshot, request: Request, names: Sequence[str]) -> Plan:
    """Count each goal's instances now, and read its metrics."""
    if not any(goal.has_metrics for goal in select_goals(snapshot, names)[0]):
        return Plan(measured(snapshot, names, {}))
    asked = Asker.of(snapshot, request), names
    started = None if snapshot.facts.local else Say(say("goals.measuring"))
    return Plan(started, Job("measure", msgspec.json.encode(asked).decode()))


def measured(
    snapshot: Snapshot, names: Sequence[str], readings: Mapping[str, Sequence[Reading]]
) -> Say:
    goals, broken = select_goals(snapshot, names)
    counted = counts_of(snapshot, goals)
    listed = 3 if len(goals) > 1 else 1000 if snapshot.facts.local else 50
    data, texts = list[dict[str, Any]](), list[Text]()
    for goal in goals:
        found, read = counted.get(goal.id, Measurement(goal.id)), readings.get(goal.id, ())
        count = found.count if goal.has_instances else count_in(read)
        metrics = [reading for reading in read if reading.metric_id != COUNT]
        unused = bool(goal.has_instances and goal.detection.command)
        extras = {
            "error": _errors(found, read),
            "unscanned": [path for path, _ in found.unscanned],
            "metrics": [msgspec.structs.asdict(one) for one in metrics],
            "note": unused and say("goals.pattern_counts").plain,
        }
        matches = [{"path": one.path, "line": one.line} for one in found.instances]
        given = {key: value for key, value in extras.items() if value}
        data.append({"id": goal.id, "count": count, "matches": matches, **given})
        places = _places(snapshot, found.instances, listed)
        values = {"goal": goal, "found": found, "count": count, "places": places, **extras}
        more = len(set(found.instances)) - len(places)
        texts.append(say("goals.measured", more=more, **values))
    for path, problem in broken.items():
        data.append({"id": _stem(path), "count": None, "matches": [], "error": problem.plain})
        texts.append(problem)
    text = joined(texts) if texts else say("goals.none")
    return Say(text, data, status=2 if any("error" in row for row in data) else 0)


def _places(snapshot: Snapshot, instances: Sequence[Instance], most: int) -> list[Text]:
    return [
        say(
            "goals.place",
            place=link(code(f"{one.path}:{one.line}"), snapshot.facts.url(one.path, one.line)),
            text=one.text.partition("\n")[0].strip()[:100],
        )
        for one in islice(dict.fromkeys(instances), most)
    ]


def _passes(goal: Goal, only: Mapping[str, Sequence[str]]) -> bool:
    has: dict[str, list[str]] = {
        "status": [goal.status],
        "lens": [goal.source.lens],
        "severity": [goal.source.severity],
        "tier": [str(goal.complexity.tier)],
        "tag": [*map(str.lower, goal.metadata.tags), f"acis-{goal.status.replace('_', '-')}"],
    }
    return all(not only[key] or any(w.lower() in has[key] for w in only[key]) for key in has)


def _gate(goal: Goal, blocking: list[Rule], in_force: bool, found: Measurement | None) -> str:
    blocks = any(it.id == goal.rule or it.detection == goal.detection for it in blocking)
    if not goal.has_instances or not (blocks or in_force or goal.rule):
        return "none"
    if found and found.error:
        return "broken"
    return "blocks" if blocks else "advises"


def _errors(found: Measurement | None, readings: Sequence[Reading]) -> str:
    counting = [found.error.plain] if found and found.error else []
    return " ".join([*counting, *(reading.error for reading in readings if reading.error)])


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
