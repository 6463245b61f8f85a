"""Judging a fix whose metrics pass: the verifiers' consensus, and the quality gate."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from core.goals.metrics import INSTANCES
from core.goals.remediation import prompts
from core.goals.remediation.run import Verdict, Vote
from core.goals.remediation.turn import Turn
from core.model import NOT_CONFIGURED
from core.panel import read_panel
from core.text import Text, say

APPROVING_SHARE = 0.75
MAX_REJECTIONS = 2
Notes = Annotated[str, Meta(max_length=300, description="The fault, or why there is none.")]


class Verification(Struct):
    """REQUEST_CHANGES is for a fault that can be put right, and REJECT for a harmful change."""

    notes: Notes
    verdict: Verdict


class QualityReview(Struct):
    notes: Notes
    score: Annotated[int, Meta(ge=1, le=5, description="1 is poor, and 5 is excellent.")]
    verdict: Literal["APPROVE", "REQUEST_CHANGES"]


def agreed(votes: Sequence[Vote]) -> bool:
    approving = sum(vote.verdict == "APPROVE" for vote in votes)
    return approving >= APPROVING_SHARE * len(votes) and not _vetoed(votes)


def consensus(turn: Turn) -> None:
    """Each verifier measures for itself. A model can add an objection, and never lift one."""
    run, panel = turn.run, read_panel(turn.snapshot.main)
    names = [*panel.groups["verifiers"].members, *turn.goal.complexity.phases.get("verify", ())]
    names += [name for name, one in panel.members.items() if one.lens == turn.goal.source.lens]
    members = {name: panel.member(name) for name in names}
    members = {n: one for n, one in members.items() if not (one.second and turn.options.skip_codex)}
    if not members:
        return turn.end("CONSENSUS_FAILED", say("remediation.no_verifiers"))
    ids = [one.metric_id for one in run.readings if one.metric_id != INSTANCES]
    own = {
        n: [i for i in ids if any(w in i.lower() for w in m.metrics)] for n, m in members.items()
    }
    unclaimed = [id for id in ids if not any(id in mine for mine in own.values())]
    own[next(iter(own))] += unclaimed
    readings = {name: turn.read(run.head, own[name]) for name in members}
    passing = all(one.passed for mine in readings.values() for one in mine)
    opinions = {}
    if not turn.snapshot.model.configured:
        turn.skip("reading of the diff", NOT_CONFIGURED)
    elif passing and run.head != run.base:
        opinions = turn.ask("verify", "verifiers", prompts.to_review(turn), Verification, members)
    votes = []
    for name, member in members.items():
        failed = [one for one in readings[name] if not one.passed]
        notes = say("remediation.t_readings", readings=failed).plain if failed else ""
        measured = Verification(notes, "REJECT" if failed else "APPROVE")
        opinion, model = opinions.get(name, (measured, ""))
        metrics = tuple(one.metric_id for one in readings[name])
        if metrics or model:  # with nothing to go on, it has no vote
            votes.append(Vote(name, opinion.verdict, metrics, opinion.notes, model, member.veto))
    turn.update(votes=tuple(votes))
    turn.report("verify", "VERIFY", say("remediation.h_consensus", votes=votes))
    if passing and agreed(votes):
        return None
    against = [vote for vote in votes if vote.verdict != "APPROVE"]
    wanted = [say("remediation.a_change", name=vote.member, text=vote.notes) for vote in against]
    if not passing or _vetoed(votes) or turn.options.verify_only or not _sent_back(turn, wanted):
        local = turn.snapshot.facts.local
        turn.end("CONSENSUS_FAILED", say("remediation.no_consensus", run=turn.run, local=local))
    return None


def quality_gate(turn: Turn) -> None:
    answers = turn.ask("quality-gate", "quality", prompts.to_review(turn), QualityReview)
    threshold, wanted = turn.options.quality_threshold, []
    for name, (one, model) in answers.items():
        said = say("remediation.h_quality", one=one, model=model, threshold=threshold)
        turn.update(quality=said.plain)
        turn.report("quality-gate", "VERIFY", said)
        if one.verdict != "APPROVE" or one.score < threshold:
            wanted.append(say("remediation.a_change", name=name, text=one.notes))
    if wanted and not _sent_back(turn, wanted):
        turn.end("BLOCKED", say("remediation.rejected_twice"))


def _vetoed(votes: Sequence[Vote]) -> bool:
    return any(vote.veto and vote.verdict == "REJECT" for vote in votes)


def _sent_back(turn: Turn, wanted: list[Text]) -> bool:
    """The second rejection goes to a person."""
    turn.advise(*wanted)
    turn.update(rejections=turn.run.rejections + 1, changes_wanted=True)
    return turn.run.rejections < MAX_REJECTIONS
