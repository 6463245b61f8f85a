"""`audit`: what the traces and histories show, and skills from what worked. It needs no model."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from core.binding.drafts import drafted, recurring, times
from core.commands import Request, command
from core.decisions.record import State
from core.decisions.standing import standings
from core.discovery.outputs import slug
from core.goals.remediation.traces import SESSIONS
from core.goals.store import read_goals
from core.goals.work import proposed_fixes
from core.plan import Plan, Propose, Say, Store
from core.snapshot import Snapshot
from core.text import code, link, say, verbatim
from core.tree import TooLarge

MAX_SESSIONS = 500
MAX_LISTED = 20
REPEATEDLY = 2


class Details(Struct, frozen=True):
    event: str = ""
    type: str = ""
    why: str = ""
    category: str = ""
    decision: str = ""
    name: str = ""
    topic: tuple[str, ...] | str = ()
    pattern: str = ""
    approach: tuple[str, ...] = ()
    assessment: str = ""
    iterations_to_complete: int = 0
    stall_count: int = 0


class Trace(Struct, frozen=True):
    session_id: str
    goal_id: str
    message: str = ""
    decision: Details | None = None
    knowledge: Details | None = None
    skill: Details | None = None
    effectiveness: Details | None = None
    blocker: Details | None = None


class Attempt(Struct):
    """One run of one goal."""

    goal: str
    session: str
    traces: list[Trace]

    def all(self, kind: str, **having: str) -> list[Details]:
        found = filter(None, (getattr(trace, kind) for trace in self.traces))
        return [it for it in found if all(getattr(it, key) == having[key] for key in having)]

    @property
    def outcome(self) -> Details:
        return [Details(assessment="unfinished"), *self.all("effectiveness")][-1]

    @property
    def worked(self) -> Details | None:
        candidates = [it for it in self.all("skill", event="candidate") if it.approach]
        return candidates[-1] if candidates and self.outcome.assessment == "achieved" else None


@command("audit", half="goals")
def audit(snapshot: Snapshot, request: Request) -> Plan:
    """Report what recurs, stalls and backtracks, and write skills from what worked repeatedly."""
    attempts, unread = _attempts(snapshot)
    found = _findings(snapshot, attempts)
    skills = dict(_skills(snapshot, attempts))
    deciding = snapshot.mode("decisions") == "on"
    drafts = drafted(snapshot, recurring(snapshot) if deciding else [], request.actor)
    records = [path for proposal in drafts.all(Propose) for path in proposal.files or ()]
    path = f"docs/audits/AUDIT-{snapshot.now:%Y-%m-%d}.md"
    data = {"report": path, "runs": len(attempts), **found, "unread": unread}
    data |= {"skills": [_skill_path(name) for name in skills], "drafts": records}
    page = say("binding.audit_report", day=snapshot.now.date(), most=MAX_LISTED, **data)
    content, local = f"{page}\n".encode(errors="replace"), snapshot.facts.local
    where = link(code(path), snapshot.facts.url(path, ref=snapshot.config.ledger))
    proposals = (
        Propose(
            f"acis/skill-{name}",
            f"Add the skill {name}",
            say("binding.skill_body", name=name, where=where),
            {_skill_path(name): skill},
            asked_by=request.actor,
        )
        for name, skill in skills.items()
    )
    # In a checkout the ledger may be the App's, which takes no writes from there.
    report = Propose("acis/audit", "", page, {path: content}) if local else Store(path, content)
    said = say("binding.audited", where=where, local=local, **data)
    return Plan(report, *proposals, drafts, Say(said, data))


def _attempts(snapshot: Snapshot) -> tuple[list[Attempt], int]:
    """The latest runs, oldest first, and how many lines or logs could not be read."""
    tree, runs, unread = snapshot.ledger.tree, defaultdict(list), 0
    logs = sorted(path for path in tree.files(SESSIONS) if path.endswith("/trace-log.jsonl"))
    for path in logs[-MAX_SESSIONS:]:
        try:
            lines = (tree.read(path) or b"").removeprefix(b"\xef\xbb\xbf").splitlines()
        except TooLarge:
            lines, unread = [], unread + 1
        for line in filter(bytes.strip, lines):
            try:
                trace = msgspec.json.decode(line, type=Trace)
                runs[trace.goal_id, trace.session_id].append(trace)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                unread += 1
    return [Attempt(*key, traces) for key, traces in runs.items()], unread


def _findings(snapshot: Snapshot, attempts: Sequence[Attempt]) -> dict[str, list[Any]]:
    def counted(pairs: Iterator[tuple[str, str]]) -> list[dict[str, Any]]:
        tally = Counter(pairs).most_common()
        return [{"goal": goal, "what": what, "times": n} for (goal, what), n in tally]

    seen: list[dict[str, Any]] = [{"goal": goal.id, **times(goal)} for goal in read_goals(snapshot)]
    backwards = {(State.APPROVED, State.REVISED), (State.REVISED, State.PROPOSED)}
    decisions = [
        {
            "id": it.record.id,
            "stuck": sum(step.to_state is State.STUCK for step in it.moves),
            "went_back": sum(
                step.trigger == "undo" or (step.from_state, step.to_state) in backwards
                for step in it.history
            ),
        }
        for it in (standings(snapshot) if snapshot.config.decisions.mode != "off" else ())
    ]
    ended = ((run, run.outcome, run.all("blocker")) for run in attempts)
    return {
        "recurring": [row for row in seen if row["raised"] > 1 or row["reopened"]],
        "stalls": [
            {
                "goal": run.goal,
                "session": run.session,
                "stalls": outcome.stall_count,
                "iterations": outcome.iterations_to_complete,
                "ending": outcome.assessment,
                "why": next((it.why for it in reversed(blockers) if it.why), ""),
            }
            for run, outcome, blockers in ended
            if outcome.stall_count or outcome.assessment in ("blocked", "max_iterations")
        ],
        "backtracks": counted(
            (run.goal, trace.message)
            for run in attempts
            for trace in run.traces
            if trace.blocker and trace.blocker.type == "undone"
        ),
        "missing_knowledge": counted(
            (run.goal, say("binding.missing", topic=it.topic).plain)
            for run in attempts
            for it in run.all("knowledge", event="missing")
        ),
        "root_causes": counted(
            (run.goal, it.decision)
            for run in attempts
            for it in run.all("decision", category="root-cause")
        ),
        "skills_used": [
            {"goal": run.goal, "what": name, "ending": run.outcome.assessment}
            for run in attempts
            for name in dict.fromkeys(it.name for it in run.all("skill", event="applied"))
        ],
        "decisions": [row for row in decisions if row["stuck"] or row["went_back"]],
    }


def _successes(snapshot: Snapshot, attempts: Sequence[Attempt]) -> list[tuple[Attempt, Details]]:
    """A fix that was done again counts once, and one that people closed not at all."""
    goals, by_goal = read_goals(snapshot).by_id, defaultdict(list)
    for run in attempts:
        if run.worked:
            by_goal[run.goal].append((run, run.worked))
    found = []
    for id, runs in by_goal.items():
        counted = runs[-1 - (goals[id].times_reopened if id in goals else 0) :]
        found += counted[:-1] if _was_turned_down(snapshot, id) else counted
    return found


def _was_turned_down(snapshot: Snapshot, goal: str) -> bool:
    return any(it.state == "closed" for it in proposed_fixes(snapshot, goal).values())


def _skills(snapshot: Snapshot, attempts: Sequence[Attempt]) -> Iterator[tuple[str, bytes]]:
    """Runs share an approach if they fixed one pattern, or describe it in much the same words."""
    groups: list[tuple[Details, set[str], list[tuple[str, Details]]]] = []
    for run, worked in _successes(snapshot, attempts):
        words = set(re.findall(r"[^\W\d_]{3,}", " ".join(worked.approach).lower()))
        for first, known, members in groups:
            alike = len(words) > 3 and len(words & known) * 2 > len(words | known)
            if alike or (worked.pattern or run.goal) == (first.pattern or members[0][0]):
                members.append((run.goal, worked))
                break
        else:
            groups.append((worked, words, [(run.goal, worked)]))
    goals = read_goals(snapshot).by_id
    for first, _, members in groups:
        name = "fix-" + slug(re.sub(r"\$+[A-Z_]+|\\\w", " ", first.pattern) or members[0][0])
        if len(members) < REPEATEDLY or snapshot.main.read(_skill_path(name)) is not None:
            continue
        if snapshot.facts.proposal(f"acis/skill-{name}").state in ("closed", "merged"):
            continue
        ids = list(dict.fromkeys(id for id, _ in members))[:MAX_LISTED]
        said = dict.fromkeys(goals[id].source.original_comment for id in ids if id in goals)
        about = say("binding.skill_about", ids=ids, said=[*filter(None, said)]).plain
        skill = say(
            "binding.skill",
            name=name,
            description=verbatim(msgspec.json.encode(about[:1000]).decode()),
            runs=len(members),
            ids=ids,
            patterns=[*dict.fromkeys(it.pattern for _, it in members if it.pattern)][:MAX_LISTED],
            steps=[*dict.fromkeys(step for _, it in members for step in it.approach)][:MAX_LISTED],
        )
        yield name, f"{skill}\n".encode(errors="replace")


def _skill_path(name: str) -> str:
    return f"skills/{name}/SKILL.md"
