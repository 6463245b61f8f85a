"""A goal that keeps being raised or reopened becomes one draft decision, with its rule."""

import re
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from core.binding.force import ruled_records
from core.commands import Request, command
from core.config import CONFIG_PATH
from core.decisions.authoring.new import USUAL_FOLDER, folders_in_use, next_place
from core.decisions.reading import read_records
from core.decisions.rules import Written
from core.errors import Refusal
from core.goals.commands import GOAL
from core.goals.goal import Goal
from core.goals.store import find_goal, read_goals, rules_of, save_goals
from core.plan import Plan, Propose, Say, Section
from core.rules.scope import places
from core.snapshot import Snapshot
from core.text import say, verbatim
from core.tree import Overlay


@command("draft", GOAL, half="decisions")
def draft(snapshot: Snapshot, request: Request, name: str) -> Plan:
    """Propose a draft decision that has a goal's detector as its rule."""
    goal = find_goal(snapshot, name)
    if not goal.detection.finds_instances or goal.status == "dismissed":
        raise Refusal(say("binding.cannot_draft", goal=goal))
    if existing := _existing(snapshot, goal):
        return Plan(Say(say("binding.drafted_already", goal=goal, where=existing)))
    plan = drafted(snapshot, [goal], request.actor)
    path = min(plan.all(Propose)[0].files or {})
    said = say("binding.drafted", path=path, local=snapshot.facts.local)
    return Plan(plan, Say(said, {"path": path}))


def index(snapshot: Snapshot) -> Plan:
    """Only a team that has configured the bot gets a draft that it did not ask for."""
    goals = recurring(snapshot)
    return drafted(snapshot, goals) if goals and _unasked(snapshot) else Plan()


def offer(snapshot: Snapshot) -> Plan:
    thread = snapshot.thread
    goals = [goal for goal in recurring(snapshot) if thread and goal.raised_on(thread.number)]
    if not goals or _unasked(snapshot):
        return Plan()
    return Plan(*(Section(say("binding.offer", goal=it, **times(it))) for it in goals[:5]))


def recurring(snapshot: Snapshot) -> list[Goal]:
    """Those with no draft yet. Being stated the first time counts, as it does for reopening."""
    after = snapshot.config.goals.draft_after
    return [
        goal
        for goal in (read_goals(snapshot) if after and snapshot.mode("goals") == "on" else ())
        if goal.detection.finds_instances and not goal.metadata.drafted
        if max((seen := times(goal))["raised"], seen["reopened"] + 1) >= after
    ]


def times(goal: Goal) -> dict[str, int]:
    pulls = {goal.source.pr_number, *(again.pr_number for again in goal.source.raised_again)}
    return {"raised": len(pulls - {None}), "reopened": goal.times_reopened}


def drafted(snapshot: Snapshot, goals: Iterable[Goal], by: str | None = None) -> Plan:
    """A proposal that nobody asked for may be lost, so it counts only once it is seen to exist."""
    proposals, done, numbering = [], [], snapshot
    for goal in goals:
        exists = _existing(snapshot, goal)
        if exists or by:
            done.append(replace(goal, metadata=replace(goal.metadata, drafted=True)))
        if not exists:
            proposals.append(proposal := _proposal(numbering, goal, by))
            numbering = replace(numbering, main=Overlay(proposal.files or {}, numbering.main))
    return Plan(*proposals, *save_goals(snapshot, done))


def _unasked(snapshot: Snapshot) -> bool:
    return snapshot.main.read(CONFIG_PATH) is not None


def _existing(snapshot: Snapshot, goal: Goal) -> str:
    for ruled in ruled_records(snapshot.main, snapshot.config):
        if goal.detection in [rule.detection for rule in ruled.rules]:
            return ruled.record.path
    number = snapshot.facts.proposal(_branch(goal)).number
    return f"pull request {number}" if number else ""


def _branch(goal: Goal) -> str:
    return f"acis/draft-{goal.id}"


def _title(goal: Goal) -> str:
    found, instead = goal.detection, goal.remediation.replacement
    code = re.sub(r"\$+[A-Z_][A-Z0-9_]*", "…", found.legible)
    # An idiom may be named after its fix: "node prefix", "the `node:` prefix".
    wanted = " " in code and re.sub(r"^(an?|the) |[^\w ]", "", instead) == code
    spared = ["tests"] * goal.target.allowed_exceptions.in_tests
    spared += [it.removeprefix("**/") for it in found.exclusions if not it.endswith(".*")]
    within = [it.removeprefix("**/") for it in places(found) if it.strip("./")]
    values = {"code": instead if wanted else code, "places": within, "spared": spared}
    return say("binding.draft_title", goal=goal, wanted=wanted, **values).plain


def _proposal(snapshot: Snapshot, goal: Goal, by: str | None) -> Propose:
    import yaml

    fix, title = goal.remediation, _title(goal)
    rule = Written(
        **msgspec.structs.asdict(goal.detection),
        replacement=fix.replacement,
        rewrite=fix.rewrite,
        imports_required=fix.imports_required,
        allowed_exceptions=goal.target.allowed_exceptions,
        allow_ignore=any(it and it.ignorable for it in rules_of(snapshot, [goal])),
        from_goal=goal.id,
    )
    keys = msgspec.json.decode(msgspec.json.encode(rule))
    keys = {key: value for key, value in keys.items() if value != {}}
    front = {"status": "Draft", "date": snapshot.now.date(), "rules": [keys]}
    folders = folders_in_use(snapshot, read_records(snapshot.main, snapshot.config))
    id, stem = next_place(snapshot, title, [*folders, USUAL_FOLDER][0])
    front_matter = verbatim(yaml.safe_dump(front, sort_keys=False, width=1000).strip())
    values = {"goal": goal, "id": id, "title": title, "front": front_matter, **times(goal)}
    page = f"{say('binding.draft_record', **values)}\n".encode(errors="replace")
    body = say("binding.draft_body", **values)
    return Propose(
        _branch(goal), f"Draft a decision: {title}", body, {f"{stem}.md": page}, asked_by=by
    )
