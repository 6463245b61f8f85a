"""One step of a run, from the branch and the ledger, so that any worker can take the next."""

import logging
from functools import partial

from core.errors import Refusal, Unavailable
from core.goals.goal import Goal
from core.goals.remediation.loop import recorded, take
from core.goals.remediation.run import load_run
from core.goals.remediation.turn import Turn
from core.goals.remediation.upkeep import again, awaiting_merge
from core.goals.store import read_goals
from core.plan import Job
from core.text import say
from tasks.host import Host, job
from tasks.remediation.bench import HostBench

log = logging.getLogger("acis")


@job("advance")
def advance(host: Host, name: str) -> None:
    """The branch moves before the ledger does. A step that was cut short is simply done again."""
    snapshot = host.snapshot()
    run = load_run(snapshot, name)
    if not run and name.startswith("integrate-"):  # CI finished on a batch's branch
        host.queue([Job("batch", name)])
    rerun_may_pass = run and run.proposed and run.ending == "BLOCKED"
    if not run or not (run.active or rerun_may_pass) or snapshot.mode("goals") != "on":
        return
    known = read_goals(snapshot).by_id.get(run.goal)
    turn = Turn(snapshot, HostBench(host, snapshot), known or Goal(id=run.goal), run)
    expected = host.proposal(run.branch).head
    try:
        if not known:
            raise Refusal(say("remediation.goal_gone", id=run.goal))
        take(turn)
        _push(host, turn, expected)
        if turn.run != run:
            host.settle(partial(recorded, turn))
        return
    except Refusal as refusal:
        reason = refusal.text
    except Unavailable:
        raise
    except Exception:
        log.exception("A step of %s failed", name)
        reason = say("engine.crashed")
    turn.effects.clear()
    turn.update(base=run.base, head=run.head, proposed=run.proposed)
    turn.end("BLOCKED", reason)
    host.settle(partial(recorded, turn))


@job("refresh")
def refresh(host: Host, name: str) -> None:
    """Does a fix again if it conflicts with the default branch, and no person has touched it."""
    snapshot = host.snapshot()
    if not (run := awaiting_merge(snapshot, name)) or snapshot.mode("goals") != "on":
        return
    proposal = host.proposal(run.branch)
    if proposal.state == "open" and proposal.number and proposal.head and not proposal.hands_off:
        options = ("--write-tree", "--name-only", "--no-messages", host.main, proposal.head)
        # It prints a tree, then the paths in conflict. Before git 2.38 it prints nothing.
        if host.git.run("merge-tree", *options, allow=(0, 1, 129)).split()[1:]:
            host.settle(partial(again, run, proposal.number))


def _push(host: Host, turn: Turn, expected: str | None) -> None:
    """Only from where the branch stood when the step began, so no person's commit is lost."""
    run = turn.run
    if run.options.verify_only or run.head in (run.base, turn.stored.head):
        return
    if load_run(host.snapshot(), run.name) != turn.stored:
        return
    proposal = host.proposal(run.branch)
    if proposal.hands_off or proposal.state == "closed":
        raise Refusal(say("remediation.branch_taken", run=run, proposal=proposal))
    turn.update(head=host.move_branch(run.branch, run.head, expected))
