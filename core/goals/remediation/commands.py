"""Starting and resuming a run."""

import posixpath
from typing import Any

import click
from msgspec.structs import replace

from core.commands import Request, command
from core.errors import Invalid, Refusal
from core.goals.asker import Asker
from core.goals.goal import Goal
from core.goals.manifest import binding
from core.goals.remediation.fixing import needs_fixer
from core.goals.remediation.run import Options, Run, load_run, run_name
from core.goals.store import counts_of, find_goal, fix_branch, read_goals, save_goal
from core.goals.work import open_fixes
from core.panel import read_panel
from core.plan import Plan, Say
from core.snapshot import Snapshot
from core.text import say

GOAL = click.Argument(["name"], metavar="[GOAL]", required=False)


def flag(name: str, help: str) -> click.Option:
    return click.Option([name], is_flag=True, help=help)


def number(name: str, default: int | None, most: int | None, help: str) -> click.Option:
    allowed = click.IntRange(1, most)
    return click.Option([name], type=allowed, default=default, metavar="N", help=help)


SKIP_CODEX = flag("--skip-codex", "Ask for no second opinion, consultation or quality gate.")
LOOP_OPTIONS = (
    click.Option(["--path", "paths"], multiple=True, metavar="PATH", help="Fix only this folder."),
    click.Option(["--manifest"], metavar="FILE", help="Hold each iteration to this manifest."),
    flag("--go", "Approve the approach, where the goal needs that."),
    flag("--no-behavioral", "Write no behavioural test."),
    flag("--deep-5whys", "Look for root causes before every fix."),
    flag("--no-consensus", "Skip the verifiers. The metrics must still pass."),
    SKIP_CODEX,
    flag("--skip-quality-gate", "Skip the quality gate."),
    flag("--skip-tier1-quality-gate", "Skip it for a tier 1 goal."),
    number("--quality-threshold", 3, 5, "The quality score to reach, out of 5. Default: 3."),
    number("--stuck-threshold", 4, None, "The first iteration to consult for. Default: 4."),
    flag("--force-consultation", "Consult before the first fix."),
)


@command(
    "remediate",
    GOAL,
    *LOOP_OPTIONS,
    flag("--discovery-only", "Ask the perspectives, and fix nothing."),
    number("--step-size", None, None, "The most files in a commit. Default: 3, or more if many."),
    half="goals",
)
def remediate(
    snapshot: Snapshot, request: Request, name: str | None, go: bool, **flags: Any
) -> Plan:
    """Fix a goal's instances, verify the fix and propose it."""
    return _begun(snapshot, request, name, "remediate", Options(**flags), go)


@command("verify", GOAL, SKIP_CODEX, half="goals")
def verify(snapshot: Snapshot, request: Request, name: str | None, skip_codex: bool) -> Plan:
    """Have the verifiers judge a goal's fix: its branch, or without one the default branch."""
    options = Options(verify_only=True, skip_codex=skip_codex)
    return _begun(snapshot, request, name, "verify", options, go=False)


def start(snapshot: Snapshot, asker: Asker, goal: Goal, options: Options, go: bool) -> Plan:
    """A new run, or the unfinished one if the same was asked for."""
    options = replace(options, paths=_folders(snapshot, goal, options.paths))
    if goal.status == "dismissed":
        raise Refusal(say("remediation.dismissed", goal=goal))
    if options.discovery_only and not snapshot.model.configured:
        raise Refusal(say("remediation.needs_model"))
    binding(snapshot, options.manifest)
    read_panel(snapshot.main)
    for id in () if options.verify_only else filter(None, (goal.id, goal.rule)):
        for branch, proposal in open_fixes(snapshot, id).items():
            if branch != fix_branch(goal.id):
                raise Refusal(say("remediation.has_pull", id=id, proposal=proposal))
    earlier = load_run(snapshot, run_name(goal.id, options.verify_only))
    if earlier and not earlier.ending:
        at_work = earlier.active and not earlier.proposed and not snapshot.facts.local
        if at_work or (earlier.proposed and not options.fixes):
            raise Refusal(say("remediation.running", goal=goal))
        if not earlier.proposed and options in (earlier.options, Options()):
            resumed = replace(earlier, asker=asker, go=earlier.go or go, waiting=False)
            return Plan(resumed.saved(snapshot), resumed.next_job)
    run = Run(goal=goal.id, began=snapshot.now, asker=asker, options=options, go=go)
    if earlier:
        run = replace(run, spent_in_all=earlier.spent_in_all)
    if not options.fixes:
        return run.saved(snapshot)
    proposal = snapshot.facts.proposal(run.branch)
    elsewhere = proposal.state == "open" and earlier and earlier.options.paths != options.paths
    if proposal.state == "closed" or proposal.hands_off or elsewhere:
        local = snapshot.facts.local
        raise Refusal(say("remediation.branch_taken", run=run, proposal=proposal, local=local))
    return Plan(run.saved(snapshot), save_goal(snapshot, goal.taken_up(asker.login)))


def meant_goal(snapshot: Snapshot, name: str | None, verb: str) -> Goal:
    if name:
        return find_goal(snapshot, name)
    goals, thread, pull = list(read_goals(snapshot)), snapshot.thread, snapshot.pull
    here = [
        goal
        for goal in goals
        if not thread
        or goal.raised_on(thread.number)
        or (pull and pull.ours and pull.branch == fix_branch(goal.id))
    ]
    if len(here) != 1:
        ids = [goal.id for goal in here or goals]
        raise Invalid(say("remediation.which", verb=verb, ids=ids, local=snapshot.facts.local))
    return here[0]


def _begun(
    snapshot: Snapshot, request: Request, name: str | None, verb: str, options: Options, go: bool
) -> Plan:
    """In a checkout the run follows at once, and its end is the answer."""
    goal = meant_goal(snapshot, name, verb)
    meanwhile = None if snapshot.facts.local else Say(say(f"remediation.{verb}", goal=goal))
    begun = start(snapshot, Asker.of(snapshot, request), goal, options, go)
    if meanwhile and options.fixes and not options.paths and is_beyond_us(snapshot, goal):
        raise Refusal(say("remediation.not_begun", goal=goal, why=needs_fixer(snapshot, goal)))
    return Plan(begun, meanwhile)


def is_beyond_us(snapshot: Snapshot, goal: Goal) -> bool:
    """It has instances to fix, and nothing to fix them with."""
    if snapshot.can_think or goal.remediation.rewrite is not None:
        return False
    found = counts_of(snapshot, [goal]).get(goal.id)
    return bool(found and found.count and not goal.meets_target(found.count))


def _folders(snapshot: Snapshot, goal: Goal, paths: tuple[str, ...]) -> tuple[str, ...]:
    folders = {posixpath.normpath(path.replace("\\", "/")).strip("/") for path in paths}
    for folder in sorted(folders - {".", ""}):
        outside = folder.startswith("..")
        if outside or not (snapshot.main.files(folder) or folder in snapshot.main.files()):
            raise Invalid(say("remediation.no_such_path", path=folder))
        if not goal.has_instances:
            raise Invalid(say("remediation.path_needs_pattern", goal=goal))
    return () if folders & {".", ""} else tuple(sorted(folders))
