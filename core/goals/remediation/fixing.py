"""One iteration: a fixer's edits are guarded, committed and measured."""

from datetime import timedelta
from math import ceil, inf
from typing import Annotated

from msgspec import Meta, Struct

from core.errors import Refusal
from core.goals.goal import Goal
from core.goals.metrics import count_in, metrics_of
from core.goals.remediation import prompts
from core.goals.remediation.guards import objection, off_limits
from core.goals.remediation.rewriting.rewrite import Rewriter
from core.goals.remediation.run import Fixer, Iteration
from core.goals.remediation.tools import Files
from core.goals.remediation.turn import Capped, Edits, Turn
from core.goals.store import read_goals
from core.model import Question
from core.rules.metric import Reading, number
from core.rules.resolutions import Resolution
from core.snapshot import Snapshot
from core.text import Text, say

STEP_FILES = 3
MAX_STEPS = 20
WRAPPER_HOLDS = timedelta(days=3650)


class Fix(Struct):
    """Give this once the files are edited."""

    summary: Annotated[str, Meta(max_length=300, description="What you changed, in a sentence.")]


def fixer_for(turn: Turn) -> Fixer | None:
    """The rewrite once; then the model; and the agent once the model has stalled twice."""
    run = turn.run
    if turn.goal.remediation.rewrite is not None and turn.rule and not run.iterations:
        return "rewrite"
    stalled = sum(one.fixer == "model" and not one.progress for one in run.iterations) >= 2
    if turn.snapshot.model.configured and not (stalled and turn.snapshot.has_agent):
        return "model"
    return "agent" if turn.snapshot.has_agent else None


def needs_fixer(snapshot: Snapshot, goal: Goal) -> Text:
    in_review = goal.source.url and not read_goals(snapshot).merged(goal)
    in_record = goal.rule and goal.source.reviewer.endswith((".md", ".markdown"))
    about = {"goal": goal, "in_review": in_review, "local": snapshot.facts.local}
    return say("remediation.needs_fixer", in_record=in_record, **about)


def fix(turn: Turn) -> None:
    fixer, before = fixer_for(turn), turn.run
    assert fixer
    message = say("remediation.t_fixing", number=len(before.iterations) + 1, fixer=fixer)
    turn.trace("fix", message, "decision", category="approach-choice", decision=fixer, tags=[fixer])
    summary = ""
    try:
        edits, summary = {"rewrite": _rewrite, "model": _model, "agent": _agent}[fixer](turn)
        readings = _accepted(turn, edits)
    except Capped:
        raise
    except Refusal as refusal:
        turn.update(head=before.head, commits=before.commits)
        attempt = Iteration(fixer, summary, count_in(before.readings), undone=str(refusal))
        turn.trace("fix", say("remediation.t_undone", why=refusal.text), "blocker", type="undone")
    else:
        attempt = _judged(turn, fixer, summary, tuple(edits), readings)
    stalls = 0 if attempt.progress else before.stalls + 1
    turn.update(iterations=(*before.iterations, attempt), stalls=stalls)
    counts = {"count_before": count_in(before.readings), "count_after": attempt.count}
    action = say("remediation.h_iteration", one=attempt)
    turn.note("IMPLEMENT [GREEN]", action, files_modified=attempt.files[:100], **counts)
    said = say("remediation.t_readings", readings=turn.run.readings)
    turn.trace("report", said, event="complete")


def distances(turn: Turn, readings: tuple[Reading, ...]) -> dict[str, float]:
    """How far each metric is from passing."""
    expected = {one.metric_id: one.expected_value for one in metrics_of(turn.goal)}

    def gap(one: Reading) -> float:
        return abs(float(number(one.value) or 0) - float(number(expected.get(one.metric_id)) or 0))

    return {one.metric_id: 0 if one.passed else 1 + gap(one) for one in readings if not one.error}


def _accepted(turn: Turn, edits: Edits) -> tuple[Reading, ...]:
    """Commits the edits in small steps and measures them, or raises why they cannot stay."""
    if problem := objection(turn, edits):
        raise Refusal(problem)
    paths = sorted(edits)
    size = turn.options.step_size or max(STEP_FILES, ceil(len(paths) / MAX_STEPS))
    for first in range(0, len(paths), size):
        step = paths[first : first + size]
        subject = say("remediation.commit_fix", paths=step).plain
        turn.update(head=turn.commit({path: edits[path] for path in step}, subject))
    if not edits and not turn.run.wrapped:
        raise Refusal(say("remediation.g_nothing"))
    readings = turn.read(turn.run.head)
    bound = turn.binding.commands
    if broken := [name for name in _regressed(turn, readings) if name in bound]:
        raise Refusal(say("remediation.g_decision", id=broken[0], said=bound[broken[0]]))
    return readings


def _regressed(turn: Turn, readings: tuple[Reading, ...]) -> tuple[str, ...]:
    passed = {one.metric_id for one in turn.run.readings if one.passed}
    return tuple(one.metric_id for one in readings if one.metric_id in passed and not one.passed)


def _judged(
    turn: Turn, fixer: Fixer, summary: str, files: tuple[str, ...], readings: tuple[Reading, ...]
) -> Iteration:
    """Progress is a metric nearer than it has ever been, so going back and forth is a stall."""
    best, regressed, now = turn.run.best, _regressed(turn, readings), distances(turn, readings)
    nearer = {id: far for id, far in now.items() if far < best.get(id, inf)}
    progress = bool(nearer.keys() & best.keys()) or all(one.passed for one in readings)
    turn.update(readings=readings, best=best | nearer, changes_wanted=False)
    return Iteration(fixer, summary, count_in(readings), files, "", progress, regressed)


def _rewrite(turn: Turn) -> tuple[Edits, str]:
    assert turn.rule
    tree, edits, left, wrapped = turn.tree, {}, {}, []
    rewriter = Rewriter(turn.rule, turn.goal.remediation, turn.snapshot.config, tree)
    reason, expires = say("remediation.wrapper").plain, turn.snapshot.now.date() + WRAPPER_HOLDS
    for path in sorted({one.path for one in turn.found(turn.run.head).instances}):
        if problem := off_limits(turn, path):
            left[path] = problem.plain
            continue
        result = rewriter.file(path, content := tree.read(path) or b"")
        if result.content != content:
            edits[path] = result.content
        if result.obstacle:
            left[path] = say(f"remediation.left_{result.obstacle}").plain
        for line in dict.fromkeys(result.wrapped):
            wrapped.append(Resolution(turn.rule.id, f"/{path}", reason, expires, line))
    turn.update(left=left, wrapped=tuple(wrapped))
    return edits, say("remediation.rewrote", count=len(edits)).plain


def _model(turn: Turn) -> tuple[Edits, str]:
    files = Files(turn.tree, turn.bench.links(turn.run.head))
    role, prompt = say("remediation.p_fixer").plain, prompts.to_fix(turn).plain
    answer = turn.ask_alone(Question(role, prompt, Fix, tools=files.tools, max_tokens=8000))
    if not answer.value and not files.edits:
        raise Refusal(say("remediation.model_failed", problem=answer.problem))
    edits = {path: new for path, new in files.edits.items() if new != turn.tree.read(path)}
    return edits, answer.value.summary if answer.value else answer.problem


def _agent(turn: Turn) -> tuple[Edits, str]:
    prompt = f"{say('remediation.p_fixer').plain}\n\n{prompts.to_fix(turn).plain}\n"
    edits = turn.bench.agent(prompt, turn.run.head)
    return edits, say("remediation.edited", paths=sorted(edits)).plain
