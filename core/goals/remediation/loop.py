"""Which step comes next, and what a turn leaves in the ledger."""

import msgspec
from msgspec.structs import replace

from core.errors import Refusal
from core.goals.goal import Status
from core.goals.metrics import count_in
from core.goals.remediation import analysis, delivery, review
from core.goals.remediation.fixing import distances, fix, fixer_for, needs_fixer
from core.goals.remediation.run import Run, load_run
from core.goals.remediation.traces import logged
from core.goals.remediation.turn import BEHAVIOURAL, Turn
from core.goals.store import read_goals, save_goal, save_goals, withdrawal
from core.model import NOT_CONFIGURED
from core.plan import Job, Plan, Say, Store
from core.rules.files import as_file
from core.rules.measure import measure
from core.snapshot import Snapshot
from core.text import say, verbatim

STALLS_FOR_WHYS = 2
MAX_STALLS = 3
MAX_CONSULTATIONS = 2
SHOWN = ("reason", "readings", "iterations", "votes", "not_run", "advice", "follow_ups", "spent")


def take(turn: Turn) -> None:
    """One step. Passing over those that are not to be run costs nothing, so it is part of it."""
    try:
        _next_step(turn)
    except Refusal as refusal:
        turn.end("BLOCKED", refusal.text)


def _next_step(turn: Turn) -> None:
    run, options, complexity = turn.run, turn.options, turn.goal.complexity
    if run.proposed:
        return delivery.await_ci(turn)
    if turn.goal.status == "dismissed":
        return turn.end("CANCELLED", say("remediation.dismissed", goal=turn.goal))
    if options.fixes:
        proposal = turn.snapshot.facts.proposal(run.branch)
        deleted = run.head != run.base and not proposal.head
        if proposal.hands_off or proposal.state == "closed" or deleted:
            said = say(
                "remediation.branch_taken",
                run=run,
                proposal=proposal,
                local=turn.snapshot.facts.local,
            )
            return turn.end("CANCELLED", said)
    if not run.base:
        return _verify_alone(turn) if options.verify_only else _measure(turn)
    tier_one = say("remediation.tier_one").plain if analysis.perspectives_of(turn) == [] else ""
    if _due(turn, "perspectives", "", tier_one):
        return analysis.discover(turn)
    if options.discovery_only:
        return turn.end("DISCOVERED", say("remediation.discovered", run=run))
    if not run.iterations and not fixer_for(turn):
        raise Refusal(needs_fixer(turn.snapshot, turn.goal))
    if (complexity.tier == 3 or complexity.requires_user_approval) and not run.go:
        return _ask_for_go(turn)
    if _due(turn, BEHAVIOURAL, "", options.flag("no_behavioral") or analysis.why_no_test(turn)):
        return analysis.write_test(turn)
    if run.failing or run.changes_wanted:
        return _next_attempt(turn)
    if options.no_consensus:
        turn.skip("consensus", "--no-consensus")
    elif run.done.get("consensus") != run.head:
        turn.did("consensus", run.head)
        return review.consensus(turn)
    unwanted = options.flag("skip_quality_gate", "skip_codex")
    if not unwanted and complexity.tier == 1:
        unwanted = options.flag("skip_tier1_quality_gate")
    reviews = _due(turn, "quality gate", run.head, unwanted)
    return review.quality_gate(turn) if reviews else delivery.propose(turn)


def _next_attempt(turn: Turn) -> None:
    run, options, goal = turn.run, turn.options, turn.goal
    made, last = len(run.iterations), run.iterations[-1] if run.iterations else None
    if not fixer_for(turn):
        left = list(dict.fromkeys(turn.found(run.head).instances))
        raise Refusal(say("remediation.rewrite_fell_short", run=run, left=left))
    if made >= turn.settings.max_iterations:
        return turn.end("MAX_ITERATIONS", say("remediation.max_iterations", made=made))
    first = not made and (goal.source.severity == "critical" or goal.remediation.five_whys_required)
    puzzling = first or run.stalls == STALLS_FOR_WHYS or bool(last and last.regressed)
    if not turn.snapshot.model.configured:
        turn.skip("5 Whys", NOT_CONFIGURED)
    if (puzzling or options.deep_5whys) and _due(turn, "5 Whys", made):
        return analysis.five_whys(turn)
    early, spare = made + 1 < options.stuck_threshold, run.consultations < MAX_CONSULTATIONS
    stuck = not early and run.stalls >= max(1, min(MAX_STALLS, options.stuck_threshold - 1))
    wanted = stuck or (options.force_consultation and not made)
    if wanted and spare and _due(turn, "consultation", made, options.flag("skip_codex")):
        return analysis.consult(turn)
    to_come = early and spare and turn.snapshot.model.configured and not options.skip_codex
    if run.stalls < MAX_STALLS or to_come:
        return fix(turn)
    if not spare and _due(turn, "re-analysis", ""):
        return analysis.discover(turn)
    raise Refusal(say("remediation.stalled", run=run))


def _due(turn: Turn, step: str, mark: object, unwanted: str = "") -> bool:
    """Whether to take a step that needs a model. It is taken once for each `mark`."""
    if turn.run.done.get(step) == str(mark):
        return False
    turn.did(step, mark)
    if why := unwanted if turn.snapshot.model.configured else NOT_CONFIGURED:
        turn.skip(step, why)
    return not why


