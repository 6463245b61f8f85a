"""Moving a decision from one state to another, approval included."""

from click import Argument, Option

from core.commands import Request, command
from core.decisions.approval import approved, failures, is_commit, objections, typed, vouched
from core.decisions.commands.common import by_listed_bot, finish, in_pull, settled, subject
from core.decisions.dossier import DECIDED, Standing
from core.decisions.progress import ratings_are_in
from core.decisions.pulls import proposed
from core.decisions.reading import state_named
from core.decisions.record import State
from core.decisions.report import next_steps
from core.decisions.roles import is_author
from core.decisions.states import UNDECIDED, By, last_step, move, next_states
from core.errors import Invalid, Refusal, nearest
from core.facts import Access
from core.plan import Plan
from core.snapshot import Snapshot
from core.text import joined, say

ID = Argument(["name"], required=False, metavar="[ID]")
REASON = Option(["--reason"], default="", help="Why, for the history.")


def transition(snapshot: Snapshot, standing: Standing, to: State, by: By, reason: str) -> Standing:
    """A transition that the table allows, or a Refusal. An approval takes more: see `approved`."""
    resumes, allowed = standing.state is State.STUCK, next_states(standing)
    about = {"id": standing.record.id, "state": standing.state, "to": to}
    if to not in allowed or (to is State.APPROVED and not resumes):
        raise Refusal(say("decisions.illegal", allowed=allowed, **about))
    if to is State.REJECTED and not reason:
        command = typed(snapshot, standing, "state", "rejected REASON")
        raise Refusal(say("decisions.needs_reason", command=command))
    missing = []
    if to is State.CONSULT and not resumes:
        missing = [say("decisions.needs_repair", finding=it) for it in failures(snapshot, standing)]
    if to is State.REVISED and not resumes and not ratings_are_in(snapshot, standing):
        missing = objections(snapshot, standing) or [say("decisions.needs_answers")]
    if missing:
        raise Refusal(say("decisions.not_yet", obstacles=missing[:5], **about))
    return move(standing, to, by, reason)


@command(
    "approve",
    Argument(["words"], nargs=-1, metavar="[ID]... [COMMIT]"),
    half="decisions",
    also=by_listed_bot,
    bare=True,
    attested=True,
)
def approve(snapshot: Snapshot, request: Request, words: tuple[str, ...]) -> Plan:
    """Approve a decision's present text, as an Oracle who is not its author.

    It needs the required ratings, the threshold, no blocker and no failure. Name the commit that
    you read if it has only just been pushed.
    """
    changed = proposed(snapshot) if snapshot.pull else []
    names = [word for word in words if not (changed and is_commit(word)) or in_pull(snapshot, word)]
    if names:
        chosen = [in_pull(snapshot, name) or subject(snapshot, name) for name in names]
    else:
        chosen = [each for each in changed if each.need]
        if not chosen or sum(each.need == "ratings" for each in chosen) > 1:
            chosen = [subject(snapshot, None)]
    return _approve(snapshot, request, list({each.record.path: each for each in chosen}.values()))


@command(
    "state",
    Argument(["words"], nargs=-1, required=True, metavar="[ID] STATE [REASON]..."),
    REASON,
    Option(["--force"], is_flag=True, help="Ignore the table. For admins, with a reason."),
    half="decisions",
)
def state(
    snapshot: Snapshot, request: Request, words: tuple[str, ...], reason: str, force: bool
) -> Plan:
    """Move a decision to another state. The label `decision:<state>` does the same."""
    name, to, rest = _state_in(snapshot, words)
    reason = reason or " ".join(rest) or request.text.strip()[:1000]
    if force:
        return _force(snapshot, request, subject(snapshot, name), to, reason)
    if to is State.APPROVED:
        changed = in_pull(snapshot, name)
        standing = changed if changed and changed.need else subject(snapshot, name)
        if standing.need == "consent" or standing.phase in UNDECIDED:
            return _approve(snapshot, request, [standing])
    return _go(snapshot, request, subject(snapshot, name), to, reason)


def _by_its_author(snapshot: Snapshot, request: Request) -> bool:
    return is_author(subject(snapshot, next(iter(request.words), None)), request.actor)


@command("submit", ID, half="decisions", also=_by_its_author)
def submit(snapshot: Snapshot, request: Request, name: str | None) -> Plan:
    """Propose a draft, or ask for new ratings of a revised decision."""
    standing = subject(snapshot, name)
    if standing.state in (State.PROPOSED, State.CONSULT):
        return _report(snapshot, settled(snapshot, request, standing.with_life(held="")))
    return _go(snapshot, request, standing, State.PROPOSED, say("decisions.why_submitted").plain)


