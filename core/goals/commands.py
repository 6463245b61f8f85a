"""What people decide about a goal: enforce it, waive it, dismiss it or defer it."""

import re
from collections.abc import Sequence
from datetime import date

import click
from msgspec.structs import replace

from core.commands import Request, command
from core.errors import Invalid, Refusal, nearest
from core.goals.goal import Goal, Status
from core.goals.store import (
    counts_of,
    dismissing_branch,
    enforcing,
    enforcing_branch,
    find_goal,
    fix_branch,
    read_goals,
    save_goal,
    withdrawal,
)
from core.goals.work import open_fixes
from core.plan import Plan, Propose, Say
from core.rules.files import moment
from core.rules.resolutions import names_of
from core.rules.rule import judging, named, rules_for_change
from core.rules.waivers import Waiver, is_its_file, objection, save_waiver
from core.snapshot import Snapshot
from core.text import say

GOAL = click.Argument(["name"], metavar="GOAL")
REASON = click.Argument(["reason"], nargs=-1, metavar="[REASON]")
_MONTH = (
    r"(?i:(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE_IN_WORDS = rf"(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?!\w)(?:,? \d{{4}})?"
_DATE_IN_DIGITS = r"\d{4}(\W\d\d?){2}|(\d\d?[-/.]){2}\d{4}|(\d\d?/){2}\d\d"
_TWO_WORDS = (
    rf"(?i:(?:wave|sprint|phase|milestone|release|version) \d|(?:{_MONTH}|[QH]\d) \d{{4}}"
    r"|(?:next|this) \w|\d+ (?:day|week|month|year)s?\b)"
)
_FROM_NOW = r"(?i:tomorrow|\d+ ?(?:[dwmy]|(?:day|week|month|year)s?))"


@command("enforce", GOAL, half="goals")
def enforce(snapshot: Snapshot, request: Request, name: str) -> Plan:
    """Propose a goal's file to the default branch, where it blocks new instances."""
    goal, goals = find_goal(snapshot, name), read_goals(snapshot)
    if goals.merged(goal) or goal.rule:
        here = snapshot.facts.local and not goal.rule  # the file may not even be committed
        key = "goals.enforcing" if here else "goals.enforced_already"
        return Plan(Say(say(key, goal=goal, local=True, revived=False, path=goals.path(goal))))
    found = counts_of(snapshot, [goal]).get(goal.id)
    if found and found.error:
        number = goal.source.pr_number
        waiting = say("goals.not_there_yet", error=found.error, number=number)
        raise Invalid(waiting if number and goal.baseline.count is None else found.error)
    _refuse_if_closed(snapshot, enforcing_branch(goal))
    revived = goal.status == "dismissed"
    status: Status = "pending" if revived else goal.status
    goal = _noted(goal.taken_up(request.actor), request, "enforce", status)
    proposal = enforcing(snapshot, goal, found.count if found else None, request.actor)
    said = say(
        "goals.enforcing",
        goal=goal,
        local=snapshot.facts.local,
        path=goals.path(goal),
        revived=revived,
    )
    in_place = _in_working_tree(snapshot)
    return Plan(save_goal(snapshot, goal), None if in_place else proposal, Say(said))


@command("waive", GOAL, REASON, half="goals", attested=True)
def waive(snapshot: Snapshot, request: Request, name: str, reason: Sequence[str]) -> Plan:
    """Let this one pull request add instances of a goal or a decision's rule. Give the reason."""
    rules = {rule.id: rule for rule in judging(rules_for_change(snapshot))}
    ids = named(name, rules) or [id for id in rules if is_its_file(name, rules[id])]
    if len(ids) > 1:
        raise Invalid(say("goals.ambiguous", word=name, ids=ids))
    if not ids or not rules[ids[0]].blocks:
        decided = (it.id for it in rules.values() if it.from_goal and named(name, [it.from_goal]))
        meant = None if ids else next(decided, None) or nearest(name, rules)
        raise Refusal(say("goals.does_not_block", name=name, meant=meant))
    rule, why = rules[ids[0]], " ".join(reason) or request.text
    if not why:
        raise Invalid(say("goals.needs_reason", id=rule.id))
    thread = snapshot.thread
    if not (thread and thread.pull and thread.open and request.comment):
        raise Refusal(say("goals.waive_where", rule=rule, reason=why))
    if problem := objection(snapshot, rule, request.actor):
        raise Refusal(problem)
    waiver = Waiver(rule.id, request.actor, why, request.at, request.comment.id)
    return Plan(save_waiver(snapshot, thread.number, waiver), Say(say("goals.waived", id=rule.id)))


@command("dismiss", GOAL, REASON, half="goals", attested=True)
def dismiss(snapshot: Snapshot, request: Request, name: str, reason: Sequence[str]) -> Plan:
    """Drop a goal for good. For an enforced one, propose removing its file."""
    goal, goals = find_goal(snapshot, name), read_goals(snapshot)
    why = " ".join(reason) or request.text
    if reason and all(any(word.lower() in names_of(id) for id in goals.by_id) for word in reason):
        raise Invalid(say("goals.one_at_a_time"))
    decided = [rule.id for rule in rules_for_change(snapshot) if rule.from_goal == goal.id]
    if goal.status == "dismissed":
        return Plan(Say(say("goals.dismissed", goal=goal, left=(), decided=decided)))
    if goals.merged(goal) and not _in_working_tree(snapshot):
        branch = dismissing_branch(goal)
        _refuse_if_closed(snapshot, branch)
        body = say("goals.dismiss_body", goal=goal, by=request.actor, reason=why)
        files = {goals.path(goal): None}
        proposal = Propose(branch, f"Stop enforcing {goal.id}", body, files, asked_by=request.actor)
        asked = save_goal(snapshot, _noted(goal, request, "lift", goal.status, why))
        return Plan(asked, proposal, Say(say("goals.dismissing", goal=goal)))
    # Either would bring in the goal's file.
    branches = [enforcing_branch(goal), fix_branch(goal.id)] if goal.metadata.taken_up_by else []
    carrying = open_fixes(snapshot, goal.id) | {it: snapshot.facts.proposal(it) for it in branches}
    left = [
        it.number
        for branch, it in carrying.items()
        if it.state == "open" and (it.hands_off or branch not in branches)
    ]
    return Plan(
        save_goal(snapshot, _noted(goal, request, "dismiss", "dismissed", why)),
        *map(withdrawal, branches),
        Say(say("goals.dismissed", goal=goal, left=left, decided=decided)),
    )


@command(
    "defer",
    GOAL,
    click.Option(["--to"], required=True, help="A work order, or a date such as 2030-01-31."),
    REASON,
    half="goals",
    attested=True,
)
def defer(snapshot: Snapshot, request: Request, name: str, to: str, reason: Sequence[str]) -> Plan:
    """Put off fixing a goal, to a work order or until a date. An enforced one still blocks."""
    goal = find_goal(snapshot, name)
    if goal.status in ("achieved", "dismissed"):
        raise Refusal(say("goals.cannot_defer", goal=goal))
    if " " not in to and (unquoted := re.match(_DATE_IN_WORDS, " ".join([to, *reason]))):
        to, reason = unquoted[0], reason[unquoted[0].count(" ") :]
    elif re.match(_TWO_WORDS, " ".join([to, *reason])) and " " not in to:
        to, reason = f"{to} {reason[0]}", reason[1:]
    to = to.strip().rstrip(".,:;")
    day = _day(to, request.at.date())
    goal = replace(goal, metadata=replace(goal.metadata, deferred_to=day or to))
    goal = _noted(goal, request, "defer", "deferred", " ".join(reason) or request.text)
    said = say("goals.deferred", goal=goal, day=day, merged=read_goals(snapshot).merged(goal))
    return Plan(save_goal(snapshot, goal), Say(said))


def _day(written: str, today: date) -> str | None:
    """None for a work order or a release."""
    try:
        day = moment(written).date()
    except ValueError:
        if not written or re.fullmatch(f"{_DATE_IN_WORDS}|{_DATE_IN_DIGITS}|{_FROM_NOW}", written):
            raise Invalid(say("goals.not_a_day", written=written)) from None
        return None
    if day <= today:
        raise Invalid(say("goals.day_has_come", written=written))
    return day.isoformat()


def _noted(goal: Goal, request: Request, event: str, status: Status, reason: str = "") -> Goal:
    action = say(f"goals.history_{event}", by=request.actor, goal=goal, reason=reason)
    return goal.noted(request.at, request.cause, event.upper(), action.plain, status=status)


def _in_working_tree(snapshot: Snapshot) -> bool:
    """With no ledger branch, one file is both the definition and the progress."""
    return snapshot.ledger.tree is snapshot.main


def _refuse_if_closed(snapshot: Snapshot, branch: str) -> None:
    if (proposal := snapshot.facts.proposal(branch)).state == "closed":
        raise Refusal(say("goals.closed", number=proposal.number))
