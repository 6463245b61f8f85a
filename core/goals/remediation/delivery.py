"""How a fix reaches people: a pull request that waits for CI, or suggestions on an open one."""

import re
from collections import Counter
from datetime import timedelta

import msgspec

from core.goals.metrics import metrics_of
from core.goals.remediation.rewriting.rewrite import Rewriter
from core.goals.remediation.run import Run
from core.goals.remediation.turn import Turn, count_in
from core.goals.store import enforcing_files
from core.plan import Notify, Propose
from core.rules.files import as_file
from core.rules.measure import measure
from core.rules.metric import Reading
from core.rules.resolutions import RESOLUTIONS
from core.rules.scope import is_test
from core.rules.source import Source
from core.text import Text, block, say
from core.tree import Tree, content_id

MAX_SUGGESTIONS = 10
_PASSING = ("success", "neutral", "skipped")


def evidence(run: Run) -> Text:
    """Counts, metrics, iterations and verdicts, with what was not run and what it cost."""
    before = {one.metric_id: one for one in run.before}
    metrics = [
        (
            one.metric_id,
            _shown(before.get(one.metric_id)),
            _shown(one),
            "pass" if one.passed else "FAIL",
        )
        for one in run.readings
    ]
    iterations = [
        (number, one.fixer, one.count, say("remediation.outcome", one=one))
        for number, one in enumerate(run.iterations, 1)
    ]
    votes = [
        (vote.member, vote.verdict, ", ".join(vote.metrics), say("remediation.vote", vote=vote))
        for vote in run.votes
    ]
    not_run: dict[str, list[str]] = {}
    for step, why in run.not_run.items():
        not_run.setdefault(why, []).append(step)
    tables = {"metrics": metrics, "iterations": iterations, "votes": votes, "not_run": not_run}
    return say("remediation.evidence", run=run, **tables)


def propose(turn: Turn) -> None:
    """The last commit adds what makes the fix hold: the goal's file, and any exemption."""
    files = enforcing_files(turn.snapshot, turn.goal)
    if turn.run.wrapped:
        files[RESOLUTIONS] = _with_resolutions(turn.bench.tree(turn.run.head), turn.run)
    if files:
        turn.update(head=turn.commit(files, say("remediation.commit_goal").plain))
        turn.did("enforce")
    if any(one.fixer != "rewrite" or turn.run.advice for one in turn.run.iterations):
        approach = [one.summary for one in turn.run.iterations if one.progress]
        about = {"pattern": turn.goal.detection.pattern, "approach": approach}
        turn.trace("propose", say("remediation.t_worked"), "skill", event="candidate", **about)
    if turn.snapshot.facts.local or turn.options.batch:
        for metric in metrics_of(turn.goal):
            if metric.check:
                turn.skip(metric.metric_id, say("remediation.only_ci").plain)
        return turn.end("ACHIEVED", say("remediation.on_branch", **_facts(turn)))
    change = turn.bench.change(turn.run.base, turn.run.head)
    replaces = {path: change.base.files().get(path, "") for path in sorted(change.paths)}
    turn.update(proposed=turn.snapshot.now, replaces=replaces)
    turn.effects.append(_proposal(turn, draft=has_ci(turn) or held(turn)))
    return turn.trace("propose", say("remediation.t_proposed", run=turn.run), event="complete")


def await_ci(turn: Turn) -> None:
    """Waiting changes nothing, so nothing is stored. A finished check suite asks again."""
    run, facts = turn.run, turn.snapshot.facts
    proposal = facts.proposal(run.branch)
    if proposal.state != "open" or not proposal.head:
        if not run.ending:
            merged = proposal.state == "merged"
            turn.end(
                "ACHIEVED" if merged else "CANCELLED", say("remediation.pull_over", merged=merged)
            )
        return
    latest = {one.name: one.conclusion for one in facts.checks(proposal.head) if not one.ours}
    named = [metric.metric_id for metric in metrics_of(turn.goal) if metric.check]
    readings = turn.bench.metrics(turn.goal, proposal.head, named) if named else []
    failed = [name for name, conclusion in latest.items() if conclusion not in (None, *_PASSING)]
    failed += [one.metric_id for one in readings if not one.passed and not one.error]
    assert run.proposed
    patient = turn.snapshot.now < run.proposed + timedelta(minutes=turn.settings.ci_minutes)
    silent = not latest and has_ci(turn)
    waiting = None in latest.values() or (silent and patient) or any(one.error for one in readings)
    if "announce" not in run.done:
        turn.did("announce")
        said = say("remediation.opened", proposal=proposal, waiting=waiting, **_facts(turn))
        turn.effects.append(Notify(f"fix-{run.cause}", said, run.thread, run.reply_to))
    if failed and not run.ending:
        said = say("remediation.ci_failed", failed=failed, goal=turn.goal)
        turn.effects.append(Notify(f"ci-{run.cause}", said, proposal.number))
        turn.end("BLOCKED", said)
    elif not failed and not waiting:
        if silent:
            turn.skip("CI", say("remediation.ci_silent", minutes=turn.settings.ci_minutes).plain)
        turn.update(readings=(*run.readings, *readings))
        turn.did("ci", ", ".join(latest))
        turn.end(
            "ACHIEVED", say("remediation.opened", proposal=proposal, waiting=False, **_facts(turn))
        )
        turn.effects.append(_proposal(turn, draft=held(turn)))


