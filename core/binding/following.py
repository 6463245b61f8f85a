"""A decision's state follows its goals. Each change is followed once, so a person can overrule."""

from collections.abc import Sequence

from core.binding.backlog import goals_for
from core.binding.force import ruled_records
from core.decisions.dossier import Standing
from core.decisions.progress import conclude
from core.decisions.record import State
from core.decisions.standing import standing_for
from core.decisions.states import By, move, next_states
from core.goals.goal import Goal
from core.goals.store import fix_branch, read_goals
from core.plan import Notify, Plan
from core.snapshot import Snapshot
from core.text import say

STARTED, BLOCKED, FREED, ACHIEVED = (
    f"goals-{event}" for event in ("started", "blocked", "freed", "achieved")
)


def index(snapshot: Snapshot) -> Plan:
    moved, asked = [], []
    for ruled in ruled_records(snapshot.main, snapshot.config):
        goals = goals_for(ruled.rules, read_goals(snapshot))
        standing = standing_for(snapshot, ruled.record) if goals else None
        if not standing or not standing.binds or not standing.entry.key or standing.entry.pull:
            continue
        standing = _blocked(snapshot, _started(snapshot, standing, goals), goals)
        standing = _started(snapshot, standing, goals)
        if is_done(standing, goals) and ACHIEVED not in _causes(standing):
            standing = _move(snapshot, standing, standing.state, ACHIEVED, goals)
            asked.append(_ask_to_complete(snapshot, standing, goals))
        moved += [standing] if standing.fresh else []
    return Plan(conclude(snapshot, *moved), *asked)


def is_done(standing: Standing, goals: Sequence[Goal]) -> bool:
    """All that is left is for a person to say so."""
    actions_done = all(action.status == "done" for action in standing.life.actions)
    achieved = bool(goals) and all(goal.status == "achieved" for goal in goals)
    return standing.state is State.IN_PROGRESS and achieved and actions_done


def _started(snapshot: Snapshot, standing: Standing, goals: Sequence[Goal]) -> Standing:
    begun = [
        goal
        for goal in goals
        if goal.status not in ("pending", "deferred") or (goal.rule and goal.metadata.taken_up_by)
    ]
    if begun and standing.state is State.APPROVED and STARTED not in _causes(standing):
        return _move(snapshot, standing, State.IN_PROGRESS, STARTED, begun)
    return standing


def _blocked(snapshot: Snapshot, standing: Standing, goals: Sequence[Goal]) -> Standing:
    blocked = [goal for goal in goals if goal.status == "blocked"]
    known = [cause for cause in _causes(standing) if cause in (BLOCKED, FREED)][-1:] == [BLOCKED]
    if blocked and not known and State.STUCK in next_states(standing):
        return _move(snapshot, standing, State.STUCK, BLOCKED, blocked)
    if blocked or not known or any(it.status == "stuck" for it in standing.life.actions):
        return standing
    stuck_by_them = standing.moves and standing.moves[-1].cause == BLOCKED
    to = standing.phase if stuck_by_them else standing.state
    return _move(snapshot, standing, to, FREED, goals)


def _ask_to_complete(
    snapshot: Snapshot, standing: Standing, goals: Sequence[Goal]
) -> Notify | None:
    """Where it was decided, or else where it was fixed. `status` says so in any case."""
    fixes = (snapshot.facts.proposal(fix_branch(goal.id)).number for goal in goals)
    thread = standing.entry.thread or next(filter(None, fixes), None)
    record = standing.record
    text = say("binding.complete", record=record, ids=[goal.id for goal in goals])
    return Notify(f"complete-{record.folder}-{record.id}", text, thread) if thread else None


def _causes(standing: Standing) -> list[str]:
    return [step.cause for step in standing.history]


def _move(
    snapshot: Snapshot, standing: Standing, to: State | None, cause: str, goals: Sequence[Goal]
) -> Standing:
    why = say(f"binding.why_{cause.removeprefix('goals-')}", ids=[goal.id for goal in goals])
    return move(standing, to, By("system", snapshot.now, cause), why)
