"""The job that does the errands of `discovery`, `resolve` and `consult`."""

import logging
from functools import partial

from core.discovery import outputs
from core.discovery.consult import ask_for_ratings, record_ratings
from core.discovery.errands import KIND, Consult, Discover, Errand, Resolve, finish, for_job
from core.discovery.investigation import Investigation
from core.errors import Refusal, Unavailable
from core.plan import Plan, Say
from core.snapshot import Snapshot, Step
from core.text import say
from tasks.discovery.resolve import resolve
from tasks.host import Host, job

log = logging.getLogger("acis")


@job(KIND)
def run_errands(host: Host, subject: str) -> None:
    """Each errand ends in an answer, whatever goes wrong, so none is tried for ever."""
    for errand in for_job(host.snapshot(), subject):
        try:
            step = _work(host, errand)
        except Refusal as refusal:
            step = _saying(Say(refusal.text, status=refusal.status))
        except Unavailable:
            raise
        except Exception:
            if host.local:
                raise
            log.exception("An errand failed")
            step = _saying(Say(say("engine.crashed"), status=2))
        host.settle(partial(_finished, errand, step), errand.thread)


def _work(host: Host, errand: Errand) -> Step:
    snapshot = host.snapshot(errand.thread)
    if (mode := snapshot.mode(errand.half)) != "on" and not host.local:
        by = snapshot.header.paused_by
        raise Refusal(say("engine.not_on", mode=mode, half=errand.half, by=by))
    match errand.work:
        case Discover() as asked:
            return _saying(_discover(host, snapshot, errand, asked))
        case Resolve() as asked:
            return _saying(resolve(host, snapshot, errand, asked))
        case Consult() as asked:
            return partial(record_ratings, errand, asked.record, *ask_for_ratings(snapshot, asked))


def _discover(host: Host, snapshot: Snapshot, errand: Errand, asked: Discover) -> Say:
    branch = outputs.branch_of(asked.id)
    if number := host.proposal(branch).number:  # an earlier run died before it could answer
        return Say(say("discovery.proposed", number=number))
    done = Investigation(snapshot, asked, host.progress)
    done.run()
    proposed = outputs.proposal(done, errand.actor)
    host.settle(lambda _: Plan(proposed))
    return outputs.answer(done, proposed, host.proposal(branch).number)


def _saying(said: Say) -> Step:
    return lambda _: Plan(said)


def _finished(errand: Errand, step: Step, snapshot: Snapshot) -> Plan:
    try:
        plan = step(snapshot)
    except Refusal as refusal:
        plan = Plan(Say(refusal.text, status=refusal.status))
    return finish(snapshot, errand, plan)