def suggest(turn: Turn) -> None:
    """The bot never pushes to a person's branch, so what only that holds gets suggested changes."""
    number, rule, remediation = turn.run.thread, turn.rule, turn.goal.remediation
    if not (number and rule) or remediation.rewrite is None:
        return
    there = turn.bench.pull(number)
    if not (there.thread and there.thread.open and there.pull and (change := there.change)):
        return
    paths = list(filter(turn.wants, change.paths))
    [old], [new] = (
        measure([rule], tree, there.config, paths) for tree in (change.base, change.head)
    )
    known = {"".join(one.text.split()) for one in old.instances}
    added = Counter(one for one in new.instances if "".join(one.text.split()) not in known)
    rewriter, reached = Rewriter(rule, remediation, there.config, change.head), ("", 0)
    for one in sorted(added, key=lambda one: (one.path, one.line, -one.end_line)):
        if (one.path, one.line) <= reached or len(turn.effects) >= MAX_SUGGESTIONS:
            continue
        reached, content = (one.path, one.end_line), change.head.read(one.path) or b""
        result = rewriter.file(one.path, content, range(one.line, one.end_line + 1))
        before, after = Source("", content), Source("", result.content)
        grown = len(after.lines) - len(before.lines)
        lines = "\n".join(after.lines[one.line - 1 : one.end_line + grown])
        if after.text != before.text and "\ufffd" not in lines:
            imports = [line for line in remediation.imports_required if line not in before.plain]
            code = block(lines, "suggestion") if lines else say("remediation.suggest_nothing")
            text = say("remediation.suggestion", goal=turn.goal, code=code, imports=imports)
            key = f"suggest-{content_id(ascii((rule.id, one.path, one.line, lines)).encode())}"
            turn.effects.append(Notify(key, text, number, at=(one.path, one.line, one.end_line)))
    turn.update(suggestions=len(turn.effects))


def _shown(reading: Reading | None) -> str:
    if not reading:
        return ""
    short = reading.value and len(reading.value) <= 20 and "\n" not in reading.value
    return (
        reading.error or (reading.value if short else "") or ("ok" if reading.passed else "failed")
    )


def _facts(turn: Turn) -> dict[str, object]:
    run = turn.run
    counts = {"before": count_in(run.before), "after": count_in(run.readings)}
    return {"run": run, "goal": turn.goal, "held": held(turn), **counts}


def held(turn: Turn) -> bool:
    """Whether the goal asks for something that only a person can now give."""
    wanted = turn.goal.remediation
    tested = (
        any(is_test(path) for one in turn.run.iterations for path in one.files) or turn.run.test
    )
    return wanted.manual_review_required or (wanted.requires_tests and not tested)


def has_ci(turn: Turn) -> bool:
    main = turn.snapshot.main
    workflows = (main.read(path) or b"" for path in main.files(".github/workflows"))
    return (
        any(re.search(rb"\bpull_request\b", one) and b"acis" not in one for one in workflows)
        or any(not check.ours for check in turn.snapshot.facts.checks(turn.run.base))
        or any(metric.check for metric in metrics_of(turn.goal))
    )


def _proposal(turn: Turn, draft: bool) -> Propose:
    run, origin = turn.run, turn.rule and turn.rule.origin
    said = turn.goal.source.original_comment or (origin.said if origin else "")
    body = say("remediation.pull", said=said, evidence=evidence(run), **_facts(turn))
    title = say("remediation.title", run=run).plain
    return Propose(run.branch, title, body, None, draft, run.asked_by)


def _with_resolutions(tree: Tree, run: Run) -> bytes:
    known = msgspec.json.decode(Source("", tree.read(RESOLUTIONS) or b"{}").plain)
    known["resolutions"] = [*known.get("resolutions", ()), *run.wrapped]
    return as_file(known)