@command("archive", ID, REASON, half="decisions")
def archive(snapshot: Snapshot, request: Request, name: str | None, reason: str) -> Plan:
    """Archive a completed or rejected decision now, rather than after 30 days."""
    return _go(snapshot, request, subject(snapshot, name), State.ARCHIVED, reason)


@command("supersede", Argument(["old"]), Argument(["new"]), half="decisions")
def supersede(snapshot: Snapshot, request: Request, old: str, new: str) -> Plan:
    """Retire the decision OLD in favour of NEW, which is approved and merged."""
    standing, successor = subject(snapshot, old), subject(snapshot, new)
    same = standing.record.path == successor.record.path
    if same or not successor.binds or successor.entry.pull:
        ids = {"old": standing.record.id, "new": successor.record.id}
        raise Refusal(say("decisions.no_successor", same=same, **ids))
    reason = say("decisions.why_superseded", id=successor.record.id).plain
    standing = standing.with_life(successor=successor.record.path)
    return _go(snapshot, request, standing, State.SUPERSEDED, reason)


@command("undo", ID, REASON, half="decisions")
def undo(snapshot: Snapshot, request: Request, name: str | None, reason: str) -> Plan:
    """Take back a decision's last transition. The history keeps both."""
    standing = subject(snapshot, name)
    step, local = last_step(standing), snapshot.facts.local
    if not step or not step.from_state:
        raise Refusal(say("decisions.nothing_to_undo", id=standing.record.id))
    if step.trigger == "force":
        _require_admin(snapshot, request)
    back = step.from_state
    approves = back in DECIDED and standing.phase in UNDECIDED
    final = back in UNDECIDED and standing.decided and not (standing.entry.pull or local)
    if (approves or final) and not (step.trigger == "force" and not standing.entry.pull):
        raise Refusal(say("decisions.no_undo", id=standing.record.id, final=final))
    why = reason or say("decisions.why_undone", step=step).plain
    return _report(snapshot, move(standing, back, By.person(request, "undo"), why))


def _approve(snapshot: Snapshot, request: Request, chosen: list[Standing]) -> Plan:
    done, lines = [], []
    for standing in chosen:
        already = standing.life.approval if standing.need == "consent" else standing.decided
        done.append(standing if already else approved(snapshot, standing, request))
        lines.append(say("decisions.approved", standing=done[-1], already=already))
    return finish(snapshot, joined(lines), *done)


def _go(snapshot: Snapshot, request: Request, standing: Standing, to: State, reason: str) -> Plan:
    if standing.state is not to:
        standing = transition(snapshot, standing, to, By.person(request), reason)
        standing = settled(snapshot, request, standing)
    return _report(snapshot, standing)


def _force(
    snapshot: Snapshot, request: Request, standing: Standing, to: State, reason: str
) -> Plan:
    _require_admin(snapshot, request)
    if not reason:
        command = typed(snapshot, standing, "state", f"{to.lower()} --force REASON")
        raise Refusal(say("decisions.needs_reason", command=command))
    if standing.state is to:
        return _report(snapshot, standing)
    forced = move(standing, to, By.person(request, "force"), reason)
    if forced.decided and not standing.decided:
        forced = forced.with_life(approval=vouched(snapshot, standing, request))
    return _report(snapshot, forced)


def _report(snapshot: Snapshot, standing: Standing) -> Plan:
    text = say("decisions.moved", standing=standing, steps=next_steps(snapshot, standing))
    return finish(snapshot, text, standing)


def _require_admin(snapshot: Snapshot, request: Request) -> None:
    if snapshot.facts.access(request.actor) < Access.ADMIN:
        raise Refusal(say("decisions.admins_only"))


def _state_in(
    snapshot: Snapshot, words: tuple[str, ...]
) -> tuple[str | None, State, tuple[str, ...]]:
    """The ID if there is one, the state, which may be two words, and the words after it."""
    for start, end in ((0, 1), (0, 2), (1, 2), (1, 3)):
        spelt = " ".join(words[start:end])
        to = None if any(map(str.isdigit, spelt)) else state_named(spelt, snapshot.config)
        if to and (start or snapshot.pull or end == len(words)):
            return words[0] if start else None, to, words[end:]
    has_id = len(words) > 1 and (not snapshot.pull or any(map(str.isdigit, words[0])))
    word, states = words[has_id], [state.lower() for state in State]
    raise Invalid(
        say("decisions.no_state", word=word[:50], meant=nearest(word, states), all=states)
    )
