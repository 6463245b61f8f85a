"""The monthly review. It counts only what had happened by the month's end, however late it runs."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import median

from msgspec.structs import replace

from core.decisions.dossier import Standing, scored
from core.decisions.record import State
from core.goals.goal import Goal
from core.insights.gaps import recurring
from core.insights.timeline import (
    asked_for,
    average,
    average_marks,
    counts,
    in_utc,
    latest,
    merged,
    tracked_goals,
    unmerged,
)
from core.plan import OpenIssue, Plan, Store
from core.snapshot import Snapshot
from core.text import Text, say

MAX_ROWS = 50
OUTCOMES = (State.APPROVED, State.COMPLETED, State.REJECTED, State.SUPERSEDED, State.DEPRECATED)


def due(snapshot: Snapshot) -> Plan:
    """A review of each month that is over, in which something happened, and that has none."""
    standings = latest(merged(snapshot), unmerged(snapshot, closed=True))
    goals = tracked_goals(snapshot)
    months = {month for standing in standings for month in _active_months(standing)}
    months |= {_month(at) for goal in goals for at, _ in counts(goal)}
    first = "" if snapshot.facts.local else _month(snapshot.header.began)
    plans = []
    for month in sorted(month for month in months if first <= month < _month(snapshot.now)):
        path = f"intelligence/insights/{month}.md"
        if snapshot.ledger.tree.read(path) is None:
            title = say("insights.review_title", month=month).plain
            body = _review(snapshot, month, standings, goals)
            opens = asked_for(snapshot, snapshot.config.insights.review_issue)
            issue = OpenIssue(f"review-{month}", title, body) if opens else None
            plans.append(Plan(Store(path, f"# {title}\n\n{body}\n".encode()), issue))
    return Plan(*plans)


def _review(
    snapshot: Snapshot, month: str, standings: Sequence[Standing], goals: Sequence[Goal]
) -> Text:
    then = [_at_end_of(snapshot, month, each) for each in standings if each.history or each.ratings]
    entered: dict[State | None, dict[str, Standing]] = defaultdict(dict)
    spent: dict[State | None, list[timedelta]] = defaultdict(list)
    stuck = []
    for standing in then:
        steps = standing.moves
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            undone = any(it and it.trigger == "undo" for it in (step, following))
            resumed = step.from_state is State.STUCK and step.to_state is State.APPROVED
            dropped = (
                following.to_state is State.REVISED
                if following
                else standing.entry.gone and standing.entry.pull
            )
            withdrawn = step.to_state is State.APPROVED and dropped
            if _month(step.timestamp) == month and not (undone or resumed or withdrawn):
                entered[step.to_state][standing.entry.key] = standing
            if following and _month(following.timestamp) == month:
                spent[step.to_state].append(following.timestamp - step.timestamp)
        if steps and steps[-1].to_state is State.STUCK and not standing.entry.gone:
            since = in_utc(steps[-1].timestamp).date()
            stuck.append([standing.record.name, since, steps[-1].reason[:200]])
    rated = [
        it for it in then if it.score is not None and _month(it.ratings[-1].timestamp) == month
    ]
    active = [standing for standing in then if month in _active_months(standing)]
    return say(
        "insights.review",
        limit=MAX_ROWS,
        totals=[(state, len(entered[state])) for state in OUTCOMES if entered[state]],
        outcomes=[
            [standing.record.name, state, standing.score]
            for state in OUTCOMES
            for standing in entered[state].values()
        ],
        rated=[[standing.record.name, standing.score] for standing in rated],
        average=average(standing.score for standing in rated),
        marks=average_marks(snapshot, rated).items(),
        spent=[
            [state, len(spent[state]), _days(median(spans)), _days(max(spans))]
            for state in State
            if (spans := [span.total_seconds() for span in spent[state]])
        ],
        stuck=stuck,
        patterns=[
            [pattern.title, len(records), ", ".join(record.id for record in records[:20])]
            for pattern, records in recurring(snapshot, active, at_least=2)
        ],
        goals=[row for goal in goals if (row := _goal_row(goal, month))],
    )


def _active_months(standing: Standing) -> set[str]:
    """The bot's own archiving is no news."""
    steps = (step for step in standing.moves if step.cause != "tend")
    moments = [it.timestamp for it in steps] + [it.timestamp for it in standing.ratings]
    return set(map(_month, moments))


def _at_end_of(snapshot: Snapshot, month: str, standing: Standing) -> Standing:
    steps = tuple(step for step in standing.history if _month(step.timestamp) <= month)
    ratings = tuple(rating for rating in standing.ratings if _month(rating.timestamp) <= month)
    then = replace(standing.with_life(transitions=steps), ratings=ratings)
    return then if ratings == standing.ratings else scored(snapshot, then)


def _goal_row(goal: Goal, month: str) -> list[object] | None:
    before = [count for at, count in counts(goal) if _month(at) < month]
    during = [count for at, count in counts(goal) if _month(at) == month]
    if not (known := before[-1:] + during) or (not during and goal.meets_target(known[-1])):
        return None
    return [goal.id, known[0], known[-1], goal.target_count]


def _month(moment: datetime) -> str:
    return in_utc(moment).isoformat()[:7]


def _days(seconds: float) -> str:
    return f"{seconds / 86_400:.1f}"
