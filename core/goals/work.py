"""Finding a run or a batch, and the pull requests that it has open."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from core.errors import Invalid
from core.facts import Proposal
from core.goals.batches.batch import Batch, load_batch
from core.goals.goal import Goal
from core.goals.remediation.run import Run, load_run
from core.goals.store import enforcing, enforcing_branch
from core.plan import Propose
from core.snapshot import Snapshot


def load_work(snapshot: Snapshot, name: str) -> Run | Batch | None:
    """By its own name, or by its branch without `acis/`."""
    return load_run(snapshot, name) or load_batch(snapshot, name)


def readable_work(snapshot: Snapshot, names: Iterable[str]) -> Iterator[Run | Batch]:
    for name in names:
        with suppress(Invalid):  # whoever next asks for that work is told
            if work := load_work(snapshot, name):
                yield work


def proposed_fixes(snapshot: Snapshot, goal: str) -> dict[str, Proposal]:
    """By branch: the goal's own fix, and its batch's. Each carries the goal's file."""
    runs = list(readable_work(snapshot, [goal]))
    batches = readable_work(snapshot, (run.options.batch for run in runs if run.options.batch))
    branches = (work.branch for work in (*runs, *batches) if goal in work.goals)
    return {branch: snapshot.facts.proposal(branch) for branch in branches}


def open_fixes(snapshot: Snapshot, goal: str) -> dict[str, Proposal]:
    proposals = proposed_fixes(snapshot, goal)
    return {branch: it for branch, it in proposals.items() if it.state == "open"}


def passed_on(snapshot: Snapshot, goal: Goal) -> tuple[Propose | None, list[int]]:
    """Its enforcing pull request brought up to date, and the numbers of those that cannot be."""
    behind, renewed = list(open_fixes(snapshot, goal.id).values()), None
    proposal = snapshot.facts.proposal(enforcing_branch(goal))
    if proposal.state == "open" and proposal.hands_off:
        behind.append(proposal)
    elif proposal.state == "open":
        by = goal.metadata.taken_up_by or ""
        renewed = enforcing(snapshot, goal, goal.progress.current_count, by)
    return renewed, [it.number for it in behind if it.number]
