"""Random commands, pushes and delivery faults on one pull request."""

import re
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from tests.decisions.samples import FILES, PATH, adr, history, row, verdict

COMMANDS = [
    *["/rate all=9", "/approve"] * 3,
    "/rate all=5",
    "/rate all=10\nblocker: cost",
    "/acis undo",
    "/acis submit",
    "/acis state stuck",
    "/acis state approved",
    "/acis state rejected no",
]
WHO = st.sampled_from(["alice", "alice", "alice", "bob"])
ACTS = st.one_of(
    st.tuples(st.just("comments"), st.sampled_from(COMMANDS), WHO),
    st.tuples(st.just("pushes"), st.sampled_from("AB"), st.sampled_from(["Proposed", "Accepted"])),
    st.tuples(st.just("labels"), st.sampled_from(["approved", "inprogress"]), st.just("alice")),
)
BATCHES = st.lists(
    st.tuples(st.sampled_from(["", "lost", "doubled", "reversed"]), st.lists(ACTS, max_size=3)),
    min_size=3,
    max_size=5,
)
APPROVE = ("comments", "/approve", "alice")


# Each example is a whole conversation, so shrinking a failure would take minutes.
@pytest.mark.timeout(900)
@settings(
    max_examples=5, phases=[Phase.explicit, Phase.generate], suppress_health_check=list(HealthCheck)
)
@given(BATCHES)
@example([("", [APPROVE]), ("lost", [("pushes", "B", "Accepted"), APPROVE]), ("", [APPROVE])])
def test_approved_always_has_an_approval_of_that_text(new_repo, alice, bob, batches):
    repo, people = new_repo(FILES), {"alice": alice, "bob": bob}
    pull = bob.opens_pull(repo, {PATH: adr(text="A")})
    alice.comments(pull, "/rate all=9")
    text, past, approvable = "A", history(repo, pull=pull), set()
    for fault, acts in batches:
        with getattr(repo, f"webhooks_{fault}", nullcontext)():
            for kind, what, detail in acts:
                if kind == "pushes":
                    text = what
                    bob.pushes(pull, {PATH: adr(status=detail, text=text)})
                elif kind == "labels":
                    alice.labels(pull, f"decision:{what}")
                else:
                    people[detail].comments(pull, what)
                if detail == "alice" and re.search("approve", what):
                    approvable.add(text)
        repo.tend()
        pull.replies()

        state, steps = row(repo, pull=pull)["status"], history(repo, pull=pull)
        if state in ("Approved", "InProgress") or verdict(pull) == "success":
            assert text in approvable
            assert verdict(pull) == "success"
        assert pull.labels == [f"decision:{state.lower()}"]
        assert steps[: len(past)] == past
        past = steps

    seen = (repo.head("acis/ledger"), pull.labels, pull.summary, verdict(pull))
    alice.reruns(pull, "acis/decisions")
    assert (repo.head("acis/ledger"), pull.labels, pull.summary, verdict(pull)) == seen
