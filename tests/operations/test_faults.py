"""Nothing is lost or repeated when GitHub, Redis or a worker fails."""

import time

import pytest

from bot.playground import sample
from bot.playground.github.hub import Fault
from tests.operations import faults


@pytest.mark.timeout(600)
def test_a_short_storm_ends_as_a_calm_run_does():
    figures = faults.compare(repositories=2, pulls_in_each=2, seed=1)
    assert figures["commands"] >= 40
    assert figures["kill_worker"]
    assert figures["dropped"]


@pytest.fixture
def pull(new_repo, bob):
    pull = bob.opens_pull(new_repo(sample.FILES), {sample.RECORD_PATH: sample.RECORD})
    assert pull.check("acis/decisions")
    return pull


@pytest.mark.parametrize(
    "fault",
    [
        Fault("POST .*/comments", after_effect=True),
        Fault("POST .*/comments"),
        Fault("POST .*/git-receive-pack", after_effect=True),
        Fault("GET .*/info/refs", retry_after=1),
        Fault("PATCH .*/check-runs", after_effect=True),
        Fault("POST .*/graphql", times=2),
        Fault("GET .*/permission", retry_after=1),
        Fault("POST .*/labels", reset_after=1),
    ],
    ids=lambda fault: fault.matching + " after" * fault.after_effect,
)
def test_a_rating_counts_once_and_is_answered_once(github, pull, alice, fault):
    github.faults.append(fault)
    alice.comments(pull, "/rate all=9")
    [answer] = pull.replies()
    assert fault.times == 0
    assert "90" in answer
    assert pull.labels == ["decision:revised"]
    assert len(faults.end_state(pull)["ratings"]) == 1


def test_a_rate_limit_is_waited_out(github, bot, pull, alice):
    github.faults.append(Fault("POST .*/graphql", retry_after=2))
    before = len(github.requests)
    alice.comments(pull, "/rate all=9")
    bot.wait_until(lambda: not github.faults[0].times)
    alice.comments(pull, "/rate all=8")
    time.sleep(1)
    assert sum("[bot]" in str(caller) for caller, *_ in github.requests[before:]) <= 1
    assert len(pull.replies()) == 2


def test_an_expired_token_is_replaced(github, pull, alice):
    github.expire_tokens()
    alice.comments(pull, "/rate all=9")
    assert "90" in pull.next_reply()
