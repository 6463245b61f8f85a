"""One step of a run, from the branch and the ledger, so that any worker can take the next."""

from functools import partial

from core.errors import Refusal
from core.goals.batches.batch import Batch
from core.goals.goal import Goal
from core.goals.remediation.loop import recorded, take
from core.goals.remediation.run import load_run
from core.goals.remediation.turn import Turn
from core.goals.store import read_goals
from core.goals.upkeep import refreshed
from core.goals.work import load_work
from core.plan import Job
from core.text import say
from tasks.goals.crashes import crash_as_refusal
from tasks.host import Host, job
from tasks.remediation.bench import HostBench

WORKTREES = ".acis-work"


@job("advance")
def advance(host: Host, name: str) -> None:
    """The branch moves before the ledger does. A step that was cut short is simply done again."""
    snapshot = host.snapshot()
    if isinstance(run := load_work(snapshot, name), Batch):  # CI finished on its branch
        host.queue([Job("batch", run.id)])
        return
    rerun_may_pass = run and run.proposed and run.ending == "BLOCKED"
    if not run or not (run.active or rerun_may_pass) or snapshot.mode("goals") != "on":
        return
    known = read_goals(snapshot).by_id.get(run.goal)
    turn = Turn(snapshot, HostBench(host, snapshot), known or Goal(id=run.goal), run)
    expected = host.proposal(run.branch).head
    try:
        with crash_as_refusal(f"A step of {name}"):
            if not known:
                raise Refusal(say("remediation.goal_gone", id=run.goal))
            take(turn)
            _push(host, turn, expected)
            if turn.run != run:
                host.settle(partial(recorded, turn))
    except Refusal as refusal:
        turn.effects.clear()
        turn.history.clear()
        turn.update(base=run.base, head=run.head, proposed=run.proposed)
        turn.end("BLOCKED", refusal.text)
        host.settle(partial(recorded, turn))


@job("refresh")
def refresh(host: Host, name: str) -> None:
    """Does a fix again if it conflicts with the default branch, and no person has touched it."""
    snapshot = host.snapshot()
    work = load_work(snapshot, name)
    if not work or not work.awaits_merge or snapshot.mode("goals") != "on":
        return
    proposal, conflicts = host.proposal(work.branch), []
    if proposal.state == "open" and proposal.head and not proposal.hands_off:
        options = ("--write-tree", "--name-only", "--no-messages", host.main, proposal.head)
        # It prints a tree, then the paths in conflict. Before git 2.38 it prints nothing.
        conflicts = host.git.run("merge-tree", *options, allow=(0, 1, 129)).split()[1:]
    host.settle(partial(refreshed, work, proposal.number if conflicts else None, snapshot.main))


def release(host: Host, goal: str) -> None:
    """Frees a goal's branch from the worktree that a batch left. Git keeps one that was edited."""
    if host.local:
        host.git.run("worktree", "remove", f"{WORKTREES}/{goal}", allow=(0, 128))


def _push(host: Host, turn: Turn, expected: str | None) -> None:
    """Only from where the branch stood when the step began, so no person's commit is lost."""
    run = turn.run
    if run.options.verify_only or run.head in (run.base, turn.stored.head):
        return
    if load_run(host.snapshot(), run.name) != turn.stored:
        return
    proposal = host.proposal(run.branch)
    if proposal.hands_off or proposal.state == "closed":
        raise Refusal(say("remediation.branch_taken", run=run, proposal=proposal, local=host.local))
    if not run.options.batch:
        release(host, run.goal)
    turn.update(head=host.move_branch(run.branch, run.head, expected))
