"""The command that adds and moves a decision's actions."""

from itertools import count

from click import Argument, Choice

from core.commands import Request, command
from core.decisions.actions import with_status
from core.decisions.approval import typed
from core.decisions.commands.common import finish, subject
from core.decisions.dossier import Action, ActionStatus, Standing
from core.decisions.pulls import proposed
from core.decisions.record import State
from core.decisions.standing import survey
from core.decisions.states import UNDECIDED, By
from core.errors import Invalid, Refusal, nearest
from core.plan import Plan
from core.snapshot import Snapshot
from core.text import say

STATUSES: dict[str, ActionStatus] = {"start": "in-progress", "block": "stuck", "done": "done"}
_WORKABLE = (State.APPROVED, State.IN_PROGRESS)


@command(
    "action",
    Argument(["verb"], type=Choice(["new", *STATUSES], case_sensitive=False)),
    Argument(["name"], metavar="ID"),
    Argument(["words"], nargs=-1, metavar="[TEXT]..."),
    half="decisions",
)
def action(
    snapshot: Snapshot, request: Request, verb: str, name: str, words: tuple[str, ...]
) -> Plan:
    """Add an action to a decision, or start, block or finish one.

    `new` takes the decision's ID and a title. The others take the action's ID, and `block` a
    reason. The decision follows its actions to InProgress, to Stuck and back.
    """
    text = " ".join(" ".join(words).split())[:300]
    if verb in ("new", "block") and not text:
        raise Invalid(say("decisions.action_needs_text", verb=verb))
    known = _actions(snapshot)
    if verb == "new":
        return _new(snapshot, subject(snapshot, name), text, {it.id for it, _ in known})
    found = [(it, standing) for it, standing in known if it.id.lower() == name.lower()]
    if not found:
        meant = nearest(name, (it.id for it, _ in known))
        raise Refusal(say("decisions.no_action", name=name[:100], meant=meant))
    (chosen, standing), status = found[0], STATUSES[verb]
    if standing.phase not in _WORKABLE:
        raise Refusal(say("decisions.action_inactive", id=chosen.id, standing=standing))
    if chosen.status != status:
        standing = with_status(standing, chosen.id, status, By.person(request), text)
    finished = all(each.status == "done" for each in standing.life.actions)
    complete = typed(snapshot, standing, "state", "completed") if finished else None
    about = {"id": chosen.id, "status": status, "standing": standing, "complete": complete}
    return finish(snapshot, say("decisions.action_moved", **about), standing)


def _new(snapshot: Snapshot, standing: Standing, title: str, taken: set[str]) -> Plan:
    if standing.phase not in (*UNDECIDED, *_WORKABLE):
        raise Refusal(say("decisions.action_too_late", standing=standing))
    stem = "-".join(standing.record.id.replace("/", " ").split())[:100]
    id = next(id for number in count(1) if (id := f"{stem}-A{number}") not in taken)
    added = Action(id=id, title=title, status="ready", passed=("ready",))
    standing = standing.with_life(actions=(*standing.life.actions, added))
    return finish(snapshot, say("decisions.action_added", id=id, standing=standing), standing)


def _actions(snapshot: Snapshot) -> list[tuple[Action, Standing]]:
    found = survey(snapshot)
    standings = proposed(snapshot) if snapshot.pull else []
    standings += [
        found.standing(snapshot, record)
        for record in found.records
        if found.rows[record.path].actions or record.path in found.changed
    ]
    return [(each, standing) for standing in standings for each in standing.life.actions]