def _measure(turn: Turn) -> None:
    if not turn.options.discovery_only:
        delivery.suggest(turn)
    _baseline(turn, turn.bench.main, turn.bench.main)
    run = turn.run
    if errors := [one.error for one in run.readings if one.error]:
        raise Refusal(say("remediation.not_measured", errors=errors))
    if run.failing or turn.options.discovery_only:
        return
    if (local := turn.snapshot.facts.local) and turn.rule:
        [unsaved] = measure([turn.rule], turn.snapshot.main, turn.snapshot.config)
        if sum(turn.wants(one.path) for one in unsaved.instances) > turn.target:
            raise Refusal(say("remediation.uncommitted"))
    merged = turn.goals.merged(turn.goal) or turn.goal.rule
    if run.redone and merged:  # people have fixed what its pull request would
        turn.effects.append(withdrawal(run.branch))
    _mind_ci(turn)
    turn.end("ACHIEVED", say("remediation.nothing_to_fix", run=run, local=local, merged=merged))


def _verify_alone(turn: Turn) -> None:
    proposal, main = turn.snapshot.facts.proposal(turn.run.branch), turn.bench.main
    unmerged = proposal.state != "merged" and proposal.head
    head = unmerged if unmerged and turn.bench.change(main, unmerged).paths else main
    _baseline(turn, main, head)
    turn.update(before=())
    _mind_ci(turn)
    review.consensus(turn)
    if not turn.run.ending:
        turn.end("ACHIEVED", say("remediation.verified", run=turn.run))


def _mind_ci(turn: Turn) -> None:
    """A run that proposes nothing has no CI to wait for, so it takes the checks as they are."""
    checks = [metric.metric_id for metric in turn.goal.metrics if metric.check]
    for reading in turn.read_only(turn.run.head, checks) if checks else ():
        if reading.failed:
            raise Refusal(say("remediation.check_fails", reading=reading, run=turn.run))
        if not reading.passed:
            turn.skip(f"metric {reading.metric_id}", reading.error or reading.value or "")


def _baseline(turn: Turn, base: str, head: str) -> None:
    turn.update(base=base, head=head)
    turn.trace("measure", say("remediation.t_measuring", run=turn.run), event="start")
    if not (readings := turn.read(head)):
        raise Refusal(say("remediation.nothing_to_read", goal=turn.goal))
    turn.update(before=readings, readings=readings, best=distances(turn, readings))
    said = say("remediation.t_readings", readings=readings)
    turn.report("measure", "MEASURE", said, count_after=count_in(readings))


def _ask_for_go(turn: Turn) -> None:
    """On GitHub, and with no terminal, the default stands and the run waits."""
    said = say("remediation.needs_go", run=turn.run, goal=turn.goal)
    question = f"{said.plain}\n\n{say('remediation.go').plain}"
    go = turn.snapshot.facts.ask(question, ("yes", "no"), "no") == "yes"
    turn.update(go=go, waiting=not go, reason="" if go else turn.worded(said))


def recorded(turn: Turn, snapshot: Snapshot) -> Plan:
    """Nothing, if the run was cancelled or started again while this turn worked."""
    run = turn.run
    if run == turn.stored or load_run(snapshot, run.name) != turn.stored:
        return Plan()
    stopped = run.waiting or run.ending != turn.stored.ending
    parts = {"reason": verbatim(run.reason), "evidence": delivery.evidence(run)}
    report = say("remediation.report", run=run, local=snapshot.facts.local, **parts)
    told = stopped and not run.proposed and not run.options.batch
    said = Say(report, _data(run), int(run.ending not in ("ACHIEVED", "DISCOVERED")))
    return Plan(
        run.saved(snapshot),
        *save_goals(snapshot, turn.follow_ups),
        _with_history(turn, snapshot),
        logged(snapshot, run, turn.traces, str(report) if stopped and run.ending else ""),
        *turn.effects,
        Job("index") if stopped else None,
        run.asker.told(snapshot, "go" if run.waiting else "fix", said) if told else None,
    )


def _with_history(turn: Turn, snapshot: Snapshot) -> Store | None:
    run = turn.run
    if not (goal := read_goals(snapshot).by_id.get(run.goal)):
        return None
    settled = goal.status in ("achieved", "dismissed")  # the default branch or a person said so
    status = _status(run) if run.options.fixes and not settled else None
    made = goal.progress.iterations + len(run.iterations) - len(turn.stored.iterations)
    goal = replace(goal, progress=replace(goal.progress, iterations=made))
    for entry in turn.history:
        goal = goal.noted(snapshot.now, run.asker.cause, status=status, **entry)
    saved = save_goal(snapshot, goal)
    if not (saved and saved.content and turn.discovered):
        return saved
    fields = msgspec.json.decode(saved.content)
    fields["multi_perspective"] = {"discovery_results": turn.discovered}
    return Store(saved.path, as_file(fields))


def _status(run: Run) -> Status | None:
    """A verified fix leaves the goal in progress until it merges."""
    if run.ending == "CANCELLED":
        return "pending"
    if run.ending == "ACHIEVED":
        return "in_progress" if run.iterations else None
    return "blocked" if run.ending else "in_progress"


def _data(run: Run) -> dict[str, object]:
    return {
        "id": run.goal,
        "result": run.ending or "WAITING",
        "branch": run.branch if run.head != run.base else None,
        "count_before": count_in(run.before),
        "count_after": count_in(run.readings),
        **{name: getattr(run, name) for name in SHOWN},
    }
